//! Spec modifiers, and the annotations that mean the same. Nothing here types an expression.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind::*, SyntaxNode, literal};

use crate::model::{ClassId, ClassKind, Flags, MethodId};
use crate::tree::SpecModifiers;
use crate::typer::Typer;
use crate::{Db, Declaration, MethodKey};

fn of_word(word: &str) -> SpecModifiers {
    match word {
        "pure" | "spec_pure" | "strictly_pure" => SpecModifiers::PURE,
        "no_state" | "function" | "heap_free" => SpecModifiers::PURE | SpecModifiers::NO_STATE,
        "two_state" => SpecModifiers::TWO_STATE,
        "helper" => SpecModifiers::HELPER,
        "nullable" => SpecModifiers::NULLABLE,
        "non_null" => SpecModifiers::NON_NULL,
        "nullable_by_default" => SpecModifiers::NULLABLE_BY_DEFAULT,
        "non_null_by_default" => SpecModifiers::NON_NULL_BY_DEFAULT,
        "skipesc" => SpecModifiers::TRUSTED,
        "code_java_math" => SpecModifiers::CODE_JAVA_MATH,
        "code_safe_math" => SpecModifiers::CODE_SAFE_MATH,
        "code_bigint_math" => SpecModifiers::CODE_BIGINT_MATH,
        "spec_java_math" => SpecModifiers::SPEC_JAVA_MATH,
        "spec_safe_math" => SpecModifiers::SPEC_SAFE_MATH,
        "spec_bigint_math" => SpecModifiers::SPEC_BIGINT_MATH,
        _ => SpecModifiers::empty(),
    }
}

fn of_annotation(class: ClassId) -> SpecModifiers {
    // Many libraries have an annotation of their own that allows null.
    if matches!(class.0.rsplit(['/', '$']).next(), Some("Nullable" | "CheckForNull")) {
        return SpecModifiers::NULLABLE;
    }
    let Some(("org/jspecify/annotations" | "org/jmlspecs/annotation", name)) = class.0.rsplit_once('/') else {
        return SpecModifiers::empty();
    };
    of_word(match name {
        "NullMarked" | "NonNullByDefault" => "non_null_by_default",
        "NullUnmarked" | "NullableByDefault" => "nullable_by_default",
        "NonNull" => "non_null",
        "Pure" | "SpecPure" | "StrictlyPure" => "pure",
        "NoState" | "Function" => "no_state",
        "Helper" => "helper",
        "SkipEsc" => "skipesc",
        "CodeJavaMath" => "code_java_math",
        "CodeSafeMath" => "code_safe_math",
        "CodeBigintMath" => "code_bigint_math",
        "SpecJavaMath" => "spec_java_math",
        "SpecSafeMath" => "spec_safe_math",
        "SpecBigintMath" => "spec_bigint_math",
        _ => "",
    })
}

pub(super) fn of_annotations(classes: &[ClassId]) -> SpecModifiers {
    classes.iter().map(|&class| of_annotation(class)).collect()
}

/// The spec modifiers of a declaration, those on the outermost level of its type too.
pub(super) fn words_of(declaration: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let on_type = declaration.ty().map(|ty| ty.child(Dim).unwrap_or(ty));
    let holders: Vec<_> = declaration.children_of(Modifiers).chain(on_type).chain([declaration.clone()]).collect();
    holders.into_iter().flat_map(|holder| holder.children().filter(|it| it.kind() == SpecModifier))
}

pub(super) fn written(declaration: &SyntaxNode) -> SpecModifiers {
    let words: SpecModifiers = words_of(declaration).filter_map(|word| word.spec_word().map(of_word)).collect();
    if is_suppressed(declaration) { words | SpecModifiers::TRUSTED } else { words }
}

/// Those of a record's component, by the index of its field.
pub(super) fn of_component(db: &dyn Db, class: &crate::model::Class, field: u32) -> SpecModifiers {
    let place = class.components.iter().position(|it| *it == field).zip(class.anchor);
    let component =
        place.and_then(|(place, anchor)| crate::syntax(db, anchor).child(Params)?.children_of(Param).nth(place));
    component.map_or(SpecModifiers::empty(), |it| written(&it))
}

fn is_suppressed(declaration: &SyntaxNode) -> bool {
    let Some(modifiers) = declaration.child(Modifiers) else { return false };
    let is_suppression = |annotation: &SyntaxNode| {
        let name = ast::Annotation::of(annotation).and_then(|it| it.path()).map(|name| name.dotted());
        matches!(name.as_deref(), Some("SuppressWarnings" | "java.lang.SuppressWarnings"))
    };
    let values = modifiers.children_of(Annotation).filter(is_suppression).flat_map(|it| it.descendants());
    let mut texts = values.filter_map(|it| literal::string(it.token(StringLiteral)?.text()));
    texts.any(|text| text.into_iter().eq("jvouch".encode_utf16()))
}

