//! What each operator means in SMT-LIB. It shares no rule with simplification, which it serves to check.

use jvouch_ir::{self as ir, BitOp, FloatOp, Fold, Width};
use jvouch_wp::{Interval, Op, Sort, Value};

use crate::smt::{float_literal, numeral};

/// No solver does induction, so the laws of folds are confirmed for ranges of up to this length.
pub const SHORT: i128 = 3;

/// A term in SMT-LIB.
pub struct Text {
    pub text: String,
    pub sort: Sort,
    pub constant: Option<i128>,
}

pub fn call(name: &str, operands: &[Text]) -> String {
    let listed: String = operands.iter().flat_map(|it| [" ", &it.text]).collect();
    if operands.is_empty() { name.into() } else { format!("({name}{listed})") }
}

pub fn within(term: &str, range: Interval) -> String {
    let above = range.lower().map_or("true".into(), |low| format!("(<= {} {term})", numeral(low)));
    let below = range.upper().map_or("true".into(), |high| format!("(<= {term} {})", numeral(high)));
    format!("(and {above} {below})")
}

/// The formula which says that the operands of a bit operation fit its width.
pub fn fit(operands: &[Text], width: Width) -> Option<String> {
    let [one, other] = operands else { return None };
    Some([one, other].map(|it| within(&it.text, Interval::of_width(width))).join(" "))
}

fn wrapped(term: &str, low: i128, size: i128) -> String {
    format!("(+ (mod (- {term} {low}) {size}) {low})", low = numeral(low))
}

/// Writes the operators that occur only in simplified terms, and not in the IR.
pub fn linear(op: &Op, operands: &[Text], sort: Sort) -> String {
    let first = operands.first().map_or("", |it| &it.text);
    match *op {
        Op::Bool(value) => value.to_string(),
        Op::Float(bits) => float_literal(bits, sort),
        Op::Sum(constant, _) if operands.is_empty() => numeral(constant),
        Op::Sum(constant, ref coefficients) => {
            let part = |(it, factor): (&Text, &i128)| format!(" (* {} {})", numeral(*factor), it.text);
            format!("(+ {}{})", numeral(constant), operands.iter().zip(coefficients).map(part).collect::<String>())
        }
        Op::AtMost(bound) => format!("(<= {first} {})", numeral(bound)),
        Op::Is(value) => format!("(= {first} {})", numeral(value)),
        Op::Wrap { low, size } => wrapped(first, low, size),
        Op::Floor(divisor) => format!("(div {first} {divisor})"),
        _ => unreachable!("{op:?} is no linear operator"),
    }
}

/// Whether the operator takes the solver beyond linear arithmetic and the order of floats.
pub fn is_hard(op: &ir::Op, operands: &[Text]) -> bool {
    match op {
        ir::Op::Multiply => operands.iter().all(|it| it.constant.is_none()) || operands.len() > 2,
        ir::Op::Divide | ir::Op::Remainder => operands[1].constant.is_none_or(|it| it == 0),
        ir::Op::Float(op) => !matches!(op, FloatOp::Negate | FloatOp::Less | FloatOp::LessOrEqual | FloatOp::Equal),
        ir::Op::Bits(..) => true,
        _ => false,
    }
}

/// Writes an operator with its exact meaning. `unknown` is its value wherever the IR or SMT-LIB leaves that
/// unspecified.
pub fn exact(op: &ir::Op, operands: &[Text], sort: Sort, unknown: &str) -> String {
    let [one, other] = [operands.first(), operands.last()].map(|it| it.map_or("", |it| &it.text));
    let name = match op {
        ir::Op::Not => "not",
        ir::Op::And => "and true true",
        ir::Op::Or => "or false false",
        ir::Op::Implies => "=>",
        ir::Op::Equal => "=",
        ir::Op::IfThenElse => "ite",
        ir::Op::Add => "+",
        ir::Op::Subtract => "-",
        ir::Op::Multiply => "*",
        ir::Op::Less => "<",
        ir::Op::LessOrEqual => "<=",
        ir::Op::Select => "select",
        ir::Op::Store => "store",
        ir::Op::Divide | ir::Op::Remainder => {
            let name = if *op == ir::Op::Divide { "div" } else { "mod" };
            let truncated = format!("(ite (<= 0 {one}) ({name} {one} {other}) (- ({name} (- {one}) {other})))");
            return if unknown.is_empty() { truncated } else { format!("(ite (= {other} 0) {unknown} {truncated})") };
        }
        ir::Op::Wrap(width) => return wrapped(one, width.min(), 1 << width.bits),
        ir::Op::Bits(op, width) => return bits(*op, *width, operands),
        ir::Op::Float(op) => return float(*op, operands, sort, unknown),
        ir::Op::Either | ir::Op::ConstantMap | ir::Op::Apply(_) => unreachable!("{op:?} needs a declaration"),
    };
    if operands.is_empty() { (*op == ir::Op::And).to_string() } else { call(name, operands) }
}

