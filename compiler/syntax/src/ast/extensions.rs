//! What the grammar alone does not give.

use super::*;
use crate::{NodeExt, SyntaxToken, TokenExt};

impl QualifiedName {
    pub fn identifiers(&self) -> impl Iterator<Item = SyntaxToken> {
        self.tokens().filter(|token| token.kind() == SyntaxKind::Ident)
    }

    /// The identifiers, joined by dots.
    pub fn dotted(&self) -> String {
        self.identifiers().map(|token| token.identifier().into_owned()).collect::<Vec<_>>().join(".")
    }
}

impl Item {
    /// A member class whose name no syntax error has lost.
    pub fn named_class(&self) -> Option<&TypeDecl> {
        match self {
            Item::TypeDecl(class) if class.has(SyntaxKind::Ident) => Some(class),
            _ => None,
        }
    }
}

impl TypeDecl {
    /// Those of `extends`, then those of `implements`.
    pub fn supertypes(&self) -> impl Iterator<Item = Type> + use<> {
        self.extends().into_iter().chain(self.implements()).flat_map(|clause| clause.types())
    }
}

impl Param {
    /// Several in a `catch`.
    pub fn alternatives(&self) -> Children<Type> {
        support::children(self, 0)
    }
}

impl Callable {
    pub fn is_constructor(&self) -> bool {
        self.kind() == SyntaxKind::ConstructorDecl
    }

    pub fn parameters(&self) -> impl Iterator<Item = Param> + use<> {
        self.params().into_iter().flat_map(|list| list.params())
    }

    pub fn thrown(&self) -> impl Iterator<Item = Type> + use<> {
        self.throws().into_iter().flat_map(|clause| clause.types())
    }

    /// The statement of its body that is `this(...)` or `super(...)`.
    pub fn constructor_call(&self) -> Option<(ExprStmt, ConstructorCall)> {
        self.body()?.stmts().find_map(|statement| match statement {
            Stmt::ExprStmt(statement) => Some((statement.clone(), support::child(&statement)?)),
            _ => None,
        })
    }
}

impl Expr {
    pub fn without_parentheses(&self) -> Expr {
        match self {
            Expr::ParenExpr(outer) if let Some(inner) = outer.expr() => inner.without_parentheses(),
            _ => self.clone(),
        }
    }

    /// Whether it has, at any depth, only the forms that a constant expression may have.
    pub fn may_be_constant(&self) -> bool {
        use SyntaxKind::*;
        let forms = [Literal, NameExpr, FieldExpr, ParenExpr, CastExpr, PrefixExpr, BinaryExpr, ConditionalExpr];
        self.descendants().all(|it| !it.kind().is_expr() || forms.contains(&it.kind()))
    }
}

impl RangeExpr {
    pub fn low(&self) -> Option<Expr> {
        let dots = self.token(SyntaxKind::DotDot)?.start();
        self.bounds().find(|it| it.text_range().start() < dots)
    }

    pub fn high(&self) -> Option<Expr> {
        let dots = self.token(SyntaxKind::DotDot)?.start();
        self.bounds().find(|it| it.text_range().start() > dots)
    }
}
