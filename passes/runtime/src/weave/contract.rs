//! The checks of a method's contract: on entry, on return, and on a throw.

use itertools::Itertools;
use jvouch_contracts::{Contract, ContractCase, arithmetic};
use jvouch_semantics::model::{Span, Type};
use jvouch_semantics::tree::*;

use super::Weaver;
use super::checks::{quotation, shown_values};
use crate::Doubt;
use crate::java::{OBJECT, string_literal};
use crate::translate::formulas::separates_parts;
use crate::translate::{Scope, Translator, Value};

/// What runs when a method ends.
#[derive(Default)]
pub(super) struct Exits {
    pub on_return: String,
    pub on_throw: String,
}

/// A method or lambda, as its checks see it.
pub(super) struct Callable {
    /// Each parameter's name, and its value on entry.
    pub parameters: Vec<(String, Value)>,
    pub result: Option<Value>,
    /// The variable that holds the exception in [`Exits::on_throw`].
    pub thrown: String,
    pub has_this: bool,
    pub name_span: Span,
}

/// The variables in which the preconditions leave their verdict.
struct Admission {
    /// Whether the precondition of some case holds, or may hold.
    admitted: String,
    /// The message for the last clause that was false.
    refusal: String,
}

pub(super) fn at_entry(translator: &mut Translator, code: &str) {
    translator.entry.iter_mut().for_each(|entry| *entry += code);
}

