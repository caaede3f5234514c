//! The fields, methods and member classes that one class declares.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::declared::*;
use crate::model::*;
use crate::names::Scope;
use crate::tree::Owner;
use crate::types::{KNOWN, Substitution};

impl Checker<'_, '_> {
    pub(super) fn members(&mut self, class: &Class, anchor: Anchor) {
        let mut methods = class.methods.iter();
        let mut member_classes = class.member_classes.iter();
        let mut class_names = FxHashSet::default();
        for (anchor, node) in member_items(self.db, anchor) {
            let flags = written_flags(&node);
            let is_static = flags.contains(Flags::STATIC) || matches!(node, ast::Item::EnumConstant(_));
            let scope = Scope::in_class(self.db, class.id, anchor, is_static);
            self.in_spec(flags.intersects(Flags::GHOST | Flags::MODEL), |checker| match &node {
                ast::Item::Callable(node) => {
                    methods.next().into_iter().for_each(|method| checker.method(class, method, anchor, node));
                }
                ast::Item::FieldDecl(node) => checker.field(class, anchor, node),
                ast::Item::EnumConstant(node) => checker.declaration_annotations(&scope, node, &["FIELD"]),
                ast::Item::Initializer(node) => checker.initializer(&scope, class, node),
                _ if node.named_class().is_some() => match member_classes.next() {
                    Some(&(name, member)) if class_names.insert(name) => checker.member_class(&scope, &node, member),
                    _ => checker.error_at_name(&scope, &node, format!("class {} is already defined", name_of(&node))),
                },
                _ => {}
            });
        }
        self.duplicate_fields(class);
        self.duplicate_methods(class);
    }

    fn member_class(&mut self, scope: &Scope, node: &SyntaxNode, id: ClassId) {
        match self.types.class(id) {
            class if class.anchor == Some(scope.anchor) => self.class(class),
            _ => {
                self.error_at_name(scope, node, format!("another class has the binary name {}", id.0.replace('/', ".")))
            }
        }
    }

    fn initializer(&mut self, scope: &Scope, class: &Class, node: &ast::Initializer) {
        self.modifiers(scope, node, node, Flags::STATIC);
        if class.kind == ClassKind::Record && !scope.is_static {
            self.error_at(scope, node, "instance initializers are not allowed in records");
        } else if let Some(annotation) = annotation_nodes(node).first() {
            self.error_at(scope, annotation, "an initializer cannot have annotations");
        }
    }

    fn field(&mut self, class: &Class, anchor: Anchor, node: &ast::FieldDecl) {
        let flags = written_flags(node);
        let is_spec = flags.intersects(Flags::GHOST | Flags::MODEL);
        let is_static = flags.contains(Flags::STATIC) || (class.is_interface() && !node.has_spec_modifier("instance"));
        let scope = Scope::in_class(self.db, class.id, anchor, is_static);
        self.field_modifiers(&scope, node, class);
        self.declaration_annotations(&scope, node, &["FIELD"]);
        self.declared_type(&scope, node);
        for declarator in node.declarators() {
            self.variable_name(&scope, &declarator);
            self.dimension_annotations(&scope, &declarator);
            if class.kind == ClassKind::Record && !is_static && !is_spec {
                self.error_at_name(
                    &scope,
                    &declarator,
                    "field declaration must be static: a record has only its components",
                );
            }
        }
    }

    fn variable_name(&mut self, scope: &Scope, node: &SyntaxNode) {
        if node.name().is_some_and(|name| name == "_") && crate::source_level(self.db) > 8 {
            self.error_at_name(scope, node, "'_' is not allowed as a name here");
        }
    }

    fn declared_type(&mut self, scope: &Scope, declaration: &SyntaxNode) -> Type {
        self.dimension_annotations(scope, declaration);
        declaration.ty().map_or(Type::Error, |ty| self.resolve(scope, &ty))
    }

    fn method(&mut self, class: &Class, method: &Method, anchor: Anchor, node: &ast::Callable) {
        let scope = Scope::in_method(self.db, method.id, anchor);
        let known = self.errors.len();
        self.method_modifiers(&scope, node, class);
        if self.errors.len() == known {
            self.method_body(&scope, class, method, node);
        }
        self.variable_name(&scope, node);
        self.declaration_annotations(&scope, node, &[if method.is_constructor() { "CONSTRUCTOR" } else { "METHOD" }]);
        self.type_parameters(&scope, node, GenericOwner::Method(method.id));
        if self.declared_type(&scope, node).is_void() && node.dims().next().is_some() {
            self.error_at_name(&scope, node, "'void' type not allowed here");
        }
        self.parameters(&scope, node, &["PARAMETER"]);
        self.receiver(&scope, class, method, node);
        for written in node.thrown() {
            let thrown = self.resolve(&scope, &written);
            if !self.types.is_subtype(&thrown, &Type::class(KNOWN.throwable)) && !self.is_broken(&thrown) {
                let message = format!("incompatible types: {} cannot be converted to Throwable", written.text());
                self.error_at(&scope, &written, message);
            }
        }
        if class.kind == ClassKind::Annotation {
            self.annotation_element(&scope, method, node);
        } else if node.default_value().is_some() {
            self.error_at_name(&scope, node, "default value only allowed in an annotation interface declaration");
        }
    }

    fn is_broken(&self, ty: &Type) -> bool {
        self.types.classes_of(ty).iter().any(|&class| self.types.has_broken_ancestor(class))
    }

