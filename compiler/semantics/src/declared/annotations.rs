//! The annotations on declarations, and what annotation interfaces say of themselves.

use jvouch_classfile::{ElementValue, TypeSignature};
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::binary::class_file;
use super::header::{header, modifiers_node};
use super::items::{current_syntax, file_syntax};
use super::outline::{file_index, name_of, top_level_id};
use crate::db::{ClassKey, Db};
use crate::model::*;
use crate::names::{Resolver, Scope};

/// What the annotations on an annotation interface say.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct AnnotationRules {
    /// The constants of `@Target`, if it has one.
    pub targets: Option<Vec<Name>>,
    /// The value of `@Repeatable`.
    pub container: Option<ClassId>,
    /// The constant of `@Retention`, if it has one.
    pub retention: Option<Name>,
}

const TARGET: &str = "java/lang/annotation/Target";
const REPEATABLE: &str = "java/lang/annotation/Repeatable";
const RETENTION: &str = "java/lang/annotation/Retention";

pub fn annotation_rules(db: &dyn Db, id: ClassId) -> &AnnotationRules {
    #[salsa::tracked]
    fn rules(db: &dyn Db, key: ClassKey) -> AnnotationRules {
        let id = key.id(db);
        match header(db, id).and_then(|class| class.anchor) {
            Some(anchor) => source_rules(db, &Scope::in_header(id, anchor)),
            None => compiled_rules(db, id),
        }
    }
    rules(db, id.key(db))
}

fn source_rules(db: &dyn Db, scope: &Scope) -> AnnotationRules {
    let mut rules = AnnotationRules::default();
    for annotation in annotation_nodes(&current_syntax(db, scope.anchor)) {
        let Some(ast::AnnotationValue::Expr(value)) = annotation.args().next().and_then(|it| it.value()) else {
            continue;
        };
        let Some(class) = annotation_class(db, scope, &annotation) else { continue };
        match class.0.as_str() {
            TARGET if let ast::Expr::ArrayInit(list) = &value => {
                rules.targets = Some(list.exprs().map(|constant| name_of(&constant)).collect());
            }
            TARGET => rules.targets = Some(vec![name_of(&value)]),
            RETENTION => rules.retention = Some(name_of(&value)),
            REPEATABLE => {
                if let Type::Class(container) = Resolver::quiet(db, scope).declared_type(&value) {
                    rules.container = Some(container.class);
                }
            }
            _ => {}
        }
    }
    rules
}

fn compiled_rules(db: &dyn Db, id: ClassId) -> AnnotationRules {
    let constant = |value: &ElementValue| match value {
        ElementValue::Enum { constant, .. } => Some(Name::from(constant)),
        _ => None,
    };
    let mut rules = AnnotationRules::default();
    for annotation in class_file(db, id).iter().flat_map(|file| &file.annotations) {
        match (annotation.class.as_str(), annotation.elements.first().map(|element| &element.1)) {
            (TARGET, Some(ElementValue::Array(values))) => {
                rules.targets = Some(values.iter().filter_map(constant).collect())
            }
            (RETENTION, Some(value)) => rules.retention = constant(value),
            (REPEATABLE, Some(ElementValue::Class(Some(TypeSignature::Class(container))))) => {
                rules.container = Some(ClassId::named(&container.name));
            }
            _ => {}
        }
    }
    rules
}

/// The annotations among a declaration's modifiers, and after a method's type parameters.
pub fn annotation_nodes(declaration: &SyntaxNode) -> Vec<ast::Annotation> {
    let among_modifiers = modifiers_node(declaration).into_iter().flat_map(|it| it.annotations());
    among_modifiers.chain(ast::Callable::of(declaration).into_iter().flat_map(|it| it.annotations())).collect()
}

/// Those that stand directly in a type, a dimension or a parameter.
pub fn own_annotations(node: &SyntaxNode) -> Vec<ast::Annotation> {
    if node.has(SyntaxKind::Annotation) { node.children().filter_map(AstNode::cast).collect() } else { Vec::new() }
}

pub fn annotation_class(db: &dyn Db, scope: &Scope, annotation: &ast::Annotation) -> Option<ClassId> {
    Resolver::quiet(db, scope).named_class(&annotation.path()?)
}

/// The annotations on a declaration and on the outermost level of its type. Those that do not resolve are left out.
pub fn annotation_classes(db: &dyn Db, scope: &Scope, declaration: &SyntaxNode) -> Vec<ClassId> {
    let resolve = |nodes: Vec<ast::Annotation>| nodes.into_iter().filter_map(|node| annotation_class(db, scope, &node));
    let mut classes: Vec<_> = resolve(annotation_nodes(declaration)).collect();
    let Some(ty) = declaration.ty() else { return classes };
    // The first dimension in the text is the outermost level.
    let levels =
        std::iter::successors(Some(ty.clone()), |ty| ty.ty()).take_while(|it| it.kind() == SyntaxKind::ArrayType);
    let dimension = declaration.child(SyntaxKind::Dim).or_else(|| levels.last()?.child(SyntaxKind::Dim));
    let dimension = dimension.or_else(|| declaration.has(SyntaxKind::Ellipsis).then(|| declaration.clone()));
    if dimension.is_some() {
        let marks_element = |targets: &[Name]| targets.iter().all(|it| *it == "TYPE_USE" || *it == "TYPE_PARAMETER");
        classes.retain(|&class| !annotation_rules(db, class).targets.as_deref().is_some_and(marks_element));
    }
    classes.extend(resolve(own_annotations(&dimension.unwrap_or(ty))));
    classes
}

/// The annotations in the package's `package-info`.
pub fn package_annotations(db: &dyn Db, package: Name) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn annotations(db: &dyn Db, info: ClassKey) -> Vec<ClassId> {
        let id = info.id(db);
        let Some(file) = file_index(db).package_info(super::package_of(id)) else {
            let annotations = class_file(db, id).into_iter().flat_map(|file| file.annotations);
            return annotations.map(|annotation| ClassId::named(&annotation.class)).collect();
        };
        let declaration = file_syntax(db, file).package_decl();
        declaration.map(|node| annotation_classes(db, &Scope::in_file(file.anchor(0)), &node)).unwrap_or_default()
    }
    annotations(db, top_level_id(&package, "package-info").key(db))
}