impl Weaver<'_> {
    /// Returns whether every precondition is checked in full.
    pub(super) fn contract(
        &mut self,
        translator: &mut Translator,
        contract: &Contract,
        callable: &Callable,
        exits: &mut Exits,
    ) -> bool {
        self.nullness(translator, contract, callable, exits);
        let cases = contract.cases.iter().filter(|it| !it.is_built_in()).collect_vec();
        let admitting = cases.iter().filter(|it| it.admits).collect_vec();
        let may_refuse = !admitting.is_empty() && admitting.iter().all(|it| it.requires().next().is_some());
        let admission = Admission { admitted: translator.fresh("admitted"), refusal: translator.fresh("refusal") };
        if cases.iter().any(|it| it.requires().next().is_some()) {
            at_entry(
                translator,
                &format!("boolean {} = false; java.lang.String {} = null; ", admission.admitted, admission.refusal),
            );
        }
        let (outer, arith) = (translator.scope.clone(), translator.arith);
        let mut is_complete = true;
        let mut scopes = Vec::new();
        for case in &cases {
            let locals = (0..).map(LocalId).zip(callable.parameters.iter().map(|(_, value)| value.clone())).collect();
            let this = callable.has_this.then_some(case.owner.class);
            translator.scope = Scope { this, at_entry: Clone::clone(&locals), locals, ..Scope::default() };
            translator.arith = arithmetic(self.db, case.owner.class, Some(case.owner)).spec;
            is_complete &= self.precondition(translator, case, &admission);
            scopes.push((translator.scope.clone(), translator.arith));
        }
        if let Some(last) = cases.last().filter(|_| may_refuse) {
            let values = shown_values(translator, last.requires());
            let suffix = if admitting.len() > 1 { " + \", and no other case applies\"" } else { "" };
            let failure = self.violation(&format!("{}{suffix}", admission.refusal), "null", &values);
            at_entry(translator, &format!("if (!{}) {failure} ", admission.admitted));
        }
        for (case, (scope, arith)) in cases.iter().zip(scopes) {
            let (result, fields_are_parameters) = (callable.result.clone(), outer.fields_are_parameters);
            (translator.scope, translator.arith) = (Scope { result, fields_are_parameters, ..scope }, arith);
            self.postconditions(translator, case, callable, exits);
        }
        (translator.scope, translator.arith) = (outer, arith);
        is_complete || !may_refuse
    }

    fn nullness(&mut self, translator: &mut Translator, contract: &Contract, callable: &Callable, exits: &mut Exits) {
        let mut check = |value: &Value, text: String| {
            let message = self.message(callable.name_span, "null", &text);
            format!("if ({} == null) {} ", value.text, self.violation(&message, "null", ""))
        };
        for ((name, value), _) in callable.parameters.iter().zip(&contract.nullness.parameters).filter(|(_, it)| **it) {
            at_entry(translator, &check(value, format!("the argument for `{name}` is null")));
        }
        if let Some(result) =
            callable.result.as_ref().filter(|_| contract.nullness.result && !contract.nullness.result_is_trusted)
        {
            exits.on_return += &check(result, "the result is null".into());
        }
    }

    /// Emits the case's preconditions, and sets the scope's `case` to a flag for whether the case certainly applies.
    /// Returns whether all of them can run.
    fn precondition(&mut self, translator: &mut Translator, case: &ContractCase, admission: &Admission) -> bool {
        let (applies, is_known) = (translator.fresh("case"), translator.fresh("known"));
        let has_requires = case.requires().next().is_some();
        if has_requires {
            at_entry(translator, &format!("boolean {applies} = true, {is_known} = true; "));
            translator.scope.case = Some(applies.clone());
        }
        let (give_up, mut is_complete) = (format!("{is_known} = false; "), true);
        for kind in case.kinds() {
            match kind {
                ClauseKind::Requires(condition) => {
                    let timely =
                        translator.require_timely(condition).map_err(|reason| self.skip(condition.span, reason));
                    let (runnable, is_partial) =
                        timely.map_or((Vec::new(), true), |()| self.conditions(translator, condition));
                    let message = self.message(
                        condition.span,
                        "precondition",
                        &format!("{} is false", quotation(translator, condition.span)),
                    );
                    for it in runnable {
                        let test =
                            format!("if (!{}) {{ {applies} = false; {} = {message}; }}", it.holds, admission.refusal);
                        let attempt = self.attempt(translator, condition.span, &it.fragment, &test, &give_up);
                        at_entry(translator, &format!("if ({applies} && {is_known}) {{ {attempt}}} "));
                    }
                    is_complete &= !is_partial && !separates_parts(self.db, condition);
                    at_entry(translator, if is_partial { &give_up } else { "" });
                }
                ClauseKind::Old(variable, value) => match translator.fragment(|it| it.old(value)) {
                    Ok((_, saved)) => {
                        translator.scope.at_entry.insert(variable.id, saved.clone());
                        translator.scope.locals.insert(variable.id, saved);
                    }
                    Err(reason) => {
                        self.skip(value.span, reason);
                        self.lose_local(translator, variable);
                    }
                },
                _ => {}
            }
        }
        if has_requires && self.doubt == Doubt::Refuse {
            let message = self.message(case.spec.span, "assumption", "the precondition has no value");
            let failure = self.violation(&message, "null", "");
            at_entry(translator, &format!("if ({applies} && !{is_known} && !{}.isBusy()) {failure} ", self.support));
        }
        if has_requires {
            let admits = if case.admits { format!("{} |= {applies}; ", admission.admitted) } else { String::new() };
            at_entry(translator, &format!("{admits}{applies} &= {is_known}; "));
        }
        is_complete
    }

    fn postconditions(
        &mut self,
        translator: &mut Translator,
        case: &ContractCase,
        callable: &Callable,
        exits: &mut Exits,
    ) {
        let (thrown, mut own) = (&callable.thrown, Exits::default());
        let arguments: String = callable
            .parameters
            .iter()
            .map(|(name, value)| format!(", {}, ({OBJECT}) {}", string_literal(name), value.text))
            .collect();
        let forbid = |weaver: &mut Self, span, code, text: &str, cause| {
            let message = weaver.message(span, code, text);
            weaver.violation(&message, cause, &arguments)
        };
        match case.spec.behavior {
            Behavior::Normal => {
                own.on_throw += &format!(
                    "if (true) {} ",
                    forbid(self, case.spec.span, "exception", "`normal_behavior` allows no throw", thrown)
                )
            }
            Behavior::Exceptional => {
                own.on_return += &format!(
                    "if (true) {} ",
                    forbid(self, case.spec.span, "postcondition", "`exceptional_behavior` allows no return", "null")
                )
            }
            Behavior::Any => {}
        }
        let is_thrown = |translator: &Translator, ty: &Type| {
            translator.named(ty).map(|name| format!("({OBJECT}) {thrown} instanceof {name}"))
        };
        for Clause { kind, span } in &case.spec.clauses {
            match kind {
                ClauseKind::Ensures(condition) => own.on_return += &self.check(translator, "postcondition", condition),
                ClauseKind::Signals { exception, variable, condition } => match is_thrown(translator, exception) {
                    Ok(test) => {
                        let value = Value::plain(format!(
                            "(({}) ({OBJECT}) {thrown})",
                            translator.named(exception).unwrap_or_default()
                        ));
                        translator.scope.locals.extend(variable.iter().map(|it| (it.id, value.clone())));
                        own.on_throw += &format!(
                            "if ({test}) {{ {}}} ",
                            self.check_with(translator, "exception", condition, "", thrown)
                        );
                    }
                    Err(reason) => self.skip(*span, reason),
                },
                ClauseKind::SignalsOnly(types) => match types
                    .iter()
                    .map(|it| Ok(format!(" || {}", is_thrown(translator, it)?)))
                    .collect::<Result<String, String>>()
                {
                    Ok(tests) => {
                        let text = format!("{} does not allow this throw", quotation(translator, *span));
                        own.on_throw +=
                            &format!("if (!(false{tests})) {} ", forbid(self, *span, "exception", &text, thrown));
                    }
                    Err(reason) => self.skip(*span, reason),
                },
                ClauseKind::Assignable(locations) | ClauseKind::Accessible(locations) => {
                    if !locations.iter().any(|it| it.kind == LocationKind::Everything) {
                        self.skip(*span, "a frame");
                    }
                }
                ClauseKind::MeasuredBy(_) => self.skip(*span, "the measure of a recursion"),
                ClauseKind::Diverges(_)
                | ClauseKind::CallsNothing
                | ClauseKind::CallsAnything
                | ClauseKind::Calls(_) => self.skip(*span, "this clause"),
                ClauseKind::Unsupported(name) => self.skip(*span, name),
                ClauseKind::Requires(_) | ClauseKind::Old(..) => {}
            }
        }
        for (all, own) in [(&mut exits.on_return, own.on_return), (&mut exits.on_throw, own.on_throw)] {
            match &translator.scope.case {
                Some(applies) if !own.is_empty() => *all += &format!("if ({applies}) {{ {own}}} "),
                _ => *all += &own,
            }
        }
    }
}
