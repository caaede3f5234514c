//! The exact meaning of abstracted operators, in the solver's costlier theories.

use jvouch_ir::{FloatOp, Width};
use jvouch_wp::{Id, Op, Sort, Terms, Value};

use super::printer::numeral;

/// What a solver needs beyond linear arithmetic and functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theories {
    pub nonlinear: bool,
    pub bit_vectors: bool,
    pub floats: bool,
}

impl Theories {
    pub const ALL: Theories = Theories { nonlinear: true, bit_vectors: true, floats: true };

    pub fn with_meaning_of(self, op: &Op) -> Theories {
        let is_product = *op == Op::Product;
        Theories { nonlinear: self.nonlinear || is_product, bit_vectors: self.bit_vectors || !is_product, ..self }
    }

    pub fn logic(self) -> String {
        if self == Theories::ALL {
            return "ALL".into();
        }
        let bit_vectors = if self.bit_vectors { "BV" } else { "" };
        format!(
            "QF_UF{bit_vectors}{}{}",
            if self.floats { "FP" } else { "" },
            if self.nonlinear { "NIA" } else { "LIA" }
        )
    }
}

pub fn float_literal(bits: u64, sort: Sort) -> String {
    let (digits, exponent) =
        if sort == Sort::FLOAT32 { (format!("{bits:032b}"), 9) } else { (format!("{bits:064b}"), 12) };
    format!("(fp #b{} #b{} #b{})", &digits[..1], &digits[1..exponent], &digits[exponent..])
}

fn to_bits(integer: &str, width: Width) -> String {
    format!("((_ int2bv {}) {integer})", width.bits)
}

/// A formula that gives the term its exact meaning. `text` and `operands` are the SMT-LIB for the term and its
/// operands.
pub fn meaning(terms: &Terms, id: Id, text: &str, operands: &[String]) -> String {
    let listed = operands.join(" ");
    let format = if terms.sort(id) == Sort::FLOAT32 { "8 24" } else { "11 53" };
    let source = terms.sort(terms.operands(id)[0]);
    let value = match *terms.op(id) {
        Op::Product => format!("(* {listed})"),
        Op::Floating(FloatOp::Add) => format!("(fp.add RNE {listed})"),
        Op::Floating(FloatOp::Subtract) => format!("(fp.sub RNE {listed})"),
        Op::Floating(FloatOp::Multiply) => format!("(fp.mul RNE {listed})"),
        Op::Floating(FloatOp::Divide) => format!("(fp.div RNE {listed})"),
        Op::Floating(FloatOp::Convert) if source == Sort::INT => {
            let (low, high) = (numeral(Width::LONG.min()), Width::LONG.max());
            let converted = format!("((_ to_fp {format}) RNE {})", to_bits(&listed, Width::LONG));
            return format!("(=> (<= {low} {listed} {high}) (= {text} {converted}))");
        }
        Op::Floating(FloatOp::Convert) => format!("((_ to_fp {format}) RNE {listed})"),
        Op::Floating(FloatOp::ToInt(width)) if width.signed => {
            let literal = |value: i128| match Value::float(value as f64, source) {
                Value::Float(bits) => float_literal(bits, source),
                _ => unreachable!("a float is made"),
            };
            let (low, above) = (literal(width.min()), literal(width.max() + 1));
            let truncated = format!("((_ fp.to_sbv {}) RTZ {listed})", width.bits);
            return format!(
                "(=> (and (fp.leq {low} {listed}) (fp.lt {listed} {above})) (= {} {truncated}))",
                to_bits(text, width)
            );
        }
        _ => return "true".into(),
    };
    format!("(= {text} {value})")
}
