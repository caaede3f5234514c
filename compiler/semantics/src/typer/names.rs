//! What a name in an expression stands for: a variable, a field, a type or a package.

use super::environment::{EntryKind, Frame, Local};
use super::*;
use crate::types::FieldLookup;

pub(crate) enum Meaning {
    /// An erroneous name is an erroneous value.
    Value(Expr),
    Type(Type),
    /// With dots. It need not exist.
    Package(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Read,
    /// The target of `=`.
    Write,
    /// The target of a compound assignment, `++` or `--`.
    Update,
}

enum Found {
    Local(Local, bool),
    Field(FieldLookup, Option<Frame>),
}

impl Typer<'_> {
    /// What an expression stands for where it may also name a type or a package.
    pub fn meaning(&mut self, node: &SyntaxNode) -> Meaning {
        match node.kind() {
            Kind::NameExpr | Kind::FieldExpr => self.name(node, Usage::Read, true),
            Kind::SuperExpr => Meaning::Value(self.super_expr(node)),
            kind if kind.is_type() => Meaning::Type(self.resolve_type(node)),
            _ => Meaning::Value(self.expr(node)),
        }
    }

    /// Like [`Typer::meaning`], where a package is an error.
    pub(super) fn qualifier(&mut self, node: &SyntaxNode) -> Meaning {
        match self.meaning(node) {
            Meaning::Package(package) => Meaning::Value(self.unknown_qualifier(node, &package)),
            Meaning::Type(Type::Error) => Meaning::Value(Expr::error(self.span(node))),
            other => other,
        }
    }

    /// Like [`Typer::qualifier`] before `::new`, where a variable does not obscure a class of its name.
    pub(super) fn class_qualifier(&mut self, node: &SyntaxNode) -> Meaning {
        let (span, name) = (self.span(node), name_of(node).filter(|_| node.kind() == Kind::NameExpr));
        match name
            .and_then(|name| self.with_names(|db, scope, errors| crate::lookup_type(db, scope, name, span, errors)))
        {
            Some(Type::Error) => Meaning::Value(Expr::error(span)),
            Some(ty) => Meaning::Type(ty),
            None => self.qualifier(node),
        }
    }

    fn unknown_qualifier(&mut self, node: &SyntaxNode, path: &str) -> Expr {
        let span = self.span(node);
        match path.rsplit_once('.') {
            None => self.unknown_variable(Name::from(path), span),
            Some((package, name)) if crate::package_exists(self.db, package) => {
                self.error_in(span, format!("cannot find symbol: class {name} in package {package}"))
            }
            Some((package, _)) => self.error_in(span, format!("package {package} does not exist")),
        }
    }

    /// A `NameExpr` or `FieldExpr` that must be a variable.
    pub(super) fn variable(&mut self, node: &SyntaxNode, usage: Usage) -> Expr {
        match self.name(node, usage, false) {
            Meaning::Value(value) => value,
            Meaning::Package(path) => self.unknown_qualifier(node, &path),
            Meaning::Type(_) => Expr::error(self.span(node)),
        }
    }

    fn name(&mut self, node: &SyntaxNode, usage: Usage, may_be_type: bool) -> Meaning {
        let span = self.span(node);
        let Some(name) = name_of(node) else { return Meaning::Value(Expr::error(span)) };
        let Some(qualifier) = (node.kind() == Kind::FieldExpr).then(|| node.expr()).flatten() else {
            if let Some(variable) = self.simple_variable(name, span, usage) {
                return Meaning::Value(variable);
            }
            let ty = may_be_type
                .then(|| self.with_names(|db, scope, errors| crate::lookup_type(db, scope, name, span, errors)));
            return ty.flatten().map_or_else(|| Meaning::Package(name.to_string()), Meaning::Type);
        };
        if let Some(field) = self.early_assigned_field(&qualifier, name, span, usage) {
            return Meaning::Value(field);
        }
        match self.meaning(&qualifier) {
            Meaning::Value(receiver) => {
                Meaning::Value(self.selected_field(receiver, name, span, qualifier.kind() == Kind::SuperExpr, usage))
            }
            Meaning::Type(ty) => self.select_in_type(&ty, name, span, usage, may_be_type),
            Meaning::Package(package) if may_be_type => {
                let found = self
                    .with_names(|db, scope, errors| crate::lookup_in_package(db, scope, &package, name, span, errors));
                found.map_or_else(|| Meaning::Package(format!("{package}.{name}")), Meaning::Type)
            }
            Meaning::Package(package) => Meaning::Value(self.unknown_qualifier(&qualifier, &package)),
        }
    }

