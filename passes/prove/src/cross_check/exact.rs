//! Writes steps in SMT-LIB with their real meaning: arrays for maps, and the solver's own operators and quantifiers.
//!
//! Each term becomes a definition whose parameters are its free variables, so shared terms stay shared.

use std::fmt::Write;

use jvouch_ir::{self as ir, FloatOp, Fold};
use jvouch_wp::{Id, Meaning, Op, Original, Sort, Step, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operators::{self, SHORT, Text};
use crate::smt::is_abstracted;

/// How much of a term's meaning the solver is told. The rest becomes uninterpreted functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Linear,
    /// Also products, quotients, bit operations and floats.
    Operators,
    /// Also quantifiers and folds.
    Binders,
}

pub struct Writer<'a> {
    terms: &'a Terms,
    precision: Precision,
    /// The free variables of each term that is defined.
    defined: FxHashMap<Id, Vec<Id>>,
    /// The name of each uninterpreted function, keyed by a description of it.
    unknowns: FxHashMap<String, String>,
    sorts: FxHashSet<&'static str>,
    out: String,
}

impl<'a> Writer<'a> {
    pub fn new(terms: &'a Terms, precision: Precision, preamble: String) -> Self {
        let (defined, unknowns, sorts) = Default::default();
        Writer { terms, precision, defined, unknowns, sorts, out: preamble }
    }

