//! The types with nullness of classes, fields and methods.

use jvouch_classfile::type_uses::Position;
use jvouch_core::hierarchy::{is_in_jdk, is_source};
use jvouch_core::members::{accessed_component, implicitly_assigned};
use jvouch_semantics::model::*;
use jvouch_semantics::tree::{Owner, SpecSource};
use jvouch_semantics::{
    self as semantics, ClassKey, Db, FieldKey, MethodKey, class, field, method, overridden_methods, syntax,
};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::compiled::Compiled;
use super::{Defaults, Mark, Written, annotate, is_marked, stub, stubs};
use crate::types::*;
use crate::{Slot, View, is_enforced};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    /// The class's own type variables, then those of the classes that it is an inner class of.
    pub variables: Vec<TypeVariable>,
    /// The bounds of its own type variables.
    pub bounds: Vec<Vec<Ty>>,
    pub supertypes: Vec<Ty>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub bounds: Vec<Vec<Ty>>,
    pub parameters: Vec<Ty>,
    pub result: Ty,
    /// Whether a stub describes it. A JDK method with no stub may return null even where its result is a type variable.
    pub has_stub: bool,
}

fn defaults(db: &dyn Db, class: ClassId, member: Option<MethodId>, slot: Slot, view: View) -> Defaults {
    let is_own = is_source(db, class);
    match is_marked(db, class, member) {
        _ if is_in_jdk(db, class) => Defaults::JDK,
        _ if is_own && view == View::Strict && !is_enforced(db, slot) => Defaults::all(Doubt::Source),
        true => Defaults::MARKED,
        false if is_own && view == View::Strict => Defaults::all(Doubt::Source),
        false => Defaults::unmarked(if is_own { Doubt::Source } else { Doubt::Library }),
    }
}

fn bounds(db: &dyn Db, parameters: &[TypeParameter], written: &[Vec<Written>], defaults: Defaults) -> Vec<Vec<Ty>> {
    let of_parameter = |(index, parameter): (usize, &TypeParameter)| {
        let written = |position: usize| written.get(index).and_then(|it| it.get(position)).unwrap_or(Written::blank());
        parameter
            .bounds
            .iter()
            .enumerate()
            .map(|(position, it)| annotate(db, it, written(position), defaults))
            .collect()
    };
    parameters.iter().enumerate().map(of_parameter).collect()
}

/// A library's bounds are not enforced in code with no specs, so the strict view does not rely on them.
fn bound_defaults(db: &dyn Db, class: ClassId, defaults: Defaults, view: View) -> Defaults {
    if view == View::Strict && !is_source(db, class) {
        Defaults { of_class: Doubt::Library, ..defaults }
    } else {
        defaults
    }
}

pub(crate) fn header(db: &dyn Db, id: ClassId, view: View) -> &Header {
    #[salsa::tracked]
    fn header_query(db: &dyn Db, key: ClassKey, view: View) -> Header {
        let Some(declared) = class(db, key.id(db)) else { return Header::default() };
        let (id, compiled) = (declared.id, Compiled::class(db, declared.id));
        let defaults = defaults(db, id, None, Slot::Header(id), view);
        let supertypes: Vec<Type> =
            declared.superclass.iter().chain(&declared.interfaces).cloned().map(Type::Class).collect();
        let (of_bounds, of_supertypes) = match declared.anchor {
            Some(anchor) => (Written::of_bounds(&syntax(db, anchor)), written_supertypes(db, declared, anchor)),
            None if declared.origin == Origin::Jdk => Default::default(),
            None => {
                let positions = [Position::Superclass].into_iter().chain((0..).map(Position::Interface));
                let written =
                    positions.zip(&supertypes).map(|(position, ty)| Some(compiled.written(position, ty, None)));
                (compiled.bounds(&declared.type_parameters), written.collect())
            }
        };
        let supertype = |(index, ty): (usize, &Type)| match of_supertypes.get(index) {
            Some(None) => annotate(db, ty, Written::blank(), Defaults::all(Doubt::Source)),
            written => annotate(db, ty, written.and_then(Option::as_ref).unwrap_or(Written::blank()), defaults),
        };
        let bound_defaults =
            if stubs::rejects_null(id) { Defaults::MARKED } else { bound_defaults(db, id, defaults, view) };
        let own = semantics::this_type(db, id);
        Header {
            variables: own
                .arguments()
                .iter()
                .filter_map(|it| if let Type::Variable(it) = it { Some(*it) } else { None })
                .collect(),
            bounds: bounds(db, &declared.type_parameters, &of_bounds, bound_defaults),
            supertypes: supertypes.iter().enumerate().map(supertype).collect(),
        }
    }
    header_query(db, id.key(db), view)
}

