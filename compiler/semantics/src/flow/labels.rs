//! The labels of a switch: duplicates, dominance and what may stand together.

use rustc_hash::FxHashSet;

use super::{Errors, truth};
use crate::model::{Span, Type};
use crate::tree::{Case, CaseLabel, Expr, ExprKind, Pattern, PatternKind, Switch};
use crate::types::Types;

pub(super) fn check(types: &Types, switch: &Switch, errors: &mut Errors) {
    let selector = types.erasure(&types.boxed(&switch.selector.ty));
    let mut seen =
        Seen { types, selector, values: FxHashSet::default(), patterns: Vec::new(), default: false, total: false };
    if let Some(case) = switch.cases.iter().find(|case| case.is_arrow != switch.cases[0].is_arrow) {
        errors.report(case.span, "a switch cannot mix cases with `->` and cases with `:`");
    }
    for (index, case) in switch.cases.iter().enumerate() {
        for label in &case.labels {
            let span = span_of(label, case);
            seen.note(label, case).into_iter().for_each(|message| errors.report(span, message));
        }
        check_combination(case, errors);
        let has_code_after = || switch.cases[index + 1..].iter().any(|later| !later.body.is_empty());
        if let Some(pattern) = binding_pattern(case).filter(|_| !case.is_arrow) {
            if case.body.is_empty() && has_code_after() {
                errors.report(pattern.span, "a case that binds variables cannot fall through to another label");
            } else if index > 0 && switch.cases[index - 1].body.is_empty() && !case.body.is_empty() {
                check_fall_through(case, errors);
            }
        }
    }
}

/// Control can fall into this case from the one before.
pub(super) fn check_fall_through(case: &Case, errors: &mut Errors) {
    if let Some(pattern) = binding_pattern(case) {
        errors.report(pattern.span, "control cannot fall through to a pattern that binds variables");
    }
}

pub(super) fn is_unguarded(case: &Case) -> bool {
    case.guard.as_ref().is_none_or(|guard| truth(guard) == Some(true))
}

fn span_of(label: &CaseLabel, case: &Case) -> Span {
    match label {
        CaseLabel::Value(value) => value.span,
        CaseLabel::Pattern(pattern) => pattern.span,
        CaseLabel::Default => case.span,
    }
}

fn binding_pattern(case: &Case) -> Option<&Pattern> {
    case.labels.iter().find_map(|label| match label {
        CaseLabel::Pattern(pattern) if binds(pattern) => Some(pattern),
        _ => None,
    })
}

fn binds(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Type { binding, .. } => binding.as_ref().is_some_and(|it| !matches!(it.name.as_str(), "_" | "")),
        PatternKind::Record(components) => components.iter().any(|(_, component)| binds(component)),
    }
}

fn check_combination(case: &Case, errors: &mut Errors) {
    let is_null = |label: &CaseLabel| matches!(label, CaseLabel::Value(Expr { kind: ExprKind::Null, .. }));
    let is_constant = |label: &CaseLabel| matches!(label, CaseLabel::Value(_)) && !is_null(label);
    let are_patterns = case.labels.iter().all(|label| matches!(label, CaseLabel::Pattern(_)));
    let is_allowed = match &case.labels[..] {
        [] | [_] => true,
        [first, CaseLabel::Default] => is_null(first),
        labels => labels.iter().all(is_constant) || are_patterns && binding_pattern(case).is_none(),
    };
    if !is_allowed {
        errors.report(span_of(&case.labels[1], case), "these labels cannot share a case");
    }
    match &case.guard {
        Some(guard) if !are_patterns => errors.report(guard.span, "only a pattern may have a guard"),
        Some(guard) if truth(guard) == Some(false) => errors.report(guard.span, "this guard is always false"),
        _ => {}
    }
}

/// The labels so far.
struct Seen<'a, 'db> {
    types: &'a Types<'db>,
    selector: Type,
    values: FxHashSet<&'a ExprKind>,
    /// Those without a guard.
    patterns: Vec<&'a Pattern>,
    default: bool,
    total: bool,
}

const DOMINATED: &str = "an earlier label already matches all that this one does";
const TOTAL_AND_DEFAULT: &str = "a switch cannot have both `default` and a pattern that matches everything";

impl<'a> Seen<'a, '_> {
    /// Returns what is wrong with the label.
    fn note(&mut self, label: &'a CaseLabel, case: &Case) -> Option<&'static str> {
        match label {
            CaseLabel::Default if self.total => Some(TOTAL_AND_DEFAULT),
            CaseLabel::Default => std::mem::replace(&mut self.default, true).then_some("duplicate default label"),
            CaseLabel::Value(value) if value.kind == ExprKind::Error => None,
            CaseLabel::Value(value) if !self.values.insert(&value.kind) => Some("duplicate case label"),
            CaseLabel::Value(value) if value.kind == ExprKind::Null => self.default.then_some(DOMINATED),
            CaseLabel::Value(value) => {
                let covers =
                    |it: &&Pattern| matches!(it.kind, PatternKind::Type { .. }) && self.includes(&it.ty, &value.ty);
                self.patterns.iter().any(covers).then_some(DOMINATED)
            }
            CaseLabel::Pattern(pattern) => {
                let is_dominated = self.default || self.patterns.iter().any(|earlier| self.dominates(earlier, pattern));
                if is_unguarded(case) {
                    self.patterns.push(pattern);
                    self.total |=
                        matches!(pattern.kind, PatternKind::Type { .. }) && self.includes(&pattern.ty, &self.selector);
                }
                is_dominated.then_some(DOMINATED)
            }
        }
    }

    fn includes(&self, wider: &Type, narrower: &Type) -> bool {
        let erased = |ty| self.types.erasure(&self.types.boxed(ty));
        ![wider, narrower].contains(&&Type::Error) && self.types.is_subtype(&erased(narrower), &erased(wider))
    }

    fn dominates(&self, earlier: &Pattern, later: &Pattern) -> bool {
        self.includes(&earlier.ty, &later.ty)
            && match (&earlier.kind, &later.kind) {
                (PatternKind::Type { .. }, _) => true,
                (PatternKind::Record(earlier), PatternKind::Record(later)) => {
                    earlier.iter().zip(later).all(|((_, earlier), (_, later))| self.dominates(earlier, later))
                }
                _ => false,
            }
    }
}
