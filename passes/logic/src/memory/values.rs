//! Constants, strings, boxes and enum constants.

use std::sync::Arc;

use jvouch_contracts::*;
use jvouch_ir::{self as ir, Sort, Term};
use jvouch_semantics::class;
use jvouch_semantics::model::{ClassId, ClassKind, Constant, FieldId, Flags, Primitive, Type};

use super::{HeapVariable, Memory, SEQUENCE, Snapshot, sort_of};
use crate::emitter::{is_null, non_null, null};

const FEW_CONSTANTS: usize = 12;

pub(crate) fn default_value(sort: &Sort) -> Option<Term> {
    match sort {
        Sort::Bool => Some(Term::bool(false)),
        Sort::Int => Some(null()),
        Sort::Float32 | Sort::Float64 => Some(Term::new(ir::Node::Float(0), sort.clone())),
        Sort::Map(_) | Sort::Opaque(_) => None,
    }
}

impl Memory<'_> {
    pub(crate) fn constant(&mut self, constant: &Constant) -> Term {
        match constant {
            Constant::Boolean(value) => Term::bool(*value),
            Constant::Integer(value) => Term::int(*value),
            Constant::Float(bits) => Term::new(ir::Node::Float(u64::from(*bits)), Sort::Float32),
            Constant::Double(bits) => Term::new(ir::Node::Float(*bits), Sort::Float64),
            Constant::String(text) => self.string_literal(text),
        }
    }

    /// Assumes that the object has exactly this class and existed before the unit started, as a literal does.
    fn assume_ancient(&mut self, object: &Term, ty: &Type) {
        let entry = self.origin.clone();
        let facts = [object.within(&Term::int(1), &self.allocation(&entry)), self.has_exact_class(object, ty)];
        self.assume(Term::all(facts));
    }

    /// A ghost field that the JDK's specs declare for the verifier's own use.
    pub(crate) fn native_field(&self, owner: &str, name: &str) -> Option<HeapField> {
        jvouch_contracts::ghost_field(self.db, owner, name).map(HeapField::Declared)
    }

    /// Like [`Self::native_field`], but None if the unit does not read the field and so needs no facts about it.
    fn wanted_field(&self, owner: &str, name: &str) -> Option<HeapField> {
        self.native_field(owner, name).filter(|it| self.vocabulary.components.contains(&HeapVariable::Field(*it)))
    }

    pub(crate) fn wants_string_contents(&self) -> bool {
        self.wanted_field(STRING, "chars").is_some()
    }

    pub(crate) fn string_contents(&mut self, string: &Term, snapshot: &Snapshot) -> Term {
        match self.native_field(STRING, "chars") {
            Some(heap_field) => self.load(heap_field, string, snapshot),
            None => self.apply("chars", &[string], SEQUENCE),
        }
    }

    pub(crate) fn string_literal(&mut self, text: &Arc<[u16]>) -> Term {
        let number = Term::int(self.numbering.strings.insert_full(text.clone()).0);
        let string = self.apply("literal", &[&number], Sort::Int);
        self.assume_ancient(&string, &Type::class(ClassId::named(STRING)));
        let mut facts = vec![self.apply("literal number", &[&string], Sort::Int).equals(&number)];
        if self.wants_string_contents() {
            let contents = self.string_contents(&string, &Snapshot::Current);
            facts.push(self.apply("text number", &[&contents], Sort::Int).equals(&number));
            facts.push(self.sequence_length(&contents).equals(&Term::int(text.len())));
            let units: Vec<Term> = text.iter().map(|it| Term::int(*it)).collect();
            self.assume(Term::all(facts));
            self.assume_entries(&units, |this, index| this.sequence_element(&contents, index));
        } else {
            self.assume(Term::all(facts));
        }
        string
    }

    /// The characters that concatenation takes from a string, a primitive or null.
    pub(crate) fn text_of(&mut self, value: &Term, ty: &Type, snapshot: &Snapshot) -> Option<Term> {
        if ty.as_primitive() == Some(Primitive::Char) {
            return Some(self.singleton(value));
        }
        if let Some(primitive) = ty.as_primitive() {
            let name = if primitive.is_integral() { "long" } else { primitive.keyword() };
            return Some(self.apply(&format!("text of {name}"), &[value], SEQUENCE));
        }
        if !ty.is_class(ClassId::named(STRING)) && *ty != Type::Null {
            return None;
        }
        let word = self.string_literal(&"null".encode_utf16().collect());
        Some(self.string_contents(&is_null(value).choose(&word, value), snapshot))
    }

    /// Bounds on the length of `text`, which is the value converted to a string.
    pub(crate) fn text_length_range(&mut self, text: &Term, value: &Term, ty: &Type) -> Term {
        let length = self.sequence_length(text);
        match ty.as_primitive() {
            Some(Primitive::Boolean) => length.equals(&value.choose(&Term::int(4), &Term::int(5))),
            Some(Primitive::Byte | Primitive::Short | Primitive::Int) => Term::int(1)
                .at_most(&length)
                .and(&value.fits(jvouch_ir::Width::INT).implies(&length.less(&Term::int(12)))),
            Some(Primitive::Long) => Term::int(1)
                .at_most(&length)
                .and(&value.fits(jvouch_ir::Width::LONG).implies(&length.less(&Term::int(21)))),
            Some(_) => length.within(&Term::int(1), &Term::int(32)),
            None => null().at_most(&length),
        }
    }

    pub(crate) fn unbox(&mut self, object: &Term, primitive: Primitive) -> Term {
        self.apply(&format!("{} value", primitive.keyword()), &[object], sort_of(&Type::Primitive(primitive)))
    }

    /// The primitive that a value of this reference type unboxes to.
    pub(crate) fn boxed_primitive(&self, ty: &Type) -> Option<Primitive> {
        class_of(self.db, ty).and_then(unboxed)
    }

    /// The canonical box of the value, and the facts about it. Boxing a small value always gives this object.
    pub(crate) fn canonical_box(&mut self, value: &Term, primitive: Primitive) -> (Term, Term) {
        let object = self.apply(&format!("{} box", primitive.keyword()), &[value], Sort::Int);
        let facts = self.is_box_of(&object, value, primitive);
        (object, facts)
    }

    fn is_box_of(&mut self, object: &Term, value: &Term, primitive: Primitive) -> Term {
        let class = self.has_exact_class(object, &Type::class(box_class(primitive)));
        Term::all([null().less(object), class, self.unbox(object, primitive).equals(value)])
    }

    pub(crate) fn box_value(&mut self, value: &Term, primitive: Primitive) -> Term {
        self.allocate_some();
        let object = self.arbitrary("box", Sort::Int);
        let is_cached = match primitive {
            Primitive::Boolean => Term::bool(true),
            Primitive::Float | Primitive::Double => Term::bool(false),
            _ => value.within(&Term::int(-128), &Term::int(128)),
        };
        let cached = is_cached.implies(&object.equals(&self.canonical_box(value, primitive).0));
        let facts =
            [self.is_box_of(&object, value, primitive), object.less(&self.allocation(&Snapshot::Current)), cached];
        self.assume(Term::all(facts));
        object
    }

    pub(crate) fn class_literal(&mut self, ty: &Type) -> Term {
        let number = self.exact_class(ty);
        let object = self.apply("class object", &[&number], Sort::Int);
        self.assume_ancient(&object, &Type::class(ClassId::named("java/lang/Class")));
        let inverse = self.apply("class number", &[&object], Sort::Int);
        self.assume(inverse.equals(&number));
        if let Some(heap_field) = self.wanted_field("java/lang/Class", "denoted") {
            let denoted = self.load(heap_field, &object, &Snapshot::Current);
            self.assume(denoted.equals(&number));
        }
        object
    }

    pub(crate) fn ordinal(&mut self, constant: &Term) -> Term {
        match self.wanted_field("java/lang/Enum", "rank") {
            Some(heap_field) => self.load(heap_field, constant, &Snapshot::Current),
            None => self.apply("ordinal", &[constant], Sort::Int),
        }
    }

    fn enum_member(&mut self, id: ClassId, ordinal: &Term) -> Term {
        self.apply(&format!("{} constant", id.0), &[ordinal], Sort::Int)
    }

    /// For a large enum, whether the value is this constant. It compares ordinals, which is cheaper for the solver.
    pub(crate) fn has_ordinal_of(&mut self, value: &Term, id: FieldId) -> Option<Term> {
        let constants = enum_constants(self.db, id.class);
        let is_finished = !(id.class == self.class && self.is_starting);
        let ordinal =
            constants.iter().position(|it| *it == id).filter(|_| constants.len() > FEW_CONSTANTS && is_finished)?;
        let is_constant = self.is_enum_constant(value, &Type::class(id.class));
        self.assume(non_null(value).implies(&is_constant));
        Some(non_null(value).and(&self.apply("ordinal", &[value], Sort::Int).equals(&Term::int(ordinal))))
    }

    pub(crate) fn enum_constant(&mut self, id: FieldId) -> Term {
        let earlier = class(self.db, id.class).into_iter().flat_map(|it| &it.fields[..id.index as usize]);
        let ordinal = Term::int(earlier.filter(|it| it.flags.contains(Flags::ENUM_CONSTANT)).count());
        let constant = self.enum_member(id.class, &ordinal);
        let entry = self.origin.clone();
        let valid = self.is_valid(&constant, &Type::class(id.class), &entry);
        let facts = [non_null(&constant), valid, self.ordinal(&constant).equals(&ordinal)];
        self.assume(Term::all(facts));
        constant
    }

    /// The formula that the array holds the enum's constants in order.
    pub(crate) fn holds_all_constants(&mut self, array: &Term, id: ClassId, count: usize) -> Term {
        let (bound, index) = self.bound(Sort::Int);
        let element = self
            .load(HeapField::Elements(jvouch_contracts::ElementKind::Reference), array, &Snapshot::Current)
            .select(&index);
        let facts =
            [non_null(&element), element.equals(&self.enum_member(id, &index)), self.ordinal(&element).equals(&index)];
        Term::for_each(vec![bound], &element, index.within(&null(), &Term::int(count)).implies(&Term::all(facts)))
    }

    /// The formula that the object is one of its enum's constants. It is `true` for any other type.
    pub(crate) fn is_enum_constant(&mut self, object: &Term, ty: &Type) -> Term {
        let declared = ty.class_id().and_then(|it| class(self.db, it)).filter(|it| it.kind == ClassKind::Enum);
        let count =
            declared.map_or(0, |it| it.fields.iter().filter(|it| it.flags.contains(Flags::ENUM_CONSTANT)).count());
        // An enum's own constructors and initializer run before all its constants exist.
        let Some(declared) = declared.filter(|it| count > 0 && !(it.id == self.class && self.is_starting)) else {
            return Term::bool(true);
        };
        let ordinal = self.apply("ordinal", &[object], Sort::Int);
        let is_ranked = if self.is_defining { Term::bool(true) } else { self.ordinal(object).equals(&ordinal) };
        Term::all([
            is_ranked,
            ordinal.within(&null(), &Term::int(count)),
            self.enum_member(declared.id, &ordinal).equals(object),
        ])
    }
}