/// The annotations of the supertypes, with the superclass first. An entry is `None` for an anonymous class whose type
/// arguments are inferred.
fn written_supertypes(db: &dyn Db, declared: &Class, anchor: Anchor) -> Vec<Option<Written>> {
    if declared.nesting == Nesting::Anonymous {
        let (file, range) = semantics::locate(db, semantics::declaration_span(db, anchor));
        let body = semantics::parse(db, file).root().covering_element(range);
        let named = body.parent().and_then(|it| it.child(SyntaxKind::ClassType));
        let is_diamond = |it: &SyntaxNode| it.child(SyntaxKind::TypeArgs).is_some_and(|it| it.ty().is_none());
        return vec![named.filter(|it| !is_diamond(it)).map(|it| Written::of_type(&it)); 2];
    }
    let node = syntax(db, anchor);
    let listed = |kind| node.child(kind).map(|it| Written::of_types(&it)).unwrap_or_default();
    let (superclass, interfaces) = match declared.is_interface() {
        true => (None, listed(SyntaxKind::Extends)),
        false => (listed(SyntaxKind::Extends).pop(), listed(SyntaxKind::Implements)),
    };
    [superclass.unwrap_or_default()].into_iter().chain(interfaces).map(Some).collect()
}

fn component_node(db: &dyn Db, id: FieldId) -> Option<SyntaxNode> {
    let owner = class(db, id.class)?;
    parameter_node(&syntax(db, owner.anchor?), owner.components.iter().position(|it| *it == id.index)?)
}

fn parameter_node(declaration: &SyntaxNode, index: usize) -> Option<SyntaxNode> {
    declaration.child(SyntaxKind::Params)?.children_of(SyntaxKind::Param).nth(index)
}

/// The name of a parameter in the source.
pub(crate) fn parameter_span(db: &dyn Db, id: MethodId, index: usize) -> Option<Span> {
    if let Some(component) = implicitly_assigned(db, id).get(index) {
        return semantics::name_span(db, Owner::Field(*component));
    }
    let anchor = method(db, id).anchor?;
    Some(Span::new(anchor, parameter_node(&syntax(db, anchor), index)?.name_token()?.text_range()))
}

pub(crate) fn field_type(db: &dyn Db, id: FieldId, view: View) -> &Ty {
    #[salsa::tracked]
    fn field_type_query(db: &dyn Db, key: FieldKey, view: View) -> Ty {
        let (id, declared) = (key.id(db), field(db, key.id(db)));
        let specified = semantics::field_declarations(db, id).into_iter().map(|it| syntax(db, it.anchor));
        let nodes: Vec<SyntaxNode> = specified.chain(component_node(db, id)).collect();
        let outermost = Mark::among(&declared.annotations).or_else(|| nodes.iter().find_map(Mark::by_spec_of));
        let mut written = match nodes.first().filter(|_| is_source(db, id.class)) {
            Some(node) => {
                let named = node
                    .children_of(SyntaxKind::Declarator)
                    .find(|it| it.name().is_some_and(|it| it == declared.name.as_str()));
                Written::of_declaration(node, named.as_ref().unwrap_or(node), outermost)
            }
            None if is_in_jdk(db, id.class) => {
                Written { mark: outermost.or(nodes.first().map(|_| Mark::NonNull)), inside: Vec::new() }
            }
            None => Compiled::field(db, id).written(Position::Declared, &declared.ty, outermost),
        };
        if super::has_annotation(&declared.annotations, "MonotonicNonNull") {
            written.mark = Some(Mark::Nullable);
        }
        let ty = annotate(db, &declared.ty, &written, defaults(db, id.class, None, Slot::Field(id), view));
        if declared.flags.contains(Flags::ENUM_CONSTANT) { ty.with(Nullness::NON_NULL) } else { ty }
    }
    field_type_query(db, id.key(db), view)
}

pub(crate) fn signature(db: &dyn Db, id: MethodId, view: View) -> &Signature {
    #[salsa::tracked]
    fn signature_query(db: &dyn Db, key: MethodKey, view: View) -> Signature {
        let id = key.id(db);
        let mut own = own_signature(db, id, view);
        for above in overridden_methods(db, id) {
            super::inheritance::inherit(db, (id, &mut own), *above, view);
        }
        own
    }
    signature_query(db, id.key(db), view)
}

