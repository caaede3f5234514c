//! Where the specs of a class are written: in its source and in its sidecars.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{Dialect, SyntaxKind, SyntaxNode};

use super::classes::{class, field, method, qualified_name};
use super::header::{enclosing_headers, header, written_flags};
use super::implicit::erased_parameters;
use super::items::{current_syntax, locate, member_items, parse};
use super::outline::{class_entries, name_of, sidecar_entries, sidecar_files};
use super::source::{add_member, read_method};
use crate::db::{ClassKey, Db, File, FileRole};
use crate::model::*;
use crate::names::{Finder, Found, Scope, name_span_of};
use crate::tree::SpecSource;

/// One place where a class or member is declared or specified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub anchor: Anchor,
    pub source: SpecSource,
}

fn declaration(db: &dyn Db, anchor: Anchor) -> Declaration {
    let source = match anchor.file().role(db) {
        FileRole::Source | FileRole::SourcePath(_) => SpecSource::Source,
        FileRole::Sidecar(_) => SpecSource::Sidecar,
        FileRole::DependencySidecar(_) => SpecSource::Dependency,
        FileRole::BuiltInSidecar(_) => SpecSource::BuiltIn,
    };
    Declaration { anchor, source }
}

/// The source's declaration if there is one, then those of sidecars.
pub fn class_declarations(db: &dyn Db, id: ClassId) -> &[Declaration] {
    #[salsa::tracked(returns(deref))]
    fn declarations(db: &dyn Db, key: ClassKey) -> Vec<Declaration> {
        let Some(class) = header(db, key.id(db)) else { return Vec::new() };
        let anchors = class.anchor.into_iter().chain(sidecar_entries(db, class.id).map(|entry| entry.anchor));
        // The contracts that an earlier build of this very source shipped are out of date.
        let is_current = |it: &Declaration| it.source != SpecSource::Dependency || class.anchor.is_none();
        anchors.map(|anchor| declaration(db, anchor)).filter(is_current).collect()
    }
    declarations(db, id.key(db))
}

fn sidecar_members(db: &dyn Db, id: ClassId) -> impl Iterator<Item = (Anchor, ast::Item)> {
    let sidecars = class_declarations(db, id).iter().filter(|it| it.source != SpecSource::Source);
    sidecars.flat_map(move |sidecar| member_items(db, sidecar.anchor))
}

/// Adds the ghost and model members of the sidecars, but for those that the class has already.
pub(super) fn add_sidecar_members(db: &dyn Db, class: &mut Class) {
    let is_spec_only = |node: &SyntaxNode| written_flags(node).intersects(Flags::GHOST | Flags::MODEL);
    for (anchor, node) in sidecar_members(db, class.id).filter(|(_, node)| is_spec_only(node)) {
        let is_declared = match &node {
            ast::Item::FieldDecl(fields) => fields
                .declarators()
                .any(|declarator| class.fields.iter().any(|field| field.name == name_of(&declarator))),
            ast::Item::Callable(method) => matching_method(db, class, anchor, method).is_some(),
            _ => continue,
        };
        if !is_declared {
            add_member(db, class, anchor, &node);
        }
    }
}

fn matching_method(db: &dyn Db, class: &Class, anchor: Anchor, node: &ast::Callable) -> Option<u32> {
    let written = read_method(db, class, MethodId { class: class.id, index: u32::MAX }, anchor, node);
    let parameters = erased_parameters(db, class, &written.parameters, Some(&written));
    let matches = |method: &&Method| {
        let expected = match written.flags.contains(Flags::COMPACT_CONSTRUCTOR) {
            true => &component_types(db, class),
            false => &parameters,
        };
        method.name == written.name && erased_parameters(db, class, &method.parameters, None) == *expected
    };
    class.methods.iter().find(matches).map(|method| method.id.index)
}

fn component_types(db: &dyn Db, class: &Class) -> Vec<Type> {
    let fields = class.components.iter().map(|&index| &class.fields[index as usize]);
    let parameters = fields.map(|it| Parameter { name: it.name, ty: it.ty.clone(), annotations: Vec::new() });
    erased_parameters(db, class, &parameters.collect::<Vec<_>>(), None)
}

/// The members of a class that its sidecars list, by index.
#[derive(Default, PartialEq, Eq)]
struct Matches {
    methods: Vec<(u32, Anchor)>,
    fields: Vec<(u32, Anchor)>,
    unmatched: Vec<Diagnostic>,
}

#[salsa::tracked]
fn matches(db: &dyn Db, key: ClassKey) -> Matches {
    let mut matches = Matches::default();
    let Some(class) = class(db, key.id(db)) else { return matches };
    for (anchor, node) in sidecar_members(db, class.id) {
        let unmatched = |what: &str, node: &SyntaxNode| {
            let message = format!("{} has no {what} that matches {}", qualified_name(db, class.id), name_of(node));
            Diagnostic::new(Code::Spec, name_span_of(&Scope::in_file(anchor), node), message)
        };
        let fields = match node {
            ast::Item::FieldDecl(fields) => fields.declarators().map(|it| it.syntax().clone()).collect(),
            ast::Item::EnumConstant(constant) => vec![constant.syntax().clone()],
            ast::Item::Callable(node) => {
                match matching_method(db, class, anchor, &node) {
                    Some(index) => matches.methods.push((index, anchor)),
                    None => matches.unmatched.push(unmatched("method or constructor", &node)),
                }
                continue;
            }
            _ => continue,
        };
        for node in fields {
            match class.fields.iter().position(|field| field.name == name_of(&node)) {
                Some(index) => matches.fields.push((index as u32, anchor)),
                None => matches.unmatched.push(unmatched("field", &node)),
            }
        }
    }
    matches
}

