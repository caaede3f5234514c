//! Errors, and the lines that they stand on.

use jvouch_syntax::TextRange;

use super::*;

impl Typer<'_> {
    /// Reports an error, and gives the expression that stands for it.
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Expr {
        let code = if self.is_in_spec() { Code::Spec } else { Code::Java };
        if self.diagnostics.iter().rev().take(8).all(|it| it.span != span) {
            self.diagnostics.push(Diagnostic::new(code, span, message));
        }
        Expr::error(span)
    }

    /// Reports an error in the whole expression that has this span, at its operator or name as javac does.
    pub fn error_in(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.error(self.focus(span), message);
        Expr::error(span)
    }

    pub(super) fn report(&mut self, mismatch: Mismatch) -> Expr {
        self.error_in(mismatch.span, format!("incompatible types: {}", mismatch.reason))
    }

    pub(super) fn mismatch<T>(&self, span: Span, reason: impl FnOnce() -> String) -> Result<T, Mismatch> {
        Err(Mismatch { span, reason: if self.is_probing.get() { String::new() } else { reason() }, blames_call: false })
    }

    /// The fault of a type that is, or inherits, a class whose class file is missing.
    pub(super) fn unreadable(&self, classes: &[ClassId]) -> Option<String> {
        let missing = classes.iter().find_map(|it| self.types.missing_ancestor(*it))?;
        Some(format!("cannot access {}: its class file cannot be read", self.types.display_class(missing)))
    }

    /// Reports a construct that the source level does not have yet.
    pub(super) fn require_level(&mut self, level: u32, span: Span, what: &str) {
        let current = crate::source_level(self.db);
        if current < level && !self.is_in_spec() && !crate::options(self.db).enable_preview {
            self.error(span, format!("{what} need Java {level}, and this is compiled as Java {current}"));
        }
    }

    fn focus(&self, span: Span) -> Span {
        let root = crate::syntax(self.db, span.anchor);
        let range = TextRange::new(span.start.into(), span.end.max(span.start).into());
        if range.is_empty() || !root.text_range().contains_range(range) {
            return span;
        }
        let Some(node) = root.covering_element(range).into_node().filter(|it| it.text_range() == range) else {
            return span;
        };
        let token = match node.kind() {
            Kind::CallExpr => node.child(Kind::Args).and_then(|it| it.first_token()),
            Kind::NewExpr => node.token(Kind::NewKw),
            Kind::FieldExpr | Kind::BinaryExpr | Kind::AssignExpr | Kind::ConditionalExpr => node.tokens().next(),
            Kind::LambdaExpr | Kind::InstanceofExpr | Kind::PostfixExpr | Kind::IndexExpr => node.tokens().next(),
            _ => None,
        };
        match token {
            Some(token) if node.text().slice(..token.text_range().start() - range.start()).contains_char('\n') => {
                Span { start: token.text_range().start().into(), ..span }
            }
            _ => span,
        }
    }
}
