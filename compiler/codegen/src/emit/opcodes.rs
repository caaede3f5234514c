//! The opcodes that are emitted. Where a family has one for each type, this is the one for `int`.

pub const ACONST_NULL: u8 = 1;
pub const ICONST_0: u8 = 3;
pub const LCONST_0: u8 = 9;
pub const FCONST_0: u8 = 11;
pub const DCONST_0: u8 = 14;
pub const BIPUSH: u8 = 16;
pub const SIPUSH: u8 = 17;
pub const LDC: u8 = 18;
pub const LDC_W: u8 = 19;
pub const LDC2_W: u8 = 20;
pub const ILOAD: u8 = 21;
pub const ILOAD_0: u8 = 26;
pub const IALOAD: u8 = 46;
pub const ISTORE: u8 = 54;
pub const ISTORE_0: u8 = 59;
pub const IASTORE: u8 = 79;
pub const POP: u8 = 87;
pub const DUP: u8 = 89;
pub const IADD: u8 = 96;
pub const ISUB: u8 = 100;
pub const IMUL: u8 = 104;
pub const IDIV: u8 = 108;
pub const IREM: u8 = 112;
pub const INEG: u8 = 116;
pub const ISHL: u8 = 120;
pub const ISHR: u8 = 122;
pub const IUSHR: u8 = 124;
pub const IAND: u8 = 126;
pub const IOR: u8 = 128;
pub const IXOR: u8 = 130;
pub const IINC: u8 = 132;
pub const I2L: u8 = 133;
pub const I2B: u8 = 145;
pub const I2C: u8 = 146;
pub const I2S: u8 = 147;
pub const LCMP: u8 = 148;
pub const FCMPL: u8 = 149;
pub const DCMPL: u8 = 151;
pub const IFEQ: u8 = 153;
pub const IFNE: u8 = 154;
pub const IF_ICMPEQ: u8 = 159;
pub const IF_ACMPEQ: u8 = 165;
pub const GOTO: u8 = 167;
pub const TABLESWITCH: u8 = 170;
pub const LOOKUPSWITCH: u8 = 171;
pub const IRETURN: u8 = 172;
pub const RETURN: u8 = 177;
pub const GETSTATIC: u8 = 178;
pub const PUTSTATIC: u8 = 179;
pub const GETFIELD: u8 = 180;
pub const PUTFIELD: u8 = 181;
pub const INVOKEVIRTUAL: u8 = 182;
pub const INVOKESPECIAL: u8 = 183;
pub const INVOKESTATIC: u8 = 184;
pub const INVOKEINTERFACE: u8 = 185;
pub const INVOKEDYNAMIC: u8 = 186;
pub const NEW: u8 = 187;
pub const NEWARRAY: u8 = 188;
pub const ANEWARRAY: u8 = 189;
pub const ARRAYLENGTH: u8 = 190;
pub const ATHROW: u8 = 191;
pub const CHECKCAST: u8 = 192;
pub const INSTANCEOF: u8 = 193;
pub const MONITORENTER: u8 = 194;
pub const MONITOREXIT: u8 = 195;
pub const WIDE: u8 = 196;
pub const MULTIANEWARRAY: u8 = 197;
pub const IFNULL: u8 = 198;
pub const IFNONNULL: u8 = 199;
pub const GOTO_W: u8 = 200;

/// Stands for a jump that is never taken. It is never emitted.
pub const NEVER: u8 = 255;

/// The jump that is taken exactly where this one is not.
pub fn opposite(jump: u8) -> u8 {
    match jump {
        GOTO => NEVER,
        NEVER => GOTO,
        IFNULL | IFNONNULL => jump ^ 1,
        _ => ((jump - IFEQ) ^ 1) + IFEQ,
    }
}

/// How many values a jump takes from the stack.
pub fn operands_of(jump: u8) -> usize {
    match jump {
        GOTO => 0,
        IF_ICMPEQ..GOTO => 2,
        _ => 1,
    }
}

/// The `int` opcode of an arithmetic or bitwise operator.
pub fn arithmetic(op: jvouch_semantics::tree::BinaryOp) -> Option<u8> {
    use jvouch_semantics::tree::BinaryOp::*;
    Some(match op {
        Add => IADD,
        Subtract => ISUB,
        Multiply => IMUL,
        Divide => IDIV,
        Remainder => IREM,
        ShiftLeft => ISHL,
        ShiftRight => ISHR,
        ShiftRightUnsigned => IUSHR,
        BitAnd => IAND,
        BitOr => IOR,
        BitXor => IXOR,
        _ => return None,
    })
}
