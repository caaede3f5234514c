//! Types the specs of both dialects, and reports what is wrong with them.

mod blocks;
mod built_ins;
mod callable;
mod captures;
mod class_clauses;
mod contracts;
mod expressions;
mod formulas;
mod labels;
mod library_names;
mod locations;
mod modifiers;
mod quantifiers;
mod reach;
mod statements;
mod states;

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

pub use captures::captured_in_specs;
pub use class_clauses::class_specs;
pub use contracts::method_specs;
pub use modifiers::{is_pure, method_modifiers};
pub use states::{declared_states, find_state};

use crate::Db;
use crate::model::{ClassId, Code, Diagnostic, Span, SpecType, Type};
use crate::tree::{Expr, ExprKind, Part, SpecExpr};
use crate::typer::Typer;

const BOOLEAN: Type = Type::BOOLEAN;
const BIG_INT: Type = Type::Spec(SpecType::BigInt);
const LOC_SET: Type = Type::Spec(SpecType::LocSet);
const SEQ: Type = Type::Spec(SpecType::Seq);
const ELEMENT: Type = Type::Spec(SpecType::Element);

/// What the spec at hand may mention.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpecContext {
    /// Assignments: in `set`, and in the body of a model method.
    pub allows_effects: bool,
    /// It speaks of one state, so `\old` and `\fresh` mean nothing.
    pub is_one_state: bool,
    /// The type of `\result`, in a postcondition.
    pub result: Option<Type>,
}

impl SpecContext {
    fn one_state() -> SpecContext {
        SpecContext { is_one_state: true, ..SpecContext::default() }
    }
}

/// The faults in the specs of a class and of its methods, apart from those among statements.
pub(crate) fn diagnostics(db: &dyn Db, class: ClassId) -> Vec<Diagnostic> {
    let methods = crate::class(db, class).into_iter().flat_map(|class| &class.methods);
    let of_methods = methods.flat_map(|method| &method_specs(db, method.id).diagnostics);
    class_specs(db, class).diagnostics.iter().chain(of_methods).cloned().collect()
}

/// Whether the parser has reported an error in it.
fn is_malformed(node: &SyntaxNode) -> bool {
    node.descendants().any(|it| it.kind() == SyntaxKind::Error)
}

fn clause_kind(node: &SyntaxNode) -> Option<jvouch_syntax::ClauseKind> {
    jvouch_syntax::ClauseKind::of(node.spec_word()?)
}

fn spec(expr: SpecExpr, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Spec(Box::new(expr)), ty, span }
}

fn constant(value: bool, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(crate::model::Constant::Boolean(value)), ty: BOOLEAN, span }
}

impl Typer<'_> {
    fn spec_error(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.diagnostics.push(Diagnostic::new(Code::Spec, span, message));
        Expr::error(span)
    }

    fn spec_context(&self) -> SpecContext {
        self.env.spec.clone().unwrap_or_default()
    }

    /// The condition of a JML or type-like clause.
    fn clause_condition(&mut self, clause: &SyntaxNode) -> Expr {
        if is_malformed(clause) {
            return Expr::error(self.span(clause));
        }
        match (clause.child(SyntaxKind::Formula), clause.expr()) {
            (Some(formula), _) => self.formula_condition(&formula),
            (_, Some(condition)) => self.query(|typer| typer.condition(&condition)),
            _ => constant(true, self.span(clause)),
        }
    }

    /// Types an expression that may call only pure methods.
    pub(crate) fn query(&mut self, make: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let expr = make(self);
        if self.check_purity(&expr) { expr } else { Expr::error(expr.span) }
    }

    fn check_purity(&mut self, expr: &Expr) -> bool {
        let errors = self.diagnostics.len();
        Part::Expr(expr).walk(&mut |part| {
            let (method, span) = match part {
                Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => (call.method, call.name_span),
                Part::Expr(Expr { kind: ExprKind::New(new), span, .. }) => (new.constructor, *span),
                _ => return true,
            };
            // Whether other code with a body writes nothing is found out by the verifier. Built-in specs apply functions.
            let is_built_in = matches!(span.anchor.file().role(self.db), crate::FileRole::BuiltInSidecar(_));
            let is_inferred = !crate::method(self.db, method).is_constructor()
                && crate::class(self.db, method.class).is_some_and(|it| it.origin != crate::model::Origin::Jdk);
            if !is_pure(self.db, method) && !is_built_in && !is_inferred {
                let name = self.types.display_method(self.types.method(method));
                self.spec_error(span, format!("a spec may call only pure methods, and `{name}` is not marked `pure`"));
            }
            true
        });
        errors == self.diagnostics.len()
    }
}