    /// The local, field or statically imported field of this name.
    pub fn variable_named(&mut self, name: Name, span: Span) -> Option<Expr> {
        self.simple_variable(name, span, Usage::Read)
    }

    fn simple_variable(&mut self, name: Name, span: Span, usage: Usage) -> Option<Expr> {
        Some(match self.find_variable(name)? {
            Found::Local(_, true) => {
                self.error(span, format!("non-static variable {name} cannot be referenced from a static context"))
            }
            Found::Local(Local { ty: None, .. }, _) => {
                self.error(span, format!("cannot infer a type for {name}, since its initializer uses it"))
            }
            Found::Local(Local { ty: Some(ty), constant: Some(constant), .. }, _) if usage == Usage::Read => {
                Expr::new(ExprKind::Constant(constant), ty, span)
            }
            Found::Local(Local { id, ty: Some(ty), .. }, _) => {
                Expr::new(ExprKind::Local(id), self.as_used(ty, usage), span)
            }
            Found::Field(FieldLookup::Found(field), frame) => self.unqualified_field(field, frame, span, usage),
            Found::Field(lookup, _) => self.unusable_field(lookup, name, span, None),
        })
    }

    pub(super) fn as_used(&self, ty: Type, usage: Usage) -> Type {
        if usage == Usage::Read { self.types.capture(ty) } else { ty }
    }

    fn find_variable(&self, name: Name) -> Option<Found> {
        let in_spec = self.is_in_spec();
        let lexical = self.visible().find_map(|(entry, is_static)| match entry {
            EntryKind::Local(local) => {
                (local.name == name && (in_spec || !local.is_ghost)).then(|| Found::Local(local.clone(), is_static))
            }
            EntryKind::Class(frame) => match self.types.find_field(frame.class, name, in_spec) {
                FieldLookup::Missing | FieldLookup::NotInherited(_) => None,
                lookup => Some(Found::Field(lookup, Some(Frame { is_static, ..*frame }))),
            },
        });
        lexical.or_else(|| {
            let among = |classes: &[ClassId]| {
                let each = classes.iter().map(|class| self.types.find_field(*class, name, in_spec));
                each.filter(|it| !matches!(it, FieldLookup::Found(id) if !self.is_importable(id.class, self.types.field(*id).flags)))
                    .filter(|it| !matches!(it, FieldLookup::Missing | FieldLookup::NotInherited(_)))
                    .reduce(FieldLookup::or)
            };
            let single = among(&crate::single_static_imports(self.db, &self.env.scope, name));
            Some(Found::Field(single.or_else(|| among(&crate::static_imports_on_demand(self.db, &self.env.scope)))?, None))
        })
    }

    pub(super) fn is_importable(&self, owner: ClassId, flags: Flags) -> bool {
        flags.contains(Flags::STATIC) && self.can_access(owner, flags, None)
    }

    pub(super) fn can_access(&self, owner: ClassId, flags: Flags, receiver: Option<&Type>) -> bool {
        self.is_in_spec() || self.types.is_accessible(self.class(), owner, flags, receiver)
    }

    fn unknown_variable(&mut self, name: Name, span: Span) -> Expr {
        let lookups = self.frames().map(|frame| self.types.find_field(frame.class, name, true));
        let hidden = lookups.fold(FieldLookup::Missing, FieldLookup::or);
        let is_import_broken = crate::has_broken_static_import(self.db, &self.env.scope, name);
        if is_import_broken || self.frames().any(|frame| self.types.has_broken_ancestor(frame.class)) {
            return Expr::error(span);
        }
        match hidden {
            FieldLookup::Found(id) if !self.types.field(id).flags.intersects(Flags::GHOST | Flags::MODEL) => {
                self.unusable_field(FieldLookup::NotInherited(id), name, span, None)
            }
            FieldLookup::Found(_) => {
                self.error(span, format!("cannot find symbol: variable {name}, which only specs can see"))
            }
            _ => self.error(span, format!("cannot find symbol: variable {name}")),
        }
    }

