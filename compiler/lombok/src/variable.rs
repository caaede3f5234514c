//! Fields, record components and parameters, as generated code uses them.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange};

use crate::annotations::{Annotation, Annotations};
use crate::{Expander, catalog, jml};

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    /// Its name in the text.
    pub range: TextRange,
    pub ty: TypeText,
    pub ty_node: Option<ast::Type>,
    pub annotations: Annotations,
    /// The annotations and spec modifiers on its nullness, which a parameter or result that stands for it shares.
    pub nullness: String,
    /// What those say: true for non-null.
    pub stated_non_null: Option<bool>,
    /// Generated code throws when it is given null for this variable.
    pub is_null_checked: bool,
    pub is_static: bool,
    pub is_final: bool,
    pub is_transient: bool,
    pub has_initializer: bool,
    /// None for a component or a parameter.
    pub field: Option<(ast::FieldDecl, ast::Declarator)>,
    /// The method that `@Builder.Default` has moved its initializer to.
    pub default_provider: Option<String>,
}

/// A type as Java.
#[derive(Clone)]
pub(crate) struct TypeText {
    pub text: String,
    /// Without annotations, type arguments and dimensions.
    pub element: String,
    pub dimensions: usize,
}

const BOXES: [(&str, &str); 8] = [
    ("boolean", "Boolean"),
    ("byte", "Byte"),
    ("char", "Character"),
    ("short", "Short"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];

impl TypeText {
    pub fn primitive(&self) -> Option<&str> {
        self.box_name().map(|_| self.element.as_str())
    }

    /// `Integer` for `int`.
    pub fn box_name(&self) -> Option<&'static str> {
        BOXES.iter().find(|it| self.dimensions == 0 && it.0 == self.element).map(|it| it.1)
    }

    pub fn is_box(&self) -> bool {
        let name = self.element.strip_prefix("java.lang.").unwrap_or(&self.element);
        self.dimensions == 0 && BOXES.iter().any(|it| it.1 == name)
    }

    /// The method of `java.util.Arrays` that does for this array what `method` does for an object.
    pub fn array_method(&self, method: &str) -> Option<String> {
        let is_flat = self.dimensions == 1 && BOXES.iter().any(|it| it.0 == self.element);
        let deep = || format!("deep{}{}", method[..1].to_uppercase(), &method[1..]);
        (self.dimensions > 0).then(|| format!("java.util.Arrays.{}", if is_flat { method.to_owned() } else { deep() }))
    }

    pub fn zero(&self) -> &'static str {
        self.primitive().map_or("null", |it| if it == "boolean" { "false" } else { "0" })
    }
}

impl Variable {
    /// Lombok leaves a field alone whose name starts with `$`.
    pub fn is_state(&self) -> bool {
        !self.is_static && !self.name.starts_with('$')
    }

    pub fn is_assignable(&self) -> bool {
        !(self.is_final && self.has_initializer)
    }

    pub fn as_parameter(&self, name: &str) -> String {
        format!("final {} {} {name}", self.nullness, self.ty.text)
    }

    /// What a member for this variable is blamed on: its own annotation, or else its name.
    pub fn origin(&self, annotation: &Annotation) -> TextRange {
        if self.annotations.has(&annotation.path) { annotation.range() } else { self.range }
    }
}

/// The identifiers of a type with dots, or its keyword.
pub(crate) fn type_name(ty: &ast::Type) -> String {
    match ty {
        ast::Type::ClassType(class) => {
            let parts = std::iter::successors(Some(class.clone()), ast::ClassType::qualifier).collect_vec();
            parts.iter().rev().map(|it| it.name().unwrap_or_default()).join(".")
        }
        ast::Type::ArrayType(array) => array.element().map(|it| type_name(&it)).unwrap_or_default(),
        other => other.operator().and_then(SyntaxKind::fixed_text).unwrap_or_default().to_owned(),
    }
}