    /// Asks whether any of the steps is wrong.
    pub fn query<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) -> String {
        let breaches: Vec<String> = steps.map(|step| self.breach(step)).collect();
        let _ =
            writeln!(self.out, "(push 1)\n(assert (or false false\n{}))\n(check-sat)\n(pop 1)", breaches.join("\n"));
        self.flush()
    }

    /// What has been written since the last query.
    pub fn flush(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    /// Whether a countermodel of the step really refutes it. It may not, because the solver is not told the meaning of
    /// a float remainder, nor that the sides of an `Either` agree under a binder.
    pub fn is_exact_on(&self, step: &Step) -> bool {
        let is_vague = |id: &Id| match self.terms.op(*id) {
            Op::Either => self.precision == Precision::Binders && !self.terms.is_closed(*id),
            op => *op == Op::Floating(FloatOp::Remainder),
        };
        !matches!(step.original, Original::Operation(ir::Op::Float(FloatOp::Remainder), _))
            && !self.terms.subterms(&parts(step), |_| true).iter().any(is_vague)
    }

    fn breach(&mut self, step: &Step) -> String {
        let (sort, mut premises) = (self.terms.sort(step.result), vec![self.text(step.premise).text]);
        let original = match &step.original {
            Original::Term(term) => {
                premises.extend(self.folds_are_short(*term));
                self.text(*term).text
            }
            Original::Operation(op, operands) => {
                let operands = self.texts(operands);
                premises.extend(if let ir::Op::Bits(_, width) = op { operators::fit(&operands, *width) } else { None });
                self.operation(op, &operands, sort)
            }
            Original::Rebuilt(term, operands) => {
                if let Op::Bits(_, width) = self.terms.op(*term) {
                    premises.extend(operators::fit(&self.texts(operands), *width));
                }
                self.application(*term, operands)
            }
            Original::ForAll(variables, body) => self.for_all(variables, *body),
            Original::Fold(fold, operands) => self.fold(*fold, operands),
            Original::Instance(term, values) => {
                let term = self.text(*term).text;
                let bind = |(variable, value): &(Id, Id)| {
                    format!("({} {})", self.text(*variable).text, self.text(*value).text)
                };
                format!("(let ({}) {term})", values.iter().map(bind).collect::<String>())
            }
        };
        if !matches!(step.original, Original::Term(_)) && self.precision == Precision::Binders {
            premises.extend(self.operands_fit(step.result));
        }
        format!("(and {} (distinct {original} {}))", premises.join(" "), self.text(step.result).text)
    }

    fn folds_are_short(&mut self, formula: Id) -> Vec<String> {
        let terms = self.terms;
        let is_fold = |it: &Id| terms.head(*it).is_some_and(|it| matches!(terms.meaning(it), Meaning::Fold(..)));
        let mut folds =
            if self.precision == Precision::Binders { terms.subterms(&[formula], |_| true) } else { vec![] };
        folds.retain(|it| is_fold(it) && terms.is_closed(*it));
        let is_short = |fold: Id| {
            let ends = self.texts(terms.operands(fold));
            format!("(<= (- {} {}) {SHORT})", ends[1].text, ends[0].text)
        };
        folds.into_iter().map(is_short).collect()
    }

    /// The IR promises that the operands of a bit operation lie in its width.
    fn operands_fit(&mut self, term: Id) -> Vec<String> {
        let terms = self.terms;
        let fit = |inner: Id| match *terms.op(inner) {
            Op::Bits(_, width) => operators::fit(&self.texts(terms.operands(inner)), width),
            _ => None,
        };
        terms.subterms(&[term], |_| true).into_iter().filter_map(fit).collect()
    }

    fn sort(&mut self, sort: &ir::Sort) -> String {
        match sort {
            ir::Sort::Bool => "Bool".into(),
            ir::Sort::Int => "Int".into(),
            ir::Sort::Float32 => "Float32".into(),
            ir::Sort::Float64 => "Float64".into(),
            ir::Sort::Map(entry) => format!("(Array Int {})", self.sort(entry)),
            ir::Sort::Opaque(name) => {
                if self.sorts.insert(name) {
                    let _ = writeln!(self.out, "(declare-sort |sort {name}| 0)");
                }
                format!("|sort {name}|")
            }
        }
    }

    fn sort_name(&mut self, sort: Sort) -> String {
        self.sort(self.terms.source_sort(sort))
    }

    fn unknown(&mut self, description: String, operands: &[Text], result: &ir::Sort) -> String {
        let parameters: Vec<String> = operands.iter().map(|it| self.sort_name(it.sort)).collect();
        let signature = format!("({}) {}", parameters.join(" "), self.sort(result));
        let next = self.unknowns.len();
        let name = self.unknowns.entry(description + &signature).or_insert_with(|| {
            let _ = writeln!(self.out, "(declare-fun u{next} {signature})");
            format!("u{next}")
        });
        operators::call(name, operands)
    }

    fn texts(&mut self, ids: &[Id]) -> Vec<Text> {
        ids.iter().map(|it| self.text(*it)).collect()
    }

    fn text(&mut self, id: Id) -> Text {
        let (terms, sort) = (self.terms, self.terms.sort(id));
        let text = match *terms.op(id) {
            Op::Bound(level) => self.unknown(format!("bound {level}"), &[], terms.source_sort(sort)),
            Op::Bool(_) | Op::Float(_) | Op::Sum(..) | Op::ConstantMap if is_literal(terms, id) => {
                self.application(id, terms.operands(id))
            }
            _ => {
                self.define(id);
                let variables = self.texts(&self.defined[&id].clone());
                operators::call(&format!("t{}", id.index()), &variables)
            }
        };
        Text { text, sort, constant: terms.as_int(id) }
    }

    fn define(&mut self, root: Id) {
        let terms = self.terms;
        for id in terms.subterms(&[root], |it| !self.defined.contains_key(&it)) {
            if self.defined.contains_key(&id) {
                continue;
            }
            let is_variable = matches!(terms.op(id), Op::Bound(_));
            let inner = terms.operands(id).iter().flat_map(|it| self.defined[it].iter().copied());
            let mut variables: Vec<Id> = inner.chain(is_variable.then_some(id)).collect();
            variables.retain(|it| terms.free(*it) & terms.free(id) != 0);
            variables.sort_unstable();
            variables.dedup();
            self.defined.insert(id, variables.clone());
            if is_variable || is_literal(terms, id) || *terms.op(id) == Op::Trigger {
                continue;
            }
            let body = match terms.op(id) {
                Op::ForAll(_) | Op::Fold(_) if self.precision < Precision::Binders => {
                    let variables = self.texts(&variables);
                    self.unknown(format!("binder {id:?}"), &variables, terms.source_sort(terms.sort(id)))
                }
                _ => self.application(id, terms.operands(id)),
            };
            let (parameters, sort) = (self.declarations(&variables), self.sort_name(terms.sort(id)));
            let _ = writeln!(self.out, "(define-fun t{} ({parameters}) {sort} {body})", id.index());
            if self.precision == Precision::Linear && is_abstracted(terms.op(id)) {
                let range = operators::within(&self.text(id).text, terms.own_range(id));
                let _ = writeln!(self.out, "(assert {range})");
            }
        }
    }

    fn declarations(&mut self, variables: &[Id]) -> String {
        self.texts(variables).into_iter().map(|it| format!("({} {})", it.text, self.sort_name(it.sort))).collect()
    }

    fn for_all(&mut self, variables: &[Id], body: Id) -> String {
        let body = self.text(body).text;
        if variables.is_empty() { body } else { format!("(forall ({}) {body})", self.declarations(variables)) }
    }

    fn fold(&mut self, fold: Fold, operands: &[Id]) -> String {
        let [from, to, index, body] = [0, 1, 2, 3].map(|at| self.text(operands[at]).text);
        operators::short_fold(fold, [&from, &to, &index, &body])
    }

    /// The operator of `term`, applied to the operands.
    fn application(&mut self, term: Id, ids: &[Id]) -> String {
        let (terms, sort) = (self.terms, self.terms.sort(term));
        match *terms.op(term) {
            Op::ForAll(count) => return self.for_all(&ids[1..=count as usize], ids[0]),
            Op::Fold(fold) => return self.fold(fold, ids),
            _ => {}
        }
        let operands = self.texts(ids);
        let op = match *terms.op(term) {
            Op::Apply(function) => return self.function(function, &operands, sort),
            Op::Not => ir::Op::Not,
            Op::And => ir::Op::And,
            Op::IfThenElse => ir::Op::IfThenElse,
            Op::Equal => ir::Op::Equal,
            Op::Either => ir::Op::Either,
            Op::Select => ir::Op::Select,
            Op::Store => ir::Op::Store,
            Op::ConstantMap => ir::Op::ConstantMap,
            Op::Product => ir::Op::Multiply,
            Op::Quotient => ir::Op::Divide,
            Op::Remainder => ir::Op::Remainder,
            Op::Bits(op, width) => ir::Op::Bits(op, width),
            Op::Floating(op) => ir::Op::Float(op),
            ref linear => return operators::linear(linear, &operands, sort),
        };
        self.operation(&op, &operands, sort)
    }

    fn function(&mut self, function: jvouch_wp::Function, operands: &[Text], sort: Sort) -> String {
        let (terms, (root, depth)) = (self.terms, self.terms.root(function));
        let (arguments, keys) = operands.split_at(operands.len() - depth);
        let result = (0..depth).fold(terms.source_sort(sort).clone(), |entry, _| ir::Sort::map(entry));
        let base = match terms.meaning(root) {
            Meaning::Declared(function) => self.unknown(format!("declared {}", function.name), arguments, &result),
            &Meaning::Fold(fold, body) if self.precision == Precision::Binders => {
                let (index, body) = (self.unknown("bound 0".into(), &[], &ir::Sort::Int), self.text(body).text);
                operators::short_fold(fold, [&arguments[0].text, &arguments[1].text, &index, &body])
            }
            Meaning::Huge => format!("(+ {} (* {} {}))", arguments[0].text, arguments[1].text, arguments[2].text),
            _ => self.unknown(format!("{root:?}"), arguments, &result),
        };
        keys.iter().fold(base, |map, key| format!("(select {map} {})", key.text))
    }

    fn operation(&mut self, op: &ir::Op, operands: &[Text], sort: Sort) -> String {
        let result = self.terms.source_sort(sort);
        match op {
            ir::Op::Apply(function) => self.unknown(format!("declared {}", function.name), operands, result),
            ir::Op::ConstantMap => format!("((as const {}) {})", self.sort(result), operands[0].text),
            ir::Op::Either => {
                let _ = writeln!(self.out, "(assert (= {} {}))", operands[0].text, operands[1].text);
                operands[0].text.clone()
            }
            _ if operators::is_hard(op, operands) => {
                // The uninterpreted function also supplies the values that the IR leaves unspecified, such as a
                // quotient by zero.
                let unknown = self.unknown(format!("{op:?}"), operands, result);
                if self.precision == Precision::Linear {
                    unknown
                } else {
                    operators::exact(op, operands, sort, &unknown)
                }
            }
            _ => operators::exact(op, operands, sort, ""),
        }
    }
}

/// Whether the term is written out in place, as the entry of a constant map must be.
fn is_literal(terms: &Terms, id: Id) -> bool {
    terms.as_value(id).is_some() || *terms.op(id) == Op::ConstantMap && is_literal(terms, terms.operands(id)[0])
}

fn parts(step: &Step) -> Vec<Id> {
    let mut parts = match &step.original {
        Original::Term(term) | Original::ForAll(_, term) | Original::Instance(term, _) => vec![*term],
        Original::Operation(_, operands) => operands.clone(),
        Original::Rebuilt(term, operands) => [&[*term], &operands[..]].concat(),
        Original::Fold(_, operands) => operands.to_vec(),
    };
    parts.push(step.result);
    parts
}
