//! From the syntax of a type to the type.

use std::sync::Arc;

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::hierarchy::view_as;
use super::variables::precedes_bounds;
use super::{Finder, Found, Scope, package_exists, package_fault};
use crate::db::Db;
use crate::declared::{
    Header, Loaded, class_variables, enclosing_headers, header, load_header, name_of, qualified_name, this_type,
};
use crate::model::*;

/// Resolves a type node, and reports its faults. A diamond gives the raw type; `var` is an error.
pub fn resolve_type(db: &dyn Db, scope: &Scope, node: &SyntaxNode, errors: &mut Vec<Diagnostic>) -> Type {
    Resolver::checking(db, scope, errors).ty(node)
}

/// The faults of the names in a type, whatever the bounds of its arguments.
pub(crate) fn name_faults(db: &dyn Db, scope: &Scope, node: &SyntaxNode) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    Resolver { checks_bounds: false, ..Resolver::checking(db, scope, &mut errors) }.ty(node);
    errors
}

/// The type of a declaration: `base` with one more dimension for each Dim child and `...` of `node`.
pub fn with_dimensions(base: Type, node: &SyntaxNode) -> Type {
    let green = node.green();
    let is_dimension =
        |kind: rowan::SyntaxKind| [SyntaxKind::Dim as u16, SyntaxKind::Ellipsis as u16].contains(&kind.0);
    green
        .children()
        .filter(|child| is_dimension(child.kind()))
        .fold(base, |element, _| if element.is_void() { Type::Error } else { Type::array(element) })
}

/// The ClassType node of `outer.new Inner<..>()`, as a member of `outer`.
pub fn resolve_inner_type(
    db: &dyn Db,
    scope: &Scope,
    outer: &ClassType,
    node: &SyntaxNode,
    errors: &mut Vec<Diagnostic>,
) -> Type {
    let mut resolver = Resolver::checking(db, scope, errors);
    let meaning = resolver.select(Meaning::Type(Type::Class(outer.clone())), name_of(node), name_span_of(scope, node));
    resolver.apply_arguments(meaning, node).into_type(&mut resolver)
}

/// A simple name as a type. None, with nothing reported, if there is no such type.
pub fn lookup_type(db: &dyn Db, scope: &Scope, name: Name, span: Span, errors: &mut Vec<Diagnostic>) -> Option<Type> {
    Resolver::checking(db, scope, errors).simple(name, span).known()
}