    fn unqualified_field(&mut self, id: FieldId, frame: Option<Frame>, span: Span, usage: Usage) -> Expr {
        let field = self.types.field(id);
        if usage != Usage::Write {
            self.check_forward_reference(id, span);
        }
        let receiver = match frame.filter(|_| !field.flags.contains(Flags::STATIC)) {
            Some(frame) if frame.is_early && usage == Usage::Write && self.is_assignable_early(id) => {
                Some(self.this_of(frame.class, span))
            }
            Some(frame) => Some(self.instance_of_frame(frame, span, || format!("non-static variable {}", field.name))),
            None => None,
        };
        match receiver {
            Some(receiver) if receiver.ty.is_error() => receiver,
            receiver => self.named_field(receiver, id, span, usage),
        }
    }

    /// A field named in a way that makes a constant variable a constant expression.
    pub(super) fn named_field(&mut self, receiver: Option<Expr>, id: FieldId, span: Span, usage: Usage) -> Expr {
        if usage == Usage::Read
            && let Some(constant) = self.field_constant(id)
        {
            self.spell(|it| it.constants.push((span, id)));
            return Expr::new(ExprKind::Constant(constant), self.types.field(id).ty.clone(), span);
        }
        self.check_enum_initialization(id, span);
        let ty =
            receiver.as_ref().map_or_else(|| self.types.field(id).ty.clone(), |it| self.types.field_type(&it.ty, id));
        Expr::new(ExprKind::Field { receiver: receiver.map(Box::new), field: id }, self.as_used(ty, usage), span)
    }

    /// `this.name = ...` before the constructor's call, where `this` alone is an error.
    fn early_assigned_field(&mut self, qualifier: &SyntaxNode, name: Name, span: Span, usage: Usage) -> Option<Expr> {
        if usage != Usage::Write || qualifier.kind() != Kind::ThisExpr || !self.frames().next()?.is_early {
            return None;
        }
        let FieldLookup::Found(id) = self.types.find_field(self.class(), name, false) else { return None };
        let receiver = self.this_of(self.class(), self.span(qualifier));
        self.is_assignable_early(id).then(|| self.named_field(Some(receiver), id, span, usage))
    }

    fn is_assignable_early(&self, id: FieldId) -> bool {
        let has_initializer = crate::owners(self.db, id.class).iter().any(|it| it.owner == Owner::Field(id));
        let is_static = self.types.field(id).flags.contains(Flags::STATIC);
        id.class == self.class() && !has_initializer && !is_static && !self.exits.is_in_lambda()
    }

    pub(super) fn check_forward_reference(&mut self, id: FieldId, span: Span) {
        let Some(frame) = self.frames().next().filter(|it| it.class == id.class && !self.is_in_spec()) else { return };
        let field = self.types.field(id);
        let is_later = match frame.member {
            Some(Owner::Field(own)) => own.index <= id.index,
            Some(Owner::Initializer(..)) => field.anchor.is_some_and(|it| it > self.env.scope.anchor),
            _ => false,
        };
        if is_later && field.flags.contains(Flags::STATIC) == frame.is_static {
            let is_own = frame.member == Some(Owner::Field(id));
            let fault = if is_own { "self-reference in the initializer of" } else { "illegal forward reference to" };
            self.error(span, format!("{fault} {}", field.name));
        }
    }

    /// An enum's constants are made before its other static fields have values.
    pub(super) fn check_enum_initialization(&mut self, id: FieldId, span: Span) {
        let field = self.types.field(id);
        if !field.flags.contains(Flags::STATIC)
            || self.types.class(id.class).kind != ClassKind::Enum
            || self.is_in_spec()
        {
            return;
        }
        let Some(frame) = self.frames().next().filter(|it| !it.is_static) else { return };
        let initializes = frame
            .member
            .is_some_and(|it| !matches!(it, Owner::Method(method) if !self.types.method(method).is_constructor()));
        if initializes && self.types.is_subclass(frame.class, id.class) && self.field_constant(id).is_none() {
            self.error_in(span, format!("illegal reference to static field {} from an enum's initializer", field.name));
        }
    }
}
