//! Writes formulas for one solver, declaring what they use.

use std::fmt::Write;

use indexmap::IndexSet;
use jvouch_ir::FloatOp;
use jvouch_wp::{Id, Op, Sort, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::native;

/// The name of an uninterpreted function in the solver.
pub type Symbol = u32;

/// Whether the solver sees the operator as an uninterpreted function, which lemmas then pin down.
pub fn is_abstracted(op: &Op) -> bool {
    match op {
        Op::Wrap { low, size } => *low < 0 && *size >= 1 << 32,
        Op::Floating(op) => !matches!(op, FloatOp::Negate | FloatOp::Less | FloatOp::LessOrEqual | FloatOp::Equal),
        Op::Product | Op::Quotient | Op::Remainder | Op::Bits(..) => true,
        _ => false,
    }
}

/// Whether the solver sees the term as a constant, whatever is inside it.
pub fn is_opaque(op: &Op) -> bool {
    matches!(op, Op::ForAll(_) | Op::Either | Op::Store | Op::ConstantMap)
}

#[derive(PartialEq, Eq, Hash)]
enum Head {
    Opaque(Id),
    /// An operator, with its number of operands, the sort of the first operand, and the sort of the result.
    Operator(Op, usize, Sort, Sort),
}

#[derive(Default)]
pub struct Printer {
    sorts: FxHashSet<Sort>,
    heads: IndexSet<Head, FxBuildHasher>,
    sent: FxHashSet<Id>,
    /// The uninterpreted terms that the solver has, each after its operands.
    pub applications: Vec<(Id, Symbol)>,
    symbols: FxHashMap<Id, Symbol>,
}

pub fn sort_name(sort: Sort) -> String {
    match sort {
        Sort::BOOL => "Bool".into(),
        Sort::INT => "Int".into(),
        Sort::FLOAT32 => "(_ FloatingPoint 8 24)".into(),
        Sort::FLOAT64 => "(_ FloatingPoint 11 53)".into(),
        Sort(number) => format!("S{number}"),
    }
}

pub fn numeral(value: i128) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

impl Printer {
    /// Declares what the formula needs, and returns the abstracted terms that are new to the solver.
    pub fn declare(&mut self, terms: &Terms, formula: Id, out: &mut String) -> Vec<Id> {
        let mut abstracted = Vec::new();
        for id in terms.subterms(&[formula], |it| !self.sent.contains(&it) && !is_opaque(terms.op(it))) {
            let op = terms.op(id);
            if !self.sent.insert(id) || !(is_opaque(op) || is_abstracted(op) || matches!(op, Op::Apply(_))) {
                continue;
            }
            let operands = if is_opaque(op) { &[] } else { terms.operands(id) };
            let head = match operands.first() {
                None => Head::Opaque(id),
                Some(first) => Head::Operator(op.clone(), operands.len(), terms.sort(*first), terms.sort(id)),
            };
            let (symbol, is_new) = self.heads.insert_full(head);
            if is_new {
                if terms.sort(id) > Sort::FLOAT64 && self.sorts.insert(terms.sort(id)) {
                    let _ = writeln!(out, "(declare-sort {} 0)", sort_name(terms.sort(id)));
                }
                let parameters: Vec<String> = operands.iter().map(|it| sort_name(terms.sort(*it))).collect();
                let _ =
                    writeln!(out, "(declare-fun f{symbol} ({}) {})", parameters.join(" "), sort_name(terms.sort(id)));
            }
            self.applications.push((id, symbol as Symbol));
            self.symbols.insert(id, symbol as Symbol);
            abstracted.extend(is_abstracted(op).then_some(id));
        }
        abstracted
    }

    /// Asserts declared formulas, each under its guard if it has one, and the exact meaning of `natives`.
    pub fn assert(&self, terms: &Terms, formulas: &[(Option<String>, Id)], natives: &[Id], out: &mut String) {
        let roots: Vec<Id> = formulas.iter().map(|it| it.1).chain(natives.iter().copied()).collect();
        let order = terms.subterms(&roots, |it| !is_opaque(terms.op(it)));
        let mut uses = FxHashMap::<Id, u32>::default();
        let inner = order.iter().filter(|it| !is_opaque(terms.op(**it))).flat_map(|it| terms.operands(*it));
        let repeated = natives.iter().flat_map(|it| terms.operands(*it));
        inner.chain(&roots).chain(repeated).for_each(|id| *uses.entry(*id).or_default() += 1);
        let mut writer = Writer { terms, symbols: &self.symbols, named: FxHashSet::default(), out };
        writer.out.push_str("(assert");
        for id in
            order.into_iter().filter(|id| uses[id] > 1 && !terms.operands(*id).is_empty() && !is_opaque(terms.op(*id)))
        {
            let _ = write!(writer.out, "\n (let ((t{} ", id.index());
            writer.term(id);
            writer.out.push_str("))");
            writer.named.insert(id);
        }
        writer.out.push_str(" (and true");
        for (guard, formula) in formulas {
            writer.out.push_str("\n ");
            match guard {
                Some(guard) => writer.call(&format!("=> {guard}"), &[*formula]),
                None => writer.term(*formula),
            }
        }
        for id in natives {
            let operands: Vec<String> = terms.operands(*id).iter().map(|it| writer.text(*it)).collect();
            let meaning = native::meaning(terms, *id, &writer.text(*id), &operands);
            let _ = write!(writer.out, "\n {meaning}");
        }
        let closers = writer.named.len() + 2;
        out.extend(std::iter::repeat_n(')', closers));
        out.push('\n');
    }
}

struct Writer<'a> {
    terms: &'a Terms,
    symbols: &'a FxHashMap<Id, Symbol>,
    named: FxHashSet<Id>,
    out: &'a mut String,
}

