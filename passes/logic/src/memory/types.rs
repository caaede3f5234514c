//! Sorts, run-time classes, and the facts that follow from a value's type.
//!
//! A class is a number. The function `ancestor_d` gives its superclass at depth `d`, which makes unrelated classes
//! disjoint with no quantifier. Each interface is a predicate on classes.

use jvouch_contracts::{OBJECT, extends, supertypes};
use jvouch_ir::{Sort, Term, Width};
use jvouch_semantics::model::{ClassId, ClassKind, Flags, Primitive, SpecType, Type};
use jvouch_semantics::{class, erasure};

use super::Memory;
use super::Snapshot;
use crate::emitter::{is_null, non_null, null};
use crate::vocabulary::Set;

pub(crate) const SEQUENCE: Sort = Sort::Opaque("seq");
pub(crate) const LOCSET: Sort = Sort::Opaque("locset");

/// The first ancestor of every array of references.
const REFERENCE_ARRAY: i32 = -1;

#[derive(Default)]
pub(crate) struct Numbering {
    types: Set<Type>,
    /// The types that are used as the exact run-time class of some object.
    exact: Set<Type>,
    interfaces: Set<ClassId>,
    depth: usize,
    pub heap_fields: Set<jvouch_contracts::HeapField>,
    pub strings: Set<std::sync::Arc<[u16]>>,
}

pub fn sort_of(ty: &Type) -> Sort {
    match ty {
        Type::Primitive(Primitive::Boolean) => Sort::Bool,
        Type::Primitive(Primitive::Float) => Sort::Float32,
        Type::Primitive(Primitive::Double) => Sort::Float64,
        Type::Spec(SpecType::Seq) => SEQUENCE,
        Type::Spec(SpecType::LocSet) => LOCSET,
        Type::Spec(SpecType::Map) => Sort::map(Sort::Int),
        _ => Sort::Int,
    }
}

pub(crate) fn width_of(ty: &Type) -> Option<Width> {
    let (bits, signed) = match ty.as_primitive()? {
        Primitive::Byte => (8, true),
        Primitive::Short => (16, true),
        Primitive::Char => (16, false),
        Primitive::Int => (32, true),
        Primitive::Long => (64, true),
        Primitive::Boolean | Primitive::Float | Primitive::Double => return None,
    };
    Some(Width { bits, signed })
}

