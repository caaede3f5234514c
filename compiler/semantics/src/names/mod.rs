//! What the names of types and packages mean.
#![allow(unused_variables)]

use jvouch_syntax::SyntaxNode;

use crate::db::Db;
use crate::model::*;

/// A place in a file, as far as type names go. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// What spans are counted from. Its file gives the imports.
    pub anchor: Anchor,
    pub class: Option<ClassId>,
    pub method: Option<MethodId>,
    pub is_static: bool,
}

impl Scope {
    /// Inside the class, at a declaration of it or of a member, in its source or a sidecar.
    pub fn in_class(db: &dyn Db, class: ClassId, anchor: Anchor, is_static: bool) -> Scope {
        todo!()
    }
    /// Inside the method, at one of its declarations.
    pub fn in_method(db: &dyn Db, method: MethodId, anchor: Anchor) -> Scope {
        todo!()
    }
    pub fn with_local_class(&self, name: Name, class: ClassId) -> Scope {
        todo!()
    }
    pub fn span(&self, range: jvouch_syntax::TextRange) -> Span {
        Span { anchor: self.anchor, start: range.start().into(), end: range.end().into() }
    }
}

/// Resolves a type node, reporting its faults. A diamond gives the raw type; `var` is an error.
pub fn resolve_type(db: &dyn Db, scope: &Scope, node: &SyntaxNode, errors: &mut Vec<Diagnostic>) -> Type {
    todo!()
}
/// The type of a declaration: `base` with one more dimension for each Dim child and `...` of `node`.
pub fn with_dimensions(base: Type, node: &SyntaxNode) -> Type {
    todo!()
}
/// The ClassType node of `outer.new Inner<..>()`, as a member of `outer`.
pub fn resolve_inner_type(
    db: &dyn Db,
    scope: &Scope,
    outer: &ClassType,
    node: &SyntaxNode,
    errors: &mut Vec<Diagnostic>,
) -> Type {
    todo!()
}
/// A simple name as a type. None, with nothing reported, if there is no such type.
pub fn lookup_type(db: &dyn Db, scope: &Scope, name: Name, span: Span, errors: &mut Vec<Diagnostic>) -> Option<Type> {
    todo!()
}
/// `qualifier.name` as a type, inherited ones too. None, with nothing reported, if there is no such type.
pub fn lookup_member_type(
    db: &dyn Db,
    scope: &Scope,
    qualifier: ClassId,
    name: Name,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Type> {
    todo!()
}
/// `package.name` as a type; the package has dots. None, with nothing reported, if there is no such type.
pub fn lookup_in_package(
    db: &dyn Db,
    scope: &Scope,
    package: &str,
    name: Name,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Type> {
    todo!()
}
pub fn package_exists(db: &dyn Db, package: &str) -> bool {
    todo!()
}
/// The classes of `import static C.name;`.
pub fn single_static_imports(db: &dyn Db, scope: &Scope, name: Name) -> Vec<ClassId> {
    todo!()
}
/// The classes of `import static C.*;`.
pub fn static_imports_on_demand(db: &dyn Db, scope: &Scope) -> Vec<ClassId> {
    todo!()
}
/// The classes of the annotations among a declaration's modifiers. Those that do not resolve are left out.
pub fn annotation_classes(db: &dyn Db, scope: &Scope, declaration: &SyntaxNode) -> Vec<ClassId> {
    todo!()
}