/// `qualifier.name` as a type, an inherited one too. None, with nothing reported, if there is no such type.
pub fn lookup_member_type(
    db: &dyn Db,
    scope: &Scope,
    qualifier: ClassId,
    name: Name,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Type> {
    let found = Finder::new(db).member(scope, qualifier, name);
    let qualifier = ClassType { class: qualifier, arguments: None };
    Resolver::checking(db, scope, errors).meaning_of(found, Some(&qualifier), name, span)?.known()
}

/// `package.name` as a type; the package has dots. None, with nothing reported, if there is no such type.
pub fn lookup_in_package(
    db: &dyn Db,
    scope: &Scope,
    package: &str,
    name: Name,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Type> {
    Resolver::checking(db, scope, errors).select(Meaning::Package(package.to_owned(), span), name, span).known()
}

pub(crate) fn name_span_of(scope: &Scope, node: &SyntaxNode) -> Span {
    scope.span(node.name_token().map_or_else(|| node.text_range(), |token| token.text_range()))
}

/// What the parts of a name that have been read so far stand for.
enum Meaning {
    /// Or a type that does not exist. The span is that of the last part.
    Package(String, Span),
    Type(Type),
    /// A class that takes type arguments of its own, with those of the classes around it unless they are raw.
    Generic(ClassId, Option<Vec<Type>>),
}

impl Meaning {
    fn known(self) -> Option<Type> {
        match self {
            Meaning::Package(..) => None,
            Meaning::Type(ty) => Some(ty),
            Meaning::Generic(class, _) => Some(Type::class(class)),
        }
    }

    fn into_type(self, resolver: &mut Resolver) -> Type {
        let Meaning::Package(name, span) = &self else { return self.known().unwrap_or(Type::Error) };
        let db = resolver.db;
        resolver.error(*span, || match name.rsplit_once('.') {
            None => format!("cannot find symbol: class {name}"),
            Some((package, class)) if package_exists(db, package) => {
                format!("cannot find symbol: class {class} in package {package}")
            }
            Some((package, _)) => format!("package {package} does not exist"),
        })
    }
}

pub(crate) struct Resolver<'a> {
    db: &'a dyn Db,
    scope: &'a Scope,
    /// None while a class is being built, when bounds cannot be checked yet. Its checks resolve its types again.
    errors: Option<&'a mut Vec<Diagnostic>>,
    checks_bounds: bool,
    names_supertypes: bool,
}

impl<'a> Resolver<'a> {
    pub(crate) fn checking(db: &'a dyn Db, scope: &'a Scope, errors: &'a mut Vec<Diagnostic>) -> Self {
        Resolver { db, scope, errors: Some(errors), checks_bounds: true, names_supertypes: false }
    }

    pub(crate) fn quiet(db: &'a dyn Db, scope: &'a Scope) -> Self {
        Resolver { db, scope, errors: None, checks_bounds: false, names_supertypes: false }
    }

    pub(crate) fn for_supertypes(db: &'a dyn Db, scope: &'a Scope) -> Self {
        Resolver { names_supertypes: true, ..Resolver::quiet(db, scope) }
    }

    fn error(&mut self, span: Span, message: impl FnOnce() -> String) -> Type {
        if let Some(errors) = &mut self.errors {
            errors.push(Diagnostic::new(Code::Java, span, message()));
        }
        Type::Error
    }

    fn error_at(&mut self, node: &SyntaxNode, message: impl FnOnce() -> String) -> Type {
        self.error(self.scope.span(node.text_range()), message)
    }

    /// The type that is a child of `declaration`, with the dimensions written after the name.
    pub(crate) fn declared_type(&mut self, declaration: &SyntaxNode) -> Type {
        with_dimensions(declaration.ty().map_or(Type::Error, |node| self.ty(&node)), declaration)
    }

    pub(crate) fn ty(&mut self, node: &SyntaxNode) -> Type {
        if let Some(errors) = self.errors.as_deref_mut().filter(|_| self.checks_bounds) {
            crate::checks::check_type_annotations(self.db, self.scope, node, errors);
        }
        match node.kind() {
            SyntaxKind::PrimitiveType => primitive_type(node),
            SyntaxKind::ClassType => self.class_type(node).into_type(self),
            SyntaxKind::ArrayType => match node.ty().map_or(Type::Error, |element| self.ty(&element)) {
                Type::Void => self.error_at(node, || "'void' type not allowed here".into()),
                element => Type::array(element),
            },
            SyntaxKind::WildcardType => match node.ty().map(|bound| self.reference_type(&bound)) {
                None => Type::Wildcard(Arc::new(Wildcard::Unbounded)),
                Some(Type::Error) => Type::Error,
                Some(bound) if node.has(SyntaxKind::SuperKw) => Type::Wildcard(Arc::new(Wildcard::Super(bound))),
                Some(bound) => Type::Wildcard(Arc::new(Wildcard::Extends(bound))),
            },
            SyntaxKind::SpecType => self.spec_type(node),
            SyntaxKind::VarType => self.error_at(node, || "'var' is not allowed here".into()),
            _ => Type::Error,
        }
    }

    fn reference_type(&mut self, node: &SyntaxNode) -> Type {
        match self.ty(node) {
            Type::Primitive(_) | Type::Void => {
                self.error_at(node, || format!("unexpected type: a reference type is required, not {}", node.text()))
            }
            ty => ty,
        }
    }

    fn spec_type(&mut self, node: &SyntaxNode) -> Type {
        Type::Spec(match node.spec_word().unwrap_or_default() {
            "\\bigint" => SpecType::BigInt,
            "\\real" => SpecType::Real,
            "\\seq" => SpecType::Seq,
            "\\map" => SpecType::Map,
            "\\locset" => SpecType::LocSet,
            "\\TYPE" => SpecType::Type,
            "\\datagroup" => SpecType::DataGroup,
            word => {
                if let Some(errors) = &mut self.errors {
                    let message = format!("the type {word} is not supported");
                    errors.push(Diagnostic::new(Code::Unsupported, self.scope.span(node.text_range()), message));
                }
                return Type::Error;
            }
        })
    }

    /// The class that a QualifiedName stands for.
    pub(crate) fn named_class(&mut self, node: &jvouch_syntax::ast::QualifiedName) -> Option<ClassId> {
        let mut meaning = None;
        for token in node.identifiers() {
            let name = Name::from(&jvouch_syntax::TokenExt::identifier(&token));
            let span = self.scope.span(token.text_range());
            meaning = Some(match meaning {
                None => self.simple(name, span),
                Some(qualifier) => self.select(qualifier, name, span),
            });
        }
        match meaning?.into_type(self) {
            Type::Class(ty) => Some(ty.class),
            Type::Error => None,
            _ => {
                self.error_at(node, || format!("{} is not a class", node.dotted()));
                None
            }
        }
    }

    fn class_type(&mut self, node: &SyntaxNode) -> Meaning {
        if !node.has(SyntaxKind::Ident) {
            return Meaning::Type(Type::Error);
        }
        let (name, span) = (name_of(node), name_span_of(self.scope, node));
        let Some(qualifier_node) = node.child(SyntaxKind::ClassType) else {
            return match self.simple(name, span) {
                Meaning::Package(..) if name == "JMLDataGroup" && is_in_model_field(node) => {
                    Meaning::Type(Type::Spec(SpecType::DataGroup))
                }
                meaning => self.apply_arguments(meaning, node),
            };
        };
        let qualifier = self.class_type(&qualifier_node);
        if matches!(qualifier, Meaning::Type(Type::Variable(_))) && precedes_bounds(&qualifier_node) {
            return Meaning::Type(self.error(span, || "cannot select from a type variable".into()));
        }
        let meaning = self.select(qualifier, name, span);
        if qualifier_node.has(SyntaxKind::TypeArgs)
            && let Some(message) = self.fault_after_arguments(&meaning, node)
        {
            self.error(span, || message.into());
        }
        self.apply_arguments(meaning, node)
    }

    fn fault_after_arguments(&self, meaning: &Meaning, node: &SyntaxNode) -> Option<&'static str> {
        let (Meaning::Generic(class, _) | Meaning::Type(Type::Class(ClassType { class, .. }))) = meaning else {
            return None;
        };
        if !header(self.db, *class)?.has_outer_instance {
            return Some("cannot select a static class from a parameterized type");
        }
        let is_rare = matches!(meaning, Meaning::Generic(..)) && !node.has(SyntaxKind::TypeArgs);
        is_rare.then_some("improperly formed type, some parameters are missing")
    }

    fn simple(&mut self, name: Name, span: Span) -> Meaning {
        let found = Finder::new(self.db).find(self.scope, name);
        self.meaning_of(found, None, name, span).unwrap_or_else(|| Meaning::Package(name.to_string(), span))
    }

    fn select(&mut self, qualifier: Meaning, name: Name, span: Span) -> Meaning {
        let (db, finder) = (self.db, Finder::new(self.db));
        if let Meaning::Package(package, package_span) = &qualifier {
            let found = finder.in_package(self.scope, package, name);
            let class = found.class().and_then(|class| header(db, class)).filter(|_| self.errors.is_some());
            if let Some(fault) = class.and_then(|it| package_fault(db, self.scope.anchor.file(), it.module, it.package))
            {
                return Meaning::Type(self.error(*package_span, || fault.to_owned()));
            }
            let meaning = self.meaning_of(found, None, name, span);
            return meaning.unwrap_or_else(|| Meaning::Package(format!("{package}.{name}"), span));
        }
        Meaning::Type(match qualifier.into_type(self) {
            Type::Class(outer) => {
                let found = finder.member(self.scope, outer.class, name);
                if let Some(meaning) = self.meaning_of(found, Some(&outer), name, span) {
                    return meaning;
                }
                self.error(span, || format!("cannot find symbol: class {name} in {}", qualified_name(db, outer.class)))
            }
            Type::Variable(variable) => {
                let found = finder.member_of_variable(self.scope, variable, name);
                let outer = found.class().and_then(|class| header(db, class)?.outer).map(ClassType::raw);
                if let Some(meaning) = self.meaning_of(found, outer.as_ref(), name, span) {
                    return meaning;
                }
                self.error(span, || format!("cannot find symbol: class {name} in the bounds of a type variable"))
            }
            _ => Type::Error,
        })
    }

    fn meaning_of(&mut self, found: Found, qualifier: Option<&ClassType>, name: Name, span: Span) -> Option<Meaning> {
        let db = self.db;
        match found {
            Found::Nothing => None,
            Found::Variable(variable) => Some(Meaning::Type(Type::Variable(variable))),
            Found::Class(class) => {
                if self.errors.is_some() {
                    crate::sight(db, |it| it.classes.push((span, class)));
                }
                Some(self.class_meaning(header(db, class)?, qualifier))
            }
            // It may yet be a package.
            Found::Unknown | Found::Inaccessible(_) if qualifier.is_none() && starts_package(db, name) => None,
            Found::Unknown => Some(Meaning::Type(Type::Error)),
            fault => Some(Meaning::Type(self.error(span, || describe_fault(db, fault, name)))),
        }
    }

    fn class_meaning(&self, class: &Header, qualifier: Option<&ClassType>) -> Meaning {
        let outer_arguments = match class.inner_to() {
            Some(outer) if !class_variables(self.db, outer).is_empty() => {
                self.outer_type(outer, qualifier).and_then(|outer| outer.arguments).map(|arguments| arguments.to_vec())
            }
            _ => Some(Vec::new()),
        };
        if !class.type_parameters.is_empty() {
            return Meaning::Generic(class.id, outer_arguments);
        }
        let arguments = outer_arguments.filter(|arguments| !arguments.is_empty()).map(Arc::from);
        Meaning::Type(Type::Class(ClassType { class: class.id, arguments }))
    }

    /// The type of the instance of `outer` that an inner class of it has here.
    fn outer_type(&self, outer: ClassId, qualifier: Option<&ClassType>) -> Option<ClassType> {
        let db = self.db;
        match qualifier {
            // The qualifier's supertypes may be the very ones that are being resolved.
            Some(qualifier) if self.names_supertypes && qualifier.class != outer => None,
            Some(qualifier) => view_as(db, qualifier, outer),
            None => {
                let mut around = enclosing_headers(db, self.scope.class?).skip(usize::from(self.scope.in_header));
                around.find_map(|class| view_as(db, &this_type(db, class.id), outer))
            }
        }
    }

    fn apply_arguments(&mut self, meaning: Meaning, node: &SyntaxNode) -> Meaning {
        let Some(list) = node.child(SyntaxKind::TypeArgs) else { return meaning };
        let nodes: Vec<_> = list.types().collect();
        if nodes.is_empty() {
            return meaning;
        }
        let mut arguments: Vec<_> = nodes.iter().map(|argument| self.reference_type(argument)).collect();
        let Meaning::Generic(class, outer_arguments) = meaning else {
            if meaning.into_type(self) != Type::Error {
                self.error_at(&list, || format!("type {} does not take parameters", name_of(node)));
            }
            return Meaning::Type(Type::Error);
        };
        let required = header(self.db, class).map_or(0, |class| class.type_parameters.len());
        if arguments.len() != required {
            let message = || format!("wrong number of type arguments; required {required}");
            return Meaning::Type(self.error_at(&list, message));
        }
        let Some(outer_arguments) = outer_arguments else {
            if self.errors.is_some() {
                self.error_at(&list, || "improperly formed type, type arguments given on a raw type".into());
            }
            return Meaning::Type(Type::class(class));
        };
        arguments.extend(outer_arguments);
        let ty = ClassType { class, arguments: Some(arguments.into()) };
        if let Some(errors) = self.errors.as_deref_mut().filter(|_| self.checks_bounds) {
            crate::checks::check_type_arguments(self.db, self.scope, &ty, &nodes, errors);
        }
        Meaning::Type(Type::Class(ty))
    }
}

