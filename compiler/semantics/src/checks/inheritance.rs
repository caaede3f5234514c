//! How the methods of a class fit with those that it inherits, and those with each other.

use indexmap::IndexMap;
use itertools::Itertools;
use jvouch_syntax::{NodeExt, SyntaxKind};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Checker;
use crate::declared::{annotation_class, annotation_nodes, current_syntax, field_node};
use crate::model::*;
use crate::names::Scope;
use crate::tree::Owner;
use crate::types::KNOWN;

/// The methods of one name and arity in a class and its supertypes: its own, its superclasses' upward, then the rest.
struct Family<'a, 'db> {
    class: &'a Class,
    site: &'a Type,
    methods: &'a [&'db Method],
}

pub(super) fn access_rank(flags: Flags) -> u8 {
    match () {
        () if flags.contains(Flags::PUBLIC) => 3,
        () if flags.contains(Flags::PROTECTED) => 2,
        () => u8::from(!flags.contains(Flags::PRIVATE)),
    }
}

fn is_abstract(method: &Method) -> bool {
    method.flags & (Flags::ABSTRACT | Flags::MODEL) == Flags::ABSTRACT
}

impl<'db> Checker<'_, 'db> {
    pub(super) fn inheritance(&mut self, class: &Class, name: Span) {
        let site = Type::Class(self.types.this_type(class.id));
        let is_broken = self.types.has_broken_ancestor(class.id);
        let joins_supertypes = class.interfaces.len() + usize::from(!class.is_interface()) > 1
            || class.superclass.as_ref().is_some_and(|superclass| superclass.arguments.is_some());
        let (mut unimplemented, mut conflict) = (None, None);
        for methods in self.families(class).values() {
            let family = Family { class, site: &site, methods };
            for method in methods.iter().take_while(|method| method.id.class == class.id) {
                self.own_method(&family, method, name, is_broken);
            }
            if !class.flags.contains(Flags::ABSTRACT) && !is_broken {
                unimplemented = unimplemented.or_else(|| self.first_unimplemented(&family));
            }
            if joins_supertypes && methods.len() > 1 {
                conflict = conflict.or_else(|| self.inherited_conflict(&family));
            }
        }
        if let Some(method) = unimplemented {
            self.report_unimplemented(class, method, name);
        } else if let Some(message) = conflict {
            self.error(name, message);
        }
    }

    fn families(&self, class: &Class) -> IndexMap<(Name, usize), SmallVec<[&'db Method; 2]>, FxBuildHasher> {
        let mut families: IndexMap<_, SmallVec<_>, _> = IndexMap::default();
        for owner in self.types.ancestry(class.id).map(|owner| self.types.class(owner)) {
            let hidden = match () {
                () if owner.id == class.id => Flags::empty(),
                () if owner.is_interface() => Flags::PRIVATE | Flags::STATIC,
                () => Flags::PRIVATE,
            };
            for method in owner.methods.iter().filter(|it| it.name != KNOWN.constructor && !it.flags.intersects(hidden))
            {
                families.entry((method.name, method.parameters.len())).or_default().push(method);
            }
        }
        families
    }

    fn own_method(&mut self, family: &Family, method: &Method, class_name: Span, is_broken: bool) {
        let inherited = family.methods.iter().copied().filter(|other| other.id.class != family.class.id);
        let overridden: SmallVec<[_; 4]> =
            inherited.filter(|other| self.types.overrides_directly(method, other)).collect();
        let has_error = method.parameters.iter().any(|parameter| parameter.ty.has_error());
        let fault = overridden.iter().find_map(|other| self.override_fault(family.site, method, other));
        let fault = fault.or_else(|| self.clash(family, method, &overridden)).filter(|_| !has_error);
        match fault {
            Some(message) if method.anchor.is_none() => self.error(class_name, message),
            Some(message) => self.error_at_member(Owner::Method(method.id), method.flags, message),
            None => {}
        }
        if (overridden.is_empty() || method.is_static()) && !is_broken && !has_error {
            self.override_annotation(family.class, method);
        }
    }

    fn override_annotation(&mut self, class: &Class, method: &Method) {
        let is_override = |annotation: &ClassId| annotation.0 == "java/lang/Override";
        let Some(anchor) = method.anchor.filter(|_| method.annotations.iter().any(is_override)) else { return };
        let is_accessor =
            |&index: &u32| class.fields[index as usize].name == method.name && method.parameters.is_empty();
        if class.components.iter().any(is_accessor) {
            return;
        }
        let scope = Scope::in_method(self.db, method.id, anchor);
        let mut nodes = annotation_nodes(&current_syntax(self.db, anchor)).into_iter();
        if let Some(node) =
            nodes.find(|node| annotation_class(self.db, &scope, node).is_some_and(|it| is_override(&it)))
        {
            let message = match method.is_static() {
                true => "static methods cannot be annotated with @Override",
                false => "method does not override or implement a method from a supertype",
            };
            self.in_spec(method.flags.contains(Flags::MODEL), |checker| checker.error_at(&scope, &node, message));
        }
    }

    fn override_fault(&self, site: &Type, method: &Method, other: &Method) -> Option<String> {
        let types = &self.types;
        // Plain Java does not see a model method.
        if other.flags.contains(Flags::MODEL) && !method.flags.contains(Flags::MODEL) {
            return None;
        }
        let (own, theirs) = ((method, &types.method_view(site, method)), (other, &types.method_view(site, other)));
        let reason = match () {
            () if method.is_static() && !other.is_static() => "overriding method is static".to_owned(),
            () if other.is_static() && !method.is_static() => "overridden method is static".to_owned(),
            () if other.flags.contains(Flags::FINAL) => "overridden method is final".to_owned(),
            () if other.id.class == KNOWN.object && method.flags.contains(Flags::DEFAULT) => {
                "a default method cannot override a member of Object".to_owned()
            }
            () if access_rank(method.flags) < access_rank(other.flags) && !method.flags.contains(Flags::MODEL) => {
                let was = ["private", "package-private", "protected", "public"][usize::from(access_rank(other.flags))];
                format!("attempting to assign weaker access privileges; was {was}")
            }
            () if !types.is_result_substitutable(own, theirs) => {
                let expected = types.display(&types.substitute(theirs.1, &other.result));
                format!("return type {} is not compatible with {expected}", types.display(&method.result))
            }
            () if method.throws.is_empty() => return None,
            () => {
                let adapted = types.adapt(theirs, own);
                let view = |ty: &Type| match &adapted {
                    Some(adapted) => types.substitute(adapted, ty),
                    None => types.erasure_as_member(theirs.1, ty),
                };
                let is_allowed =
                    |thrown: &Type| other.throws.iter().any(|it| types.is_subtype(thrown, &types.erasure(&view(it))));
                let mut thrown = method.throws.iter().map(|it| types.substitute(own.1, it));
                let is_exception = |it: &Type| types.inherits(it, KNOWN.throwable) && types.is_checked_exception(it);
                let excess = thrown.find(|it| is_exception(it) && !is_allowed(it))?;
                format!("overridden method does not throw {}", types.display(&excess))
            }
        };
        let verb = match () {
            () if method.is_static() && other.is_static() => "hide",
            () if types.is_interface(other.id.class) && !types.is_interface(method.id.class) => "implement",
            () => "override",
        };
        Some(format!("{} cannot {verb} {}: {reason}", self.describe(method), self.describe(other)))
    }

    fn is_member(&self, family: &Family, method: &Method) -> bool {
        self.types.is_inherited(family.class.id, method.id.class, method.flags) && !method.flags.contains(Flags::MODEL)
    }

    /// A member that `method` does not override, and that has the erasure of `method` or of one that it overrides.
    fn clash(&self, family: &Family, method: &Method, overridden: &[&Method]) -> Option<String> {
        let is_unrelated = |other: &&&Method| other.id != method.id && overridden.iter().all(|it| it.id != other.id);
        let other = family.methods.iter().filter(is_unrelated).find(|other| {
            let clashes_directly = other.id.class != method.id.class && self.have_same_erasure(method, other);
            (clashes_directly || overridden.iter().any(|it| !it.is_static() && self.have_same_erasure(it, other)))
                && self.is_member(family, other)
                && !self.types.is_subsignature_in(family.site, method, other)
        })?;
        Some(self.name_clash(method, other))
    }

    pub(super) fn name_clash(&self, one: &Method, other: &Method) -> String {
        let (one, other) = (self.describe(one), self.describe(other));
        format!("name clash: {one} and {other} have the same erasure, yet neither overrides the other")
    }

    fn first_unimplemented(&self, family: &Family<'_, 'db>) -> Option<&'db Method> {
        let types = &self.types;
        let implements = |candidate: &Method, method: &Method| {
            let is_plain = candidate.id.class == family.class.id || !types.is_interface(candidate.id.class);
            is_plain
                && !candidate.flags.intersects(Flags::ABSTRACT | Flags::MODEL)
                && (types.overrides_directly(candidate, method)
                    || ((types.is_interface(method.id.class) || candidate.id.class == method.id.class)
                        && types.is_subsignature_in(family.site, candidate, method)))
        };
        let returns_enough = |candidate: &Method, method: &Method| {
            let view = |method| types.method_view(family.site, method);
            candidate.result == method.result
                || types.is_result_substitutable((candidate, &view(candidate)), (method, &view(method)))
        };
        family.methods.iter().copied().filter(|method| is_abstract(method)).find(|method| {
            match family.methods.iter().find(|candidate| implements(candidate, method)) {
                Some(candidate) => !returns_enough(candidate, method),
                None => types.implementation(family.class.id, method.id).is_none(),
            }
        })
    }

    fn report_unimplemented(&mut self, class: &Class, method: &Method, name: Span) {
        let (own, missing) = (self.name(class.id), self.describe(method));
        if class.kind != ClassKind::Enum || !class.flags.contains(Flags::SEALED) {
            return self.error(name, format!("{own} is not abstract and does not override abstract method {missing}"));
        }
        // An enum with constant bodies leaves the method to them.
        for (field, index) in class.fields.iter().zip(0..).filter(|it| it.0.flags.contains(Flags::ENUM_CONSTANT)) {
            let node = field.anchor.and_then(|anchor| field_node(class, index, current_syntax(self.db, anchor)));
            if node.is_some_and(|node| !node.has(SyntaxKind::ClassBody)) {
                let message = format!("{own} is abstract; {} needs a body that implements {missing}", field.name);
                self.error_at_member(Owner::Field(FieldId { class: class.id, index }), field.flags, message);
            }
        }
    }

    fn inherited_conflict(&self, family: &Family) -> Option<String> {
        let types = &self.types;
        let is_overridden = |method: &Method| family.methods.iter().any(|it| types.overrides_directly(it, method));
        let is_live = |it: &&Method| it.id.class != family.class.id && self.is_member(family, it) && !is_overridden(it);
        let live: SmallVec<[&Method; 4]> = family.methods.iter().copied().filter(is_live).collect();
        live.iter().tuple_combinations().find_map(|(one, other)| self.pair_conflict(family, &live, one, other))
    }

    /// `one` precedes `other` in the family.
    fn pair_conflict(&self, family: &Family, live: &[&Method], one: &Method, other: &Method) -> Option<String> {
        let (types, site) = (&self.types, family.site);
        let is_equivalent = |one: &Method, other: &Method| {
            types.is_subsignature_in(site, one, other) || types.is_subsignature_in(site, other, one)
        };
        let is_concrete = |it: &Method| !types.is_interface(it.id.class) && !is_abstract(it);
        let both = || format!("{} and {}", self.describe(one), self.describe(other));
        if is_concrete(one) && is_concrete(other) {
            let is_twice = !one.is_static() && !other.is_static() && is_equivalent(one, other);
            return is_twice.then(|| format!("methods {} are inherited with the same signature", both()));
        }
        let has_both = |it: &ClassType| [one, other].iter().all(|method| types.is_subclass(it.class, method.id.class));
        let are_siblings = one.id.class == other.id.class && is_abstract(one) && is_abstract(other);
        let is_old = family.class.superclass.iter().chain(&family.class.interfaces).any(has_both);
        if is_old && !are_siblings && one.id.class != KNOWN.object {
            return None;
        }
        if !is_equivalent(one, other) {
            return self.have_same_erasure(one, other).then(|| self.name_clash(one, other));
        }
        if is_concrete(one) || is_concrete(other) {
            let applies = !family.class.is_interface() && types.is_interface(other.id.class);
            return self.override_fault(site, one, other).filter(|_| applies && is_concrete(one));
        }
        let of_class = || live.iter().filter(|it| !types.is_interface(it.id.class) && is_equivalent(it, other));
        if of_class().any(|it| is_concrete(it) && !family.class.is_interface()) {
            return None;
        }
        let views = [one, other].map(|method| types.method_view(site, method));
        let (first, second) = ((one, &views[0]), (other, &views[1]));
        let fits_both = |method: &&Method| {
            let own = (*method, &types.method_view(site, method));
            is_equivalent(method, one) && [first, second].iter().all(|it| types.is_result_substitutable(own, *it))
        };
        if !live.iter().any(fits_both) {
            return Some(format!("{} are inherited with unrelated return types", both()));
        }
        let has_default = (one.flags | other.flags).contains(Flags::DEFAULT) && of_class().next().is_none();
        has_default.then(|| format!("{} inherits {}, and must override them", self.name(family.class.id), both()))
    }
}