/// With the annotations of a sidecar, which the model of the class leaves out.
pub(super) fn of_declarations(db: &dyn Db, class: ClassId, declarations: &[Declaration]) -> SpecModifiers {
    let of_one = |declaration: &Declaration| {
        let node = crate::syntax(db, declaration.anchor);
        if declaration.source == crate::tree::SpecSource::Source {
            return written(&node);
        }
        let scope = crate::Scope::in_class(db, class, declaration.anchor, false);
        written(&node) | of_annotations(&crate::annotation_classes(db, &scope, &node))
    };
    declarations.iter().map(of_one).collect()
}

/// The modifiers that a method's own declarations give it.
pub fn method_modifiers(db: &dyn Db, method: MethodId) -> SpecModifiers {
    own_modifiers(db, method.key(db))
}

#[salsa::tracked(returns(copy))]
fn own_modifiers(db: &dyn Db, key: MethodKey) -> SpecModifiers {
    let (id, method) = (key.id(db), crate::method(db, key.id(db)));
    let mut modifiers =
        of_annotations(&method.annotations) | of_declarations(db, id.class, &crate::method_declarations(db, id));
    // No code can call a model method, so it is a query or a lemma.
    modifiers.set(SpecModifiers::PURE, modifiers.contains(SpecModifiers::PURE) || method.flags.contains(Flags::MODEL));
    modifiers
}

pub(super) fn class_modifiers(db: &dyn Db, class: ClassId) -> SpecModifiers {
    let annotations = crate::class(db, class).map_or(&[][..], |it| &it.annotations);
    of_annotations(annotations) | of_declarations(db, class, crate::class_declarations(db, class))
}

/// Whether a spec may call the method: it, its class or something that it overrides is marked pure, or it is implicit.
pub fn is_pure(db: &dyn Db, id: MethodId) -> bool {
    let is_marked = |id: MethodId| {
        let of_class =
            || !crate::method(db, id).is_static() && class_modifiers(db, id.class).contains(SpecModifiers::PURE);
        method_modifiers(db, id).contains(SpecModifiers::PURE) || of_class()
    };
    let (method, kind) = (crate::method(db, id), crate::class(db, id.class).map(|class| class.kind));
    let is_implicit =
        method.flags.contains(Flags::IMPLICIT) && matches!(kind, Some(ClassKind::Record | ClassKind::Enum));
    let is_default_constructor = method.is_constructor() && method.flags.contains(Flags::IMPLICIT);
    is_implicit
        || is_default_constructor
        || is_marked(id)
        || crate::types::overridden_methods(db, id).iter().any(|&it| is_marked(it))
}

impl Typer<'_> {
    pub(crate) fn variable_modifiers(&mut self, declaration: &SyntaxNode) -> SpecModifiers {
        if !declaration.has(Modifiers) {
            return SpecModifiers::empty();
        }
        written(declaration) | of_annotations(&crate::annotation_classes(self.db, &self.env.scope, declaration))
    }

    /// Reports the modifiers that contradict each other or mean nothing on this kind of declaration.
    pub(super) fn check_spec_modifiers(&mut self, declaration: &SyntaxNode) {
        let nullness = SpecModifiers::NULLABLE | SpecModifiers::NON_NULL;
        let exclusive = [
            nullness,
            SpecModifiers::NULLABLE_BY_DEFAULT | SpecModifiers::NON_NULL_BY_DEFAULT,
            SpecModifiers::CODE_JAVA_MATH | SpecModifiers::CODE_SAFE_MATH | SpecModifiers::CODE_BIGINT_MATH,
            SpecModifiers::SPEC_JAVA_MATH | SpecModifiers::SPEC_SAFE_MATH | SpecModifiers::SPEC_BIGINT_MATH,
        ];
        let allowed = match declaration.kind() {
            FieldDecl | Param => nullness,
            MethodDecl | ConstructorDecl => SpecModifiers::all(),
            _ => !(nullness | SpecModifiers::HELPER),
        };
        let mut seen = SpecModifiers::empty();
        for node in words_of(declaration) {
            let (word, span) = (node.spec_word().unwrap_or_default(), self.span(&node));
            let modifier = of_word(word);
            if !allowed.contains(modifier) {
                self.spec_error(span, format!("the modifier `{word}` is not allowed here"));
            } else if exclusive.iter().any(|&group| group.intersects(modifier) && (group - modifier).intersects(seen)) {
                self.spec_error(span, format!("the modifier `{word}` contradicts an earlier one"));
            }
            seen |= modifier;
        }
    }
}
