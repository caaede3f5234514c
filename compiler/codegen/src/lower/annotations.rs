//! The annotations of declarations, and their values.

use jvouch_semantics::Scope;
use jvouch_semantics::tree::ExprKind;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::type_annotations::{self as targets, Found};
use super::*;
use crate::plan::{Annotation, Metadata, Value};

/// An annotation that resolves.
pub(super) type Use = (ClassId, ast::Annotation);

/// The parameters of a method or lambda, or the components of a record.
pub(super) fn parameter_nodes(declaration: &SyntaxNode) -> Vec<SyntaxNode> {
    declaration.child(SyntaxKind::Params).map(|list| list.children_of(SyntaxKind::Param).collect()).unwrap_or_default()
}

impl Lowerer<'_> {
    pub(super) fn uses(&self, scope: &Scope, nodes: Vec<ast::Annotation>) -> Vec<Use> {
        nodes.into_iter().filter_map(|node| Some((semantics::annotation_class(self.db, scope, &node)?, node))).collect()
    }

    /// Those among the annotations whose `@Target` has `place`, a constant of `ElementType`.
    pub(super) fn applying(&self, uses: &[Use], place: &str) -> Vec<Use> {
        let applies = |class: ClassId| match &semantics::annotation_rules(self.db, class).targets {
            Some(targets) => targets.iter().any(|it| *it == place),
            None => place != "TYPE_USE",
        };
        uses.iter().filter(|it| applies(it.0)).cloned().collect()
    }

    /// What the class file keeps of them. Repeated ones stand in their container, at the place of the first.
    pub(super) fn retained(&self, scope: &Scope, uses: &[Use]) -> Vec<Annotation> {
        let retention = |class| semantics::annotation_rules(self.db, class).retention;
        let mut by_class: IndexMap<ClassId, Vec<Annotation>> = IndexMap::new();
        for (class, node) in uses.iter().filter(|it| retention(it.0).is_none_or(|it| it != "SOURCE")) {
            by_class.entry(*class).or_default().push(self.annotation(scope, *class, node));
        }
        let one = |(class, mut all): (ClassId, Vec<Annotation>)| match semantics::annotation_rules(self.db, class)
            .container
        {
            Some(container) if all.len() > 1 => self.annotation_of(
                container,
                vec![("value".into(), Value::Array(all.into_iter().map(Value::Annotation).collect()))],
            ),
            _ => all.remove(0),
        };
        by_class.into_iter().map(one).collect()
    }

    pub(super) fn annotation_of(&self, class: ClassId, elements: Vec<(Name, Value)>) -> Annotation {
        let is_visible = semantics::annotation_rules(self.db, class).retention.is_some_and(|it| it == "RUNTIME");
        Annotation { class: self.class_type(class), is_visible, elements }
    }

    fn annotation(&self, scope: &Scope, class: ClassId, node: &ast::Annotation) -> Annotation {
        let element = |argument: ast::AnnotationArg| {
            let name =
                argument.name().filter(|_| argument.has(SyntaxKind::Eq)).map_or("value".into(), |it| Name::from(&it));
            let method = self.types.class(class).methods.iter().find(|it| it.name == name)?;
            Some((name, self.element_value(scope, &argument.last_child()?, &method.result)))
        };
        self.annotation_of(class, node.args().filter_map(element).collect())
    }

    fn element_value(&self, scope: &Scope, node: &SyntaxNode, expected: &Type) -> Value {
        match (expected.element(), ast::Annotation::of(node).zip(expected.class_id())) {
            (Some(element), _) if node.kind() == SyntaxKind::ArrayInit => {
                Value::Array(node.children().map(|it| self.element_value(scope, &it, element)).collect())
            }
            (Some(element), _) => Value::Array(vec![self.element_value(scope, node, element)]),
            (None, Some((nested, class))) => Value::Annotation(self.annotation(scope, class, &nested)),
            (None, None) => match semantics::type_element_value(self.db, scope, node, expected, &mut Vec::new()).kind {
                ExprKind::Constant(constant) => {
                    let ty = self.erase(expected);
                    Value::Constant(
                        if ty.is_reference() { b's' } else { ty.descriptor().as_bytes()[0] },
                        Entry::of(&constant, ty),
                    )
                }
                ExprKind::Field { field, .. } => {
                    Value::Enum(self.class_type(field.class), self.types.field(field).name)
                }
                ExprKind::ClassLiteral(class) => Value::Class(self.erase(&class)),
                _ => Value::Class(self.refuse("an annotation that names a local constant").ty),
            },
        }
    }

    /// The annotations of a declaration at `place`, and those of its type as the `target` of type annotations.
    fn metadata(
        &self,
        scope: &Scope,
        declaration: &SyntaxNode,
        named: &SyntaxNode,
        place: &str,
        target: &[u8],
    ) -> Metadata {
        let uses = self.uses(scope, semantics::annotation_nodes(declaration));
        let mut found = Found::new(self, scope);
        found.declared_type(declaration, named, self.applying(&uses, "TYPE_USE"), target);
        let annotations = self.retained(scope, &self.applying(&uses, place));
        Metadata {
            signature: None,
            is_deprecated: self.is_deprecated(scope, declaration, &uses),
            annotations,
            type_annotations: found.all,
        }
    }

    fn is_deprecated(&self, scope: &Scope, declaration: &SyntaxNode, uses: &[Use]) -> bool {
        uses.iter().any(|it| it.0.0 == "java/lang/Deprecated")
            || self.source.has_deprecated_tag(scope.anchor, declaration)
    }

    /// For a package or module too.
    pub(super) fn class_metadata(&self, scope: &Scope, node: &SyntaxNode) -> Metadata {
        let uses = self.uses(scope, semantics::annotation_nodes(node));
        let mut found = Found::new(self, scope);
        found.class_header(node);
        let (is_deprecated, annotations) = (self.is_deprecated(scope, node, &uses), self.retained(scope, &uses));
        Metadata { signature: None, is_deprecated, annotations, type_annotations: found.all }
    }

    pub(super) fn field_metadata(&self, id: FieldId) -> Metadata {
        let class = self.types.class(id.class);
        if let Some(index) = class.components.iter().position(|it| *it == id.index) {
            return self.component_metadata(class, index, "FIELD", &[targets::FIELD]);
        }
        let Some(semantics::MemberSyntax { node: Some(named), scope, .. }) =
            semantics::member_syntax(self.db, Owner::Field(id))
        else {
            return Metadata::default();
        };
        self.metadata(&scope, &named.parent().unwrap_or(named.clone()), &named, "FIELD", &[targets::FIELD])
    }

    /// What the annotations of a record's component give to one of the declarations that are made of it.
    pub(super) fn component_metadata(&self, class: &Class, index: usize, place: &str, target: &[u8]) -> Metadata {
        let Some(anchor) = class.anchor else { return Metadata::default() };
        let node = &parameter_nodes(&semantics::syntax(self.db, anchor))[index];
        let metadata = self.metadata(&Scope::in_class(self.db, class.id, anchor, false), node, node, place, target);
        Metadata { is_deprecated: metadata.is_deprecated && ["FIELD", "METHOD"].contains(&place), ..metadata }
    }

    pub(super) fn annotate_method(&self, method: &Method, plan: &mut MethodPlan) {
        let class = self.types.class(method.id.class);
        let target = |index: usize| [targets::PARAMETER, index as u8];
        let mut parameters = Vec::new();
        if let Some(anchor) = method.anchor {
            let (node, scope) = (semantics::syntax(self.db, anchor), Scope::in_method(self.db, method.id, anchor));
            plan.metadata = self.metadata(
                &scope,
                &node,
                &node,
                if method.is_constructor() { "CONSTRUCTOR" } else { "METHOD" },
                &[targets::RESULT],
            );
            let mut found = Found::new(self, &scope);
            found.method_header(&node);
            plan.metadata.type_annotations.extend(found.all);
            let default = node.child(SyntaxKind::DefaultValue).and_then(|it| it.last_child());
            plan.default = default.map(|it| self.element_value(&scope, &it, &method.result));
            if node
                .child(SyntaxKind::Params)
                .is_some_and(|it| self.source.text(scope.span(it.text_range())).contains('@'))
            {
                let of = |(index, node): (usize, &SyntaxNode)| {
                    self.metadata(&scope, node, node, "PARAMETER", &target(index))
                };
                parameters = parameter_nodes(&node).iter().enumerate().map(of).collect();
            }
        } else if let Some(index) =
            class.components.iter().position(|it| class.fields[*it as usize].name == method.name)
        {
            plan.metadata = self.component_metadata(class, index, "METHOD", &[targets::RESULT]);
        }
        if method.is_constructor() && method.flags.intersects(Flags::IMPLICIT | Flags::COMPACT_CONSTRUCTOR) {
            parameters = (0..class.components.len())
                .map(|index| self.component_metadata(class, index, "PARAMETER", &target(index)))
                .collect();
        }
        for parameter in parameters {
            plan.parameter_annotations.push(parameter.annotations);
            plan.metadata.type_annotations.extend(parameter.type_annotations);
        }
    }

    /// Gives a bridge the annotations of its target, or an anonymous class's constructor those of its parameters.
    pub(super) fn annotate_like(&self, model: &Method, plan: &mut MethodPlan, is_bridge: bool) {
        let mut own = MethodPlan::default();
        let may_have_some =
            !model.annotations.is_empty() || model.parameters.iter().any(|it| !it.annotations.is_empty());
        match self.types.class(model.id.class).anchor.map(|it| it.file()) {
            Some(file) if file == self.source.file => self.annotate_method(model, &mut own),
            Some(file) => {
                let source = Source::new(self.db, file);
                Lowerer::new(&source, self.settings, self.unit).annotate_method(model, &mut own);
            }
            None if may_have_some => own = compiled_annotations::of(self, model),
            None => {}
        }
        plan.parameter_annotations = own.parameter_annotations;
        if is_bridge {
            (plan.metadata.annotations, plan.metadata.type_annotations) =
                (own.metadata.annotations, own.metadata.type_annotations);
        }
    }
}
