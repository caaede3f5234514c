//! Expressions that leave their value on the stack.

use jvouch_semantics::model::{Constant, Primitive};

use super::opcodes::*;
use super::{Emitter, Value};
use crate::code::{Call, Conditional, Expr, Kind};
use crate::jvm::{Dispatch, Entry, Member, Ty};

impl<'a> Emitter<'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) {
        if !self.asm.is_reachable() {
            return;
        }
        let result = (expr.ty != Ty::VOID).then(|| Value::of(expr.ty));
        match &expr.kind {
            Kind::Constant(constant, classes) => {
                classes.iter().for_each(|class| _ = self.pool.class(*class));
                self.constant(constant, expr.ty);
            }
            Kind::Null => self.asm.emit(&[ACONST_NULL], 0, Some(Value::Null)),
            Kind::Class(class) => self.pooled(Entry::Class(class.class_name()), expr.ty),
            Kind::This => self.asm.load(0),
            Kind::Local(_) | Kind::Field(..) | Kind::Element(..) => {
                self.place_operands(expr);
                self.read(expr);
            }
            Kind::Length(array) => self.apply(array, &[ARRAYLENGTH], result),
            Kind::Call(call) => self.call(call, result),
            Kind::Dynamic(site, arguments) => {
                arguments.iter().for_each(|it| self.value(it));
                let [high, low] = self.pool.add(Entry::InvokeDynamic(site.clone())).to_be_bytes();
                self.asm.emit(&[INVOKEDYNAMIC, high, low, 0, 0], arguments.len(), result);
            }
            Kind::New(constructor, arguments) => self.new_object(*constructor, arguments),
            Kind::NewArray(lengths) => {
                lengths.iter().for_each(|it| self.value(it));
                self.new_array(expr.ty, lengths.len());
            }
            Kind::ArrayOf(elements) => self.array_of(expr.ty, elements),
            Kind::Negate(operand) => self.apply(operand, &[INEG + expr.ty.family()], result),
            Kind::Complement(operand) => {
                self.value(operand);
                self.constant(&Constant::Integer(-1), expr.ty);
                self.asm.emit(&[IXOR + expr.ty.family()], 2, result);
            }
            Kind::Binary(op, left, right) if let Some(opcode) = arithmetic(*op) => {
                self.value(left);
                self.value(right);
                self.asm.emit(&[opcode + expr.ty.family()], 2, result);
            }
            Kind::Not(_) | Kind::Binary(..) => {
                let test = self.test(expr);
                self.branch(test, |emitter| emitter.int(1), |emitter| emitter.int(0));
            }
            Kind::Convert(operand) => {
                self.value(operand);
                self.convert(operand.ty, expr.ty);
            }
            Kind::Cast(operand) => self.check(CHECKCAST, operand, expr.ty, result),
            Kind::InstanceOf(operand, class) => self.check(INSTANCEOF, operand, *class, result),
            Kind::NullChecked(operand, line) => {
                self.value(operand);
                self.asm.duplicate(1, 0);
                self.asm.at_line(*line);
                self.require_non_null();
            }
            Kind::Conditional(conditional) => self.conditional(conditional),
            Kind::Assign(..) | Kind::Update(..) | Kind::Increment { .. } => self.change(expr, true),
            Kind::Current => self.current(),
            Kind::Let(inner) => {
                self.asm.settle();
                let first = self.asm.slots.next;
                self.statements(&inner.statements);
                self.value(&inner.value);
                self.asm.release(first);
            }
            Kind::Sequence(first, second) => {
                self.effect(first);
                self.value(second);
            }
            Kind::Switch(switch) => self.switch_value(switch, expr.ty),
            Kind::Annotated(inner, annotations, names_end) => {
                if !names_end {
                    self.place_annotations(annotations);
                }
                self.value(inner);
                if *names_end {
                    self.place_annotations(annotations);
                }
            }
            Kind::Lambda(_) => unreachable!("lambdas become methods before their class is written"),
        }
    }

    /// Evaluates an expression whose value is not used.
    pub(super) fn effect(&mut self, expr: &'a Expr) {
        match &expr.kind {
            Kind::Assign(..) | Kind::Update(..) | Kind::Increment { .. } => return self.change(expr, false),
            Kind::Sequence(first, second) => return [first, second].into_iter().for_each(|it| self.effect(it)),
            _ => self.value(expr),
        }
        if expr.ty != Ty::VOID {
            self.asm.emit(&[POP + expr.ty.width() as u8 - 1], 1, None);
        }
    }

    fn apply(&mut self, operand: &'a Expr, instruction: &[u8], result: Option<Value>) {
        self.value(operand);
        self.asm.emit(instruction, 1, result);
    }

    fn check(&mut self, opcode: u8, operand: &'a Expr, class: Ty, result: Option<Value>) {
        self.value(operand);
        self.asm.emit_indexed(opcode, self.pool.class(class.class_name()), 1, result);
    }

    fn require_non_null(&mut self) {
        let method = Member::new("java/util/Objects", "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;");
        self.asm.emit_indexed(INVOKESTATIC, self.pool.add(Entry::Method(method)), 1, Some(Value::of(Ty::object())));
        self.asm.emit(&[POP], 1, None);
    }

    pub(super) fn int(&mut self, value: i32) {
        match value {
            -1..=5 => self.asm.emit(&[ICONST_0.wrapping_add_signed(value as i8)], 0, Some(Value::Int)),
            -0x80..0x80 => self.asm.emit(&[BIPUSH, value as u8], 0, Some(Value::Int)),
            -0x8000..0x8000 => self.asm.emit_indexed(SIPUSH, value as u16, 0, Some(Value::Int)),
            _ => self.pooled(Entry::Int(value), Ty::INT),
        }
    }

    pub(super) fn constant(&mut self, constant: &Constant, ty: Ty) {
        let entry = Entry::of(constant, ty);
        let short = match entry {
            Entry::Int(value) => return self.int(value),
            Entry::Long(value @ 0..=1) => Some(LCONST_0 + value as u8),
            Entry::Float(bits) => (0..3).find(|it| f32::from(*it).to_bits() == bits).map(|it: u8| FCONST_0 + it),
            Entry::Double(bits) => (0..2).find(|it| f64::from(*it).to_bits() == bits).map(|it: u8| DCONST_0 + it),
            _ => None,
        };
        match short {
            Some(opcode) => self.asm.emit(&[opcode], 0, Some(Value::of(ty))),
            None => self.pooled(entry, ty),
        }
    }

    fn pooled(&mut self, entry: Entry, ty: Ty) {
        match self.pool.add(entry) {
            index if ty.width() == 2 => self.asm.emit_indexed(LDC2_W, index, 0, Some(Value::of(ty))),
            index @ 0..256 => self.asm.emit(&[LDC, index as u8], 0, Some(Value::of(ty))),
            index => self.asm.emit_indexed(LDC_W, index, 0, Some(Value::of(ty))),
        }
    }

    pub(super) fn convert(&mut self, from: Ty, to: Ty) {
        let (source, target) = (from.family(), to.family());
        if from == to || to.is_reference() {
            return;
        }
        if source != target {
            self.asm.emit(&[I2L + 3 * source + target - u8::from(target > source)], 1, Some(Value::of(to)));
        }
        match to.primitive() {
            Some(Primitive::Byte) => self.asm.emit(&[I2B], 0, None),
            Some(Primitive::Char) => self.asm.emit(&[I2C], 0, None),
            Some(Primitive::Short) => self.asm.emit(&[I2S], 0, None),
            _ => {}
        }
    }

    fn call(&mut self, call: &'a Call, result: Option<Value>) {
        call.arguments.iter().for_each(|it| self.value(it));
        self.asm.at_line(call.line);
        let start = call.is_of_pattern.then(|| self.asm.here());
        let (index, count) = (self.pool.add(Entry::Method(call.method)), call.arguments.len());
        match call.dispatch {
            Dispatch::Interface => {
                let words: u32 = call.arguments.iter().map(|it| it.ty.width()).sum();
                self.asm.emit(&[INVOKEINTERFACE, (index >> 8) as u8, index as u8, words as u8, 0], count, result);
            }
            Dispatch::Static => self.asm.emit_indexed(INVOKESTATIC, index, count, result),
            Dispatch::Special => self.asm.emit_indexed(INVOKESPECIAL, index, count, result),
            _ => self.asm.emit_indexed(INVOKEVIRTUAL, index, count, result),
        }
        if call.dispatch == Dispatch::Special && call.method.name == "<init>" {
            self.initialize(Value::UninitializedThis, Ty::class(self.class.name));
        }
        if let Some(start) = start {
            self.pattern_calls.push((start, self.asm.here()));
        }
    }

    fn new_object(&mut self, constructor: Member, arguments: &'a [Expr]) {
        let Some(offset) = self.asm.begin() else { return };
        self.asm.emit_indexed(NEW, self.pool.class(constructor.owner), 0, Some(Value::Uninitialized(offset)));
        self.asm.duplicate(1, 0);
        arguments.iter().for_each(|it| self.value(it));
        self.asm.emit_indexed(INVOKESPECIAL, self.pool.add(Entry::Method(constructor)), arguments.len() + 1, None);
        self.initialize(Value::Uninitialized(offset), Ty::class(constructor.owner));
    }

    fn initialize(&mut self, object: Value, class: Ty) {
        self.asm.state.stack.iter_mut().filter(|it| **it == object).for_each(|it| *it = Value::Object(class));
        self.asm.slots.initialize(object, Value::Object(class));
    }

    fn new_array(&mut self, ty: Ty, lengths: usize) {
        let result = Some(Value::Object(ty));
        match ty.element().primitive() {
            Some(primitive) => self.asm.emit(&[NEWARRAY, [4, 8, 9, 5, 10, 11, 6, 7][primitive as usize]], 1, result),
            None if lengths == 1 => {
                self.asm.emit_indexed(ANEWARRAY, self.pool.class(ty.element().class_name()), 1, result)
            }
            None => {
                let [high, low] = self.pool.class(ty.class_name()).to_be_bytes();
                self.asm.emit(&[MULTIANEWARRAY, high, low, lengths as u8], lengths, result);
            }
        }
    }

    fn array_of(&mut self, ty: Ty, elements: &'a [Expr]) {
        self.int(elements.len() as i32);
        self.new_array(ty, 1);
        for (element, index) in elements.iter().zip(0..) {
            self.asm.duplicate(1, 0);
            self.int(index);
            self.value(element);
            self.asm.emit(&[IASTORE + super::places::array_family(ty.element())], 3, None);
        }
    }

    fn conditional(&mut self, conditional: &'a Conditional) {
        self.asm.at_line(conditional.lines[0]);
        let test = self.test(&conditional.parts[0]);
        let side = |emitter: &mut Self, index: usize| {
            emitter.asm.at_line(conditional.lines[index]);
            emitter.value(&conditional.parts[index]);
        };
        self.branch(test, |emitter| side(emitter, 1), |emitter| side(emitter, 2));
    }
}