    fn method_body(&mut self, scope: &Scope, class: &Class, method: &Method, node: &ast::Callable) {
        let fault = match node.body() {
            _ if method.flags.contains(Flags::MODEL) => return,
            None if method.flags.intersects(Flags::ABSTRACT | Flags::NATIVE) => return,
            None => "missing method body, or declare abstract",
            Some(_) if method.flags.contains(Flags::NATIVE) => "native methods cannot have a body",
            Some(_) if !method.flags.contains(Flags::ABSTRACT) => return,
            Some(body) if class.is_interface() => {
                return self.error_at(scope, &body, "interface abstract methods cannot have body");
            }
            Some(_) => "abstract methods cannot have a body",
        };
        self.error_at_name(scope, node, fault);
    }

    pub(super) fn parameters(&mut self, scope: &Scope, declaration: &SyntaxNode, places: &[&str]) {
        let nodes = parameter_nodes(declaration);
        for (index, node) in nodes.iter().enumerate() {
            self.declaration_annotations(scope, node, places);
            self.declared_type(scope, node);
            self.variable_name(scope, node);
            if nodes[..index].iter().any(|earlier| earlier.name() == node.name()) {
                self.error_at_name(scope, node, format!("variable {} is already defined", name_of(node)));
            }
        }
    }

    fn receiver(&mut self, scope: &Scope, class: &Class, method: &Method, node: &ast::Callable) {
        let Some(receiver) = node.params().and_then(|it| it.receiver_param()) else {
            return;
        };
        self.declaration_annotations(scope, &receiver, &[]);
        let ty = self.declared_type(scope, &receiver);
        let expected = match method.is_constructor() {
            true => class.outer.filter(|_| class.has_outer_instance),
            false => Some(class.id).filter(|_| !method.is_static()),
        };
        let is_plain = written_flags(&receiver).is_empty() && !receiver.has(SyntaxKind::Ellipsis);
        let qualifier = receiver.tokens().filter(|token| token.kind() == SyntaxKind::Ident).last();
        let is_named = qualifier.map_or(!method.is_constructor(), |it| {
            expected.is_some_and(|class| self.types.class(class).name == it.text())
        });
        match expected.map(|expected| Type::Class(self.types.this_type(expected))) {
            Some(_) if !is_plain || !is_named => {
                self.error_at(
                    scope,
                    &receiver,
                    "the receiver parameter must name the receiver, with no modifier or '...'",
                );
            }
            Some(expected) if receiver.prev_sibling().is_none() && self.types.is_same_type(&ty, &expected) => {}
            Some(_) => self.error_at(
                scope,
                &receiver,
                "the receiver parameter must come first, and have the type of the receiver",
            ),
            None => self.error_at(scope, &receiver, "receiver parameter not applicable here"),
        }
    }

    pub(super) fn error_at_member(&mut self, owner: Owner, flags: Flags, message: String) {
        if let Some(span) = name_span(self.db, owner) {
            self.in_spec(flags.intersects(Flags::GHOST | Flags::MODEL), |checker| checker.error(span, message));
        }
    }

    fn duplicate_fields(&mut self, class: &Class) {
        let mut seen: FxHashMap<Name, Flags> = FxHashMap::default();
        for (field, index) in class.fields.iter().zip(0..) {
            if let Some(earlier) = seen.insert(field.name, field.flags).filter(|_| field.anchor.is_some()) {
                let message = format!("variable {} is already defined in {}", field.name, self.name(class.id));
                self.error_at_member(Owner::Field(FieldId { class: class.id, index }), field.flags | earlier, message);
            }
        }
    }

    fn duplicate_methods<'m>(&mut self, class: &'m Class) {
        let mut seen: FxHashMap<(Name, usize), Vec<&Method>> = FxHashMap::default();
        let implicit = class.methods.iter().filter(|method| method.anchor.is_none());
        for method in implicit.chain(class.methods.iter().filter(|method| method.anchor.is_some())) {
            let view = &Substitution::default();
            // Bounds in another order give the same signature with another erasure.
            let is_same_generic = |earlier| {
                !method.type_parameters.is_empty() && self.types.is_subsignature((method, view), (earlier, view))
            };
            let has_error = |it: &Method| {
                it.parameters
                    .iter()
                    .map(|it| &it.ty)
                    .chain(it.type_parameters.iter().flat_map(|it| &it.bounds))
                    .any(Type::has_error)
            };
            let clashes = |earlier: &&&'m Method| {
                self.have_same_erasure(method, earlier)
                    || (is_same_generic(*earlier) && !has_error(method) && !has_error(earlier))
            };
            let overloads = seen.entry((method.name, method.parameters.len())).or_default();
            let Some(earlier) = overloads.iter().find(clashes) else {
                overloads.push(method);
                continue;
            };
            let (own, other) = (self.types.display_method(method), self.types.display_method(earlier));
            let message = match self.types.is_subsignature((method, view), (earlier, view)) {
                true => format!("{own} is already defined in {}", self.name(class.id)),
                false => format!("name clash: {own} and {other} have the same erasure"),
            };
            self.error_at_member(Owner::Method(method.id), method.flags | earlier.flags, message);
        }
    }

    pub(super) fn have_same_erasure(&self, one: &Method, other: &Method) -> bool {
        let is_same = |(one, other): (&Parameter, &Parameter)| match (&one.ty, &other.ty) {
            (Type::Class(one), Type::Class(other)) => one.class == other.class,
            (one, other) => !one.is_error() && self.types.erasure(one) == self.types.erasure(other),
        };
        one.parameters.len() == other.parameters.len() && one.parameters.iter().zip(&other.parameters).all(is_same)
    }
}
