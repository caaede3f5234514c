//! Types the code of members, and the expressions of specs.
//!
//! Each piece of syntax is typed once. An expression whose type depends on its context is first analysed into an
//! [`Operand`], which overload resolution can try against any number of targets, and is then finished against one.

mod assignments;
mod branch_conversions;
mod branches;
mod calls;
mod completion;
mod conversions;
mod delegation;
mod environment;
mod exceptions;
mod expressions;
mod folding;
mod jumps;
mod lambdas;
mod loops;
mod members;
mod names;
mod operands;
mod operators;
mod patterns;
mod queries;
mod references;
mod reporting;
mod selections;
mod spelling;
mod statements;
mod switches;
mod uses;

use std::cell::Cell;

use jvouch_syntax::{NodeExt, SyntaxKind as Kind, SyntaxNode};

pub(crate) use environment::Env;
pub use folding::{append_text, convert as convert_constant};
pub(crate) use names::Meaning;
use operands::{Context, Deferred, Fit, LateCheck, Mismatch, Operand};
pub use queries::*;
pub use spelling::{Qualifier, Spelling};
pub use uses::Uses;

use crate::model::*;
use crate::specs::SpecContext;
use crate::tree::*;
use crate::types::{KNOWN, Types};
use crate::{Db, Scope};

pub(crate) struct Typer<'db> {
    pub db: &'db dyn Db,
    pub types: Types<'db>,
    pub env: Env,
    pub diagnostics: Vec<Diagnostic>,
    /// The links of every [`Env`].
    entries: Vec<environment::Entry>,
    exits: jumps::Exits,
    /// The spec case of the statement that comes next.
    pub statement_contract: Option<SyntaxNode>,
    pub next_local: u32,
    next_target: u32,
    /// Whether a pattern has declared a variable yet. Most bodies have none to look for.
    has_bindings: bool,
    /// The conditions of loops that are constantly true.
    endless: Vec<Span>,
    /// While overloads are only being tried, no mismatch needs words.
    is_probing: Cell<bool>,
    members: Vec<MemberCode>,
    local_classes: members::LocalClasses,
    /// Kept only for the code generator.
    spelling: Option<Spelling>,
}

impl<'db> Typer<'db> {
    /// Starts in a member of `scope.class`, with no local variables.
    pub fn new(db: &'db dyn Db, scope: Scope) -> Typer<'db> {
        let mut typer = Typer {
            db,
            types: Types::for_body(db),
            env: Env::new(scope),
            diagnostics: Vec::new(),
            entries: Vec::with_capacity(16),
            exits: jumps::Exits::default(),
            statement_contract: None,
            next_local: 0,
            next_target: 0,
            has_bindings: false,
            endless: Vec::new(),
            is_probing: Cell::new(false),
            members: Vec::new(),
            local_classes: members::LocalClasses::default(),
            spelling: None,
        };
        typer.enter_enclosing_classes();
        typer
    }

    pub fn for_spec(db: &'db dyn Db, scope: Scope) -> Typer<'db> {
        let mut typer = Typer::new(db, scope);
        typer.env.spec = Some(SpecContext::default());
        typer.declare_captures();
        typer
    }

    /// Runs `run` on a spec that stands among code.
    pub fn in_spec<T>(&mut self, context: SpecContext, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.env.spec.replace(context);
        let result = run(self);
        self.env.spec = outer;
        result
    }

    pub fn is_in_spec(&self) -> bool {
        self.env.spec.is_some()
    }

    pub fn span(&self, node: &SyntaxNode) -> Span {
        self.env.scope.span(node.text_range())
    }

    /// The span of the node's first child token of this kind, or else of the node.
    fn token_span(&self, node: &SyntaxNode, kind: Kind) -> Span {
        self.env.scope.span(node.token(kind).map_or_else(|| node.text_range(), |it| it.text_range()))
    }

    /// The class whose code this is.
    pub fn class(&self) -> ClassId {
        self.env.scope.class.unwrap_or(KNOWN.object)
    }

    pub fn resolve_type(&mut self, node: &SyntaxNode) -> Type {
        self.with_names(|db, scope, errors| crate::resolve_type(db, scope, node, errors))
    }

    /// The node's first type, which a syntax error may have left out.
    fn child_type(&mut self, node: &SyntaxNode) -> Type {
        node.ty().map_or(Type::Error, |it| self.resolve_type(&it))
    }

    /// Asks name resolution, whose errors within a spec are the spec's.
    fn with_names<T>(&mut self, ask: impl FnOnce(&'db dyn Db, &Scope, &mut Vec<Diagnostic>) -> T) -> T {
        let known = self.diagnostics.len();
        let answer = ask(self.db, &self.env.scope, &mut self.diagnostics);
        if self.is_in_spec() {
            self.diagnostics[known..].iter_mut().for_each(|it| it.code = Code::Spec);
        }
        answer
    }

    fn show(&self, ty: &Type) -> String {
        self.types.display(ty)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    pub fn error(span: Span) -> Expr {
        Expr::new(ExprKind::Error, Type::Error, span)
    }

    pub fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }
}

fn name_of(node: &SyntaxNode) -> Option<Name> {
    node.name().map(|it| Name::from(&it))
}

fn without_parentheses(node: &SyntaxNode) -> SyntaxNode {
    let mut node = node.clone();
    while let Some(inner) = (node.kind() == Kind::ParenExpr).then(|| node.expr()).flatten() {
        node = inner;
    }
    node
}
