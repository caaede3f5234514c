//! Reads of fields and elements, with what is known of the values there.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_escape::is_confined;
use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::model::{ClassId, FieldId, Flags, Nesting, SpecType, Type};
use jvouch_semantics::tree::Expr;
use jvouch_semantics::{class, field};

use super::expressions::undefined;
use super::{Kind, Scope, Symbol, Translator};
use crate::emitter::{is_null, non_null, null};
use crate::memory::{HeapVariable, Place, Region, Snapshot, sort_of};

impl Translator<'_> {
    pub(crate) fn field_value(&mut self, scope: &Scope, receiver: Option<&Expr>, id: FieldId, expr: &Expr) -> Term {
        let (object, class) = self.receiver(scope, receiver, id.class);
        if field(self.db, id).flags.contains(Flags::MODEL) {
            return self.model_field(scope, id, &object, class, expr);
        }
        self.limit_read(scope, &Region::Location(HeapField::Declared(id), object.clone()), expr.span);
        if scope.is_operand {
            if let Some(any) = self.before_shared_read(id, &object, expr.span) {
                let value = self.load(HeapField::Declared(id), &object, &scope.now);
                self.note_shared_read(scope, id, &object, &value);
                return any;
            }
            self.unpack_holder(id, &object, class, expr.span);
        }
        let value = self.read_field(scope, id, &object, class);
        self.learn_generic_type(scope, &value, &field(self.db, id).ty, &expr.ty);
        value
    }

    /// The object of a field access, and the most specific class that it is known to have.
    pub(crate) fn receiver(&mut self, scope: &Scope, receiver: Option<&Expr>, declaring: ClassId) -> (Term, ClassId) {
        let Some(receiver) = receiver else { return (null(), declaring) };
        let object = self.dereferenced(scope, receiver);
        let known =
            if Some(&object) == scope.this.as_ref() { Some(scope.this_class) } else { class_of(self.db, &receiver.ty) };
        (object, known.filter(|it| extends(self.db, *it, declaring)).unwrap_or(declaring))
    }

    /// Whether static types can be assumed here. They cannot if a cast may be guarded by a condition, and only a scope
    /// that checks its expression tracks such guards.
    fn trusts_static_types(&self, scope: &Scope) -> bool {
        scope.in_code
            && scope.guards.is_empty()
            && (scope.is_operand || scope.is_checked || !self.vocabulary.tests_types)
    }

    /// Assumes the static type of a generic value, which is more specific than its erased declared type.
    pub(crate) fn learn_generic_type(&mut self, scope: &Scope, value: &Term, declared: &Type, actual: &Type) {
        if scope.is_ground(value)
            && !scope.is_operand
            && declared != actual
            && is_reference(actual)
            && !has_unchecked_casts(self.db, self.class)
            && !self.vocabulary.is_polluted
            && self.trusts_static_types(scope)
        {
            let typed = self.has_type(value, actual);
            self.learn(scope, value, typed);
        }
    }

    pub(crate) fn read_field(&mut self, scope: &Scope, id: FieldId, object: &Term, receiver: ClassId) -> Term {
        let (declared, heap_field) = (field(self.db, id), HeapField::Declared(id));
        let is_being_made =
            id.class == self.class && self.is_starting || self.established.initializing == Some(id.class);
        if declared.flags.contains(Flags::ENUM_CONSTANT) && !is_being_made {
            return self.enum_constant(id);
        }
        if let Some(value) = self.by_default(scope, id, object) {
            return value;
        }
        // javac writes the value of a constant in place of each read, even one that comes before the initializer.
        if let Some(constant) = jvouch_semantics::constant_value(self.db, id) {
            return self.constant(&constant);
        }
        if let Some(variable) = self.established.field_so_far(object, id) {
            return Term::from(variable);
        }
        if scope.this_is_unborn
            && scope.this.as_ref() == Some(object)
            && is_reference(&declared.ty)
            && is_seen(self.db, id.class)
        {
            return null();
        }
        let value = self.load(heap_field, object, &scope.now);
        self.note_shared_read(scope, id, object, &value);
        if scope.is_symbolic() {
            return value;
        }
        if scope.is_ground(object) {
            let known = self.field_facts(scope, id, object, &value);
            self.assume(known);
            self.recall_entry_value(scope, heap_field, object, None);
            let exact =
                is_source(self.db, id.class).then(|| contents(self.db, id).class.as_ref()?.class_id()).flatten();
            exact.into_iter().for_each(|class| self.assume_built_in_invariants(scope, &value, class));
            self.assume_invariants_on_read(scope, heap_field, object, receiver);
            self.recall_established(scope, id, object, &value);
            self.recall_no_nulls(scope, id, object, &value);
        } else {
            self.describe_field(scope, id);
        }
        value
    }

    /// Assumes that a private collection which is never given null holds no null value or key.
    fn recall_no_nulls(&mut self, scope: &Scope, id: FieldId, object: &Term, value: &Term) {
        let db = self.db;
        let Some(known) = field(db, id).ty.class_id().filter(|_| jvouch_escape::is_never_given_null(db, id)) else {
            return;
        };
        // Under a quantifier, a call yields its value without the rest of its postcondition, so that is stated
        // separately.
        let in_full = (!scope.binders.is_empty()).then_some("storesNoNull");
        for method in
            ["holdsNoNull", "lacksNullKey"].into_iter().chain(in_full).filter_map(|it| nullary_method(db, known, it))
        {
            let asked = super::PureCall {
                method,
                receiver: Some((value.clone(), known)),
                arguments: Vec::new(),
                is_super: false,
            };
            let exists = object.less(&self.allocation(&scope.now)).and(&non_null(value));
            let holds = self.pure_call(&Scope { is_checked: false, ..self.nested_scope(scope, known, None) }, &asked);
            self.emit(Statement::Background(exists.implies(&holds)));
        }
    }

    /// Assumes that the location's value on entry was already allocated then. If the location is unchanged, its value
    /// therefore differs from every new object.
    fn recall_entry_value(&mut self, scope: &Scope, heap_field: HeapField, object: &Term, index: Option<&Term>) {
        let (ty, entry) = (self.field_type(heap_field), self.activation.entry.clone());
        let holds_objects = is_reference(&ty) && !is_immutable(&ty) || ty == Type::Spec(SpecType::LocSet);
        if !holds_objects
            || !self.vocabulary.allocates
            || matches!(scope.now, Snapshot::Entry(_))
            || self.may_be_given_late(heap_field)
        {
            return;
        }
        let held = self.load(heap_field, object, &entry);
        let held = index.map_or(held.clone(), |it| held.select(it));
        let next = self.allocation(&entry);
        let is_old = if is_reference(&ty) { held.less(&next) } else { self.is_valid(&held, &ty, &entry) };
        self.assume(object.less(&next).implies(&is_old));
    }

    /// Whether the static field's class may be initialized during this activation, and store an object from other code
    /// in it.
    fn may_be_given_late(&self, heap_field: HeapField) -> bool {
        let (db, HeapField::Declared(id)) = (self.db, heap_field) else { return false };
        let stored = || summary(db, Node::StaticInitializers(id.class)).stored.get(&heap_field);
        heap_field.is_static(db)
            && jvouch_effects::class_start(db, self.class, id.class).is_some()
            && stored().is_some_and(|it| it.iter().any(|it| *it != jvouch_effects::Object::Fresh))
    }

    /// States what is known of the field in every object.
    pub(crate) fn describe_field(&mut self, scope: &Scope, id: FieldId) {
        let (bound, any) = self.bound(Sort::Int);
        let value = self.load(HeapField::Declared(id), &any, &scope.now);
        let known = any.less(&self.allocation(&scope.now)).implies(&self.field_facts(scope, id, &any, &value));
        if known.as_bool().is_none() {
            self.emit(Statement::Background(Term::for_each(vec![bound], &value, known)));
        }
    }

    fn field_facts(&mut self, scope: &Scope, id: FieldId, object: &Term, value: &Term) -> Term {
        let declared = field(self.db, id);
        // A model field may be outside its type's range, since arithmetic in specs is unbounded.
        let is_unbounded = declared.flags.contains(Flags::MODEL) && declared.ty.is_integral();
        let valid = if is_unbounded { Term::bool(true) } else { self.is_valid(value, &declared.ty, &scope.now) };
        // Under `\old` the object may not exist yet, and its final fields may then refer to objects that do not either.
        let exists = if scope.in_old && !HeapField::Declared(id).is_static(self.db) {
            object.less(&self.allocation(&scope.now))
        } else {
            Term::bool(true)
        };
        let is_set = is_non_null_field(self.db, id) || self.is_always_set(id);
        let is_set = if is_set { self.may_be_unset(id, object).or(&non_null(value)) } else { Term::bool(true) };
        exists.implies(&Term::all([valid, is_set, non_null(value).implies(&self.assigned_contents(id, object, value))]))
    }

    /// Whether the field is final, and no method can run before it has its value.
    pub fn is_settled(&self, id: FieldId) -> bool {
        let heap_field = HeapField::Declared(id);
        if !heap_field.is_final(self.db) || !is_source(self.db, id.class) {
            return heap_field.is_final(self.db);
        }
        if heap_field.is_static(self.db) {
            return is_set_first(self.db, id) && !self.may_be_read_by_callback(id);
        }
        let constructors =
            class(self.db, id.class).into_iter().flat_map(|it| &it.methods).filter(|it| it.is_constructor());
        // An anonymous class has no constructor of its own.
        let anonymous = class(self.db, id.class)
            .filter(|it| it.nesting == Nesting::Anonymous)
            .and_then(|it| it.superclass.as_ref());
        let inherited = anonymous
            .and_then(|it| class(self.db, it.class))
            .into_iter()
            .flat_map(|it| &it.methods)
            .filter(|it| it.is_constructor());
        let mut nodes =
            constructors.chain(inherited).map(|it| Node::Method(it.id)).chain([Node::InstanceInitializers(id.class)]);
        !nodes.any(|it| summary(self.db, it).traits.contains(Traits::LEAKS_THIS))
    }

    /// Whether a library that is called before the static field is set may run code that reads it.
    fn may_be_read_by_callback(&self, id: FieldId) -> bool {
        let (db, own) = (self.db, initializers(self.db, id.class, true));
        let end = own
            .iter()
            .position(|it| it.owner == jvouch_semantics::tree::Owner::Field(id))
            .map_or(own.len(), |it| it + 1);
        let inherited = supertypes(db, id.class)[1..].iter().flat_map(|it| initializers(db, *it, true));
        let reads = |it: &jvouch_effects::Step| {
            let run = summary(db, it.node);
            run.reads.contains_key(&HeapField::Declared(id))
                || run.traits.contains(Traits::READS_ANYTHING) && !jvouch_effects::callbacks(db, it.node).is_empty()
        };
        let calls_back = |stmt: &jvouch_core::Stmt| {
            stmt.call().is_some_and(|it| jvouch_effects::CallSite::of(it).steps(db, id.class).iter().any(reads))
        };
        inherited
            .chain(own[..end].iter().copied())
            .filter_map(|it| jvouch_core::body(db, it.owner))
            .any(|it| it.has(calls_back))
    }

    /// Whether the field is only ever assigned non-null values, and is assigned before other code can see it.
    fn is_always_set(&self, id: FieldId) -> bool {
        if !is_source(self.db, id.class) || !contents(self.db, id).is_never_null {
            return false;
        }
        if HeapField::Declared(id).is_static(self.db) {
            return is_set_first(self.db, id) && !self.may_be_read_by_callback(id);
        }
        let leaks = |node| summary(self.db, node).traits.contains(Traits::LEAKS_THIS);
        let Some(declared) = class(self.db, id.class).filter(|it| it.nesting != Nesting::Anonymous) else {
            return false;
        };
        let mut constructors = declared.methods.iter().filter(|it| it.is_constructor()).map(|it| it.id);
        if !has_initializer(self.db, id) {
            return HeapField::Declared(id).is_final(self.db) && !constructors.any(|it| leaks(Node::Method(it)));
        }
        let mut superconstructors =
            constructors.filter_map(|it| delegation(self.db, it)).filter(|it| it.class != id.class);
        !leaks(Node::InstanceInitializers(id.class)) && !superconstructors.any(|it| leaks(Node::Method(it)))
    }

    /// The facts about a field's object that follow from all assignments to the field. For example, a list that never
    /// escapes from the private field `a` differs from the one in `b`.
    fn assigned_contents(&mut self, id: FieldId, object: &Term, value: &Term) -> Term {
        let ty = &field(self.db, id).ty;
        if !is_source(self.db, id.class) || is_immutable(ty) {
            return Term::bool(true);
        }
        let (known, mut facts) = (contents(self.db, id), Vec::new());
        facts.extend(
            known
                .class
                .as_ref()
                .filter(|_| !ty.element().is_some_and(Type::is_primitive))
                .map(|it| self.has_exact_class(value, it)),
        );
        facts.extend(known.length.map(|it| self.length(value).equals(&Term::int(it))));
        if known.is_new
            && self.vocabulary.allocates
            && self.activation.kind != Kind::Lambda
            && !HeapField::Declared(id).is_static(self.db)
        {
            let entry = self.activation.entry.clone();
            let first_new = self.allocation(&entry);
            facts.push(first_new.at_most(object).implies(&first_new.at_most(value)));
        }
        // This applies only to arrays and library objects, since the methods of the build's own classes may let `this`
        // escape.
        if ty.class_id().is_none_or(|it| !is_source(self.db, it))
            && known.class.as_ref().is_some_and(|it| it.class_id().is_none_or(|it| !is_source(self.db, it)))
            && is_confined(self.db, id)
        {
            let number = Term::int(self.numbering.heap_fields.insert_full(HeapField::Declared(id)).0);
            facts.push(self.apply("holder", &[value], Sort::Int).equals(&number));
            if !HeapField::Declared(id).is_static(self.db) {
                facts.push(self.apply("holding object", &[value], Sort::Int).equals(object));
            }
            let is_unshared = ty.element().is_none_or(is_reference) && jvouch_escape::is_unshared(self.db, id);
            facts.extend(is_unshared.then(|| self.is_unshared(value)));
        }
        Term::all(facts)
    }

    pub(crate) fn element_value(&mut self, scope: &Scope, array: &Expr, index: &Expr, expr: &Expr) -> Term {
        let (object, position) = (self.dereferenced(scope, array), self.term(scope, index));
        let (kind, length) = (ElementKind::of_array(&array.ty), self.length(&object));
        if scope.is_checked {
            self.learn(scope, &length, crate::Memory::length_range(&length));
        }
        self.require(
            scope,
            position.within(&null(), &length),
            undefined(expr, "the index in `{}` may be out of bounds"),
        );
        let region = Region::Range {
            kind: Some(kind),
            array: object.clone(),
            from: position.clone(),
            to: position.plus(&Term::int(1)),
        };
        self.limit_read(scope, &region, expr.span);
        self.read_element(scope, &array.ty, &object, &position)
    }

    pub(crate) fn read_element(&mut self, scope: &Scope, array_type: &Type, array: &Term, index: &Term) -> Term {
        let heap_field = HeapField::Elements(ElementKind::of_array(array_type));
        let component = self.heap_value(HeapVariable::Field(heap_field), &scope.now);
        let value = component.select(array).select(index);
        if scope.is_symbolic() {
            return value;
        }
        let declared = self.field_type(heap_field);
        let (bound, place) = match (scope.is_ground(array), scope.is_ground(index)) {
            (true, true) => {
                (Vec::new(), Place { heap_field: Some(heap_field), object: array.clone(), code: index.clone() })
            }
            (true, false) => self.any_place_in(heap_field, Some(array)),
            (false, _) => self.any_place_in(heap_field, None),
        };
        let element = self.value_at(&component, &place);
        let mut known = self.is_valid(&element, &declared, &scope.now);
        if is_reference(&declared) {
            // The array's static type may come from a guarded cast, so the element's type is assumed only if the array
            // has that type.
            let is_such = if self.trusts_static_types(scope) && bound.is_empty() {
                Term::bool(true)
            } else {
                self.has_type(&place.object, array_type)
            };
            let typed = array_type.element().map_or(Term::bool(true), |it| self.has_type(&element, it));
            let is_typed_array =
                scope.is_ground(array) || self.vocabulary.tests_types || self.vocabulary.types.len() > 1;
            known = known.and(&if is_typed_array { is_such.implies(&typed) } else { Term::bool(true) });
            if self.vocabulary.tests_types {
                let (array_class, class) = (self.class_of(&place.object), self.class_of(&element));
                let component = self.component_of(&array_class);
                known = known.and(&is_null(&element).or(&self.is_storable(&class, &component)));
            }
            known = place.object.less(&self.allocation(&scope.now)).implies(&known);
        }
        if bound.is_empty() {
            self.assume(known);
            self.recall_entry_value(scope, heap_field, array, Some(index));
        } else if known.as_bool().is_none() {
            self.emit(Statement::Background(Term::for_each(bound, &element, known)));
        }
        value
    }

    /// The value of a model field: its representation in the object's class or, if there is none, a stored value.
    fn model_field(&mut self, scope: &Scope, id: FieldId, object: &Term, receiver: ClassId, expr: &Expr) -> Term {
        let (symbol, ty) = (Symbol::Model(id), &field(self.db, id).ty);
        let representations = representations(self.db, id, receiver);
        if self.symbols.is_expanding(symbol) {
            // Within its own `such_that`, the field is the value that is being described.
            return match representations.iter().any(|(_, (_, such_that))| *such_that) {
                true => self.chosen_value(scope, id, object, receiver),
                false => self.unsupported(expr.span, "a model field whose representation is recursive", sort_of(ty)),
            };
        }
        let this = (!HeapField::Declared(id).is_static(self.db)).then_some(object);
        self.assume_invariants_on_read(scope, HeapField::Declared(id), object, receiver);
        self.reveal(receiver, id);
        let mut choices = Vec::new();
        for (class, (value, such_that)) in representations {
            if !self.is_usable(value) || self.hides(id, class, receiver) {
                continue;
            }
            let applies = self.is_instance_of(object, receiver, class);
            let mut inner = self.nested_scope(scope, class, this);
            inner.this_class = if extends(self.db, receiver, class) { receiver } else { class };
            let meaning = self.expanding(symbol, |this| this.term(&inner, value));
            if such_that {
                let heap_field = self.load(HeapField::Declared(id), object, &scope.now);
                self.learn(scope, &heap_field, applies.implies(&meaning));
            } else if applies.as_bool() == Some(true) {
                return choices.into_iter().rfold(meaning, |rest, (it, value): (Term, Term)| it.choose(&value, &rest));
            } else {
                choices.push((applies, meaning));
            }
        }
        let own = if *ty == Type::Spec(SpecType::DataGroup) {
            null()
        } else {
            self.stored_model(scope, id, object, receiver)
        };
        choices.into_iter().rfold(own, |rest, (applies, value)| applies.choose(&value, &rest))
    }

    /// The value of a model field that no equation represents.
    fn stored_model(&mut self, scope: &Scope, id: FieldId, object: &Term, receiver: ClassId) -> Term {
        let (stored, chosen) =
            (self.read_field(scope, id, object, receiver), self.chosen_value(scope, id, object, receiver));
        if chosen != stored && !scope.is_symbolic() && scope.is_ground(object) {
            let known = self.field_facts(scope, id, object, &chosen);
            self.assume(known);
        }
        chosen
    }
}