impl Memory<'_> {
    pub(crate) fn class_of(&mut self, object: &Term) -> Term {
        self.apply("class", &[object], Sort::Int)
    }

    pub(crate) fn component_of(&mut self, class: &Term) -> Term {
        self.apply("component", &[class], Sort::Int)
    }

    fn number(&mut self, ty: &Type) -> Term {
        Term::int(self.numbering.types.insert_full(ty.clone()).0 + 1)
    }

    pub(crate) fn exact_class(&mut self, ty: &Type) -> Term {
        let ty = erasure(self.db, ty);
        self.vocabulary.types.insert(ty.clone());
        self.numbering.exact.insert(ty.clone());
        self.number(&ty)
    }

    /// Records the type, and returns whether run-time classes can matter in this unit.
    fn needs_types(&mut self, ty: &Type) -> bool {
        self.vocabulary.types.insert(erasure(self.db, ty));
        self.vocabulary.tests_types || self.vocabulary.types.len() > 1
    }

    pub(crate) fn has_exact_class(&mut self, object: &Term, ty: &Type) -> Term {
        if !self.needs_types(ty) {
            return Term::bool(true);
        }
        self.class_of(object).equals(&self.exact_class(ty))
    }

    /// Whether an object, which is not null, has the type.
    pub fn is_instance(&mut self, object: &Term, ty: &Type) -> Term {
        self.vocabulary.tests_types = true;
        let class = self.class_of(object);
        self.is_subtype(&class, ty)
    }

    /// Like [`Self::is_instance`], for an object that is known to be a `known`.
    pub(crate) fn is_instance_of(&mut self, object: &Term, known: ClassId, tested: ClassId) -> Term {
        if extends(self.db, known, tested) { Term::bool(true) } else { self.is_instance(object, &Type::class(tested)) }
    }

    pub(crate) fn is_subtype(&mut self, class: &Term, ty: &Type) -> Term {
        if let Type::Intersection(parts) = ty {
            return Term::all(parts.iter().map(|it| self.is_subtype(class, it)).collect::<Vec<_>>());
        }
        let erased = erasure(self.db, ty);
        self.vocabulary.types.insert(erased.clone());
        match &erased {
            Type::Array(element) if !element.is_primitive() => {
                let component = self.component_of(class);
                self.ancestor(class, 1).equals(&Term::int(REFERENCE_ARRAY)).and(&self.is_subtype(&component, element))
            }
            Type::Class(it) => self.is_subclass(class, it.class),
            Type::Array(_) | Type::Primitive(_) => class.equals(&self.exact_class(&erased)),
            _ => Term::bool(true),
        }
    }

    fn is_subclass(&mut self, tested: &Term, id: ClassId) -> Term {
        let Some(declared) = class(self.db, id).filter(|_| id.0 != OBJECT) else { return Term::bool(true) };
        if declared.flags.contains(Flags::FINAL) {
            return tested.equals(&self.exact_class(&Type::class(id)));
        }
        let mut facts = Vec::new();
        for (superclass, depth) in self.superclasses(id).into_iter().zip(1..) {
            facts.push(self.ancestor(tested, depth).equals(&self.number(&Type::class(superclass))));
        }
        for &supertype in supertypes(self.db, id) {
            if self.is_interface(supertype) && self.vocabulary.types.contains(&Type::class(supertype)) {
                facts.push(self.implements(tested, supertype));
            }
        }
        let is_below = |it: &Type| it.class_id().is_some_and(|it| it != id && extends(self.db, it, id));
        if declared.flags.contains(Flags::SEALED)
            && declared.kind != ClassKind::Enum
            && self.vocabulary.types.iter().any(is_below)
        {
            let mut choices: Vec<Term> =
                declared.permitted.iter().map(|it| self.is_subtype(tested, &Type::class(*it))).collect();
            if !declared.flags.contains(Flags::ABSTRACT) && !declared.is_interface() {
                choices.push(tested.equals(&self.exact_class(&Type::class(id))));
            }
            facts.push(Term::any(choices));
        }
        Term::all(facts)
    }

    pub(crate) fn is_interface(&self, id: ClassId) -> bool {
        class(self.db, id).is_some_and(|it| it.is_interface())
    }

    /// The class and its superclasses other than `Object`, the topmost first.
    fn superclasses(&self, id: ClassId) -> Vec<ClassId> {
        supertypes(self.db, id).iter().rev().copied().filter(|it| it.0 != OBJECT && !self.is_interface(*it)).collect()
    }

    fn ancestor(&mut self, class: &Term, depth: usize) -> Term {
        self.numbering.depth = self.numbering.depth.max(depth);
        self.apply(&format!("ancestor{depth}"), &[class], Sort::Int)
    }

    fn implements(&mut self, class: &Term, interface: ClassId) -> Term {
        self.numbering.interfaces.insert(interface);
        self.apply(&format!("is {}", interface.0), &[class], Sort::Bool)
    }

    /// Adds axioms that give the superclasses and interfaces of each exact class, as far as the unit tests them.
    pub(crate) fn finish_types(&mut self) {
        let mut next = 0;
        while let Some(ty) = self.numbering.exact.get_index(next).cloned() {
            next += 1;
            let (number, mut facts) = (self.number(&ty), Vec::new());
            let ancestors: Vec<Term> = match &ty {
                Type::Class(it) => {
                    self.superclasses(it.class).iter().map(|it| self.number(&Type::class(*it))).collect()
                }
                Type::Array(element) => {
                    facts.push(self.component_of(&number).equals(&self.exact_class(element)));
                    if element.is_primitive() { Vec::new() } else { vec![Term::int(REFERENCE_ARRAY)] }
                }
                _ => Vec::new(),
            };
            for depth in 1..=self.numbering.depth {
                facts.push(self.ancestor(&number, depth).equals(ancestors.get(depth - 1).unwrap_or(&null())));
            }
            for interface in self.numbering.interfaces.clone() {
                let implements = self.implements(&number, interface);
                let is_subtype = jvouch_semantics::is_subtype(self.db, &ty, &Type::class(interface));
                facts.push(if is_subtype { implements } else { implements.not() });
            }
            self.procedure.axioms.extend(facts);
        }
    }

    /// Whether storing the value in the array passes the JVM's run-time class check.
    pub(crate) fn may_hold(&mut self, array: &Term, value: &Term) -> Term {
        self.vocabulary.tests_types = true;
        let (array_class, value_class) = (self.class_of(array), self.class_of(value));
        let component = self.component_of(&array_class);
        is_null(value).or(&self.is_below(&value_class, &component))
    }

    /// Whether `class` is a subtype of `component`, where both are terms rather than named classes.
    pub(crate) fn is_below(&mut self, class: &Term, component: &Term) -> Term {
        let mut ways = vec![class.equals(component), self.is_storable(class, component)];
        for element in self.vocabulary.types.clone().iter().filter_map(Type::element).filter(|it| !it.is_primitive()) {
            ways.push(component.equals(&self.exact_class(element)).and(&self.is_subtype(class, element)));
        }
        Term::any(ways)
    }

    /// An uninterpreted subtype relation. It is only assumed between an element's class and its array's component type.
    pub(crate) fn is_storable(&mut self, class: &Term, component: &Term) -> Term {
        self.apply("storable", &[class, component], Sort::Bool)
    }

    /// The formula that the value has the type. It does not say that an object is allocated.
    pub(crate) fn has_type(&mut self, value: &Term, ty: &Type) -> Term {
        match (ty, width_of(ty)) {
            (_, Some(width)) if width.bits < 32 || self.is_bounded => value.fits(width),
            (Type::Spec(SpecType::Seq), _) => Term::int(0).at_most(&self.sequence_length(value)),
            (Type::Null, _) => is_null(value),
            _ if jvouch_contracts::is_reference(ty) => {
                let mut facts = vec![self.is_enum_constant(value, ty)];
                if self.needs_types(ty) {
                    let class = self.class_of(value);
                    facts.push(self.is_subtype(&class, ty));
                }
                null().at_most(value).and(&non_null(value).implies(&Term::all(facts)))
            }
            _ => Term::bool(true),
        }
    }

    /// The formula that the value has the type, and refers only to objects that are allocated in the snapshot.
    pub(crate) fn is_valid(&mut self, value: &Term, ty: &Type, snapshot: &Snapshot) -> Term {
        let typed = self.has_type(value, ty);
        if jvouch_contracts::is_reference(ty) {
            return typed.and(&value.less(&self.allocation(snapshot)));
        }
        if *ty != Type::Spec(SpecType::LocSet) {
            return typed;
        }
        let (bound, place) = self.any_place();
        let member = self.is_member(value, &place);
        Term::for_each(bound, &member, member.implies(&place.object.less(&self.allocation(snapshot))))
    }

    pub(crate) fn assume_valid(&mut self, value: &Term, ty: &Type) {
        let valid = self.is_valid(value, ty, &Snapshot::Current);
        self.assume(valid);
    }

    /// An arbitrary value of the type. If it is an object, it is already allocated.
    pub fn any_value(&mut self, name: &str, ty: &Type) -> Term {
        let value = self.arbitrary(name, sort_of(ty));
        self.assume_valid(&value, ty);
        value
    }
}
