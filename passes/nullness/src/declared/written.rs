//! The annotations at each level of a type, as the source has them.

use jvouch_semantics::model::ClassId;
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode};

use super::simple_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Nullable,
    NonNull,
    Unspecified,
    /// Only in stubs. See [`crate::types::Ty::is_polymorphic`].
    Polymorphic,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Written {
    pub mark: Option<Mark>,
    /// The type arguments in the order of the Java type, the element, or a wildcard's bound.
    pub inside: Vec<Written>,
}

static BLANK: Written = Written { mark: None, inside: Vec::new() };

impl Mark {
    /// Many libraries have annotations of their own, so the simple name decides.
    pub fn named(name: &str) -> Option<Mark> {
        match name {
            "Nullable" | "CheckForNull" => Some(Mark::Nullable),
            "NonNull" | "Nonnull" => Some(Mark::NonNull),
            "NullnessUnspecified" => Some(Mark::Unspecified),
            "NullWithTheOthers" => Some(Mark::Polymorphic),
            _ => None,
        }
    }

    /// The mark of an annotation class. `NotNull` counts only from JetBrains, since Bean Validation's does not
    /// guarantee anything.
    pub fn of_class(class: ClassId) -> Option<Mark> {
        if class.0 == "org/jetbrains/annotations/NotNull" {
            Some(Mark::NonNull)
        } else {
            Mark::named(simple_name(class))
        }
    }

    pub fn among(classes: &[ClassId]) -> Option<Mark> {
        classes.iter().filter_map(|it| Mark::of_class(*it)).min_by_key(|it| *it != Mark::Nullable)
    }

    /// The mark of the annotations that are direct children of the node.
    pub fn on(node: &SyntaxNode) -> Option<Mark> {
        if !node.has(Annotation) && !node.has(SpecModifier) {
            return None;
        }
        node.children_of(Annotation)
            .find_map(|it| Mark::named(&annotation_name(&it)?))
            .or_else(|| Mark::by_spec_word(node))
    }

    fn by_spec_word(node: &SyntaxNode) -> Option<Mark> {
        node.children_of(SpecModifier).any(|it| it.spec_word() == Some("nullable")).then_some(Mark::Nullable)
    }

    /// The mark from a JML modifier such as `nullable`, which applies to the declaration's outermost level.
    pub fn by_spec_of(declaration: &SyntaxNode) -> Option<Mark> {
        let on_type = declaration.ty().map(|ty| ty.child(Dim).unwrap_or(ty));
        let mut holders = declaration.children_of(Modifiers).chain(on_type).chain([declaration.clone()]);
        holders.find_map(|it| Mark::by_spec_word(&it))
    }
}

pub(super) fn annotation_name(annotation: &SyntaxNode) -> Option<String> {
    Some(annotation.child(QualifiedName)?.tokens().last()?.text().to_owned())
}

/// The annotations among a declaration's modifiers.
pub(super) fn annotations_on(declaration: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    declaration.children_of(Modifiers).flat_map(|it| it.children()).filter(|it| it.kind() == Annotation)
}

impl Written {
    pub fn blank() -> &'static Written {
        &BLANK
    }

    pub fn inside(&self, index: usize) -> &Written {
        self.inside.get(index).unwrap_or(&BLANK)
    }

    pub(super) fn inside_mut(&mut self, index: usize) -> &mut Written {
        self.inside.resize(self.inside.len().max(index + 1), Written::default());
        &mut self.inside[index]
    }

    pub fn of_type(node: &SyntaxNode) -> Written {
        match node.kind() {
            ArrayType => {
                let (element, dimensions) = split_array(node.clone());
                Written::of_type(&element).in_arrays(&dimensions)
            }
            ClassType => {
                let parts = || std::iter::successors(Some(node.clone()), |it| it.child(ClassType));
                let inside =
                    parts().filter_map(|it| it.child(TypeArgs)).flat_map(|it| Written::of_types(&it)).collect();
                Written { mark: parts().find_map(|it| Mark::on(&it)), inside }
            }
            _ => Written { mark: None, inside: Written::of_types(node) },
        }
    }

    /// The annotations of the types that are direct children of the node.
    pub fn of_types(node: &SyntaxNode) -> Vec<Written> {
        node.types().map(|it| Written::of_type(&it)).collect()
    }

    fn in_arrays(self, dimensions: &[Option<Mark>]) -> Written {
        dimensions.iter().rev().fold(self, |element, mark| Written { mark: *mark, inside: vec![element] })
    }

    /// The type of a variable or a method. `named` holds its name, and any dimensions after that.
    ///
    /// `outermost` is the mark in the model of the declaration. It tells whether `@Nullable String[]` uses a type
    /// annotation, which is about the elements, or a declaration annotation, which is about the array.
    pub fn of_declaration(declaration: &SyntaxNode, named: &SyntaxNode, outermost: Option<Mark>) -> Written {
        let Some(ty) = declaration.ty() else { return Written::default() };
        let (element, of_type) = split_array(ty);
        let is_varargs = declaration.has(Ellipsis);
        let after_name = named.children_of(Dim).map(|it| Mark::on(&it));
        let dimensions: Vec<_> = after_name.chain(of_type).chain(is_varargs.then(|| Mark::on(declaration))).collect();
        let before_type = annotations_on(declaration).find_map(|it| Mark::named(&annotation_name(&it)?));
        let before_type = before_type.or_else(|| Mark::on(declaration).filter(|_| !is_varargs));
        let is_about_array = dimensions.first() == Some(&None) && outermost.is_some() && !is_varargs;
        let mut written = Written::of_type(&element);
        written.mark = written.mark.or(before_type.filter(|_| !is_about_array));
        let written = written.in_arrays(&dimensions);
        Written { mark: outermost.or(written.mark), ..written }
    }

    /// The bounds of each type parameter of a class or method.
    pub fn of_bounds(declaration: &SyntaxNode) -> Vec<Vec<Written>> {
        let parameters = declaration.child(TypeParams).into_iter().flat_map(|it| it.children());
        parameters.filter(|it| it.kind() == TypeParam).map(|it| Written::of_types(&it)).collect()
    }
}

/// The innermost element type, and the marks of the dimensions from the outermost on.
fn split_array(mut node: SyntaxNode) -> (SyntaxNode, Vec<Option<Mark>>) {
    let mut dimensions = Vec::new();
    while let Some(element) = node.ty().filter(|_| node.kind() == ArrayType) {
        dimensions.insert(0, node.child(Dim).and_then(|it| Mark::on(&it)));
        node = element;
    }
    (node, dimensions)
}
