//! What is known of a class before any name is resolved, which is all that resolving names needs.

use jvouch_classfile::ClassSignature;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::items::{current_syntax, member_items};
use super::outline::{ClassEntry, Path, member_id, name_of, path_of_type, preamble, source_entry};
use super::{binary, local};
use crate::db::{ClassKey, Db};
use crate::model::*;
use crate::names::file_module;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub id: ClassId,
    pub name: Name,
    pub package: Name,
    pub module: Option<Name>,
    pub kind: ClassKind,
    pub flags: Flags,
    pub origin: Origin,
    pub nesting: Nesting,
    pub outer: Option<ClassId>,
    pub has_outer_instance: bool,
    pub type_parameters: Vec<Name>,
    pub member_classes: Vec<(Name, ClassId)>,
    pub anchor: Option<Anchor>,
    pub supertypes: WrittenSupertypes,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum WrittenSupertypes {
    /// Those of the `extends` clause, then those of `implements`.
    Paths(Vec<Path>),
    /// That of an anonymous class, which no name gives.
    Given(ClassType),
    Compiled(Box<ClassSignature>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Loaded {
    Missing,
    /// With a message that names the file.
    Damaged(String),
    Present(Box<Header>),
}

#[salsa::tracked]
pub(crate) fn load_header(db: &dyn Db, key: ClassKey) -> Loaded {
    let id = key.id(db);
    let header = if local::is_inside_code(id) {
        local::local_header(db, id)
    } else if let Some(entry) = source_entry(db, id) {
        Some(source_header(db, entry))
    } else {
        return binary::header(db, id);
    };
    header.map_or(Loaded::Missing, |header| Loaded::Present(Box::new(header)))
}

pub(crate) fn header(db: &dyn Db, id: ClassId) -> Option<&Header> {
    match load_header(db, id.key(db)) {
        Loaded::Present(header) => Some(header),
        _ => None,
    }
}

impl Header {
    pub fn is_interface(&self) -> bool {
        matches!(self.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    pub fn member_class(&self, name: Name) -> Option<ClassId> {
        self.member_classes.iter().find(|member| member.0 == name).map(|member| member.1)
    }

    /// The class that this one is an inner class of.
    pub fn inner_to(&self) -> Option<ClassId> {
        self.outer.filter(|_| self.has_outer_instance)
    }
}

/// The class, then those around it.
pub(crate) fn enclosing_headers(db: &dyn Db, id: ClassId) -> impl Iterator<Item = &Header> {
    std::iter::successors(header(db, id), move |inner| header(db, inner.outer?))
}

/// The variables that the arguments of a [`ClassType`] stand for.
pub(crate) fn class_variables(db: &dyn Db, id: ClassId) -> Vec<TypeVariable> {
    let chain = std::iter::successors(header(db, id), |inner| header(db, inner.inner_to()?));
    let variables = |header: &Header| {
        let owner = GenericOwner::Class(header.id);
        (0..header.type_parameters.len() as u32).map(move |index| TypeVariable { owner, index })
    };
    chain.flat_map(variables).collect()
}

/// The type of `this`: the class with its own variables, and those of the classes that it is inner to, as arguments.
pub fn this_type(db: &dyn Db, id: ClassId) -> ClassType {
    let variables = class_variables(db, id);
    ClassType {
        class: id,
        arguments: (!variables.is_empty()).then(|| variables.into_iter().map(Type::Variable).collect()),
    }
}

/// The header of a top-level or member class. That of a local class starts out as one.
pub(super) fn source_header(db: &dyn Db, ClassEntry { id, anchor, outer }: ClassEntry) -> Header {
    let node = current_syntax(db, anchor);
    let file = anchor.file();
    let members = member_items(db, anchor);
    let kind = class_kind(node.kind());
    let mut flags = written_flags(&node) | implicit_flags(kind, outer.is_some(), &members);
    if outer.and_then(|outer| header(db, outer)).is_some_and(Header::is_interface) && !local::is_in_member(db, anchor) {
        flags |= Flags::PUBLIC | Flags::STATIC;
    }
    let mut name = name_of(&node);
    if node.kind() == SyntaxKind::SourceFile {
        name = Name::from(file.path(db).file_stem().unwrap_or_default());
        flags |= Flags::FINAL | Flags::IMPLICIT;
    }
    flags.set(Flags::UNMODELLED, crate::processors::is_unmodelled(db, id, anchor));
    let member_class = |(anchor, node): &(Anchor, ast::Item)| {
        let name = name_of(node.named_class()?);
        Some((name, if anchor.nested == 0 { member_id(id, name) } else { local::class_at(db, id, *anchor, None) }))
    };
    let supertypes = ast::TypeDecl::of(&node).into_iter().flat_map(|it| it.supertypes());
    Header {
        id,
        name,
        package: preamble(db, file).package,
        module: file_module(db, file),
        kind,
        flags,
        origin: Origin::Source,
        nesting: if outer.is_some() { Nesting::Member } else { Nesting::TopLevel },
        outer,
        has_outer_instance: outer.is_some() && !flags.contains(Flags::STATIC),
        type_parameters: type_parameter_nodes(&node).iter().map(|it| name_of(it)).collect(),
        member_classes: members.iter().filter_map(member_class).collect(),
        anchor: Some(anchor),
        supertypes: WrittenSupertypes::Paths(supertypes.map(|it| path_of_type(&it)).collect()),
    }
}

pub(crate) fn class_kind(kind: SyntaxKind) -> ClassKind {
    match kind {
        SyntaxKind::InterfaceDecl => ClassKind::Interface,
        SyntaxKind::EnumDecl => ClassKind::Enum,
        SyntaxKind::RecordDecl => ClassKind::Record,
        SyntaxKind::AnnotationDecl => ClassKind::Annotation,
        _ => ClassKind::Class,
    }
}

fn implicit_flags(kind: ClassKind, is_nested: bool, members: &[(Anchor, ast::Item)]) -> Flags {
    let has_body = |node: &ast::Item| matches!(node, ast::Item::EnumConstant(it) if it.body().is_some());
    let own = match kind {
        ClassKind::Class => return Flags::empty(),
        ClassKind::Interface | ClassKind::Annotation => Flags::ABSTRACT,
        ClassKind::Enum if members.iter().any(|(_, node)| has_body(node)) => Flags::SEALED,
        ClassKind::Enum | ClassKind::Record => Flags::FINAL,
    };
    if is_nested { own | Flags::STATIC } else { own }
}

/// Those of a class, method or constructor.
pub(crate) fn type_parameter_nodes(declaration: &SyntaxNode) -> Vec<ast::TypeParam> {
    let list = match ast::Item::of(declaration) {
        Some(ast::Item::TypeDecl(class)) => class.type_params(),
        Some(ast::Item::Callable(method)) => method.type_params(),
        _ => None,
    };
    list.map(|list| list.params().collect()).unwrap_or_default()
}

pub(super) fn modifiers_node(declaration: &SyntaxNode) -> Option<ast::Modifiers> {
    ast::Modifiers::cast(declaration.child(SyntaxKind::Modifiers)?)
}

pub(crate) const MODIFIERS: [(SyntaxKind, Flags); 14] = [
    (SyntaxKind::PublicKw, Flags::PUBLIC),
    (SyntaxKind::PrivateKw, Flags::PRIVATE),
    (SyntaxKind::ProtectedKw, Flags::PROTECTED),
    (SyntaxKind::StaticKw, Flags::STATIC),
    (SyntaxKind::FinalKw, Flags::FINAL),
    (SyntaxKind::SynchronizedKw, Flags::SYNCHRONIZED),
    (SyntaxKind::VolatileKw, Flags::VOLATILE),
    (SyntaxKind::TransientKw, Flags::TRANSIENT),
    (SyntaxKind::NativeKw, Flags::NATIVE),
    (SyntaxKind::AbstractKw, Flags::ABSTRACT),
    (SyntaxKind::StrictfpKw, Flags::STRICTFP),
    (SyntaxKind::DefaultKw, Flags::DEFAULT),
    (SyntaxKind::SealedKw, Flags::SEALED),
    (SyntaxKind::NonSealedKw, Flags::NON_SEALED),
];

/// The modifiers that stand on a declaration, `ghost` and `model` among them.
pub fn written_flags(declaration: &SyntaxNode) -> Flags {
    let Some(modifiers) = modifiers_node(declaration) else { return Flags::empty() };
    let green = modifiers.green();
    let flag_of = |raw: rowan::SyntaxKind| MODIFIERS.iter().find(|(keyword, _)| *keyword as u16 == raw.0);
    let mut flags: Flags = green.children().filter_map(|child| flag_of(child.kind())).map(|entry| entry.1).collect();
    if modifiers.has(SyntaxKind::SpecModifier) {
        flags.set(Flags::GHOST, declaration.has_spec_modifier("ghost"));
        flags.set(Flags::MODEL, declaration.has_spec_modifier("model"));
    }
    flags
}
