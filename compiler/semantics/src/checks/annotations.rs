//! Annotations where they are used, and their values.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::Checker;
use crate::db::Db;
use crate::declared::{annotation_nodes, annotation_rules, name_of, own_annotations};
use crate::model::*;
use crate::names::{Resolver, Scope};
use crate::tree::{Expr, ExprKind};
use crate::types::KNOWN;

/// Checks the annotations that stand directly in a type node.
pub(crate) fn check_type_annotations(db: &dyn Db, scope: &Scope, ty: &SyntaxNode, errors: &mut Vec<Diagnostic>) {
    let dimension = (ty.kind() == SyntaxKind::ArrayType).then(|| ty.child(SyntaxKind::Dim)).flatten();
    let nodes = own_annotations(dimension.as_ref().unwrap_or(ty));
    if !nodes.is_empty() {
        Checker::new(db, errors).annotations(scope, &nodes, &["TYPE_USE"]);
    }
}

/// Checks the annotations in the brackets of an array creation.
pub(crate) fn check_dimension_annotations(db: &dyn Db, scope: &Scope, new: &SyntaxNode, errors: &mut Vec<Diagnostic>) {
    let dimensions = new.children_where(|kind| matches!(kind, SyntaxKind::Dim | SyntaxKind::DimExpr));
    for nodes in dimensions.map(|dimension| own_annotations(&dimension)).filter(|nodes| !nodes.is_empty()) {
        Checker::new(db, errors).annotations(scope, &nodes, &["TYPE_USE"]);
    }
}

/// Types the value of an annotation's element. The annotations of a member class see the members around it.
pub fn type_element_value(
    db: &dyn Db,
    scope: &Scope,
    value: &SyntaxNode,
    expected: &Type,
    errors: &mut Vec<Diagnostic>,
) -> Expr {
    let member = scope.class.filter(|_| scope.in_header).and_then(|class| crate::class(db, class));
    let outer = member.filter(|class| class.nesting == Nesting::Member).and_then(|class| class.outer);
    let scope = &outer.map_or_else(|| scope.clone(), |outer| Scope::in_class(db, outer, scope.anchor, false));
    crate::type_expression(db, scope, value, expected, errors)
}

impl Checker<'_, '_> {
    /// `places` are the constants of `ElementType` that describe the declaration.
    pub(super) fn declaration_annotations(&mut self, scope: &Scope, declaration: &SyntaxNode, places: &[&str]) {
        let nodes = annotation_nodes(declaration);
        if nodes.is_empty() {
            return;
        }
        let has_type = match declaration.ty() {
            Some(ty) => self.takes_annotation(scope, &ty),
            None => {
                declaration.kind().is_type_decl()
                    || matches!(declaration.kind(), SyntaxKind::ConstructorDecl | SyntaxKind::EnumConstant)
            }
        };
        let places: Vec<_> = places.iter().copied().chain(has_type.then_some("TYPE_USE")).collect();
        for (class, node) in self.annotations(scope, &nodes, &places) {
            if let Some((span, message)) = self.meaning_fault(scope, class, node, declaration) {
                self.error(span, message);
            }
        }
    }

    /// Those before `...`, and in the brackets after a name.
    pub(super) fn dimension_annotations(&mut self, scope: &Scope, declaration: &SyntaxNode) {
        if declaration.has(SyntaxKind::Ellipsis) {
            self.annotations(scope, &own_annotations(declaration), &["TYPE_USE"]);
        }
        if declaration.has(SyntaxKind::Dim) {
            for dimension in declaration.children_of(SyntaxKind::Dim) {
                self.annotations(scope, &own_annotations(&dimension), &["TYPE_USE"]);
            }
        }
    }

    /// Whether an annotation before the type has a type to apply to, which a package or a mere qualifier is not.
    fn takes_annotation(&self, scope: &Scope, ty: &SyntaxNode) -> bool {
        let mut parts = std::iter::successors(Some(ty.clone()), NodeExt::ty);
        let Some(element) = parts.find(|part| part.kind() != SyntaxKind::ArrayType) else { return true };
        let qualifiers = parts.count();
        if qualifiers == 0 {
            return element.kind() != SyntaxKind::VarType && !element.has(SyntaxKind::VoidKw);
        }
        let Some(class) = Resolver::quiet(self.db, scope).ty(&element).class_id() else { return true };
        self.types.enclosing_classes(class).take(qualifiers).all(|it| self.types.class(it).has_outer_instance)
    }

