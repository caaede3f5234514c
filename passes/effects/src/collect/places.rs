//! The facts of reads and writes, in code and in frames.

use super::*;
use crate::facts::Start;

impl Collector<'_> {
    pub(super) fn description(&mut self, description: &Description) {
        for (target, state) in description.atoms() {
            let object = self.expr(target);
            if let State::Declared(state) = state {
                self.state(object, state, class_of(self.db, &target.ty).unwrap_or(state.class));
            }
        }
    }

    fn state(&mut self, object: Value, state: StateId, receiver: ClassId) {
        self.access(object, HeapField::State(state), Some(receiver), &Type::Void);
        for (class, definition) in state_definitions(self.db, state, receiver) {
            self.expand(HeapField::State(state), class, object, |this| this.description(definition));
        }
    }

    /// Walks the definition of a model field or state, in its own class. A recursive use is walked once more, for any
    /// object.
    fn expand(&mut self, defined: HeapField, class: ClassId, object: Value, walk: impl FnOnce(&mut Self)) {
        let object = match self.expanding.iter().filter(|it| **it == defined).count() {
            0 => object,
            1 => Value::Any,
            _ => return,
        };
        self.expanding.push(defined);
        let outer = (self.class, self.this, std::mem::take(&mut self.locals), self.in_spec);
        (self.class, self.this, self.in_spec) = (class, object, true);
        walk(self);
        (self.class, self.this, self.locals, self.in_spec) = outer;
        self.expanding.pop();
    }

    /// The object, field and static class of a field or element.
    pub(super) fn place(&mut self, expr: &Expr) -> (Value, HeapField, Option<ClassId>) {
        match &expr.kind {
            ExprKind::Field { receiver, field } => self.field_place(receiver.as_deref(), *field),
            ExprKind::Element { array, index } => {
                self.expr(index);
                (self.expr(array), HeapField::Elements(ElementKind::of_array(&array.ty)), None)
            }
            _ => (Value::Any, HeapField::Hidden, None),
        }
    }

    fn field_place(&mut self, receiver: Option<&Expr>, id: FieldId) -> (Value, HeapField, Option<ClassId>) {
        let (db, declared) = (self.db, field(self.db, id));
        let is_collection = || declared.ty.class_id().is_some_and(|it| is_in_jdk(db, it) && holds_elements(db, it));
        let is_concurrent =
            || contents(db, id).class.iter().filter_map(Type::class_id).any(|it| concurrent_class(db, it).is_some());
        if !self.in_spec
            && (declared.flags.contains(Flags::VOLATILE)
                || is_source(db, id.class) && is_collection() && is_concurrent())
        {
            self.out.traits |= Traits::SYNCHRONIZES;
        }
        let Some(receiver) = receiver else {
            return (Value::Root(Root::Statics), HeapField::Declared(id), None);
        };
        let object = if is_this(receiver) { self.evaluate(receiver) } else { self.expr(receiver) };
        (object, HeapField::Declared(id), class_of(self.db, &receiver.ty))
    }

    pub(super) fn access(&mut self, object: Value, slot: HeapField, receiver: Option<ClassId>, ty: &Type) -> Value {
        if !self.out.is_helper {
            for class in assumed_on_read(self.db, slot, receiver) {
                self.push(Fact::Assume { object, class });
            }
        }
        if let HeapField::Declared(model) = slot
            && field(self.db, model).flags.contains(Flags::MODEL)
        {
            for (class, (value, _)) in representations(self.db, model, receiver.unwrap_or(model.class)) {
                self.expand(slot, class, object, |this| _ = this.expr(value));
            }
            self.push(Fact::Read { object, slot });
            return Value::Any;
        }
        self.read(object, slot, ty)
    }

    pub fn read(&mut self, object: Value, slot: HeapField, ty: &Type) -> Value {
        self.push(Fact::Read { object, slot });
        if let HeapField::Declared(field) = slot {
            self.need(object, field);
        }
        if is_immutable(ty) {
            return Value::Inert;
        }
        let to = self.temporary();
        let is_own = !matches!(slot, HeapField::Declared(id) if !is_seen(self.db, id.class));
        self.push(Fact::Load { to, object, slot, is_own });
        Value::Temporary(to)
    }

    pub(super) fn need(&mut self, object: Value, id: FieldId) {
        if is_source(self.db, id.class) && is_non_null_field(self.db, id) {
            self.push(Fact::Need { object, field: id });
        }
    }

    pub(super) fn assign(&mut self, target: &Expr, value: &Expr) -> Value {
        let value = self.expr(value);
        match &target.kind {
            ExprKind::Local(local) => self.assign_local(*local, value),
            _ => {
                if let ExprKind::Element { array, .. } = &target.kind {
                    self.write_within(array);
                }
                let (object, slot, receiver) = self.place(target);
                self.write(object, slot, receiver, value);
            }
        }
        value
    }

    pub fn write(&mut self, object: Value, slot: HeapField, receiver: Option<ClassId>, value: Value) {
        self.push(Fact::Write { object, slot });
        if value != Value::Inert {
            self.push(Fact::Store { slot, value });
        }
        // A constructor assumes no invariant of its own object, not even that of a subclass.
        let is_unfinished = object == Value::Root(Root::This) && matches!(self.out.starts, Some(Start::Instance(_)));
        for class in dependent_invariants(self.db, slot, receiver).into_iter().filter(|_| !is_unfinished) {
            self.push(Fact::Assume { object, class });
        }
        if let HeapField::Declared(id) = slot {
            dependent_models(self.db, id)
                .into_iter()
                .for_each(|it| self.push(Fact::Write { object, slot: HeapField::Declared(it) }));
        }
    }

    /// If the user's collection class keeps its contents in its own fields, a write inside one of them changes those
    /// contents.
    pub(super) fn write_within(&mut self, held: &Expr) {
        if let ExprKind::Field { receiver: Some(receiver), field } = &held.kind
            && is_this(receiver)
            && is_source(self.db, field.class)
        {
            let object = self.evaluate(receiver);
            for &contents in self_kept_contents(self.db, field.class) {
                self.push(Fact::Write { object, slot: HeapField::Declared(contents) });
            }
        }
    }

    /// Records a write to a location that a frame lists.
    pub fn location(&mut self, location: &Location) {
        match &location.kind {
            LocationKind::Field { receiver, field: id } => {
                let (object, slot, class) = self.field_place(receiver.as_ref(), *id);
                self.push(Fact::Write { object, slot });
                for (class, member) in group_members(self.db, *id, class.unwrap_or(id.class)) {
                    // A static data group includes its members in every instance.
                    let object = if slot.is_static(self.db) { Value::Any } else { object };
                    self.expand(slot, class, object, |this| this.location(member));
                }
            }
            LocationKind::Elements { array, .. } => {
                let object = self.expr(array);
                let kinds = if matches!(array.ty, Type::Array(_)) {
                    vec![ElementKind::of_array(&array.ty)]
                } else {
                    ElementKind::all()
                };
                kinds.into_iter().for_each(|kind| self.push(Fact::Write { object, slot: HeapField::Elements(kind) }));
            }
            LocationKind::AllFields(owner) => {
                let object = self.expr(owner);
                if may_hide_library_state(self.db, &owner.ty) {
                    self.out.traits |= Traits::OPAQUE;
                }
                if class_of(self.db, &owner.ty)
                    .is_some_and(|it| [OBJECT, "java/lang/Cloneable", "java/io/Serializable"].contains(&&*it.0))
                {
                    ElementKind::all()
                        .into_iter()
                        .for_each(|kind| self.push(Fact::Write { object, slot: HeapField::Elements(kind) }));
                }
                heap_fields_of(self.db, &owner.ty).into_iter().for_each(|slot| self.push(Fact::Write { object, slot }));
            }
            LocationKind::Local(_) => {}
            LocationKind::Everything | LocationKind::AllStatics(_) | LocationKind::Set(_) => {
                self.out.traits |= Traits::WRITES_ANYTHING;
            }
        }
    }
}

/// Whether a value of the type may have ghost state of the JDK that the type does not show.
fn may_hide_library_state(db: &dyn Db, ty: &Type) -> bool {
    let Some(declared) = class_of(db, ty).and_then(|it| jvouch_semantics::class(db, it)) else { return false };
    let is_general = declared.id.0 == OBJECT || declared.is_interface() || declared.flags.contains(Flags::ABSTRACT);
    let above = supertypes(db, declared.id).iter().filter_map(|it| jvouch_semantics::class(db, *it));
    let shows_state =
        above.flat_map(|it| &it.fields).any(|it| it.flags & (Flags::GHOST | Flags::FINAL) == Flags::GHOST);
    is_general && is_in_jdk(db, declared.id) && !shows_state
}
