//! The member after a dot, and why it may be missing or out of reach.

use super::names::Usage;
use super::*;
use crate::types::FieldLookup;

impl Typer<'_> {
    pub(super) fn select_in_type(
        &mut self,
        ty: &Type,
        name: Name,
        span: Span,
        usage: Usage,
        may_be_type: bool,
    ) -> Meaning {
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
            self.spell_type(span, ty);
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

    pub(super) fn selected_field(
        &mut self,
        receiver: Expr,
        name: Name,
        span: Span,
        is_super: bool,
        usage: Usage,
    ) -> Expr {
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
            self.spell_needless_receiver(span, &receiver);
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

    pub(super) fn unusable_field(&mut self, lookup: FieldLookup, name: Name, span: Span, site: Option<&Type>) -> Expr {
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
