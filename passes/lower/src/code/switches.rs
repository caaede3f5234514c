//! Switches and patterns.

use jvouch_contracts::{MATCH_EXCEPTION, RUNTIME_EXCEPTION, STRING, is_reference};
use jvouch_effects::CallSite;
use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::model::{ClassId, Code, MethodId, Span, Type};
use jvouch_semantics::tree::*;

use super::Invocation;
use crate::builder::{is_null, non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{View, sort_of};
use crate::report::{Obligation, Shown};

impl<'db> Lowerer<'db> {
    /// `ty` is the type of a switch expression. Each case's code follows the end of a block that its test leaves.
    pub fn switch(&mut self, switch: &'db Switch, ty: Option<&Type>, span: Span) -> Term {
        let selector = self.expr(&switch.selector);
        let selector = self.pin("selector", &selector);
        let labels = || switch.cases.iter().flat_map(|it| &it.labels);
        if is_reference(&switch.selector.ty)
            && !labels().any(|it| matches!(it, CaseLabel::Value(Expr { kind: ExprKind::Null, .. })))
        {
            self.dereference(&selector, &switch.selector);
        }
        let result = ty.map(|ty| self.variable("switched", sort_of(ty)));
        self.labelled(|this, end| {
            this.scoped(|this| {
                this.within_target(switch.target, end, None, result.clone(), |this| {
                    this.cases(switch, &selector, end, span)
                })
            })
        });
        result.as_ref().map_or_else(null, Term::from)
    }

    fn cases(&mut self, switch: &'db Switch, selector: &Term, end: jvouch_ir::Label, span: Span) {
        let starts: Vec<_> = switch.cases.iter().map(|_| self.label()).collect();
        let (mut statements, ()) = self.capture(|this| {
            for (case, start) in switch.cases.iter().zip(&starts) {
                let tests: Vec<Term> =
                    case.labels.iter().map(|it| this.selects(it, selector, &switch.selector.ty)).collect();
                this.when(Term::any(tests), |this| {
                    let passes = case.guard.as_ref().map_or(Term::bool(true), |it| this.expr(it));
                    this.when(passes, |this| this.emit(Statement::Exit(*start)));
                });
            }
            match switch.cases.iter().position(|it| it.labels.contains(&CaseLabel::Default)) {
                Some(default) => this.emit(Statement::Exit(starts[default])),
                None if switch.exhaustive => {
                    let failure = Obligation::new(
                        Code::Null,
                        span,
                        "no case of this switch may match, as when a component is null",
                    );
                    this.fault(Term::bool(false), ClassId::named(RUNTIME_EXCEPTION), failure);
                }
                None => this.emit(Statement::Exit(end)),
            }
        });
        for (case, start) in switch.cases.iter().zip(starts) {
            let (body, ()) = self.capture(|this| {
                this.watch(Shown::Branch(case.span, "runs"), Vec::new());
                case.body.iter().for_each(|stmt| this.statement(stmt));
                case.is_arrow.then(|| this.emit(Statement::Exit(end)));
            });
            statements = [Statement::Block(start, statements)].into_iter().chain(body).collect();
        }
        self.emit_all(statements);
    }

    fn selects(&mut self, label: &'db CaseLabel, selector: &Term, ty: &Type) -> Term {
        let value = match label {
            CaseLabel::Default => return Term::bool(false),
            CaseLabel::Pattern(pattern) => return self.matches(pattern, selector, ty, false),
            CaseLabel::Value(value) => value,
        };
        self.is_labelled(selector, ty, value)
    }

    pub fn is_labelled(&mut self, selector: &Term, ty: &Type, value: &Expr) -> Term {
        let (constant, is_string) = match &value.kind {
            ExprKind::Null => return is_null(selector),
            ExprKind::Field { field, .. } => (self.enum_constant(*field), false),
            ExprKind::Constant(constant) => (self.constant(constant), value.ty.is_class(ClassId::named(STRING))),
            _ => return self.unsupported(value.span, "this case label", Sort::Bool),
        };
        if is_string {
            let contents = [selector, &constant].map(|it| self.string_contents(it, &View::Current));
            return non_null(selector).and(&self.sequences_equal(&contents[0], &contents[1]));
        }
        match self.boxed_primitive(ty) {
            Some(primitive) => non_null(selector).and(&self.unbox(selector, primitive).equals(&constant)),
            None if selector.sort() == constant.sort() && !matches!(selector.sort(), Sort::Float32 | Sort::Float64) => {
                selector.equals(&constant)
            }
            None => self.unsupported(value.span, "this case label", Sort::Bool),
        }
    }

    /// Binds the pattern's variables, and says whether the value matches. Only a component matches null.
    pub fn matches(&mut self, pattern: &'db Pattern, value: &Term, ty: &Type, is_component: bool) -> Term {
        let is_total = matches!(pattern.kind, PatternKind::Type { total: true, .. }) && is_component;
        let has_type = match (is_reference(ty), is_reference(&pattern.ty)) {
            (true, true) if is_total => Term::bool(true),
            (true, true) if self.is_upcast(ty, &pattern.ty) => non_null(value),
            (true, true) => non_null(value).and(&self.is_instance(value, &pattern.ty)),
            _ if *ty == pattern.ty => Term::bool(true),
            _ => return self.unsupported(pattern.span, "a pattern that converts a primitive", Sort::Bool),
        };
        match &pattern.kind {
            PatternKind::Type { binding: None, .. } => has_type,
            PatternKind::Type { binding: Some(binding), .. } => {
                let variable = self.declare(binding);
                self.set(&variable, if is_reference(ty) { has_type.choose(value, &null()) } else { value.clone() });
                self.assume_valid(&Term::from(&variable), &binding.ty);
                has_type
            }
            PatternKind::Record(components) => {
                self.choice(has_type, |this| this.components_match(components, value, pattern), |_| Term::bool(false))
            }
        }
    }

    fn components_match(&mut self, components: &'db [(MethodId, Pattern)], record: &Term, whole: &'db Pattern) -> Term {
        let Some(((accessor, pattern), rest)) = components.split_first() else { return Term::bool(true) };
        let (call, mut component) =
            (Invocation::implicit(CallSite::on(self.db, *accessor, &whole.ty), record.clone(), pattern.span), null());
        self.wrapping_throws(ClassId::named(MATCH_EXCEPTION), |this| {
            let value = this.invoke(call);
            component = this.pin_heap(&value);
        });
        let declared = jvouch_semantics::erasure(self.db, &jvouch_semantics::method(self.db, *accessor).result);
        let is_match = self.matches(pattern, &component, &declared, true);
        self.choice(is_match, |this| this.components_match(rest, record, whole), |_| Term::bool(false))
    }
}
