//! The members and locations that specs name.

use jvouch_semantics::model::{ClassId, Flags, Name};
use jvouch_semantics::tree::*;
use jvouch_semantics::{self as semantics, Db, Declaration, Scope};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::confinement::Confined;
use super::uses::{Access, Code, Collector};
use crate::shipped::member::{CLASS_CLAUSES, Member, with_supertypes};

pub(super) fn spec_expressions(db: &dyn Db, member: Member) -> Vec<&Expr> {
    if member.name == CLASS_CLAUSES {
        return semantics::class_specs(db, member.class).clauses.iter().flat_map(expressions).collect();
    }
    let cases = member.methods(db).flat_map(|method| &semantics::method_specs(db, method.id).cases);
    cases.flat_map(|case| &case.clauses).flat_map(Clause::expressions).collect()
}

fn expressions(clause: &ClassClause) -> Vec<&Expr> {
    use ClassClauseKind::*;
    match &clause.kind {
        Invariant(value) | Constraint(value) | Initially(value) | Axiom(value) | Represents { value, .. } => {
            vec![value]
        }
        Define { definition, .. } => definition.iter().flat_map(|it| it.atoms()).map(|(target, _)| target).collect(),
        InGroup { member, .. } => member.expressions(),
        Accessible { locations, .. } => locations.iter().flat_map(Location::expressions).collect(),
        Unsupported(_) => Vec::new(),
    }
}

fn as_code(db: &dyn Db, expressions: Vec<&Expr>) -> Code {
    let mut code = Code::default();
    let mut collector = Collector { db, confined: &Confined::default(), code: &mut code };
    expressions.into_iter().for_each(|expr| collector.add(Part::Expr(expr)));
    code
}

/// The specs of a member, as if they were code.
pub(crate) fn specs_of(db: &dyn Db, member: Member) -> Code {
    as_code(db, spec_expressions(db, member))
}

/// One clause of a class, as if it were code.
pub(crate) fn named_by(db: &dyn Db, clause: &ClassClause) -> Code {
    as_code(db, expressions(clause))
}

/// What the specs of a member name, and the clauses of the classes of the values that they speak of.
pub(crate) fn named_in_specs(db: &dyn Db, member: Member) -> Vec<Member> {
    let mut named = Vec::new();
    for expr in spec_expressions(db, member) {
        Part::Expr(expr).has_expr(&mut |it| {
            named.extend(it.ty.class_id().map(|class| Member::new(class, CLASS_CLAUSES)));
            false
        });
    }
    let declarations: Vec<Declaration> = match member.name.as_str() {
        CLASS_CLAUSES => semantics::spec_members(db, member.class).to_vec(),
        _ => member.methods(db).flat_map(|method| semantics::method_declarations(db, method.id)).collect(),
    };
    for declaration in declarations {
        let scope = Scope::in_class(db, member.class, declaration.anchor, false);
        let parts = semantics::syntax(db, declaration.anchor).children().filter(|it| it.kind() != SyntaxKind::Block);
        named.extend(parts.flat_map(|part| part.descendants()).flat_map(|node| constants_named(db, &scope, &node)));
    }
    named.extend(specs_of(db, member).uses.iter().filter(|it| it.access != Access::Callback).map(|it| it.member));
    named
}

/// A typed spec holds only the value of a constant such as `Limits.MAX`, and each later build looks that up again.
fn constants_named(db: &dyn Db, scope: &Scope, node: &SyntaxNode) -> Vec<Member> {
    let name_of = |node: &SyntaxNode| Name::from(&node.name().unwrap_or_default());
    let owners: Vec<ClassId> = match node.kind() {
        SyntaxKind::NameExpr => {
            let around = std::iter::successors(scope.class, |&class| semantics::class(db, class)?.outer);
            let imported = semantics::single_static_imports(db, scope, name_of(node));
            around.chain(imported).chain(semantics::static_imports_on_demand(db, scope)).collect()
        }
        SyntaxKind::FieldExpr => {
            let mut path: Vec<_> = std::iter::successors(node.expr(), NodeExt::expr).map(|it| name_of(&it)).collect();
            path.reverse();
            Vec::from_iter(semantics::class_named(db, scope, &path))
        }
        _ => return Vec::new(),
    };
    let members = owners.into_iter().flat_map(|owner| with_supertypes(db, owner));
    let is_final =
        |it: &Member| it.as_field(db).is_some_and(|id| semantics::field(db, id).flags.contains(Flags::FINAL));
    members.map(|class| Member { class, name: name_of(node) }).filter(is_final).collect()
}

/// Whether a method of the JDK has an `ensures`, its own or inherited.
pub(crate) fn has_built_in_promise(db: &dyn Db, member: Member) -> bool {
    let methods = with_supertypes(db, member.class).flat_map(|class| Member { class, ..member }.methods(db));
    let cases = methods.flat_map(|it| &semantics::method_specs(db, it.id).cases);
    cases.flat_map(|it| &it.clauses).any(|it| matches!(it.kind, ClauseKind::Ensures(_)))
}
