//! The code that checks one clause, and the message that it fails with.

use itertools::Itertools;
use jvouch_contracts::{conjuncts, is_this};
use jvouch_semantics::model::{Flags, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{field, locate, quote};

use super::Weaver;
use crate::java::{OBJECT, string_literal};
use crate::translate::{Fragment, Translator, bound_by};

const MOST_VALUES_SHOWN: usize = 12;
const LONGEST_QUOTATION: usize = 400;

/// A condition that can run.
pub(super) struct Condition {
    pub fragment: Fragment,
    pub holds: String,
}

impl Weaver<'_> {
    /// `File.java:line`, with no folder, so that the class files are the same wherever they are built.
    pub(super) fn place(&mut self, span: Span) -> String {
        let (file, range) = locate(self.db, span);
        let lines = self.lines.entry(file).or_insert_with(|| jvouch_diagnostics::line_index(file.text(self.db)));
        let line = lines.line_col(range.start()).line + 1;
        format!("{}:{line}", file.path(self.db).file_name().unwrap_or_default())
    }

    /// A string literal in the shape of a diagnostic.
    pub(super) fn message(&mut self, span: Span, code: &str, text: &str) -> String {
        string_literal(&format!("{}: [{code}] {text}", self.place(span)))
    }

    /// A statement that throws the violation. `values` is empty, or names and values after a comma.
    pub(super) fn violation(&self, message: &str, cause: &str, values: &str) -> String {
        format!("throw {}.violation({message}, {cause}{values});", self.support)
    }

    /// Translates a condition. If only some of its conjuncts can run, it gives those, and says that it is partial.
    pub(super) fn conditions(&mut self, translator: &mut Translator, condition: &Expr) -> (Vec<Condition>, bool) {
        let mut translate = |expr: &Expr| {
            let (mut fragment, holds) = translator.fragment(|it| it.exact(expr))?;
            fragment.cannot_throw = translator.cannot_throw(expr);
            Ok::<_, String>(Condition { fragment, holds })
        };
        if let Ok(whole) = translate(condition) {
            return (vec![whole], false);
        }
        let mut runnable = Vec::new();
        for conjunct in conjuncts(condition) {
            match translate(conjunct) {
                Ok(it) => runnable.push(it),
                Err(reason) => self.skip(conjunct.span, reason),
            }
        }
        (runnable, true)
    }

    /// Runs `statements` after a fragment, or `otherwise` if the fragment cannot be evaluated at run time.
    pub(super) fn attempt(
        &mut self,
        translator: &Translator,
        span: Span,
        fragment: &Fragment,
        statements: &str,
        otherwise: &str,
    ) -> String {
        let (thrown, place, support) = (translator.fresh("e"), string_literal(&self.place(span)), &self.support);
        let clause = string_literal(&quotation(translator, span));
        let code = fragment.code();
        if fragment.cannot_throw {
            return format!("{{ {code}{statements} }} ");
        }
        let attempt = format!(
            "try {{ {code}{statements} }} catch (java.lang.Exception {thrown}) {{ {support}.undefined({thrown}, {place}, {clause}); {otherwise}}} "
        );
        if !fragment.makes_calls {
            return attempt;
        }
        format!("if ({support}.enter()) {{ {attempt}finally {{ {support}.leave(); }} }} else {{ {otherwise}}} ")
    }

    /// Checks a condition. `suffix` is Java that adds to the message, and `cause` the exception being thrown, or `null`.
    pub(super) fn check_with(
        &mut self,
        translator: &mut Translator,
        code: &str,
        condition: &Expr,
        suffix: &str,
        cause: &str,
    ) -> String {
        let message =
            self.message(condition.span, code, &format!("{} is false", quotation(translator, condition.span))) + suffix;
        let (runnable, _) = self.conditions(translator, condition);
        let values = if runnable.is_empty() { String::new() } else { shown_values(translator, [condition]) };
        let failure = self.violation(&message, cause, &values);
        let check = |it: &Condition| {
            self.attempt(translator, condition.span, &it.fragment, &format!("if (!{}) {failure}", it.holds), "")
        };
        runnable.iter().map(check).collect()
    }

    pub(super) fn check(&mut self, translator: &mut Translator, code: &str, condition: &Expr) -> String {
        self.check_with(translator, code, condition, "", "null")
    }
}

/// The text of a spec on one line.
pub(super) fn quotation(translator: &Translator, span: Span) -> String {
    let text = quote(translator.db, span);
    match text.char_indices().nth(LONGEST_QUOTATION) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The variables that conditions read, as further arguments of a violation. Reading them cannot fail.
pub(super) fn shown_values<'e>(translator: &mut Translator, conditions: impl IntoIterator<Item = &'e Expr>) -> String {
    let mut variables = Vec::new();
    let mut bound = Vec::new();
    for condition in conditions {
        Part::Expr(condition).walk(&mut |part| {
            let Part::Expr(expr) = part else { return true };
            bound.extend(bound_by(expr).iter().map(|it| it.id));
            let is_variable = match &expr.kind {
                ExprKind::Local(id) => !bound.contains(id),
                ExprKind::Field { receiver, field: id } => {
                    receiver.as_deref().is_none_or(is_this) && !field(translator.db, *id).flags.contains(Flags::MODEL)
                }
                ExprKind::Spec(spec) => match &**spec {
                    SpecExpr::Old(operand) if !translator.is_known_at_entry(operand) => return false,
                    other => matches!(other, SpecExpr::Result | SpecExpr::LoopCount | SpecExpr::Old(_)),
                },
                _ => false,
            };
            variables.extend(is_variable.then_some(expr));
            !is_variable
        });
    }
    let named = variables
        .into_iter()
        .map(|it| (quotation(translator, it.span).replace('`', ""), it))
        .unique_by(|it| it.0.clone());
    let mut shown = String::new();
    for (name, variable) in named.take(MOST_VALUES_SHOWN).collect_vec() {
        if let Ok((_, value)) = translator.fragment(|it| it.value(variable)) {
            shown += &format!(", {}, ({OBJECT}) {}", string_literal(&name), value.text);
        }
    }
    shown
}
