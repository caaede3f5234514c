//! Formulas of the type-like dialect.

use itertools::Itertools;
use jvouch_contracts::{as_description, is_this, state_definitions};
use jvouch_semantics::Db;
use jvouch_semantics::model::{Primitive, StateId, Type};
use jvouch_semantics::tree::*;

use super::{Outcome, Translator, Value, Width, refuse};
use crate::java::{OBJECT, member_name};

/// The method that says whether an object is in the state.
pub fn state_method(state: StateId) -> String {
    member_name(&format!("is${}", state.name), state.class)
}

/// The ghost variable of an abstract state.
pub fn state_variable(state: StateId) -> String {
    member_name(&format!("state${}", state.name), state.class)
}

/// Whether the condition's separation involves a state that reads other objects, so that distinct objects may still
/// share a part.
pub fn separates_parts(db: &dyn Db, condition: &Expr) -> bool {
    let is_nested = |(_, state)| reads_others(db, state, &mut Vec::new());
    as_description(condition).is_some_and(|it| it.linear.len() > 1 && it.atoms().into_iter().any(is_nested))
}

fn reads_others(db: &dyn Db, state: State, seen: &mut Vec<StateId>) -> bool {
    let State::Declared(state) = state else { return false };
    if seen.contains(&state) {
        return false;
    }
    seen.push(state);
    let mut atoms = state_definitions(db, state, state.class).into_iter().flat_map(|(_, it)| it.atoms());
    atoms.any(|(target, inner)| {
        matches!(inner, State::Declared(_)) && (!is_this(target) || reads_others(db, inner, seen))
    })
}

impl Translator<'_> {
    /// Translates a description. For separation it checks only that the objects are distinct, not that what they read
    /// is disjoint.
    pub fn description(&mut self, description: &Description) -> Outcome<Value> {
        let mut all = Value::plain("true");
        for formula in description.pure.iter().chain(&description.linear) {
            all = self.short_circuit(all.text, true, |it| it.formula(formula, true))?;
        }
        let objects = |formula| {
            let atoms = Formula::atoms(formula).into_iter().map(|(target, _)| target);
            atoms.filter(|it| !jvouch_contracts::is_immutable(&it.ty)).collect_vec()
        };
        for (left, right) in description.linear.iter().tuple_combinations() {
            for (left, right) in objects(left).into_iter().cartesian_product(objects(right)) {
                all = self.short_circuit(all.text, true, |it| {
                    let (left, right) = (it.exact(left)?, it.exact(right)?);
                    Ok(format!("({left} == null || ({OBJECT}) {left} != {right})"))
                })?;
            }
        }
        Ok(all)
    }

    /// Translates the formula, or its negation if `holds` is false. Negations are pushed down to the atoms, because a
    /// declared state and its negation are both false for null.
    fn formula(&mut self, formula: &Formula, holds: bool) -> Outcome<String> {
        let mut join = |left, left_holds, is_and, right, right_holds| -> Outcome<String> {
            let left = self.formula(left, left_holds)?;
            Ok(self.short_circuit(left, is_and, |it| it.formula(right, right_holds))?.text)
        };
        match formula {
            Formula::Constant(value) => Ok((*value == holds).to_string()),
            Formula::Not(operand) => self.formula(operand, !holds),
            Formula::And(left, right) => join(left, holds, holds, right, holds),
            Formula::Or(left, right) => join(left, holds, !holds, right, holds),
            Formula::Implies(left, right) => join(left, !holds, !holds, right, holds),
            Formula::Iff(left, right) => Ok(format!(
                "({} || {})",
                join(left, true, true, right, holds)?,
                join(left, false, true, right, !holds)?
            )),
            Formula::Atom { target, state, .. } => self.atom(target, *state, holds),
        }
    }

    fn atom(&mut self, target: &Expr, state: State, holds: bool) -> Outcome<String> {
        let value = self.value(target)?;
        let (text, is_boxed) = (value.text.clone(), target.ty.is_reference());
        let present = if is_boxed { format!("{text} != null && ") } else { String::new() };
        let sign = |symbol| match value.width {
            Width::Big => format!("{text}.signum() {symbol} 0"),
            _ => format!("{present}{text} {symbol} 0"),
        };
        let test = match state {
            State::Declared(_) if self.in_old => return refuse("a state in \\old"),
            State::Declared(state) => {
                let asked = self.added_member(Some(&text), state.class, &state_method(state))?;
                return Ok(format!("({present}{asked}() == {holds})"));
            }
            State::Null if target.ty.is_primitive() => "false".into(),
            State::Null => format!("{text} == null"),
            State::True | State::False if is_boxed || target.ty == Type::Primitive(Primitive::Boolean) => {
                format!("{present}{text} == {}", state == State::True)
            }
            State::True | State::False => return refuse("this state"),
            State::Positive => sign(">"),
            State::Negative => sign("<"),
            State::Zero => sign("=="),
        };
        Ok(if holds { format!("({test})") } else { format!("(!({test}))") })
    }
}
