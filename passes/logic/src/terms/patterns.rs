//! Patterns and switch expressions in specs.

use jvouch_contracts::{STRING, accessed_component, is_reference};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{erasure, field};

use super::Scope;
use super::Translator;
use super::expressions::undefined;
use crate::emitter::{is_null, non_null};
use crate::memory::{Snapshot, sort_of};

impl Translator<'_> {
    /// Binds the pattern's variables, and returns whether the value matches. Null can match only as a record's
    /// component.
    pub(crate) fn matches(
        &mut self,
        scope: &Scope,
        pattern: &Pattern,
        value: &Term,
        ty: &Type,
        is_component: bool,
    ) -> Term {
        let has_type = match (is_reference(&pattern.ty), &pattern.kind) {
            (true, PatternKind::Type { total: true, .. }) if is_component => Term::bool(true),
            (true, _) => non_null(value).and(&self.is_instance(value, &pattern.ty)),
            (false, _) if *ty == pattern.ty => Term::bool(true),
            (false, _) => return self.unsupported(pattern.span, "a pattern that converts a primitive", Sort::Bool),
        };
        let mut tests = vec![has_type];
        match &pattern.kind {
            PatternKind::Type { binding, .. } => {
                self.locals.in_specs.extend(binding.iter().map(|it| (it.span.anchor, it.id, value.clone())))
            }
            PatternKind::Record(components) => {
                for (accessor, inner) in components {
                    let Some(id) = accessed_component(self.db, *accessor) else {
                        return self.unsupported(
                            inner.span,
                            "a pattern for a component with a written accessor",
                            Sort::Bool,
                        );
                    };
                    let component =
                        self.read_field(&Scope { assumes_invariants: false, ..scope.clone() }, id, value, id.class);
                    tests.push(self.matches(scope, inner, &component, &erasure(self.db, &field(self.db, id).ty), true));
                }
            }
        }
        Term::all(tests)
    }

    pub(crate) fn spec_switch(&mut self, scope: &Scope, switch: &Switch, expr: &Expr) -> Term {
        let (selector, ty) = (self.term(scope, &switch.selector), &switch.selector.ty);
        let takes_null = |it: &CaseLabel| matches!(it, CaseLabel::Value(Expr { kind: ExprKind::Null, .. }));
        if is_reference(ty) && !switch.cases.iter().flat_map(|it| &it.labels).any(takes_null) {
            self.require(scope, non_null(&selector), undefined(&switch.selector, "`{}` may be null"));
        }
        let mut cases: Vec<&Case> = switch.cases.iter().collect();
        cases.sort_by_key(|it| it.labels.contains(&CaseLabel::Default));
        let (mut unmatched, mut choices) = (scope.clone(), Vec::new());
        for case in cases {
            let test = |label: &CaseLabel| match label {
                CaseLabel::Default => Term::bool(true),
                CaseLabel::Pattern(pattern) => self.matches(scope, pattern, &selector, ty, false),
                CaseLabel::Value(value) => self.is_labelled(&selector, ty, value),
            };
            let mut selects = Term::any(case.labels.iter().map(test).collect::<Vec<_>>());
            if let Some(guard) = &case.guard {
                selects = selects.and(&self.term(&unmatched.under(&selects), guard));
            }
            let [Stmt { kind: StmtKind::Yield(_, value), .. }] = &case.body[..] else {
                return self.unsupported(case.span, "a case with statements in a spec", sort_of(&expr.ty));
            };
            choices.push((selects.clone(), self.term(&unmatched.under(&selects), value)));
            unmatched = unmatched.under(&selects.not());
        }
        self.require(&unmatched, Term::bool(false), undefined(&switch.selector, "no case may match `{}`"));
        let last =
            choices.pop().map_or_else(|| self.unsupported(expr.span, "an empty switch", sort_of(&expr.ty)), |it| it.1);
        choices.into_iter().rfold(last, |rest, (selects, value)| selects.choose(&value, &rest))
    }

    /// Whether the selector of a switch, which has the type `ty`, matches the constant or `null` of a label.
    pub fn is_labelled(&mut self, selector: &Term, ty: &Type, label: &Expr) -> Term {
        let constant = match &label.kind {
            ExprKind::Null => return is_null(selector),
            ExprKind::Field { field, .. } => match self.has_ordinal_of(selector, *field).filter(|_| *ty == label.ty) {
                Some(is_constant) => return is_constant,
                None => self.enum_constant(*field),
            },
            ExprKind::Constant(constant) => self.constant(constant),
            _ => return self.unsupported(label.span, "this case label", Sort::Bool),
        };
        if label.ty.is_class(ClassId::named(STRING)) {
            let contents = [selector, &constant].map(|it| self.string_contents(it, &Snapshot::Current));
            return non_null(selector).and(&self.sequences_equal(&contents[0], &contents[1]));
        }
        match self.boxed_primitive(ty) {
            Some(primitive) => non_null(selector).and(&self.unbox(selector, primitive).equals(&constant)),
            None if selector.sort() == constant.sort() && !matches!(selector.sort(), Sort::Float32 | Sort::Float64) => {
                selector.equals(&constant)
            }
            None => self.unsupported(label.span, "this case label", Sort::Bool),
        }
    }
}
