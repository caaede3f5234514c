//! The members that have code, and where members are written.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::classes::{class, field, method};
use super::header::{header, written_flags};
use super::items::{current_syntax, member_items, syntax};
use super::outline::name_of;
use super::source::parameter_nodes;
use crate::db::{ClassKey, Db};
use crate::model::*;
use crate::names::{Scope, name_span_of};
use crate::tree::Owner;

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
    /// `scope.anchor` at offset 0. None for an implicit member.
    pub node: Option<SyntaxNode>,
    pub scope: Scope,
    pub name_span: Span,
}

impl Owner {
    pub fn class(self) -> ClassId {
        match self {
            Owner::Method(MethodId { class, .. })
            | Owner::Field(FieldId { class, .. })
            | Owner::Initializer(class, _) => class,
        }
    }
}

/// In the order of the text, after an implicit constructor. An anonymous class has no constructor.
pub fn owners(db: &dyn Db, id: ClassId) -> &[CodeMember] {
    code_members(db, id.key(db))
}

#[salsa::tracked(returns(deref))]
fn code_members(db: &dyn Db, key: ClassKey) -> Vec<CodeMember> {
    let id = key.id(db);
    let Some(class) = class(db, id) else { return Vec::new() };
    let mut members = Vec::new();
    for method in &class.methods {
        let is_implicit_constructor = method.is_constructor() && method.flags.contains(Flags::IMPLICIT);
        let has_body = |anchor| ast::Callable::cast(current_syntax(db, anchor)).is_some_and(|it| it.body().is_some());
        if method.anchor.map_or(is_implicit_constructor, has_body) {
            members
                .push((method.anchor, CodeMember { owner: Owner::Method(method.id), is_static: method.is_static() }));
        }
    }
    for (field, index) in class.fields.iter().zip(0..) {
        let node = field.anchor.and_then(|anchor| field_node(class, index, current_syntax(db, anchor)));
        if node.is_some_and(has_initializer) {
            let owner = Owner::Field(FieldId { class: id, index });
            members.push((field.anchor, CodeMember { owner, is_static: field.flags.contains(Flags::STATIC) }));
        }
    }
    for (&(anchor, is_static), index) in initializers(db, key).iter().zip(0..) {
        members.push((Some(anchor), CodeMember { owner: Owner::Initializer(id, index), is_static }));
    }
    members.sort_by_key(|(anchor, _)| anchor.map(|it| (it.file().role(db).is_sidecar(), it)));
    members.into_iter().map(|(_, member)| member).collect()
}

fn has_initializer(field: SyntaxNode) -> bool {
    ast::EnumConstant::can_cast(field.kind()) || ast::Declarator::cast(field).is_some_and(|it| it.value().is_some())
}

/// Each with whether it is static.
#[salsa::tracked(returns(deref))]
fn initializers(db: &dyn Db, key: ClassKey) -> Vec<(Anchor, bool)> {
    let members = header(db, key.id(db)).and_then(|class| class.anchor).into_iter().flat_map(|it| member_items(db, it));
    let blocks = members.filter(|(_, node)| matches!(node, ast::Item::Initializer(_)));
    blocks.map(|(anchor, node)| (anchor, written_flags(&node).contains(Flags::STATIC))).collect()
}

/// The part of `declaration` that declares the field with this index.
pub(crate) fn field_node(class: &Class, index: u32, declaration: SyntaxNode) -> Option<SyntaxNode> {
    let Some(fields) = ast::FieldDecl::of(&declaration) else { return Some(declaration) };
    let (field, earlier) = class.fields.get(..=index as usize)?.split_last()?;
    let position = earlier.iter().rev().take_while(|other| other.anchor == field.anchor).count();
    fields.declarators().nth(position).map(|it| it.syntax().clone())
}

fn owner_anchor(db: &dyn Db, owner: Owner) -> Option<Anchor> {
    match owner {
        Owner::Method(id) => class(db, id.class)?.methods.get(id.index as usize)?.anchor,
        Owner::Field(id) => class(db, id.class)?.fields.get(id.index as usize)?.anchor,
        Owner::Initializer(class, index) => Some(initializers(db, class.key(db)).get(index as usize)?.0),
    }
}