fn starts_package(db: &dyn Db, name: Name) -> bool {
    let mut of_sources = crate::declared::file_index(db).packages.keys();
    of_sources.any(|package| package.split('.').next() == Some(&name))
        || crate::class_path(db).package_prefix_exists(&name)
}

/// JML's `JMLDataGroup` needs no import.
fn is_in_model_field(ty: &SyntaxNode) -> bool {
    ty.parent().is_some_and(|field| crate::declared::written_flags(&field).intersects(Flags::MODEL | Flags::GHOST))
}

pub(crate) fn describe_fault(db: &dyn Db, fault: Found, name: Name) -> String {
    match fault {
        Found::NotStatic => format!("non-static type {name} cannot be referenced from a static context"),
        Found::Ambiguous(first, second) => {
            let (first, second) = (qualified_name(db, first), qualified_name(db, second));
            format!("reference to {name} is ambiguous: both {first} and {second} match")
        }
        Found::Damaged(class) => match load_header(db, class.key(db)) {
            Loaded::Damaged(reason) => format!("cannot access {name}: {reason}"),
            _ => format!("cannot access {name}: the class file for {} was not found", qualified_name(db, class)),
        },
        Found::Inaccessible(class) => {
            let flags = header(db, class).map_or(Flags::empty(), |class| class.flags);
            let name = qualified_name(db, class);
            match () {
                () if flags.contains(Flags::PRIVATE) => format!("{name} has private access"),
                () if flags.contains(Flags::PROTECTED) => format!("{name} has protected access"),
                () => format!("{name} is not public, and cannot be accessed from outside its package"),
            }
        }
        _ => format!("cannot find symbol: class {name}"),
    }
}

fn primitive_type(node: &SyntaxNode) -> Type {
    Type::Primitive(match node.operator() {
        Some(SyntaxKind::BooleanKw) => Primitive::Boolean,
        Some(SyntaxKind::ByteKw) => Primitive::Byte,
        Some(SyntaxKind::ShortKw) => Primitive::Short,
        Some(SyntaxKind::CharKw) => Primitive::Char,
        Some(SyntaxKind::IntKw) => Primitive::Int,
        Some(SyntaxKind::LongKw) => Primitive::Long,
        Some(SyntaxKind::FloatKw) => Primitive::Float,
        Some(SyntaxKind::DoubleKw) => Primitive::Double,
        Some(SyntaxKind::VoidKw) => return Type::Void,
        _ => return Type::Error,
    })
}
