//! The declarations of annotation interfaces.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::declared::annotation_rules;
use crate::model::*;
use crate::names::Scope;
use crate::types::KNOWN;

impl Checker<'_, '_> {
    pub(super) fn annotation_interface(&mut self, scope: &Scope, node: &SyntaxNode, class: &Class) {
        if let Some(clause) = node.child(SyntaxKind::Extends).or_else(|| node.child(SyntaxKind::TypeParams)) {
            self.error_at(scope, &clause, "an annotation interface can have neither supertypes nor type parameters");
        } else if class.nesting == Nesting::Local {
            self.error_at_name(scope, node, "an annotation interface cannot be local");
        }
    }

    pub(super) fn annotation_element(&mut self, scope: &Scope, element: &Method, node: &SyntaxNode) {
        let base = element.result.element().unwrap_or(&element.result);
        let is_valid_class = |class: &Class| {
            [KNOWN.string, KNOWN.class].contains(&class.id)
                || matches!(class.kind, ClassKind::Enum | ClassKind::Annotation)
        };
        let is_valid = base.is_error()
            || base.is_primitive()
            || base.class_id().is_some_and(|it| is_valid_class(self.types.class(it)));
        let mut inherited =
            self.types.supertypes(element.id.class).iter().flat_map(|it| &self.types.class(it.class).methods);
        let fault = match () {
            () if !element.parameters.is_empty() => "cannot have parameters",
            () if !element.type_parameters.is_empty() => "cannot be generic",
            () if !element.throws.is_empty() => "cannot have a throws clause",
            () if !is_valid => "has an invalid type",
            () if inherited.any(|it| {
                it.name == element.name && it.parameters.is_empty() && !it.flags.contains(Flags::PRIVATE)
            }) =>
            {
                "has the signature of a method of Object or Annotation"
            }
            () if self.holds_annotation(base, element.id.class) => "has a cyclic type",
            () => {
                let value = node.child(SyntaxKind::DefaultValue).and_then(|default| default.last_child());
                return value.iter().for_each(|value| self.element_value(scope, value, &element.result));
            }
        };
        self.error_at_name(scope, node, format!("the annotation element {} {fault}", element.name));
    }

    /// Whether a value of the type must hold an annotation of the class.
    fn holds_annotation(&self, ty: &Type, annotation: ClassId) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            let class = ty.element().unwrap_or(ty).class_id().map(|class| self.types.class(class));
            let class = class.filter(|class| class.kind == ClassKind::Annotation && seen.insert(class.id));
            pending.extend(class.iter().flat_map(|class| &class.methods).map(|element| &element.result));
        }
        seen.contains(&annotation)
    }

    /// Why the class that `@Repeatable` names cannot hold repeated uses of the annotation.
    pub(super) fn container_fault(&self, annotation: ClassId) -> Option<String> {
        let own = annotation_rules(self.db, annotation);
        let container = self.types.class(own.container?);
        let theirs = annotation_rules(self.db, container.id);
        let lifetime = |retention: Option<Name>| {
            ["SOURCE", "CLASS", "RUNTIME"].iter().position(|it| *it == retention.map_or("CLASS", |name| name.as_str()))
        };
        let lacks = |name: &str| {
            let marker = ClassId::named(name);
            self.types.class(annotation).annotations.contains(&marker) && !container.annotations.contains(&marker)
        };
        let is_value =
            |it: &Method| it.name == "value" && it.result.element().is_some_and(|it| it.is_class(annotation));
        let fault = match () {
            () if container.kind != ClassKind::Annotation => return None,
            () if !container.methods.iter().any(is_value) => "needs an element value() that is an array of it",
            () if container.methods.iter().any(|it| it.name != "value" && !it.flags.contains(Flags::HAS_DEFAULT)) => {
                "needs a default for each other element"
            }
            () if lifetime(theirs.retention) < lifetime(own.retention) => "must be retained as long",
            () if lacks("java/lang/annotation/Documented") => "must be @Documented too",
            () if lacks("java/lang/annotation/Inherited") => "must be @Inherited too",
            () if !covers(own.targets.as_deref(), theirs.targets.as_deref()) => "must not have more targets",
            () => return None,
        };
        Some(format!("{}, the container of {}, {fault}", container.name, self.name(annotation)))
    }
}

/// Whether an annotation with the targets `wide` applies wherever one with `narrow` does.
fn covers(wide: Option<&[Name]>, narrow: Option<&[Name]>) -> bool {
    let includes = |wide: &Name, narrow: &Name| match wide.as_str() {
        "TYPE" => ["TYPE", "ANNOTATION_TYPE"].contains(&narrow.as_str()),
        "TYPE_USE" => ["TYPE_USE", "TYPE", "ANNOTATION_TYPE", "TYPE_PARAMETER"].contains(&narrow.as_str()),
        _ => wide == narrow,
    };
    let default = DEFAULT_TARGETS.map(Name::from);
    narrow.unwrap_or(&default).iter().all(|target| wide.unwrap_or(&default).iter().any(|it| includes(it, target)))
}

/// What an annotation with no `@Target` counts as having when it is compared with its container.
const DEFAULT_TARGETS: [&str; 9] =
    ["TYPE", "FIELD", "METHOD", "PARAMETER", "CONSTRUCTOR", "LOCAL_VARIABLE", "PACKAGE", "MODULE", "RECORD_COMPONENT"];