/// The members with code that one declaration makes.
pub(super) fn owners_at(db: &dyn Db, class: ClassId, anchor: Anchor) -> impl Iterator<Item = Owner> {
    owners(db, class).iter().map(|member| member.owner).filter(move |&owner| owner_anchor(db, owner) == Some(anchor))
}

/// The member of a class outside all code whose `Body` holds this one: itself, outside local classes.
pub fn body_owner(db: &dyn Db, owner: Owner) -> Owner {
    let Some(anchor) = header(db, owner.class()).and_then(|class| class.anchor).filter(|it| it.nested != 0) else {
        return owner;
    };
    let mut around = super::enclosing_headers(db, owner.class());
    let Some(host) = around.find(|class| !super::is_inside_code(class.id)) else { return owner };
    let candidates: Vec<_> = owners_at(db, host.id, Anchor { nested: 0, ..anchor }).collect();
    let offset = super::items::offset_in_member(db, anchor);
    let holds_class = |candidate: &Owner| {
        let node = member_syntax(db, *candidate).and_then(|member| member.node);
        node.is_some_and(|node| node.text_range().contains(offset.into()))
    };
    candidates.into_iter().find(holds_class).unwrap_or(owner)
}

/// None for a member of a class file.
pub fn member_syntax(db: &dyn Db, owner: Owner) -> Option<MemberSyntax> {
    let class = class(db, owner.class())?;
    let written = owner_anchor(db, owner);
    let anchor = written.or(class.anchor)?;
    let root = written.map(|anchor| syntax(db, anchor));
    let (node, scope) = match owner {
        Owner::Method(id) => {
            class.methods.get(id.index as usize)?;
            (root, Scope::in_method(db, id, anchor))
        }
        Owner::Field(id) => {
            let is_static = class.fields.get(id.index as usize)?.flags.contains(Flags::STATIC);
            (root.and_then(|root| field_node(class, id.index, root)), Scope::in_class(db, class.id, anchor, is_static))
        }
        Owner::Initializer(..) => {
            let is_static = written_flags(root.as_ref()?).contains(Flags::STATIC);
            (root, Scope::in_class(db, class.id, anchor, is_static))
        }
    };
    let name_span = match &node {
        Some(node) if node.kind() == SyntaxKind::Initializer => scope.span(node.first_token()?.text_range()),
        Some(node) => name_span_of(&scope, node),
        None => implicit_name_span(db, owner)?,
    };
    Some(MemberSyntax { node, scope, name_span })
}

/// The name of a class, then those of its components.
#[salsa::tracked(returns(deref))]
fn header_names(db: &dyn Db, key: ClassKey) -> Vec<(Name, Span)> {
    let Some(anchor) = header(db, key.id(db)).and_then(|class| class.anchor) else { return Vec::new() };
    let node = current_syntax(db, anchor);
    let first_token =
        || node.first_child().filter(|_| node.kind() == SyntaxKind::SourceFile).unwrap_or(node.clone()).first_token();
    let own =
        node.name_token().or_else(first_token).map(|token| (Name::default(), Span::new(anchor, token.text_range())));
    let scope = Scope::in_file(anchor);
    own.into_iter().chain(parameter_nodes(&node).iter().map(|it| (name_of(it), name_span_of(&scope, it)))).collect()
}

/// That of an anonymous class is its opening brace.
pub fn class_name_span(db: &dyn Db, id: ClassId) -> Option<Span> {
    header_names(db, id.key(db)).first().map(|name| name.1)
}

fn implicit_name_span(db: &dyn Db, owner: Owner) -> Option<Span> {
    let name = match owner {
        Owner::Method(id) => method(db, id).name,
        Owner::Field(id) => field(db, id).name,
        Owner::Initializer(..) => return None,
    };
    let names = header_names(db, owner.class().key(db));
    names.iter().find(|component| component.0 == name).or(names.first()).map(|name| name.1)
}

/// An implicit member has the name of its class or component.
pub fn name_span(db: &dyn Db, owner: Owner) -> Option<Span> {
    member_syntax(db, owner).map(|member| member.name_span)
}
