//! Classes and their members, from source and from class files, and the syntax that declares them.
#![allow(unused_variables)]

use jvouch_syntax::{Parse, SyntaxNode, TextRange};

use crate::db::{Db, File};
use crate::model::*;
use crate::names::Scope;
use crate::tree::{Owner, SpecSource};

#[derive(Default)]
pub(crate) struct LocalSites;

/// A member that has code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CodeMember {
    pub owner: Owner,
    pub is_static: bool,
}

/// Where a member is written.
#[derive(Clone, Debug)]
pub struct MemberSyntax {
    /// The MethodDecl, ConstructorDecl, Initializer, EnumConstant, or a field's Declarator, in a tree whose root is
    /// `scope.anchor` at offset 0. None for an implicit constructor.
    pub node: Option<SyntaxNode>,
    pub scope: Scope,
    pub name_span: Span,
}

/// One place where a class or member is declared or specified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub anchor: Anchor,
    pub source: SpecSource,
}

pub fn class(db: &dyn Db, id: ClassId) -> Option<&Class> {
    todo!()
}
/// Panics on an id that did not come from this revision's `class`.
pub fn method(db: &dyn Db, id: MethodId) -> &Method {
    todo!()
}
pub fn field(db: &dyn Db, id: FieldId) -> &Field {
    todo!()
}
pub fn type_parameter(db: &dyn Db, variable: TypeVariable) -> Option<&TypeParameter> {
    todo!()
}
/// Never empty, and never cyclic.
pub fn bounds(db: &dyn Db, variable: TypeVariable) -> &[Type] {
    todo!()
}
/// The type of `this`: the class with its own variables, and those of the classes that it is inner to, as arguments.
pub fn this_type(db: &dyn Db, id: ClassId) -> ClassType {
    todo!()
}

/// The classes that are not local or inside a local one, outer before inner. Types nothing.
pub fn named_classes_in(db: &dyn Db, file: File) -> &[ClassId] {
    todo!()
}
/// With local and anonymous classes.
pub fn classes_in(db: &dyn Db, file: File) -> &[ClassId] {
    todo!()
}
/// Among the source files, local and anonymous classes too.
pub fn direct_subclasses(db: &dyn Db, id: ClassId) -> &[ClassId] {
    todo!()
}
/// In the order of the text, after an implicit constructor. An anonymous class has no constructor.
pub fn owners(db: &dyn Db, id: ClassId) -> &[CodeMember] {
    todo!()
}
/// The member of a class that is not local whose `Body` holds this one: itself, outside local classes.
pub fn body_owner(db: &dyn Db, owner: Owner) -> Owner {
    todo!()
}
/// `node` is a type declaration or the ClassBody of an anonymous class, in the tree of `scope.anchor`.
pub fn declare_local_class(db: &dyn Db, scope: &Scope, node: &SyntaxNode, supertype: Option<ClassType>) -> ClassId {
    todo!()
}

pub fn parse(db: &dyn Db, file: File) -> Parse {
    todo!()
}
/// The declaration as a tree of its own, so that its offsets are those of a `Span`.
pub fn syntax(db: &dyn Db, anchor: Anchor) -> SyntaxNode {
    todo!()
}
pub fn member_syntax(db: &dyn Db, owner: Owner) -> Option<MemberSyntax> {
    todo!()
}
pub fn locate(db: &dyn Db, span: Span) -> (File, TextRange) {
    todo!()
}
pub fn class_name_span(db: &dyn Db, id: ClassId) -> Option<Span> {
    todo!()
}
/// An implicit member has the name of its class or component.
pub fn name_span(db: &dyn Db, owner: Owner) -> Option<Span> {
    todo!()
}

/// The source's declaration if there is one, then those of sidecars.
pub fn class_declarations(db: &dyn Db, id: ClassId) -> &[Declaration] {
    todo!()
}
pub fn method_declarations(db: &dyn Db, id: MethodId) -> Vec<Declaration> {
    todo!()
}
pub fn field_declarations(db: &dyn Db, id: FieldId) -> Vec<Declaration> {
    todo!()
}
/// The ClassClause, Represents, StateDecl and StateClause members, but for a `define s;` that is a field.
pub fn spec_members(db: &dyn Db, id: ClassId) -> &[Declaration] {
    todo!()
}
/// Whether the top-level class around it holds a JML comment, in its source or a sidecar.
pub fn has_jml(db: &dyn Db, id: ClassId) -> bool {
    todo!()
}
/// Whether the file holds a spec, or a sidecar specifies one of its classes.
pub fn has_specs(db: &dyn Db, file: File) -> bool {
    todo!()
}
/// The annotations in the package's `package-info`.
pub fn package_annotations(db: &dyn Db, package: Name) -> &[ClassId] {
    todo!()
}
/// Parses the file and lists its classes. Call it for all sources in parallel before any other query.
pub fn load(db: &dyn Db, file: File) {
    todo!()
}
