//! The header of a class: its name, its supertypes and its sealing.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::Checker;
use crate::declared::*;
use crate::model::*;
use crate::names::{Scope, hierarchy};
use crate::types::KNOWN;

/// Contextual keywords that cannot name a class, each with the release that took it.
const RESTRICTED_NAMES: [(&str, u32); 6] =
    [("_", 9), ("var", 10), ("yield", 14), ("record", 16), ("sealed", 17), ("permits", 17)];

impl Checker<'_, '_> {
    pub(super) fn class(&mut self, class: &Class) {
        let (Some(anchor), Some(name)) = (class.anchor, class_name_span(self.db, class.id)) else { return };
        let node = current_syntax(self.db, anchor);
        let scope = Scope::in_header(class.id, anchor);
        if hierarchy(self.db, class.id).is_cyclic {
            if self.is_first_of_cycle(class) {
                self.error(name, format!("cyclic inheritance involving {}", class.name));
            }
            return;
        }
        match ast::TypeDecl::cast(node) {
            Some(node) => self.header(&scope, &node, class, name),
            None if class.nesting == Nesting::Anonymous => self.anonymous_supertype(class, name),
            None => self.main_method(class, name),
        }
        if let Some(missing) = self.types.missing_ancestor(class.id) {
            let missing = self.name(missing);
            self.error(name, format!("cannot access {missing}: the class file of this supertype was not found"));
        }
        self.members(class, anchor);
        self.inheritance(class, name);
    }

    /// A cycle is reported once, at the class of it that comes first.
    fn is_first_of_cycle(&self, class: &Class) -> bool {
        let others = crate::names::cycle_through(self.db, class.id).into_iter();
        others.filter_map(|other| header(self.db, other)?.anchor).all(|other| Some(other) >= class.anchor)
    }

    fn header(&mut self, scope: &Scope, node: &ast::TypeDecl, class: &Class, name: Span) {
        self.class_name(class, name);
        self.class_modifiers(scope, node, class);
        let places: &[_] = if class.kind == ClassKind::Annotation { &["TYPE", "ANNOTATION_TYPE"] } else { &["TYPE"] };
        self.declaration_annotations(scope, node, places);
        self.type_parameters(scope, node, GenericOwner::Class(class.id));
        self.supertypes(scope, node, class);
        self.sealing(scope, node, class, name);
        let direct: Vec<_> = class.superclass.iter().chain(&class.interfaces).collect();
        if let Some(message) = self.conflicting_arguments(&direct) {
            self.error(name, message);
        }
        match class.kind {
            ClassKind::Record => self.record(node, class),
            ClassKind::Annotation => self.annotation_interface(scope, node, class),
            _ => {}
        }
    }

    fn class_name(&mut self, class: &Class, span: Span) {
        let level = crate::source_level(self.db);
        let mut around = self.types.enclosing_classes(class.id).skip(1).map(|outer| self.types.class(outer));
        let is_taken = around.any(|outer| outer.name == class.name && !outer.flags.contains(Flags::IMPLICIT));
        drop(around);
        if is_taken {
            self.error(span, format!("class {} is already defined: a class around it has that name", class.name));
        } else if RESTRICTED_NAMES.iter().any(|&(word, release)| class.name == word && level >= release) {
            self.error(span, format!("'{}' is not allowed as the name of a class", class.name));
        }
    }

    fn supertypes(&mut self, scope: &Scope, node: &ast::TypeDecl, class: &Class) {
        let mut seen = Vec::new();
        for written in node.supertypes() {
            let wants_class =
                !class.is_interface() && written.parent().is_some_and(|it| it.kind() == SyntaxKind::Extends);
            let fault = match self.resolve(scope, &written) {
                Type::Error => continue,
                Type::Class(supertype) if seen.contains(&supertype.class) => Some("repeated interface".to_owned()),
                Type::Class(supertype) => {
                    seen.push(supertype.class);
                    self.supertype_fault(class, &supertype, wants_class)
                }
                _ => Some(format!("unexpected type: {} cannot be a supertype", written.text())),
            };
            if let Some(message) = fault {
                self.error_at(scope, &written, message);
            }
        }
    }

