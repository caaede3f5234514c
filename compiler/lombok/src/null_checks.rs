//! `@NonNull`.

use jvouch_syntax::ast::{self, AstNode, Expr, Stmt};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use crate::Expander;
use crate::class::{CONSTRUCTOR, Class, Method, name_of};
use crate::variable::Variable;

impl Expander<'_> {
    /// The statement that rejects null in the parameter `name`, which stands for `variable`. It may be empty.
    pub(crate) fn null_check(&self, variable: &Variable, name: &str) -> String {
        match variable.is_null_checked && variable.ty.primitive().is_none() {
            true => self.rejection_of_null(name, &format!("{name} is marked non-null but is null")),
            false => String::new(),
        }
    }

    pub(crate) fn rejection_of_null(&self, name: &str, message: &str) -> String {
        let throw = |class: &str| format!("if ({name} == null) {{ throw new java.lang.{class}(\"{message}\"); }}");
        match self.context.config.value("lombok.nonNull.exceptionType") {
            Some("illegalargumentexception") => throw("IllegalArgumentException"),
            Some("assertion") => format!("assert {name} != null : \"{message}\";"),
            Some("jdk") => format!("java.util.Objects.requireNonNull({name}, \"{message}\");"),
            Some("guava") => format!("com.google.common.base.Preconditions.checkNotNull({name}, \"{message}\");"),
            _ => throw("NullPointerException"),
        }
    }

    /// Checks the `@NonNull` parameters of a written method, or the components of a record in its compact constructor.
    pub(crate) fn check_parameters(&mut self, class: &Class, method: &ast::Callable) {
        let Some((body, open)) = method.body().and_then(|body| Some((body.clone(), body.open_token()?))) else {
            return;
        };
        let parameters = match method.params() {
            Some(list) => list.params().map(|it| self.parameter(&it)).collect(),
            None => components(class),
        };
        let call = method.constructor_call().map(|(statement, _)| statement);
        let first = call.filter(|call| body.stmts().find(is_java).as_deref() == Some(call));
        let at = first.map_or(open.text_range().end(), |call| call.text_range().end());
        for parameter in parameters.iter().filter(|it| !is_checked_first(&body, &it.name)) {
            if let Some(annotation) = parameter.annotations.get("NonNull") {
                self.edits.insert(at, format!(" {} ", self.null_check(parameter, &parameter.name)), annotation.range());
            }
        }
        for ty in method.parameters().filter_map(|it| it.ty()) {
            let is_outermost = |it: &SyntaxNode| it.ancestors().all(|it| it.kind() != SyntaxKind::TypeArgs);
            let inside = ty.descendants().filter(is_outermost).filter_map(ast::Annotation::cast);
            if let Some(annotation) = inside.filter_map(|it| self.annotation(&it)).next() {
                self.give_up(&annotation.node, annotation.title() + " inside a parameter's type");
            }
        }
    }

    /// Gives a record with `@NonNull` components a compact constructor, unless it has a canonical one.
    pub(crate) fn check_components(&mut self, class: &mut Class) {
        let components = components(class);
        let Some(annotation) = components.iter().find_map(|it| it.annotations.get("NonNull")) else { return };
        let erased = |it: &Variable| (it.ty.element.rsplit('.').next().map(str::to_owned), it.ty.dimensions);
        let is_canonical = |it: &ast::Callable| {
            it.params().is_none()
                || it.parameters().map(|it| erased(&self.parameter(&it))).eq(components.iter().map(erased))
        };
        if !class.methods.iter().filter_map(|it| it.node.as_ref()).any(|it| it.is_constructor() && is_canonical(it)) {
            let marked = components.iter().filter(|it| it.annotations.has("NonNull"));
            let checks: String = marked.map(|it| self.null_check(it, &it.name)).collect();
            let java = format!("public {} {{ {checks} }}", class.name);
            class.add_method(Method::generated(CONSTRUCTOR, components.len()), annotation.range(), java);
        }
    }
}

fn components(class: &Class) -> Vec<Variable> {
    class.fields.iter().filter(|it| it.field.is_none()).cloned().collect()
}

fn is_java(statement: &Stmt) -> bool {
    !matches!(statement, Stmt::SpecStmt(_)) && !statement.has_spec_modifier("ghost")
}

/// Lombok adds no check where the block starts with checks, and one of them is of this variable.
fn is_checked_first(block: &ast::Block, name: &str) -> bool {
    for statement in block.stmts().filter(is_java) {
        match &statement {
            Stmt::ExprStmt(it) if matches!(it.expr(), Some(Expr::ConstructorCall(_))) => {}
            Stmt::TryStmt(it) => return it.body().is_some_and(|it| is_checked_first(&it, name)),
            Stmt::SynchronizedStmt(it) => return it.body().is_some_and(|it| is_checked_first(&it, name)),
            _ => match checked_variable(&statement) {
                Some(checked) if checked != name => {}
                checked => return checked.is_some(),
            },
        }
    }
    false
}

/// `x` of `if (x == null) throw ...`, `assert x != null` and `y = requireNonNull(x)`.
fn checked_variable(statement: &Stmt) -> Option<String> {
    let name = |it: Expr| matches!(it, Expr::NameExpr(_)).then(|| name_of(&it));
    let compared = |condition: Expr, operator| {
        let Expr::BinaryExpr(test) = condition.without_parentheses() else { return None };
        let is_with_null = test.operator() == Some(operator) && test.right()?.has(SyntaxKind::NullKw);
        name(test.left().filter(|_| is_with_null)?)
    };
    match statement {
        Stmt::AssertStmt(it) => compared(it.condition()?, SyntaxKind::BangEq),
        Stmt::IfStmt(it) => {
            let first = match it.then()? {
                Stmt::Block(block) => block.stmts().find(is_java)?,
                other => other,
            };
            compared(it.condition().filter(|_| matches!(first, Stmt::ThrowStmt(_)))?, SyntaxKind::EqEq)
        }
        Stmt::ExprStmt(it) => {
            let value = match it.expr()? {
                Expr::AssignExpr(assignment) if assignment.operator() == Some(SyntaxKind::Eq) => assignment.value()?,
                other => other,
            };
            let call = ast::CallExpr::of(&value)
                .filter(|it| matches!(name_of(it).as_str(), "requireNonNull" | "checkNotNull"))?;
            name(call.args()?.exprs().next()?)
        }
        _ => None,
    }
}
