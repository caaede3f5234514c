//! What the rest of the compiler asks of the typer.

use super::*;
use crate::{FieldKey, OwnerKey};

/// The code of a member of a class that is not local.
pub fn body(db: &dyn Db, owner: Owner) -> &Body {
    typed_body(db, owner.key(db))
}

/// The code of any member that has some, with the body that holds it.
pub fn member_code(db: &dyn Db, owner: Owner) -> Option<(&Body, &MemberCode)> {
    let body = body(db, crate::body_owner(db, owner));
    Some((body, body.members.iter().find(|it| it.owner == owner)?))
}

/// The errors of [`body`], for callers that have no use for the tree, which is large.
pub fn body_diagnostics(db: &dyn Db, owner: Owner) -> &[Diagnostic] {
    &checked_body(db, owner.key(db)).0
}

/// Like [`body`], with the errors of [`body_diagnostics`]. Nothing is cached, so the tree is freed once it is compiled.
pub fn body_to_compile(db: &dyn Db, owner: Owner) -> (Body, Spelling) {
    let mut spelling = Some(Spelling::default());
    let mut body = members::type_body_spelled(db, owner, &mut spelling);
    add_flow_diagnostics(&Types::new(db), &mut body);
    let mut spelling = spelling.unwrap_or_default();
    spelling.constants.sort();
    (body, spelling)
}

fn add_flow_diagnostics(types: &Types, body: &mut Body) {
    body.diagnostics.extend(delegation::diagnostics(types.db, body));
    let of_flow = crate::flow::diagnostics(types, body);
    body.diagnostics.extend(of_flow);
}

/// What [`body`] uses.
pub fn uses(db: &dyn Db, owner: Owner) -> &Uses {
    &checked_body(db, owner.key(db)).1
}

/// The value of a constant variable.
pub fn constant_value(db: &dyn Db, id: FieldId) -> Option<Constant> {
    let class = crate::class(db, id.class)?;
    let field = class.fields.get(id.index as usize)?;
    if field.constant.is_some() || !could_be_constant(field) {
        return field.constant.clone();
    }
    if crate::body_owner(db, Owner::Field(id)) == Owner::Field(id) {
        return initial_constant(db, id.key(db)).clone();
    }
    // It may use the constants among the locals around its class.
    match &member_code(db, Owner::Field(id))?.1.block.statements.first()?.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Assign { value, .. }, .. }) => value.constant().cloned(),
        _ => None,
    }
}

/// Types an expression that stands in a declaration, such as the value of an annotation's element.
pub fn type_expression(
    db: &dyn Db,
    scope: &Scope,
    node: &SyntaxNode,
    target: &Type,
    errors: &mut Vec<Diagnostic>,
) -> Expr {
    let mut typer = Typer::new(db, scope.clone());
    let typed = typer.expr_to(node, target);
    errors.append(&mut typer.diagnostics);
    typed
}

#[salsa::tracked]
fn typed_body(db: &dyn Db, key: OwnerKey) -> Body {
    let mut body = members::type_body(db, key.id(db));
    // Such code is right as far as `check` can tell, so this is no error of `checked_body`.
    let unmodelled = crate::processors::fault_of_body(db, &body);
    body.diagnostics.splice(..0, unmodelled);
    body
}

#[salsa::tracked]
fn checked_body(db: &dyn Db, key: OwnerKey) -> (Vec<Diagnostic>, Uses) {
    let mut body = members::type_body(db, key.id(db));
    let types = Types::new(db);
    add_flow_diagnostics(&types, &mut body);
    let uses = Uses::of(&types, &body);
    (body.diagnostics, uses)
}

#[salsa::tracked(cycle_result = no_constant)]
pub(super) fn initial_constant(db: &dyn Db, key: FieldKey) -> Option<Constant> {
    let id = key.id(db);
    let (scope, initializer) = constant_initializer(db, id)?;
    Typer::new(db, scope).expr_to(&initializer, &crate::field(db, id).ty).constant().cloned()
}

/// Constants that depend on each other are none.
fn no_constant(_: &dyn Db, _: salsa::Id, _: FieldKey) -> Option<Constant> {
    None
}

pub(super) fn could_be_constant(field: &Field) -> bool {
    field.flags & (Flags::FINAL | Flags::GHOST | Flags::MODEL) == Flags::FINAL && has_constants(&field.ty)
}

pub(super) fn has_constants(ty: &Type) -> bool {
    ty.is_primitive() || ty.is_class(KNOWN.string)
}

/// The initializer of a field, if it may be constant.
pub(super) fn constant_initializer(db: &dyn Db, id: FieldId) -> Option<(Scope, SyntaxNode)> {
    let syntax = crate::member_syntax(db, Owner::Field(id))?;
    let initializer = syntax.node?.expr()?;
    initializer.may_be_constant().then_some((syntax.scope, initializer))
}
