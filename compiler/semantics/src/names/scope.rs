//! Places in the source, as far as type names go.

use std::sync::Arc;

use jvouch_syntax::{SyntaxNode, TextRange};

use super::Found;
use crate::db::Db;
use crate::declared::{self, name_of, type_parameter_nodes};
use crate::model::*;

/// A place in a file. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// What spans are counted from. Its file gives the imports.
    pub anchor: Anchor,
    pub class: Option<ClassId>,
    pub method: Option<MethodId>,
    pub is_static: bool,
    /// Before the body of `class`, where its type parameters are in scope and its members are not.
    pub(crate) in_header: bool,
    bindings: Option<Arc<Binding>>,
}

/// A local class or a type parameter of a method.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Binding {
    name: Name,
    meaning: Found,
    earlier: Option<Arc<Binding>>,
}

impl Scope {
    /// Outside all classes.
    pub fn in_file(anchor: Anchor) -> Scope {
        Scope { anchor, class: None, method: None, is_static: false, in_header: false, bindings: None }
    }

    /// Inside the class, at a declaration of it or of a member, in its source or a sidecar.
    pub fn in_class(db: &dyn Db, class: ClassId, anchor: Anchor, is_static: bool) -> Scope {
        let scope = Scope { class: Some(class), is_static, ..Scope::in_file(anchor) };
        if !anchor.file().role(db).is_sidecar() {
            return scope;
        }
        // A sidecar may have its own names for the type parameters.
        let count = declared::header(db, class).map_or(0, |header| header.type_parameters.len());
        let own = declared::class_declarations(db, class).iter().find(|it| it.anchor.file == anchor.file);
        match own.map(|declaration| declared::syntax(db, declaration.anchor)) {
            Some(node) if type_parameter_nodes(&node).len() == count => {
                scope.with_type_parameters(GenericOwner::Class(class), &node)
            }
            _ => scope,
        }
    }

    pub(super) fn around(member: &declared::Header, anchor: Anchor) -> Scope {
        Scope { class: member.outer, ..Scope::in_file(anchor) }
    }

    /// Before the body of the class.
    pub fn in_header(class: ClassId, anchor: Anchor) -> Scope {
        Scope { class: Some(class), in_header: true, ..Scope::in_file(anchor) }
    }

    /// Inside the method, at one of its declarations.
    pub fn in_method(db: &dyn Db, id: MethodId, anchor: Anchor) -> Scope {
        let method = declared::method(db, id);
        let scope = Scope { method: Some(id), ..Scope::in_class(db, id.class, anchor, method.is_static()) };
        let owner = GenericOwner::Method(id);
        let scope = scope.with_variables(owner, method.type_parameters.iter().map(|parameter| parameter.name));
        if method.type_parameters.is_empty() || method.anchor == Some(anchor) {
            return scope;
        }
        let written = type_parameter_nodes(&declared::syntax(db, anchor));
        scope.with_variables(owner, written.iter().take(method.type_parameters.len()).map(|it| name_of(it)))
    }

    pub fn with_local_class(&self, name: Name, class: ClassId) -> Scope {
        self.clone().with(name, Found::Class(class))
    }

    pub(crate) fn with_type_parameters(self, owner: GenericOwner, declaration: &SyntaxNode) -> Scope {
        self.with_variables(owner, type_parameter_nodes(declaration).iter().map(|it| name_of(it)))
    }

    fn with_variables(self, owner: GenericOwner, names: impl Iterator<Item = Name>) -> Scope {
        names
            .zip(0..)
            .fold(self, |scope, (name, index)| scope.with(name, Found::Variable(TypeVariable { owner, index })))
    }

    fn with(self, name: Name, meaning: Found) -> Scope {
        Scope { bindings: Some(Arc::new(Binding { name, meaning, earlier: self.bindings })), ..self }
    }

    pub(super) fn binding(&self, name: Name) -> Option<Found> {
        let mut bindings = std::iter::successors(self.bindings.as_deref(), |binding| binding.earlier.as_deref());
        bindings.find(|binding| binding.name == name).map(|binding| binding.meaning)
    }

    /// Whether the code around this place, within its member, declares such a class.
    pub(crate) fn has_local_class(&self, name: Name) -> bool {
        matches!(self.binding(name), Some(Found::Class(_)))
    }

    pub fn span(&self, range: TextRange) -> Span {
        Span::new(self.anchor, range)
    }
}