    fn supertype_fault(&self, class: &Class, supertype: &ClassType, wants_class: bool) -> Option<String> {
        let parent = self.types.class(supertype.class);
        let name = parent.name;
        let own_arguments = &supertype.arguments()[..parent.type_parameters.len().min(supertype.arguments().len())];
        let is_sealed = parent.flags.contains(Flags::SEALED);
        let is_local = matches!(class.nesting, Nesting::Local | Nesting::Anonymous);
        Some(match () {
            () if parent.is_interface() && wants_class => "no interface expected here".to_owned(),
            () if !parent.is_interface() && !wants_class => "interface expected here".to_owned(),
            () if own_arguments.iter().any(Type::is_wildcard) => {
                "a supertype cannot have a wildcard argument".to_owned()
            }
            () if parent.flags.contains(Flags::FINAL) => format!("cannot inherit from final {name}"),
            () if parent.kind == ClassKind::Enum => "enum classes must not be extended".to_owned(),
            () if [KNOWN.enumeration, KNOWN.record].contains(&parent.id) => {
                format!("classes cannot directly extend java.lang.{name}")
            }
            () if is_sealed && is_local => format!("local and anonymous classes must not extend sealed {name}"),
            () if is_sealed && !parent.permitted.contains(&class.id) => {
                format!("{} is not allowed to extend sealed {name}, which does not permit it", class.name)
            }
            () if self.types.is_generic(class.id) && self.types.is_subclass(parent.id, KNOWN.throwable) => {
                "a generic class may not extend java.lang.Throwable".to_owned()
            }
            () => return None,
        })
    }

    fn anonymous_supertype(&mut self, class: &Class, span: Span) {
        let supertype = class.interfaces.first().or(class.superclass.as_ref());
        let is_enum_constant = class.flags.contains(Flags::FINAL);
        let Some(supertype) = supertype.filter(|_| !is_enum_constant) else { return };
        let raw = ClassType::raw(supertype.class);
        if let Some(message) = self.supertype_fault(class, &raw, class.interfaces.is_empty()) {
            let written = class.anchor.and_then(|anchor| {
                let scope = declaring_scope(self.db, class.id.key(self.db)).as_ref()?;
                Some(scope.span(anonymous_supertype_node(self.db, anchor)?.text_range()))
            });
            self.error(written.unwrap_or(span), message);
        }
    }

    fn sealing(&mut self, scope: &Scope, node: &ast::TypeDecl, class: &Class, name: Span) {
        let written = written_flags(node);
        let is_sealed = |it: &ClassType| self.types.class(it.class).flags.contains(Flags::SEALED);
        let has_sealed_parent = class.superclass.iter().chain(&class.interfaces).any(is_sealed);
        let is_decided = class.flags.intersects(Flags::FINAL | Flags::SEALED | Flags::NON_SEALED);
        if has_sealed_parent && !is_decided && class.nesting != Nesting::Local {
            let choices = if class.is_interface() { "sealed or non-sealed" } else { "sealed, non-sealed or final" };
            self.error(name, format!("{choices} modifiers expected"));
        } else if written.contains(Flags::NON_SEALED)
            && !has_sealed_parent
            && !class.flags.contains(Flags::BROKEN_SUPERTYPE)
        {
            self.error(name, format!("non-sealed modifier not allowed here: {} has no sealed supertype", class.name));
        }
        match node.permits() {
            Some(clause) if !written.contains(Flags::SEALED) => {
                self.error_at(scope, &clause, "invalid permits clause: class is not sealed");
            }
            Some(clause) => self.permits(scope, &clause, class),
            None if written.contains(Flags::SEALED) && class.permitted.is_empty() => {
                self.error(name, "sealed class must have subclasses");
            }
            None => {}
        }
    }

    fn permits(&mut self, scope: &Scope, clause: &ast::TypeList, class: &Class) {
        let mut seen = Vec::new();
        for written in clause.types() {
            let ty = self.resolve(scope, &written);
            let subclass = self.types.class(ty.class_id().unwrap_or(class.id));
            let extends_it = subclass.superclass.iter().chain(&subclass.interfaces).any(|it| it.class == class.id);
            let module = self.module_of(class.id);
            let is_near =
                module == self.module_of(subclass.id) && (module.is_some() || class.package == subclass.package);
            let fault = match () {
                () if ty.is_error() => continue,
                () if written.has(SyntaxKind::TypeArgs) => "must not have type arguments",
                () if seen.contains(&subclass.id) => "is listed twice",
                () if !extends_it && !subclass.flags.contains(Flags::BROKEN_SUPERTYPE) => {
                    "must extend the sealed class"
                }
                () if !is_near => "must be in the same named module, or else in the same package",
                () => {
                    seen.push(subclass.id);
                    continue;
                }
            };
            self.error_at(scope, &written, format!("invalid permits clause: {} {fault}", written.text()));
        }
    }

    fn main_method(&mut self, class: &Class, span: Span) {
        let launches = |method: &Method| {
            let takes_arguments = |it: &Parameter| it.ty.element().is_some_and(|it| it.is_class(KNOWN.string));
            let fits = method.parameters.len() <= 1 && method.parameters.iter().all(takes_arguments);
            method.name == "main" && method.result.is_void() && !method.flags.contains(Flags::PRIVATE) && fits
        };
        if !class.methods.iter().any(launches) {
            self.error(span, "a compact source file needs a method void main() or void main(String[] args)");
        }
    }
}
