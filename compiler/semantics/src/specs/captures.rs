//! The variables around a local or anonymous class that its contracts and invariants name.

use jvouch_syntax::{SyntaxKind, TokenExt};

use crate::model::{ClassId, Name};
use crate::tree::Variable;
use crate::typer::Typer;
use crate::types::FieldLookup;
use crate::{ClassKey, Db};

/// Each by its id in the body that holds the class.
pub fn captured_in_specs(db: &dyn Db, class: ClassId) -> &[Variable] {
    if crate::is_inside_code(class) { captures(db, class.key(db)) } else { &[] }
}

#[salsa::tracked(returns(deref))]
fn captures(db: &dyn Db, key: ClassKey) -> Vec<Variable> {
    use SyntaxKind::{ClassClause, Contract, Ident, Represents, StateClause, StateDecl};
    let class = key.id(db);
    let Some(anchor) = crate::class(db, class).and_then(|it| it.anchor) else { return Vec::new() };
    let nodes = crate::syntax(db, anchor).descendants();
    let specs = nodes.filter(|it| matches!(it.kind(), Contract | ClassClause | Represents | StateClause | StateDecl));
    let tokens = specs.flat_map(|it| it.descendants_with_tokens()).filter_map(|it| it.into_token());
    let names: Vec<_> = tokens.filter(|it| it.kind() == Ident).map(|it| Name::from(&it.identifier())).collect();
    let host = crate::body_owner(db, crate::tree::Owner::Initializer(class, 0));
    if names.is_empty() || host.class() == class {
        return Vec::new();
    }
    let visible = crate::body(db, host).surroundings.iter().filter(|(owner, _)| *owner == class);
    visible.map(|(_, variable)| variable).filter(|it| names.contains(&it.name)).cloned().collect()
}

impl Typer<'_> {
    /// Brings them into scope, unless a field of the class hides them.
    pub(crate) fn declare_captures(&mut self) {
        for variable in captured_in_specs(self.db, self.class()) {
            let field = self.types.find_field(self.class(), variable.name, true);
            if !self.env.scope.is_static && !matches!(field, FieldLookup::Found(_)) {
                self.bring_into_scope(&Variable { id: variable.id.as_captured(), ..variable.clone() });
            }
        }
    }
}