impl Writer<'_> {
    fn text(&mut self, id: Id) -> String {
        let start = self.out.len();
        self.term(id);
        self.out.split_off(start)
    }

    fn call(&mut self, name: &str, operands: &[Id]) {
        self.around(&["(", name].concat(), operands, ")");
    }

    fn around(&mut self, before: &str, operands: &[Id], after: &str) {
        self.out.push_str(before);
        for operand in operands {
            self.out.push(' ');
            self.term(*operand);
        }
        self.out.push_str(after);
    }

    fn term(&mut self, id: Id) {
        let (op, operands) = (self.terms.op(id), self.terms.operands(id));
        if self.named.contains(&id) {
            let _ = write!(self.out, "t{}", id.index());
            return;
        }
        match (self.symbols.get(&id), op) {
            (Some(symbol), _) if operands.is_empty() || is_opaque(op) => self.out.push_str(&format!("f{symbol}")),
            (Some(symbol), _) => self.call(&format!("f{symbol}"), operands),
            (_, Op::Bool(value)) => self.out.push_str(&value.to_string()),
            (_, Op::Float(bits)) => self.out.push_str(&native::float_literal(*bits, self.terms.sort(id))),
            (_, Op::Sum(constant, coefficients)) => self.sum(*constant, coefficients, operands),
            (_, Op::Not) => self.around("(not", operands, ")"),
            (_, Op::And) => self.around("(and", operands, ")"),
            (_, Op::IfThenElse) => self.around("(ite", operands, ")"),
            (_, Op::Equal) => self.around("(=", operands, ")"),
            (_, Op::AtMost(bound)) => self.around("(<=", operands, &format!(" {})", numeral(*bound))),
            (_, Op::Is(value)) => self.around("(=", operands, &format!(" {})", numeral(*value))),
            (_, Op::Floor(divisor)) => self.around("(div", operands, &format!(" {divisor})")),
            (_, Op::Wrap { low: 0, size }) => self.around("(mod", operands, &format!(" {size})")),
            (_, Op::Wrap { low, size }) => {
                self.around("(+ (mod (-", operands, &format!(" {low}) {size}) {low})", low = numeral(*low)));
            }
            (_, Op::Floating(FloatOp::Negate)) => self.call("fp.neg", operands),
            (_, Op::Floating(FloatOp::Less)) => self.call("fp.lt", operands),
            (_, Op::Floating(FloatOp::LessOrEqual)) => self.call("fp.leq", operands),
            (_, Op::Floating(FloatOp::Equal)) => self.call("fp.eq", operands),
            (None, _) => unreachable!("{op:?} is open or undeclared"),
        }
    }

    fn sum(&mut self, constant: i128, coefficients: &[i128], operands: &[Id]) {
        if operands.is_empty() {
            return self.out.push_str(&numeral(constant));
        }
        let has_plus = operands.len() > 1 || constant != 0;
        self.out.push_str(if has_plus { "(+" } else { "" });
        for (operand, coefficient) in operands.iter().zip(coefficients) {
            match coefficient {
                1 => self.around("", &[*operand], ""),
                _ => self.around(&format!(" (* {}", numeral(*coefficient)), &[*operand], ")"),
            }
        }
        if constant != 0 {
            let _ = write!(self.out, " {}", numeral(constant));
        }
        self.out.push_str(if has_plus { ")" } else { "" });
    }
}
