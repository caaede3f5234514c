//! Classes from source.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::annotations::annotation_classes;
use super::header::{clause_types, type_parameter_nodes, written_flags};
use super::items::{current_syntax, member_items};
use super::outline::name_of;
use super::{classes, implicit, specs};
use crate::db::Db;
use crate::model::*;
use crate::names::{Resolver, Scope, with_dimensions};

/// Adds what the declaration says beyond the header.
pub(super) fn complete(db: &dyn Db, anchor: Anchor, class: &mut Class) {
    let node = current_syntax(db, anchor);
    let scope = Scope::in_header(class.id, anchor);
    class.type_parameters = type_parameters(db, &scope, &node);
    class.annotations = annotation_classes(db, &scope, &node);
    if node.has(SyntaxKind::Permits) {
        let types = clause_types(&node, SyntaxKind::Permits).into_iter().map(|it| Resolver::quiet(db, &scope).ty(&it));
        class.permitted = types.filter_map(|ty| if let Type::Class(ty) = ty { Some(ty.class) } else { None }).collect();
    } else if class.flags.contains(Flags::SEALED) {
        class.permitted = classes::subclasses_in_file(db, anchor.file(), class.id);
    }
    let component_nodes = parameter_nodes(&node);
    let components = parameters(db, &Scope::in_class(db, class.id, anchor, false), &component_nodes);
    implicit::add_component_fields(class, &components);
    let varargs = varargs_flag(&component_nodes);
    for (anchor, member) in member_items(db, anchor) {
        add_member(db, class, anchor, &member);
        if let Some(compact) = class.methods.last_mut().filter(|it| it.flags.contains(Flags::COMPACT_CONSTRUCTOR)) {
            compact.parameters = components.clone();
            compact.flags |= varargs;
        }
    }
    implicit::add_methods(db, class, components, varargs);
}

pub(super) fn add_member(db: &dyn Db, class: &mut Class, anchor: Anchor, node: &SyntaxNode) {
    match node.kind() {
        SyntaxKind::MethodDecl | SyntaxKind::ConstructorDecl => {
            let id = MethodId { class: class.id, index: class.methods.len() as u32 };
            class.methods.push(read_method(db, class, id, anchor, node));
        }
        SyntaxKind::FieldDecl => add_fields(db, class, anchor, node),
        SyntaxKind::EnumConstant => {
            let flags = Flags::PUBLIC | Flags::STATIC | Flags::FINAL | Flags::ENUM_CONSTANT;
            let annotations = annotation_classes(db, &Scope::in_class(db, class.id, anchor, true), node);
            let field = Field::new(name_of(node), flags, Type::class(class.id));
            class.fields.push(Field { annotations, anchor: Some(anchor), ..field });
        }
        SyntaxKind::StateDecl => {
            if let Some(ty) = specs::define_field_type(db, class.id, anchor) {
                class.fields.push(Field { anchor: Some(anchor), ..Field::new(name_of(node), Flags::empty(), ty) });
            }
        }
        _ => {}
    }
}

fn add_fields(db: &dyn Db, class: &mut Class, anchor: Anchor, node: &SyntaxNode) {
    let mut flags = written_flags(node);
    if class.is_interface() {
        flags |= match flags.intersects(Flags::GHOST | Flags::MODEL) {
            true if node.has_spec_modifier("instance") => Flags::PUBLIC,
            true => Flags::PUBLIC | Flags::STATIC,
            false => Flags::PUBLIC | Flags::STATIC | Flags::FINAL,
        };
    }
    let scope = Scope::in_class(db, class.id, anchor, flags.contains(Flags::STATIC));
    let base = Resolver::quiet(db, &scope).declared_type(node);
    let annotations = annotation_classes(db, &scope, node);
    class.fields.extend(node.children_of(SyntaxKind::Declarator).map(|declarator| Field {
        annotations: annotations.clone(),
        anchor: Some(anchor),
        ..Field::new(name_of(&declarator), flags, variable_type(with_dimensions(base.clone(), &declarator)))
    }));
}

fn variable_type(ty: Type) -> Type {
    if ty == Type::Void { Type::Error } else { ty }
}

pub(super) fn read_method(db: &dyn Db, class: &Class, id: MethodId, anchor: Anchor, node: &SyntaxNode) -> Method {
    let is_constructor = node.kind() == SyntaxKind::ConstructorDecl;
    let parameter_nodes = parameter_nodes(node);
    let mut flags = written_flags(node) | varargs_flag(&parameter_nodes) | class.flags & Flags::MODEL;
    flags.set(Flags::HAS_DEFAULT, node.has(SyntaxKind::DefaultValue));
    flags.set(Flags::COMPACT_CONSTRUCTOR, is_constructor && !node.has(SyntaxKind::Params));
    if is_constructor && class.kind == ClassKind::Enum {
        flags |= Flags::PRIVATE;
    }
    if class.is_interface() && !flags.contains(Flags::PRIVATE) {
        flags |= Flags::PUBLIC;
        if !flags.intersects(Flags::DEFAULT | Flags::STATIC) {
            let is_defined_model = flags.contains(Flags::MODEL) && node.has(SyntaxKind::Block);
            flags |= if is_defined_model { Flags::DEFAULT } else { Flags::ABSTRACT };
        }
    }
    let scope = Scope::in_class(db, class.id, anchor, flags.contains(Flags::STATIC));
    let scope = scope.with_type_parameters(GenericOwner::Method(id), node);
    let mut resolver = Resolver::quiet(db, &scope);
    Method {
        id,
        name: if is_constructor { Name::from("<init>") } else { name_of(node) },
        flags,
        type_parameters: type_parameters(db, &scope, node),
        parameters: parameters(db, &scope, &parameter_nodes),
        result: if is_constructor { Type::Void } else { resolver.declared_type(node) },
        throws: clause_types(node, SyntaxKind::Throws).iter().map(|thrown| resolver.ty(thrown)).collect(),
        annotations: annotation_classes(db, &scope, node),
        anchor: Some(anchor),
    }
}

pub(crate) fn parameter_nodes(declaration: &SyntaxNode) -> Vec<SyntaxNode> {
    declaration.child(SyntaxKind::Params).map(|list| list.children_of(SyntaxKind::Param).collect()).unwrap_or_default()
}

fn varargs_flag(parameters: &[SyntaxNode]) -> Flags {
    if parameters.last().is_some_and(|last| last.has(SyntaxKind::Ellipsis)) { Flags::VARARGS } else { Flags::empty() }
}

fn parameters(db: &dyn Db, scope: &Scope, nodes: &[SyntaxNode]) -> Vec<Parameter> {
    let parameter = |node: &SyntaxNode| Parameter {
        name: name_of(node),
        ty: variable_type(Resolver::quiet(db, scope).declared_type(node)),
        annotations: annotation_classes(db, scope, node),
    };
    nodes.iter().map(parameter).collect()
}

pub(crate) fn type_parameters(db: &dyn Db, scope: &Scope, declaration: &SyntaxNode) -> Vec<TypeParameter> {
    let bound = |node: SyntaxNode| match Resolver::quiet(db, scope).ty(&node) {
        bound @ (Type::Class(_) | Type::Variable(_)) => bound,
        _ => Type::Error,
    };
    let parameter = |node: &SyntaxNode| TypeParameter::new(name_of(node), node.types().map(bound).collect());
    type_parameter_nodes(declaration).iter().map(parameter).collect()
}
