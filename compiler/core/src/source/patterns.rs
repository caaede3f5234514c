//! Pattern matching (JLS 14.30).

use jvouch_semantics::erasure;
use jvouch_semantics::tree::{BinaryOp, Conversion, Pattern, PatternKind};

use super::*;

/// The last result of a written accessor within one switch. javac may use it again in place of a second call.
#[derive(Clone)]
pub(super) struct Accessed {
    accessor: MethodId,
    is_known: Variable,
    value: Variable,
}

impl Builder<'_> {
    /// Binds the pattern's variables, and says whether the value matches. Only a component matches null.
    /// `accessed` is None outside a switch.
    pub(super) fn matches(
        &mut self,
        pattern: &Pattern,
        value: &Expr,
        is_component: bool,
        accessed: &mut Option<Vec<Accessed>>,
    ) -> Expr {
        let span = pattern.span;
        let has_type = match (is_reference(&value.ty), is_reference(&pattern.ty)) {
            (true, true) if is_component && matches!(pattern.kind, PatternKind::Type { total: true, .. }) => {
                truth(true, span)
            }
            (true, true) if is_upcast(self.db, &value.ty, &pattern.ty) => is_not_null(value),
            (true, true) => {
                let test =
                    Pattern { kind: PatternKind::Type { binding: None, total: false }, ty: pattern.ty.clone(), span };
                let kind = ExprKind::InstanceOf { operand: Box::new(value.clone()), pattern: Box::new(test) };
                Expr::new(kind, Type::BOOLEAN, span)
            }
            _ if value.ty == pattern.ty => truth(true, span),
            _ => return self.unsupported("a pattern that converts a primitive", &Type::BOOLEAN, span),
        };
        let narrowed = |value: &Expr| match is_reference(&value.ty) {
            true => {
                let cast = ExprKind::Convert {
                    conversion: Conversion::Cast,
                    operand: Box::new(value.clone()),
                    written: false,
                };
                Expr::new(cast, pattern.ty.clone(), span)
            }
            false => value.clone(),
        };
        match &pattern.kind {
            PatternKind::Type { binding: None, .. } => has_type,
            PatternKind::Type { binding: Some(binding), .. } => {
                self.bindings.push(binding.clone());
                self.when(has_type.clone(), |this| this.emit(StmtKind::Assign(binding.id, narrowed(value)), span));
                has_type
            }
            PatternKind::Record(components) => {
                let inner = self.nested(|this| {
                    let record = this.saved(narrowed(value));
                    this.components_match(components, &record, accessed)
                });
                self.and_then(has_type, inner)
            }
        }
    }

    fn and_then(&mut self, first: Expr, second: (Block, Expr)) -> Expr {
        let no = truth(false, first.span);
        self.choose(first, second, (Vec::new(), no.clone()), &no)
    }

    fn components_match(
        &mut self,
        components: &[(MethodId, Pattern)],
        record: &Expr,
        accessed: &mut Option<Vec<Accessed>>,
    ) -> Expr {
        let Some(((accessor, pattern), rest)) = components.split_first() else { return truth(true, record.span) };
        let component = self.component(*accessor, &Expr { span: pattern.span, ..record.clone() }, accessed);
        let is_match = self.matches(pattern, &component, true, accessed);
        let rest = self.nested(|this| this.components_match(rest, record, accessed));
        self.and_then(is_match, rest)
    }

    fn component(&mut self, accessor: MethodId, record: &Expr, accessed: &mut Option<Vec<Accessed>>) -> Expr {
        let (ty, span) = (erasure(self.db, &method(self.db, accessor).result), record.span);
        if accessed_component(self.db, accessor).is_some() {
            return self.bind(Value::Call(self.implicit_call(accessor, record)), &ty, span);
        }
        let Some(accessed) = accessed else {
            let value = self.temporary(&ty, span);
            self.emit(StmtKind::Declare(value.clone()), span);
            self.call_accessor(accessor, record, &value);
            return local(&value);
        };
        let last = accessed.iter().find(|it| it.accessor == accessor).cloned().unwrap_or_else(|| {
            let last =
                Accessed { accessor, is_known: self.temporary(&Type::BOOLEAN, span), value: self.temporary(&ty, span) };
            accessed.push(last.clone());
            last
        });
        let reuses = test(BinaryOp::And, &local(&last.is_known), &self.bind(Value::Either, &Type::BOOLEAN, span));
        self.when(test(BinaryOp::Equal, &reuses, &truth(false, span)), |this| {
            this.call_accessor(accessor, record, &last.value);
            this.emit(StmtKind::Assign(last.is_known.id, truth(true, span)), span);
        });
        self.bind(Value::Operand(local(&last.value)), &ty, span)
    }

    /// What a written accessor throws is wrapped in a `MatchException`.
    fn call_accessor(&mut self, accessor: MethodId, record: &Expr, into: &Variable) {
        let span = record.span;
        let (body, ()) = self.nested(|this| {
            let value = this.bind(Value::Call(this.implicit_call(accessor, record)), &into.ty, span);
            this.emit(StmtKind::Assign(into.id, value), span);
        });
        let variable = self.temporary(&Type::class(ClassId::named(THROWABLE)), span);
        let (wrap, ()) = self.nested(|this| {
            // Its message is the text of the cause.
            if let Some(text) = crate::hierarchy::nullary_method(this.db, ClassId::named(THROWABLE), "toString") {
                this.emit(StmtKind::Call(this.implicit_call(text, &super::local(&variable))), span);
            }
            this.emit(StmtKind::Raise(ClassId::named("java/lang/MatchException")), span);
        });
        self.emit(StmtKind::Catch { body, handlers: vec![Handler { types: None, variable, body: wrap }] }, span);
    }

    pub(super) fn declare_accessed(&mut self, last: Accessed, span: Span) {
        self.emit(StmtKind::Let(last.is_known, Value::Operand(truth(false, span))), span);
        self.emit(StmtKind::Declare(last.value), span);
    }
}
