//! Checks that a procedure is well formed, so that a bug in the code that built it cannot produce a false proof.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Bound, Definition, FloatOp, Function, Label, Node, Op, Procedure, Sort, Statement, Term, Variable};

type Checked = Result<(), String>;

/// Returns an error if a term has the wrong sort, or if a variable or label is out of scope.
pub fn check(procedure: &Procedure) -> Result<(), String> {
    let (functions, seen) = Default::default();
    let mut checker = Checker { procedure, scope: Vec::new(), labels: Vec::new(), functions, seen, has_state: false };
    procedure.definitions.iter().try_for_each(|it| checker.definition(it))?;
    checker.formulas(&procedure.axioms)?;
    checker.has_state = true;
    checker.statements(&procedure.body)
}

struct Checker<'a> {
    procedure: &'a Procedure,
    scope: Vec<&'a Bound>,
    labels: Vec<Label>,
    functions: FxHashMap<&'a str, &'a Function>,
    /// The shared terms that have been checked in the current scope.
    seen: FxHashSet<usize>,
    has_state: bool,
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault()) }
}

impl<'a> Checker<'a> {
    fn definition(&mut self, definition: &'a Definition) -> Checked {
        let Definition { function, state, parameters, fact, frame } = definition;
        let sorts = |bound: &'a [Bound]| bound.iter().map(|it| &it.sort);
        let fits = sorts(state).chain(sorts(parameters)).eq(&function.parameters)
            && frame.as_ref().is_none_or(|it| sorts(&it.other_state).eq(sorts(state)));
        ensure(fits, || format!("the definition of {} has the wrong parameters", function.name))?;
        self.within(state.iter().chain(parameters), |this| {
            this.sorted(fact, &Sort::Bool)?;
            frame.iter().try_for_each(|it| this.within(&it.other_state, |this| this.sorted(&it.agree, &Sort::Bool)))
        })
    }

    fn within(
        &mut self,
        bound: impl IntoIterator<Item = &'a Bound>,
        inside: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        let (outer, seen) = (self.scope.len(), std::mem::take(&mut self.seen));
        self.scope.extend(bound);
        inside(self)?;
        self.scope.truncate(outer);
        self.seen = seen;
        Ok(())
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Checked {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Assign(variable, value) => self.variable(variable).and(self.sorted(value, &variable.sort)),
            Statement::Havoc(variable) => self.variable(variable),
            Statement::Assume(formula)
            | Statement::Background(formula)
            | Statement::Assert(_, formula)
            | Statement::Check(_, formula) => self.sorted(formula, &Sort::Bool),
            Statement::Reachable(_) => Ok(()),
            Statement::Watch(watch) => watch.terms.iter().try_for_each(|it| self.term(it)),
            Statement::If(condition, then, otherwise) => {
                self.sorted(condition, &Sort::Bool).and(self.statements(then)).and(self.statements(otherwise))
            }
            Statement::Block(label, body) => {
                self.labels.push(*label);
                self.statements(body).map(|()| self.labels.truncate(self.labels.len() - 1))
            }
            Statement::Exit(label) => {
                ensure(self.labels.contains(label), || format!("{label:?} encloses no exit to it"))
            }
            Statement::Loop(repeated) => {
                self.formulas(repeated.facts.iter().chain(&repeated.guesses))?;
                self.formulas(repeated.invariants.iter().map(|it| &it.formula))?;
                self.statements(&repeated.body)
            }
        })
    }

    fn variable(&self, variable: &Variable) -> Checked {
        let declared = self.procedure.variables.get(variable.index as usize);
        ensure(self.has_state && declared.is_some_and(|it| it.1 == *variable), || {
            format!("{variable:?} is not in scope")
        })
    }

    fn formulas(&mut self, formulas: impl IntoIterator<Item = &'a Term>) -> Checked {
        formulas.into_iter().try_for_each(|it| self.sorted(it, &Sort::Bool))
    }

    fn sorted(&mut self, term: &'a Term, sort: &Sort) -> Checked {
        ensure(term.sort() == sort, || format!("{term} is not of sort {sort}"))?;
        self.term(term)
    }

    fn term(&mut self, term: &'a Term) -> Checked {
        let sort = term.sort();
        let fits = match term.node() {
            Node::Bool(_) => *sort == Sort::Bool,
            Node::Int(_) => *sort == Sort::Int,
            Node::Float(_) => is_float(sort),
            Node::Variable(variable) => self.variable(variable).map(|()| *sort == variable.sort)?,
            Node::Bound(bound) => {
                self.scope.iter().rfind(|it| it.index == bound.index).is_some_and(|it| it.sort == *sort)
            }
            _ if term.is_shared() && !self.seen.insert(term.address()) => true,
            Node::Op(op, operands) => {
                operands.iter().try_for_each(|it| self.term(it))?;
                let is_consistent = match op {
                    Op::Apply(function) => **self.functions.entry(&function.name).or_insert(function) == **function,
                    _ => true,
                };
                is_consistent && operands_fit(op, operands, sort)
            }
            Node::Quantified { bound, triggers, body, .. } => {
                self.within(bound, |this| {
                    triggers.iter().flatten().try_for_each(|it| this.term(it))?;
                    this.sorted(body, &Sort::Bool)
                })?;
                *sort == Sort::Bool
            }
            Node::Fold { index, from, to, body, .. } => {
                self.sorted(from, &Sort::Int).and(self.sorted(to, &Sort::Int))?;
                self.within([index], |this| this.sorted(body, &Sort::Int))?;
                *sort == Sort::Int && index.sort == Sort::Int
            }
        };
        ensure(fits, || format!("{term} is ill sorted, or not in scope"))
    }
}

fn is_float(sort: &Sort) -> bool {
    matches!(sort, Sort::Float32 | Sort::Float64)
}

fn operands_fit(op: &Op, operands: &[Term], result: &Sort) -> bool {
    use Sort::{Bool, Int};
    let sorts = || operands.iter().map(Term::sort);
    let is = |parameters: &[&Sort], sort: &Sort| sorts().eq(parameters.iter().copied()) && result == sort;
    let first = sorts().next().unwrap_or(&Bool);
    match op {
        Op::Not => is(&[&Bool], &Bool),
        Op::And | Op::Or => sorts().all(|it| *it == Bool) && *result == Bool,
        Op::Implies | Op::Either => is(&[&Bool, &Bool], &Bool),
        Op::Equal => is(&[first, first], &Bool),
        Op::IfThenElse => is(&[&Bool, result, result], result),
        Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Bits(..) => is(&[&Int, &Int], &Int),
        Op::Less | Op::LessOrEqual => is(&[&Int, &Int], &Bool),
        Op::Wrap(_) => is(&[&Int], &Int),
        Op::Float(FloatOp::Convert) => operands.len() == 1 && (is_float(first) || *first == Int) && is_float(result),
        Op::Float(_) if !is_float(first) => false,
        Op::Float(FloatOp::Negate) => is(&[first], first),
        Op::Float(FloatOp::ToInt(_)) => is(&[first], &Int),
        Op::Float(FloatOp::Less | FloatOp::LessOrEqual | FloatOp::Equal) => is(&[first, first], &Bool),
        Op::Float(_) => is(&[first, first], first),
        Op::Select => matches!(first, Sort::Map(entry) if is(&[first, &Int], entry)),
        Op::Store => matches!(first, Sort::Map(entry) if is(&[first, &Int, entry], first)),
        Op::ConstantMap => matches!(result, Sort::Map(entry) if is(&[entry], result)),
        Op::Apply(function) => sorts().eq(&function.parameters) && *result == function.result,
    }
}