impl Expander<'_> {
    /// `more` counts the dimensions after the variable's name.
    pub(crate) fn type_text(&self, ty: Option<&ast::Type>, more: usize) -> TypeText {
        let element = |it: &ast::Type| if let ast::Type::ArrayType(array) = it { array.element() } else { None };
        TypeText {
            text: ty.map(|it| self.java(it)).unwrap_or_default() + &"[]".repeat(more),
            element: ty.map(type_name).unwrap_or_default(),
            dimensions: std::iter::successors(ty.and_then(element), element).count() + more,
        }
    }

    pub(crate) fn fields(&self, declaration: &ast::FieldDecl) -> Vec<Variable> {
        let field = |declarator: ast::Declarator| Variable {
            is_static: declaration.has_modifier(SyntaxKind::StaticKw),
            is_final: declaration.has_modifier(SyntaxKind::FinalKw),
            is_transient: declaration.has_modifier(SyntaxKind::TransientKw),
            has_initializer: declarator.value().is_some(),
            field: Some((declaration.clone(), declarator.clone())),
            ..self.variable(declaration, &declarator, declaration.ty(), declarator.dims().count())
        };
        declaration.declarators().map(field).collect()
    }

    pub(crate) fn parameter(&self, parameter: &ast::Param) -> Variable {
        let more = parameter.dims().count() + usize::from(parameter.ellipsis_token().is_some());
        self.variable(parameter, parameter, parameter.ty(), more)
    }

    fn variable(
        &self,
        declaration: &SyntaxNode,
        named: &SyntaxNode,
        ty_node: Option<ast::Type>,
        more: usize,
    ) -> Variable {
        let modifiers = declaration.children().find_map(ast::Modifiers::cast);
        let ty = self.type_text(ty_node.as_ref(), more);
        let written = modifiers.iter().flat_map(|it| it.annotations()).collect_vec();
        let is_among = |it: &ast::Annotation, all| it.path().is_some_and(|it| self.imports.may_mean(&it.dotted(), all));
        let is_nullable = |it: &ast::Annotation| {
            it.path().is_some_and(|it| matches!(it.dotted().rsplit('.').next(), Some("Nullable" | "CheckForNull")))
        };
        let is_non_null = |it: &ast::Annotation| is_among(it, &["org.jspecify.annotations.NonNull"]);
        // The marks on an array as a whole, as in `String @Nullable []`, are part of its type.
        let outermost = ty_node
            .iter()
            .flat_map(|it| it.descendants())
            .filter(|it| it.ancestors().take_while(|it| it != declaration).all(|it| it.kind() != SyntaxKind::TypeArgs));
        let marks =
            declaration.children_of(SyntaxKind::Modifiers).flat_map(|it| it.children()).chain(outermost).collect_vec();
        let word =
            ["nullable", "non_null"].into_iter().find(|word| marks.iter().any(|it| it.spec_word() == Some(word)));
        let has_mark =
            |test: &dyn Fn(&ast::Annotation) -> bool| marks.iter().filter_map(ast::Annotation::of).any(|it| test(&it));
        let annotated = if has_mark(&is_nullable) { Some(false) } else { has_mark(&is_non_null).then_some(true) };
        let shared = written.iter().filter(|it| is_nullable(it) || is_non_null(it)).map(|it| self.java(it));
        Variable {
            name: named.name().unwrap_or_default().into_owned(),
            range: named.name_token().map_or(named.text_range(), |it| it.text_range()),
            annotations: self.annotations(modifiers),
            nullness: shared.chain(word.map(jml)).join(" "),
            stated_non_null: word.map(|it| it == "non_null").or(annotated),
            is_null_checked: written.iter().any(|it| is_among(it, catalog::NON_NULL)),
            is_static: false,
            is_final: true,
            is_transient: false,
            has_initializer: false,
            field: None,
            default_provider: None,
            ty,
            ty_node,
        }
    }
}