/// The members that the sidecars of a class list in vain.
pub fn unmatched_members(db: &dyn Db, id: ClassId) -> &[Diagnostic] {
    &matches(db, id.key(db)).unmatched
}

fn member_declarations(db: &dyn Db, own: Option<Anchor>, listed: &[(u32, Anchor)], index: u32) -> Vec<Declaration> {
    let listed = listed.iter().filter(|it| it.0 == index && Some(it.1) != own).map(|it| it.1);
    own.into_iter().chain(listed).map(|anchor| declaration(db, anchor)).collect()
}

/// The method's own declaration if it has one, then those of sidecars.
pub fn method_declarations(db: &dyn Db, id: MethodId) -> Vec<Declaration> {
    member_declarations(db, method(db, id).anchor, &matches(db, id.class.key(db)).methods, id.index)
}

/// The field's own declaration if it has one, then those of sidecars.
pub fn field_declarations(db: &dyn Db, id: FieldId) -> Vec<Declaration> {
    member_declarations(db, field(db, id).anchor, &matches(db, id.class.key(db)).fields, id.index)
}

/// The ClassClause, Represents, StateDecl and StateClause members, but for a `define s;` that is a field.
pub fn spec_members(db: &dyn Db, id: ClassId) -> &[Declaration] {
    #[salsa::tracked(returns(deref))]
    fn clauses(db: &dyn Db, key: ClassKey) -> Vec<Declaration> {
        let id = key.id(db);
        let members = class_declarations(db, id).iter().flat_map(|class| member_items(db, class.anchor));
        let is_spec = |(anchor, node): &(Anchor, ast::Item)| match node {
            ast::Item::StateDecl(_) => define_field_type(db, id, *anchor).is_none(),
            ast::Item::ClassClause(_) | ast::Item::Represents(_) | ast::Item::StateClause(_) => true,
            _ => false,
        };
        members.filter(is_spec).map(|(anchor, _)| declaration(db, anchor)).collect()
    }
    clauses(db, id.key(db))
}

/// The type of the field that a StateDecl declares, if it is plain Java after all.
pub(super) fn define_field_type(db: &dyn Db, class: ClassId, anchor: Anchor) -> Option<Type> {
    let ty = match Finder::new(db).find(&Scope::in_class(db, class, anchor, false), Name::from("define")) {
        Found::Class(class) => Type::class(class),
        Found::Variable(variable) => Type::Variable(variable),
        _ => return None,
    };
    let (file, range) = locate(db, Span { anchor, start: 0, end: 1 });
    let is_inline = parse(db, file).spec_comment_at(range.start()).is_none();
    (is_inline && ast::StateDecl::cast(current_syntax(db, anchor))?.formula().is_none()).then_some(ty)
}

/// The offsets in a file of each `define s;` that is a field, and so must not be erased.
pub fn define_fields(db: &dyn Db, file: File) -> Vec<u32> {
    let classes = super::classes_in(db, file).iter().filter_map(|&id| class(db, id));
    let anchors = classes.flat_map(|class| &class.fields).filter_map(|field| field.anchor);
    let defines = anchors.filter(|&it| it.file() == file && current_syntax(db, it).kind() == SyntaxKind::StateDecl);
    defines.map(|anchor| locate(db, Span { anchor, start: 0, end: 0 }).1.start().into()).collect()
}

/// Whether the top-level class around it holds a JML comment, in its source or a sidecar.
pub fn has_jml(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn holds_jml(db: &dyn Db, key: ClassKey) -> bool {
        class_declarations(db, key.id(db)).iter().any(|&Declaration { anchor, .. }| {
            let length = current_syntax(db, anchor).text_range().len().into();
            let (file, class) = locate(db, Span { anchor, start: 0, end: length });
            let is_written =
                |range: jvouch_syntax::TextRange| !file.text(db)[range].starts_with(jvouch_lombok::GENERATED_JML);
            let comments = parse(db, file).spec_comments.iter();
            let mut jml = comments.filter(|comment| comment.dialect == Dialect::Jml && is_written(comment.range));
            jml.any(|comment| comment.range.intersect(class).is_some_and(|it| !it.is_empty()))
        })
    }
    enclosing_headers(db, id).last().is_some_and(|outermost| holds_jml(db, outermost.id.key(db)))
}

/// Whether the file holds a spec, or a sidecar of the user's specifies one of its classes.
#[salsa::tracked(returns(copy))]
pub fn has_specs(db: &dyn Db, file: File) -> bool {
    let mut sidecars = class_entries(db, file).iter().flat_map(|entry| sidecar_files(db, entry.id));
    parse(db, file).has_specs || sidecars.any(|sidecar| matches!(sidecar.role(db), FileRole::Sidecar(_)))
}
