//! Writes a law of bit operations in bit-vectors alone, since solvers are slow to convert between those and integers.
//!
//! Any term that is not a linear or bit operation becomes a constant of up to 65 bits. The vectors are wide enough that
//! nothing overflows.

use std::fmt::Write;

use jvouch_ir::BitOp;
use jvouch_wp::{Id, Op, Sort, Terms};
use rustc_hash::FxHashMap;

const UNKNOWN_BITS: u32 = 65;

fn is_known(terms: &Terms, id: Id) -> bool {
    match terms.op(id) {
        Op::Equal => terms.sort(terms.operands(id)[0]) == Sort::BOOL,
        Op::Bool(_) | Op::Sum(..) | Op::Not | Op::And | Op::IfThenElse | Op::AtMost(_) | Op::Is(_) => true,
        op => matches!(op, Op::Wrap { .. } | Op::Floor(_) | Op::Bits(..)),
    }
}

/// Whether all that the formula says is about bits, linear arithmetic and functions.
pub fn suits(terms: &Terms, formula: Id) -> bool {
    let inside = terms.subterms(&[formula], |it| is_known(terms, it));
    !terms.is_quantified(formula) && inside.iter().any(|it| matches!(terms.op(*it), Op::Bits(..)))
}

fn bits_of(value: i128) -> u32 {
    i128::BITS + 1 - value.unsigned_abs().leading_zeros()
}

/// A width in which no term overflows.
fn width(terms: &Terms, order: &[Id]) -> u32 {
    let mut needed = FxHashMap::<Id, u32>::default();
    for &id in order {
        let operands = || terms.operands(id).iter().map(|it| needed[it]);
        let bits = match *terms.op(id) {
            _ if !is_known(terms, id) => UNKNOWN_BITS,
            Op::Sum(constant, ref factors) => {
                let widest = operands().zip(factors).map(|it| it.0 + bits_of(*it.1)).fold(bits_of(constant), u32::max);
                widest + bits_of(factors.len() as i128)
            }
            Op::AtMost(constant) | Op::Is(constant) | Op::Floor(constant) | Op::Wrap { size: constant, .. } => {
                operands().fold(bits_of(constant), u32::max)
            }
            _ => operands().fold(UNKNOWN_BITS, u32::max),
        };
        needed.insert(id, bits);
    }
    needed.into_values().fold(UNKNOWN_BITS, u32::max) + 2
}

/// Asks whether the formula can be false.
pub fn query(terms: &Terms, formula: Id) -> String {
    let order = terms.subterms(&[formula], |it| is_known(terms, it));
    let (width, mut script) = (width(terms, &order), String::from("(push 1)\n"));
    for id in order {
        let (name, is_truth) = (format!("v{}", id.index()), terms.sort(id) == Sort::BOOL);
        let sort = if is_truth { "Bool".into() } else { format!("(_ BitVec {width})") };
        let body = if is_known(terms, id) {
            meaning(terms, id, width)
        } else if is_truth {
            let _ = writeln!(script, "(declare-const c{name} Bool)");
            format!("c{name}")
        } else {
            let _ = writeln!(script, "(declare-const c{name} (_ BitVec {UNKNOWN_BITS}))");
            format!("((_ sign_extend {}) c{name})", width - UNKNOWN_BITS)
        };
        let _ = writeln!(script, "(define-fun {name} () {sort} {body})");
    }
    script + &format!("(assert (not v{}))\n(check-sat)\n(pop 1)\n", formula.index())
}

fn meaning(terms: &Terms, id: Id, width: u32) -> String {
    let operands: Vec<String> = terms.operands(id).iter().map(|it| format!("v{}", it.index())).collect();
    let (listed, first) = (operands.join(" "), operands.first().map_or("", |it| it));
    let number = |value: i128| {
        let magnitude = format!("(_ bv{} {width})", value.unsigned_abs());
        if value < 0 { format!("(bvneg {magnitude})") } else { magnitude }
    };
    let modulo = |value: &str, size: i128| match size.count_ones() {
        1 => format!("(bvand {value} {})", number(size - 1)),
        _ => format!("(bvsmod {value} {})", number(size)),
    };
    match *terms.op(id) {
        Op::Bool(value) => value.to_string(),
        Op::Not => format!("(not {first})"),
        Op::And => format!("(and {listed})"),
        Op::IfThenElse => format!("(ite {listed})"),
        Op::Equal => format!("(= {listed})"),
        Op::AtMost(bound) => format!("(bvsle {first} {})", number(bound)),
        Op::Is(value) => format!("(= {first} {})", number(value)),
        Op::Sum(constant, ref factors) => operands.iter().zip(factors).fold(number(constant), |sum, (it, factor)| {
            format!("({} {sum} (bvmul {} {it}))", if *factor < 0 { "bvsub" } else { "bvadd" }, number(factor.abs()))
        }),
        Op::Floor(size) if size.count_ones() == 1 => format!("(bvashr {first} {})", number(size.ilog2().into())),
        Op::Floor(size) => format!("(bvsdiv (bvsub {first} {}) {})", modulo(first, size), number(size)),
        Op::Wrap { low, size } => {
            format!("(bvadd {} {})", modulo(&format!("(bvsub {first} {})", number(low)), size), number(low))
        }
        Op::Bits(op, narrow) => {
            let [one, other] = [first, &operands[1]].map(|it| format!("((_ extract {} 0) {it})", narrow.bits - 1));
            let distance = format!("(bvand {other} (_ bv{} {}))", narrow.bits - 1, narrow.bits);
            let result = match op {
                BitOp::And => format!("(bvand {one} {other})"),
                BitOp::Or => format!("(bvor {one} {other})"),
                BitOp::Xor => format!("(bvxor {one} {other})"),
                BitOp::ShiftLeft => format!("(bvshl {one} {distance})"),
                BitOp::ShiftRight => format!("(bvashr {one} {distance})"),
                BitOp::ShiftRightUnsigned => format!("(bvlshr {one} {distance})"),
            };
            format!("((_ sign_extend {}) {result})", width - u32::from(narrow.bits))
        }
        ref op => unreachable!("{op:?} is taken for a constant"),
    }
}