    /// Returns those that resolve.
    pub(super) fn annotations<'n>(
        &mut self,
        scope: &Scope,
        nodes: &'n [ast::Annotation],
        places: &[&str],
    ) -> Vec<(ClassId, &'n ast::Annotation)> {
        let mut seen: Vec<(ClassId, &ast::Annotation)> = Vec::new();
        for node in nodes {
            let Some(class) = self.annotation(scope, node) else { continue };
            let rules = annotation_rules(self.db, class);
            let applies = |class| match &annotation_rules(self.db, class).targets {
                Some(targets) => targets.iter().any(|target| places.contains(&target.as_str())),
                None => places.iter().any(|place| *place != "TYPE_USE"),
            };
            let is_repeated = seen.iter().any(|earlier| earlier.0 == class);
            if !applies(class) || (is_repeated && rules.container.is_some_and(|container| !applies(container))) {
                self.error_at(scope, node, format!("annotation @{} is not applicable here", self.name(class)));
            } else if is_repeated && rules.container.is_none() {
                self.error_at(scope, node, format!("{} is not a repeatable annotation interface", self.name(class)));
            }
            seen.push((class, node));
        }
        for &(class, _) in itertools::Itertools::duplicates_by(seen.iter(), |it| it.0) {
            let container = annotation_rules(self.db, class).container;
            if let Some((container, node)) = seen.iter().find(|it| Some(it.0) == container) {
                let message =
                    format!("the container {} cannot stand beside repeated annotations", self.name(*container));
                self.error_at(scope, node, message);
            }
        }
        seen
    }

    /// What the language demands of declarations that bear one of its own annotations.
    fn meaning_fault(
        &self,
        scope: &Scope,
        annotation: ClassId,
        node: &ast::Annotation,
        declaration: &SyntaxNode,
    ) -> Option<(Span, String)> {
        match annotation.0.as_str() {
            "java/lang/FunctionalInterface" if declaration.kind().is_type_decl() => {
                let class = scope.class.filter(|&it| !self.types.is_functional_interface(it))?;
                let message =
                    format!("unexpected @FunctionalInterface: {} is not a functional interface", self.name(class));
                (!self.types.has_broken_ancestor(class)).then(|| (scope.span(node.text_range()), message))
            }
            "java/lang/SafeVarargs" if declaration.has(SyntaxKind::Params) => {
                let method = self.types.method(scope.method?);
                let is_fixed = method.is_constructor()
                    || method.flags.intersects(Flags::STATIC | Flags::FINAL)
                    || (method.flags.contains(Flags::PRIVATE) && crate::source_level(self.db) > 8);
                let message =
                    "invalid @SafeVarargs: the method must have variable arity, and be static, final or private";
                let is_valid = is_fixed && method.flags.contains(Flags::VARARGS);
                (!is_valid).then(|| (crate::names::name_span_of(scope, declaration), message.to_owned()))
            }
            "java/lang/annotation/Repeatable" if declaration.kind() == SyntaxKind::AnnotationDecl => {
                Some((scope.span(node.text_range()), self.container_fault(scope.class?)?))
            }
            "java/lang/annotation/Target" => {
                let list = ast::ArrayInit::of(node.args().next()?.value()?.syntax())?;
                let repeated = itertools::Itertools::duplicates_by(list.exprs(), |it| name_of(it)).next()?;
                Some((scope.span(repeated.text_range()), "repeated annotation target".to_owned()))
            }
            _ => None,
        }
    }

    fn annotation(&mut self, scope: &Scope, node: &ast::Annotation) -> Option<ClassId> {
        let name = node.path()?;
        let class = self.types.class(Resolver::checking(self.db, scope, self.errors).named_class(&name)?);
        if class.kind != ClassKind::Annotation {
            self.error_at(scope, &name, format!("{} is not an annotation interface", class.name));
            return None;
        }
        let arguments: Vec<_> = node.args().collect();
        let known = self.errors.len();
        let mut given = Vec::new();
        for argument in &arguments {
            let name = if argument.has(SyntaxKind::Eq) { name_of(argument) } else { Name::from("value") };
            match class.methods.iter().find(|element| element.name == name) {
                _ if arguments.len() > 1 && !argument.has(SyntaxKind::Eq) => {
                    self.error_at(scope, argument, "annotation values must be of the form 'name=value'");
                }
                None => {
                    self.error_at(scope, argument, format!("cannot find symbol: element {name} in @{}", class.name))
                }
                Some(_) if given.contains(&name) => {
                    self.error_at(scope, argument, format!("duplicate element '{name}'"))
                }
                Some(element) => {
                    argument.last_child().iter().for_each(|it| self.element_value(scope, it, &element.result))
                }
            }
            given.push(name);
        }
        let is_missing = |it: &&Method| {
            it.flags & (Flags::ABSTRACT | Flags::HAS_DEFAULT) == Flags::ABSTRACT && !given.contains(&it.name)
        };
        if let Some(missing) = class.methods.iter().find(is_missing).filter(|_| self.errors.len() == known) {
            self.error_at(
                scope,
                node,
                format!("annotation @{} is missing a value for the element '{}'", class.name, missing.name),
            );
        }
        Some(class.id)
    }

    pub(super) fn element_value(&mut self, scope: &Scope, value: &SyntaxNode, expected: &Type) {
        let class = expected.class_id().map(|class| self.types.class(class));
        let wants_annotation = class.is_some_and(|class| class.kind == ClassKind::Annotation);
        let fault = match (value.kind(), expected.element()) {
            _ if expected.is_error() => return,
            (SyntaxKind::ArrayInit, Some(element)) => {
                return value.children().for_each(|value| self.element_value(scope, &value, element));
            }
            (_, Some(element)) => return self.element_value(scope, value, element),
            (_, None) if wants_annotation && let Some(nested) = ast::Annotation::of(value) => {
                match self.annotation(scope, &nested) {
                    Some(found) if !expected.is_class(found) => "has the wrong annotation interface",
                    _ => return,
                }
            }
            (SyntaxKind::ArrayInit | SyntaxKind::Annotation, None) => "is not of the element's type",
            _ if wants_annotation => "must be an annotation",
            (kind, None) => match (self.typed_value(scope, value, expected), class) {
                (None, _) => return,
                (Some(_), Some(class)) if class.id == KNOWN.class => match kind {
                    SyntaxKind::ClassLiteral => return,
                    _ => "must be a class literal",
                },
                (Some(ValueKind::EnumConstant), _) => return,
                (Some(_), Some(class)) if class.kind == ClassKind::Enum => "must be an enum constant",
                (Some(ValueKind::Constant), _) => return,
                (Some(ValueKind::Other), _) => "must be a constant expression",
            },
        };
        self.error_at(scope, value, format!("an element value of type {} {fault}", self.types.display(expected)));
    }

    /// The local variables around an annotation are not in its scope here, so such a value is left to javac.
    fn may_use_local_constant(&self, scope: &Scope, value: &SyntaxNode) -> bool {
        let names: Vec<_> =
            value.descendants().filter(|it| it.kind() == SyntaxKind::NameExpr).map(|it| name_of(&it)).collect();
        let is_in_code = scope.anchor.nested != 0 || value.ancestors().any(|it| it.kind() == SyntaxKind::Block);
        let declares_one = |local: SyntaxNode| {
            local.kind() == SyntaxKind::LocalDecl
                && local.has_modifier(SyntaxKind::FinalKw)
                && local.children_of(SyntaxKind::Declarator).any(|it| names.contains(&name_of(&it)))
        };
        let member = Anchor { nested: 0, ..scope.anchor };
        is_in_code && !names.is_empty() && crate::syntax(self.db, member).descendants().any(declares_one)
    }

    /// None if the value has an error, or cannot be judged.
    fn typed_value(&mut self, scope: &Scope, value: &SyntaxNode, expected: &Type) -> Option<ValueKind> {
        if self.may_use_local_constant(scope, value) {
            crate::sight(self.db, |it| {
                it.doubts.push((scope.span(value.text_range()), "an annotation that names a local constant"))
            });
            return None;
        }
        let typed = type_element_value(self.db, scope, value, expected, self.errors);
        match typed.kind {
            _ if typed.ty.is_error() => None,
            ExprKind::Constant(_) => Some(ValueKind::Constant),
            ExprKind::Field { field, .. } if self.types.field(field).flags.contains(Flags::ENUM_CONSTANT) => {
                Some(ValueKind::EnumConstant)
            }
            _ => Some(ValueKind::Other),
        }
    }
}

enum ValueKind {
    Constant,
    EnumConstant,
    Other,
}