/// The signature of `above` as a member of the class, with the type variables of `id`.
pub(crate) fn inherited_signature(types: &mut Types, class: ClassId, id: MethodId, above: MethodId) -> Signature {
    let (db, site) = (types.db, types.this_type(class));
    let (declared, mut bindings) = (signature(db, above, types.view), types.bindings_as(&site, above.class));
    let variable = |owner, index| TypeVariable { owner: GenericOwner::Method(owner), index };
    let is_erased = method(db, id).type_parameters.is_empty();
    bindings.extend((0..declared.bounds.len() as u32).map(|index| {
        (
            variable(above, index),
            if is_erased { Ty::unspecified(types.unchecked_doubt()) } else { Ty::variable(variable(id, index)) },
        )
    }));
    let all = |types: &Vec<Ty>| types.iter().map(|it| substitute(it, &bindings)).collect();
    Signature {
        bounds: declared.bounds.iter().map(all).collect(),
        parameters: all(&declared.parameters),
        result: substitute(&declared.result, &bindings),
        has_stub: declared.has_stub,
    }
}

fn own_signature(db: &dyn Db, id: MethodId, view: View) -> Signature {
    let (declared, stub) = (method(db, id), stub(db, id));
    let specs: Vec<_> =
        semantics::method_declarations(db, id).iter().map(|it| (it.source, syntax(db, it.anchor))).collect();
    let is_listed = specs.iter().any(|it| it.0 == SpecSource::BuiltIn);
    let (is_own, in_jdk, compiled) = (is_source(db, id.class), is_in_jdk(db, id.class), Compiled::method(db, id));
    let source = stub.clone().or_else(|| declared.anchor.filter(|_| is_own).map(|it| syntax(db, it)));
    let components = implicitly_assigned(db, id);
    let slot_type = |index: Option<usize>| {
        let (ty, annotations) = index.map_or((&declared.result, &declared.annotations), |it| {
            (&declared.parameters[it].ty, &declared.parameters[it].annotations)
        });
        if !ty.is_reference() {
            return Ty::OPAQUE;
        }
        let part = |node: &SyntaxNode| index.map_or(Some(node.clone()), |it| parameter_node(node, it));
        let component = index
            .map_or(accessed_component(db, id), |it| components.get(it).copied())
            .and_then(|it| component_node(db, it));
        let by_spec =
            specs.iter().filter_map(|it| part(&it.1)).chain(component.clone()).find_map(|it| Mark::by_spec_of(&it));
        // The JDK's specs say `nullable T` wherever `T` may stand for a nullable type.
        let is_parametric =
            matches!(ty, Type::Variable(_)) && (by_spec.is_some() || index.is_some() && view == View::Strict);
        let by_spec = if is_listed { by_spec.or(Some(Mark::NonNull)).filter(|_| !is_parametric) } else { by_spec };
        let outermost = Mark::among(annotations).or(by_spec.filter(|_| stub.is_none()));
        let mut written = match component.or_else(|| part(source.as_ref()?)) {
            Some(node) => Written::of_declaration(&node, &node, outermost),
            None if is_own || in_jdk => Written { mark: outermost, inside: Vec::new() },
            None => {
                compiled.written(index.map_or(Position::Declared, |it| Position::Parameter(it as u8)), ty, outermost)
            }
        };
        written.mark = written.mark.or(by_spec.filter(|_| index.is_some()));
        let slot = index.map_or(Slot::Result(id), |it| Slot::Parameter(id, it as u32));
        let is_vouched = index.is_none()
            && (stub.is_some() || declared.flags.contains(Flags::IMPLICIT) && accessed_component(db, id).is_none());
        annotate(
            db,
            ty,
            &written,
            if is_vouched { Defaults::MARKED } else { defaults(db, id.class, Some(id), slot, view) },
        )
    };
    let written_bounds = match &source {
        _ if declared.type_parameters.is_empty() || in_jdk => Vec::new(),
        Some(node) => Written::of_bounds(node),
        None => compiled.bounds(&declared.type_parameters),
    };
    let of_bounds = bound_defaults(db, id.class, defaults(db, id.class, Some(id), Slot::Header(id.class), view), view);
    Signature {
        bounds: bounds(db, &declared.type_parameters, &written_bounds, of_bounds),
        parameters: (0..declared.parameters.len()).map(|it| slot_type(Some(it))).collect(),
        result: slot_type(None),
        has_stub: stub.is_some(),
    }
}

/// Whether the bounds of a type variable say that it stands only for non-null types.
pub fn is_non_null_variable(db: &dyn Db, variable: TypeVariable) -> bool {
    Types::new(db, View::Strict).nullness_of(&Ty::variable(variable)) == Nullness::NON_NULL
}