/// Writes a bit operation as integer arithmetic where possible, since solvers are slow to convert between integers and
/// bit-vectors.
fn bits(op: BitOp, width: Width, operands: &[Text]) -> String {
    let (one, other, size) = (&operands[0], &operands[1], 1i128 << width.bits);
    let shifted = |distance: u8| match op {
        BitOp::ShiftLeft => wrapped(&format!("(* {} {})", 1i128 << distance, one.text), width.min(), size),
        BitOp::ShiftRight => format!("(div {} {})", wrapped(&one.text, width.min(), size), 1i128 << distance),
        _ => wrapped(&format!("(div (mod {} {size}) {})", one.text, 1i128 << distance), width.min(), size),
    };
    let mask = [(one, other), (other, one)].into_iter().find_map(|(value, mask)| Some((value, mask.constant?)));
    let common = match (op, other.constant, mask) {
        (BitOp::And | BitOp::Or | BitOp::Xor, _, Some((value, mask))) => masked(&value.text, mask, width),
        (BitOp::And | BitOp::Or | BitOp::Xor, ..) => {
            let [one, other] = [one, other].map(|it| format!("((_ int2bv {}) {})", width.bits, it.text));
            format!("(bv2nat (bvand {one} {other}))")
        }
        (_, Some(distance), _) => return shifted(distance.rem_euclid(width.bits.into()) as u8),
        _ => {
            let case = |rest, at| format!("(ite (= (mod {} {}) {at}) {} {rest})", other.text, width.bits, shifted(at));
            return (1..width.bits).fold(shifted(0), case);
        }
    };
    let value = match op {
        BitOp::And => common,
        BitOp::Or => format!("(- (+ {} {}) {common})", one.text, other.text),
        _ => format!("(- (+ {} {}) (* 2 {common}))", one.text, other.text),
    };
    wrapped(&value, width.min(), size)
}

/// The unsigned value of `value & mask`: a remainder is added where a run of ones ends, and taken away where it starts.
fn masked(value: &str, mask: i128, width: Width) -> String {
    let is_set = |at: u8| at < width.bits && mask >> at & 1 == 1;
    let edges = (1..=width.bits).filter(|at| is_set(*at) != is_set(at - 1));
    let part = |at: u8| format!(" (* {} (mod {value} {}))", numeral(if is_set(at) { -1 } else { 1 }), 1i128 << at);
    format!("(+ 0 0{})", edges.map(part).collect::<String>())
}

fn float(op: FloatOp, operands: &[Text], sort: Sort, unknown: &str) -> String {
    let (source, format) = (&operands[0], if sort == Sort::FLOAT32 { "8 24" } else { "11 53" });
    let name = match op {
        FloatOp::Negate => "fp.neg",
        FloatOp::Add => "fp.add RNE",
        FloatOp::Subtract => "fp.sub RNE",
        FloatOp::Multiply => "fp.mul RNE",
        FloatOp::Divide => "fp.div RNE",
        FloatOp::Less => "fp.lt",
        FloatOp::LessOrEqual => "fp.leq",
        FloatOp::Equal => "fp.eq",
        FloatOp::Remainder => return unknown.into(),
        FloatOp::Convert if source.sort == Sort::INT => {
            let fits = within(&source.text, Interval::of_width(Width::LONG));
            return format!("(ite {fits} ((_ to_fp {format}) RNE ((_ int2bv 64) {})) {unknown})", source.text);
        }
        FloatOp::Convert => &format!("(_ to_fp {format}) RNE"),
        FloatOp::ToInt(width) => {
            let [low, above] = [width.min(), width.max() + 1].map(|it| match Value::float(it as f64, source.sort) {
                Value::Float(bits) => float_literal(bits, source.sort),
                _ => unreachable!("a float is made"),
            });
            let (value, least, most) = (&source.text, numeral(width.min()), width.max());
            let truncated = wrapped(&format!("(bv2nat ((_ fp.to_sbv 64) RTZ {value}))"), Width::LONG.min(), 1 << 64);
            let saturated =
                format!("(ite (fp.leq {value} {low}) {least} (ite (fp.leq {above} {value}) {most} {truncated}))");
            return format!("(ite (fp.isNaN {value}) 0 {saturated})");
        }
    };
    call(name, operands)
}

/// The fold of the first few elements of its range.
pub fn short_fold(fold: Fold, [from, to, index, body]: [&str; 4]) -> String {
    let mut text = String::from(if fold == Fold::Product { "1" } else { "0" });
    for offset in 0..SHORT {
        let combined = match fold {
            Fold::Sum => "(+ all next)",
            Fold::Product => "(* all next)",
            _ if offset == 0 => "next",
            Fold::Max => "(ite (< all next) next all)",
            Fold::Min => "(ite (< all next) all next)",
        };
        let next = format!("(let (({index} (+ {from} {offset}))) {body})");
        text = format!("(let ((all {text}) (next {next})) (ite (< (+ {from} {offset}) {to}) {combined} all))");
    }
    text
}
