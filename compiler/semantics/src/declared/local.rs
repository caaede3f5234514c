//! Local and anonymous classes, and their member classes.
//!
//! Such a class is its [`Site`], and its id is only a name for that. So it is known without typing the code around it,
//! unless that code infers its supertype.

use std::hash::BuildHasher;
use std::sync::{PoisonError, RwLock};

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{SyntaxKind, SyntaxNode};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::header::{Header, WrittenSupertypes, source_header, written_flags};
use super::items::{current_syntax, declares_classes, local_items, member_items, nested_anchor, nested_context};
use super::outline::{ClassEntry, name_of, path_of_type};
use crate::db::{ClassKey, Db};
use crate::model::*;
use crate::names::Scope;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Site {
    anchor: Anchor,
    outer: ClassId,
    inferred_supertype: Option<ClassType>,
}

#[derive(Default)]
pub(crate) struct LocalSites(RwLock<FxHashMap<ClassId, Site>>);

/// The ids made here hold a dot, which no binary name does.
pub(crate) fn is_inside_code(id: ClassId) -> bool {
    id.0.contains('.')
}

fn site(db: &dyn Db, id: ClassId) -> Option<Site> {
    db.tables().local_sites.0.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned()
}

pub(super) fn class_at(db: &dyn Db, outer: ClassId, anchor: Anchor, inferred_supertype: Option<ClassType>) -> ClassId {
    let mut name = format!("{}${}.{}", outer.0, anchor.item, anchor.nested);
    if let Some(supertype) = &inferred_supertype {
        name += &format!(".{:x}", FxBuildHasher.hash_one(supertype) as u32);
    }
    let site = Site { anchor, outer, inferred_supertype };
    let mut sites = db.tables().local_sites.0.write().unwrap_or_else(PoisonError::into_inner);
    while *sites.entry(ClassId::named(&name)).or_insert_with(|| site.clone()) != site {
        name.push('_');
    }
    ClassId::named(&name)
}

/// The class that `node` declares: a type declaration or the ClassBody of an anonymous class, in the tree of
/// `scope.anchor`. `supertype` counts only where a diamond or a qualified `new` leaves it to inference.
pub fn declare_local_class(db: &dyn Db, scope: &Scope, node: &SyntaxNode, supertype: Option<ClassType>) -> ClassId {
    match (scope.class, nested_anchor(db, scope.anchor, node)) {
        (Some(outer), Some(anchor)) => class_at(db, outer, anchor, supertype.filter(|_| has_inferred_supertype(node))),
        _ => ClassId::named("."),
    }
}

fn has_inferred_supertype(class: &SyntaxNode) -> bool {
    class.parent().and_then(ast::NewExpr::cast).is_some_and(|new| {
        let arguments = new.class_type().and_then(|ty| ty.type_args());
        new.outer().is_some() || arguments.is_some_and(|arguments| arguments.types().next().is_none())
    })
}

/// Whether the class at `anchor` stands in code, and is no member of a class.
pub(super) fn is_in_member(db: &dyn Db, anchor: Anchor) -> bool {
    let is_member = |node: SyntaxNode| node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::ClassBody);
    anchor.nested != 0 && nested_context(db, anchor).is_some_and(|(_, node)| !is_member(node))
}

pub(super) fn local_header(db: &dyn Db, id: ClassId) -> Option<Header> {
    let Site { anchor, outer, inferred_supertype } = site(db, id)?;
    let (_, node) = nested_context(db, anchor)?;
    let mut header = source_header(db, ClassEntry { id, anchor, outer: Some(outer) });
    if !is_in_member(db, anchor) {
        return Some(header);
    }
    let member = node.ancestors().last()?;
    header.has_outer_instance &= !is_static_member(db, outer, &member) && !is_in_prologue(&node, &member);
    header.nesting = Nesting::Local;
    if node.kind() == SyntaxKind::ClassBody {
        header.nesting = Nesting::Anonymous;
        let parent = node.parent()?;
        header.supertypes = match inferred_supertype {
            Some(supertype) => WrittenSupertypes::Given(supertype),
            None if parent.kind() == SyntaxKind::EnumConstant => {
                header.flags |= Flags::FINAL;
                WrittenSupertypes::Given(ClassType { class: outer, arguments: None })
            }
            None => WrittenSupertypes::Paths(anonymous_supertype_node(db, anchor).iter().map(path_of_type).collect()),
        };
    }
    Some(header)
}

fn is_static_member(db: &dyn Db, class: ClassId, member: &SyntaxNode) -> bool {
    let in_interface = || super::header(db, class).is_some_and(Header::is_interface);
    match member.kind() {
        SyntaxKind::EnumConstant => true,
        SyntaxKind::FieldDecl if in_interface() => true,
        _ => written_flags(member).contains(Flags::STATIC),
    }
}

/// Whether `node` comes before the end of its constructor's `this(...)` or `super(...)`.
fn is_in_prologue(node: &SyntaxNode, member: &SyntaxNode) -> bool {
    let call = ast::Callable::of(member).filter(ast::Callable::is_constructor).and_then(|it| it.constructor_call());
    call.is_some_and(|(call, _)| node.text_range().start() < call.text_range().end())
}

/// The scope in which a local or anonymous class is declared. A local class is in it.
#[salsa::tracked]
pub(crate) fn declaring_scope(db: &dyn Db, key: ClassKey) -> Option<Scope> {
    let Site { anchor, outer, .. } = site(db, key.id(db))?;
    let (member, node) = nested_context(db, anchor)?;
    let method = super::class(db, outer)?.methods.iter().find(|method| method.anchor == Some(member));
    let mut scope = match method {
        Some(method) => Scope::in_method(db, method.id, member),
        None => Scope::in_class(db, outer, member, is_static_member(db, outer, &node.ancestors().last()?)),
    };
    let earlier = node.ancestors().flat_map(|ancestor| ancestor.siblings(rowan::Direction::Prev));
    let visible: Vec<_> = earlier.filter_map(ast::Item::cast).filter(|it| it.named_class().is_some()).collect();
    for local in visible.iter().rev() {
        scope = scope.with_local_class(name_of(local), declare_local_class(db, &scope, local, None));
    }
    Some(scope)
}

/// The ClassType node of the `new` that declares an anonymous class, in the tree of its [`declaring_scope`].
pub(crate) fn anonymous_supertype_node(db: &dyn Db, anchor: Anchor) -> Option<ast::Type> {
    ast::NewExpr::cast(nested_context(db, anchor)?.1.parent()?)?.class_type().map(ast::Type::ClassType)
}

/// Adds the classes in the code of a member of `outer`, at any depth. None if only typing can tell them.
pub(super) fn collect_classes(db: &dyn Db, outer: ClassId, member: Anchor, found: &mut Vec<ClassId>) -> Option<()> {
    if declares_classes(&current_syntax(db, member)) {
        for (anchor, _) in local_items(db, member) {
            if has_inferred_supertype(&nested_context(db, anchor)?.1) {
                return None;
            }
            collect_class(db, outer, anchor, found)?;
        }
    }
    Some(())
}

fn collect_class(db: &dyn Db, outer: ClassId, anchor: Anchor, found: &mut Vec<ClassId>) -> Option<()> {
    let id = class_at(db, outer, anchor, None);
    found.push(id);
    member_items(db, anchor).into_iter().try_for_each(|(member, node)| match node {
        ast::Item::TypeDecl(_) => collect_class(db, id, member, found),
        _ => collect_classes(db, id, member, found),
    })
}
