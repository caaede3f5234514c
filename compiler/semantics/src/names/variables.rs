//! Member classes that are named through a type variable, as in `M.Entry`. javac finds them in the bounds, as raw types.

use jvouch_syntax::{SyntaxKind, SyntaxNode};
use rowan::Direction;

use super::{Finder, Found, Scope};
use crate::declared::{
    class_declarations, current_syntax, declaring_scope, enclosing_headers, name_of, path_of_type, type_parameter_nodes,
};
use crate::model::*;

impl Finder<'_> {
    pub(super) fn member_of_variable(&self, scope: &Scope, variable: TypeVariable, name: Name) -> Found {
        let bounds = self.bounding_classes(scope, variable, &mut Vec::new());
        bounds.into_iter().fold(Found::Nothing, |best, class| best.beside(self.member(scope, class, name)))
    }

    /// Read from the syntax, since the class that declares the variable may be the one that is being built.
    fn bounding_classes(&self, scope: &Scope, variable: TypeVariable, seen: &mut Vec<TypeVariable>) -> Vec<ClassId> {
        let Some(place) = self.declaring_place(scope, variable).filter(|_| !seen.contains(&variable)) else {
            return Vec::new();
        };
        seen.push(variable);
        let parameters = type_parameter_nodes(&current_syntax(self.db, place.anchor));
        let mut classes = Vec::new();
        for path in
            parameters.get(variable.index as usize).iter().flat_map(|it| it.bounds()).map(|it| path_of_type(&it))
        {
            match path.first().map(|&first| self.find(&place, first)) {
                Some(Found::Variable(other)) => {
                    let bounds = self.bounding_classes(&place, other, seen).into_iter();
                    classes.extend(bounds.filter_map(|class| self.member_path(&place, class, &path[1..]).class()));
                }
                _ => classes.extend(self.find_path(&place, &path).class()),
            }
        }
        classes
    }

    fn declaring_place(&self, scope: &Scope, variable: TypeVariable) -> Option<Scope> {
        let db = self.db;
        match variable.owner {
            GenericOwner::Class(class) => Some(Scope::in_header(class, class_declarations(db, class).first()?.anchor)),
            GenericOwner::Method(method) if scope.class == Some(method.class) => Some(scope.clone()),
            GenericOwner::Method(method) => {
                let local = enclosing_headers(db, scope.class?).find(|it| it.outer == Some(method.class))?;
                declaring_scope(db, local.id.key(db)).clone()
            }
        }
    }
}

/// Whether javac meets this use of a variable before it knows the bounds: in the supertypes of the variable's class,
/// or in a bound that is not later than its own.
pub(super) fn precedes_bounds(variable: &SyntaxNode) -> bool {
    let is_its_declaration = |it: SyntaxNode| it.kind() == SyntaxKind::TypeParam && name_of(&it) == name_of(variable);
    variable.ancestors().any(|around| match around.kind() {
        SyntaxKind::TypeParam => around.siblings(Direction::Next).any(is_its_declaration),
        SyntaxKind::Extends | SyntaxKind::Implements => {
            around.parent().iter().flat_map(type_parameter_nodes).any(|it| name_of(&it) == name_of(variable))
        }
        _ => false,
    })
}
