//! Names in expressions: variables, fields, and the types and packages that qualify them.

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

    fn as_used(&self, ty: Type, usage: Usage) -> Type {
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
    fn named_field(&mut self, receiver: Option<Expr>, id: FieldId, span: Span, usage: Usage) -> Expr {
        if usage == Usage::Read
            && let Some(constant) = self.field_constant(id)
        {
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

    fn check_forward_reference(&mut self, id: FieldId, span: Span) {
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
    fn check_enum_initialization(&mut self, id: FieldId, span: Span) {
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

    fn select_in_type(&mut self, ty: &Type, name: Name, span: Span, usage: Usage, may_be_type: bool) -> Meaning {
        let class = match &self.types.without_variables(ty).parts()[0] {
            Type::Class(class) => class.class,
            Type::Error => return Meaning::Value(Expr::error(span)),
            _ => return Meaning::Value(self.error_in(span, format!("cannot select from the type {}", self.show(ty)))),
        };
        let lookup = self.accessible_field(self.types.find_field(class, name, self.is_in_spec()), None);
        if let FieldLookup::Found(id) = lookup {
            if self.types.field(id).flags.contains(Flags::ENUM_CONSTANT) {
                self.check_forward_reference(id, span);
            }
            return Meaning::Value(match self.types.field(id).flags.contains(Flags::STATIC) {
                true => self.named_field(None, id, span, usage),
                false => self
                    .error_in(span, format!("non-static variable {name} cannot be referenced from a static context")),
            });
        }
        let member = may_be_type.then(|| {
            self.with_names(|db, scope, errors| crate::lookup_member_type(db, scope, class, name, span, errors))
        });
        member
            .flatten()
            .map_or_else(|| Meaning::Value(self.unusable_field(lookup, name, span, Some(ty))), Meaning::Type)
    }

    fn accessible_field(&self, lookup: FieldLookup, receiver: Option<&Type>) -> FieldLookup {
        match lookup {
            FieldLookup::Found(id) if !self.can_access(id.class, self.types.field(id).flags, receiver) => {
                FieldLookup::NotInherited(id)
            }
            other => other,
        }
    }

    /// The type whose members an expression has. None, with an error, if it has none.
    pub(super) fn site_of(&mut self, receiver: &Expr, span: Span) -> Option<Type> {
        match &receiver.ty {
            Type::Error => return None,
            Type::Class(_) | Type::Array(_) | Type::Intersection(_) => {}
            Type::Variable(_) | Type::Captured(_) => {
                return Some(self.types.capture(self.types.without_variables(&receiver.ty)))
                    .filter(|it| !it.is_error());
            }
            ty => {
                self.error_in(span, format!("{} cannot be dereferenced", self.show(ty)));
                return None;
            }
        }
        Some(self.types.capture(receiver.ty.clone()))
    }

    /// `receiver.name`, as a field.
    pub fn select(&mut self, receiver: Expr, name: Name, span: Span) -> Expr {
        self.selected_field(receiver, name, span, false, Usage::Read)
    }

    fn selected_field(&mut self, receiver: Expr, name: Name, span: Span, is_super: bool, usage: Usage) -> Expr {
        if matches!(receiver.ty, Type::Spec(_)) {
            return self.spec_select(receiver, name, span);
        }
        let Some(site) = self.site_of(&receiver, span) else { return Expr::error(span) };
        if site.element().is_some() && name == "length" {
            return Expr::new(ExprKind::Length(Box::new(receiver)), Type::INT, span);
        }
        let lookup = self.types.field_of(&site, name, self.is_in_spec());
        let id = match self.accessible_field(lookup, Some(&site).filter(|_| !is_super)) {
            FieldLookup::Found(id) if self.is_member_of(&receiver.ty, self.types.field(id).flags) => id,
            FieldLookup::Found(id) => {
                return self.unusable_field(FieldLookup::NotInherited(id), name, span, Some(&site));
            }
            FieldLookup::Missing if self.is_library_name(&receiver, name) => {
                return self.library_name(receiver, name, span);
            }
            lookup => return self.unusable_field(lookup, name, span, Some(&site)),
        };
        if is_super && self.types.is_interface_type(&site) {
            return self
                .error_in(span, format!("{}.super gives methods only, and {name} is a field", self.show(&site)));
        }
        let ty = self.as_used(self.types.field_type(&site, id), usage);
        if self.types.field(id).flags.contains(Flags::STATIC) {
            self.check_enum_initialization(id, span);
            return after(receiver, Expr::new(ExprKind::Field { receiver: None, field: id }, ty, span));
        }
        Expr::new(ExprKind::Field { receiver: Some(Box::new(receiver)), field: id }, ty, span)
    }

    /// A declared type variable does not have the private members of its bound.
    pub(super) fn is_member_of(&self, receiver: &Type, flags: Flags) -> bool {
        let is_hidden = flags.contains(Flags::PRIVATE) && matches!(receiver, Type::Variable(_)) && !self.is_in_spec();
        !is_hidden && (self.is_in_spec() || self.is_site_accessible(receiver))
    }

    /// Reports a class that the compiled code would have to name, and may not.
    pub(super) fn check_accessible_type(&mut self, ty: &Type, span: Span) {
        if !self.is_in_spec() && !self.is_site_accessible(ty) {
            self.error_in(span, format!("this needs the type {}, which is not accessible here", self.show(ty)));
        }
    }

    fn is_site_accessible(&self, receiver: &Type) -> bool {
        match receiver {
            Type::Class(class) => {
                class.class == self.class() || self.types.is_class_accessible(self.class(), class.class)
            }
            Type::Array(element) => self.is_site_accessible(element),
            _ => true,
        }
    }

    fn unusable_field(&mut self, lookup: FieldLookup, name: Name, span: Span, site: Option<&Type>) -> Expr {
        let message = match lookup {
            FieldLookup::Ambiguous(one, other) => {
                let (one, other) = (self.types.display_class(one.class), self.types.display_class(other.class));
                format!("reference to {name} is ambiguous: both {one} and {other} have such a field")
            }
            FieldLookup::NotInherited(id) | FieldLookup::Found(id) => {
                self.denied(&name, id.class, self.types.field(id).flags)
            }
            FieldLookup::Missing => return self.missing_member(&format!("variable {name}"), site, span),
        };
        self.error_in(span, message)
    }

    pub(super) fn denied(&self, member: &str, owner: ClassId, flags: Flags) -> String {
        let owner = self.types.display_class(owner);
        match flags & (Flags::PUBLIC | Flags::PROTECTED | Flags::PRIVATE) {
            Flags::PRIVATE => format!("{member} has private access in {owner}"),
            Flags::PROTECTED => format!("{member} has protected access in {owner}"),
            Flags::PUBLIC => format!("{member} in {owner} is reached through a class that is not accessible"),
            _ => format!("{member} is not public in {owner}, and cannot be accessed from outside its package"),
        }
    }

    pub(super) fn missing_member(&mut self, member: &str, site: Option<&Type>, span: Span) -> Expr {
        let classes: Vec<ClassId> =
            site.map_or_else(|| self.frames().map(|it| it.class).collect(), |it| self.types.classes_of(it).to_vec());
        if let Some(message) = self.unreadable(&classes) {
            return self.error_in(span, message);
        }
        if classes.iter().any(|it| self.types.has_broken_ancestor(*it)) {
            return Expr::error(span);
        }
        let place = site.map_or(String::new(), |it| format!(" in {}", self.show(it)));
        self.error_in(span, format!("cannot find symbol: {member}{place}"))
    }
}

/// `value`, after evaluating the expression that needlessly qualifies it.
pub(super) fn after(discarded: Expr, value: Expr) -> Expr {
    if matches!(discarded.kind, ExprKind::This(_)) || value.ty.is_error() {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(ExprKind::Sequence { discarded: Box::new(discarded), value: Box::new(value) }, ty, span)
}
