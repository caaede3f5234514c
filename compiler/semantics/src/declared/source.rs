//! Classes from source.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxNode};

use super::annotations::annotation_classes;
use super::header::{type_parameter_nodes, written_flags};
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
    if let Some(permits) = ast::TypeDecl::of(&node).and_then(|it| it.permits()) {
        let types = permits.types().map(|it| Resolver::quiet(db, &scope).ty(&it));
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

pub(super) fn add_member(db: &dyn Db, class: &mut Class, anchor: Anchor, item: &ast::Item) {
    match item {
        ast::Item::Callable(node) => {
            let id = MethodId { class: class.id, index: class.methods.len() as u32 };
            class.methods.push(read_method(db, class, id, anchor, node));
        }
        ast::Item::FieldDecl(node) => add_fields(db, class, anchor, node),
        ast::Item::EnumConstant(node) => {
            let flags = Flags::PUBLIC | Flags::STATIC | Flags::FINAL | Flags::ENUM_CONSTANT;
            let annotations = annotation_classes(db, &Scope::in_class(db, class.id, anchor, true), node);
            let field = Field::new(name_of(node), flags, Type::class(class.id));
            class.fields.push(Field { annotations, anchor: Some(anchor), ..field });
        }
        ast::Item::StateDecl(node) => {
            if let Some(ty) = specs::define_field_type(db, class.id, anchor) {
                class.fields.push(Field { anchor: Some(anchor), ..Field::new(name_of(node), Flags::empty(), ty) });
            }
        }
        _ => {}
    }
}

fn add_fields(db: &dyn Db, class: &mut Class, anchor: Anchor, node: &ast::FieldDecl) {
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
    class.fields.extend(node.declarators().map(|declarator| Field {
        annotations: annotations.clone(),
        anchor: Some(anchor),
        ..Field::new(name_of(&declarator), flags, variable_type(with_dimensions(base.clone(), &declarator)))
    }));
}

fn variable_type(ty: Type) -> Type {
    if ty == Type::Void { Type::Error } else { ty }
}

pub(super) fn read_method(db: &dyn Db, class: &Class, id: MethodId, anchor: Anchor, node: &ast::Callable) -> Method {
    let is_constructor = node.is_constructor();
    let parameter_nodes: Vec<_> = node.parameters().collect();
    let mut flags = written_flags(node) | varargs_flag(&parameter_nodes) | class.flags & Flags::MODEL;
    flags.set(Flags::HAS_DEFAULT, node.default_value().is_some());
    flags.set(Flags::COMPACT_CONSTRUCTOR, is_constructor && node.params().is_none());
    if is_constructor && class.kind == ClassKind::Enum {
        flags |= Flags::PRIVATE;
    }
    if class.is_interface() && !flags.contains(Flags::PRIVATE) {
        flags |= Flags::PUBLIC;
        if !flags.intersects(Flags::DEFAULT | Flags::STATIC) {
            let is_defined_model = flags.contains(Flags::MODEL) && node.body().is_some();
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
        throws: node.thrown().map(|thrown| resolver.ty(&thrown)).collect(),
        annotations: annotation_classes(db, &scope, node),
        anchor: Some(anchor),
    }
}

/// The parameters of a method, constructor or lambda, or the components of a record.
pub(crate) fn parameter_nodes(declaration: &SyntaxNode) -> Vec<ast::Param> {
    let list = match ast::Item::of(declaration) {
        Some(ast::Item::TypeDecl(record)) => record.components(),
        Some(ast::Item::Callable(method)) => method.params(),
        _ => ast::LambdaExpr::of(declaration).and_then(|lambda| lambda.params()),
    };
    list.map(|list| list.params().collect()).unwrap_or_default()
}

fn varargs_flag(parameters: &[ast::Param]) -> Flags {
    if parameters.last().is_some_and(|last| last.ellipsis_token().is_some()) { Flags::VARARGS } else { Flags::empty() }
}

fn parameters(db: &dyn Db, scope: &Scope, nodes: &[ast::Param]) -> Vec<Parameter> {
    let parameter = |node: &ast::Param| Parameter {
        name: name_of(node),
        ty: variable_type(Resolver::quiet(db, scope).declared_type(node)),
        annotations: annotation_classes(db, scope, node),
    };
    nodes.iter().map(parameter).collect()
}

pub(crate) fn type_parameters(db: &dyn Db, scope: &Scope, declaration: &SyntaxNode) -> Vec<TypeParameter> {
    let bound = |node: ast::Type| match Resolver::quiet(db, scope).ty(&node) {
        bound @ (Type::Class(_) | Type::Variable(_)) => bound,
        _ => Type::Error,
    };
    let parameter = |node: &ast::TypeParam| TypeParameter::new(name_of(node), node.bounds().map(bound).collect());
    type_parameter_nodes(declaration).iter().map(parameter).collect()
}
