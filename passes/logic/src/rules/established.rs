//! Replays earlier runs of constructors and initializers, to learn the values that they gave to final fields.
//!
//! Such a run took place in an earlier heap, so only what it says about final fields still holds.

use jvouch_contracts::{HeapField, extends};
use jvouch_core::{Body, Call};
use jvouch_ir::{Label, Sort, Statement, Term, Variable};
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};

use crate::emitter::null;
use crate::memory::{HeapVariable, Snapshot};
use crate::terms::Construction;
use crate::vocabulary::Map;
use crate::{Checking, Client, Frame, Invocation, Logic, Role, inline, within};

/// Prepares code that runs any one of the constructors. `constructors` must list all that the class has.
pub fn replay_constructor<'db, C: Client<'db>>(
    client: &mut C,
    class: ClassId,
    constructors: &[(MethodId, &'db Body)],
    run: impl Fn(&mut C, &'db Body, &Variable, Label),
) {
    let made = client.out().variable("made", Sort::Int);
    let object = Term::from(&made);
    let (code, _) = client.capture(|client| {
        in_earlier_heap(client, None, |client| {
            client.logic().start_construction(class, &object);
            client.labelled(|client, done| {
                for &(id, body) in constructors {
                    client.maybe(|client| {
                        let (logic, span) = (client.logic(), body.end);
                        let operand = |ty: &Type| Expr::new(ExprKind::Error, ty.clone(), span);
                        let arguments = body.parameters.iter().map(|it| operand(&it.ty)).collect();
                        let call =
                            Call { method: id, dispatch: None, receiver: None, arguments, throws: Vec::new(), span };
                        let values: Vec<Term> =
                            body.parameters.iter().map(|it| logic.any_value(&it.name, &it.ty)).collect();
                        let invocation =
                            Invocation { role: Role::New, ..logic.invocation_of(&call, Some(object.clone()), &values) };
                        inline(client, &invocation, body, Checking::Replayed(span), |it, result, end| {
                            run(it, body, result, end)
                        });
                        client.out().exit(done);
                    });
                }
                client.out().stop();
            });
            client.logic().keep_final_fields();
        })
    });
    client.logic().established.constructors.insert(class, (made, code));
}

/// Replays the initializer of a static final field, guarded by a flag that is assumed wherever the unit finds the field
/// set.
pub fn replay_initializer<'db, C: Client<'db>>(client: &mut C, id: FieldId, run: impl FnOnce(&mut C)) {
    let logic = client.logic();
    let (has_run, scope) = (logic.arbitrary("has run", Sort::Bool), logic.class_scope(logic.class, None));
    let is_constant = jvouch_contracts::enum_constants(logic.db, id.class).contains(&id);
    let value =
        if is_constant { logic.enum_constant(id) } else { logic.load(HeapField::Declared(id), &null(), &scope.now) };
    let frame = Frame::of(logic.db, id.class, None).for_initializer(logic.db, Owner::Field(id));
    let mut heap = Map::default();
    client.when(has_run.clone(), |client| {
        heap = in_earlier_heap(client, Some(id), |client| {
            within(client, frame, Checking::InPlace, run);
            let logic = client.logic();
            let assigned = logic.load(HeapField::Declared(id), &null(), &Snapshot::Current);
            logic.assume(value.equals(&assigned));
        });
    });
    client.logic().established.initializers.insert(id, (has_run, heap));
}

/// Replays `run` in a separate heap, and returns that heap. The static field `unset`, and those after it in its class,
/// have not been initialized there.
fn in_earlier_heap<'db, C: Client<'db>>(
    client: &mut C,
    unset: Option<FieldId>,
    run: impl FnOnce(&mut C),
) -> Map<HeapVariable, Variable> {
    let logic = client.logic();
    let (present, origin) = (std::mem::take(&mut logic.heap), logic.origin.clone());
    for (&component, variable) in &present {
        let is_starting = |id: FieldId| logic.is_starting && extends(logic.db, logic.class, id.class);
        if matches!(component, HeapVariable::Field(HeapField::Declared(id)) if unset.is_none_or(|it| it.class != id.class || !HeapField::Declared(id).is_static(logic.db) || id.index < it.index) && !is_starting(id) && logic.is_settled(id))
        {
            logic.heap.insert(component, variable.clone());
        } else {
            let earlier = logic.heap_variable(component);
            logic.emit(Statement::Havoc(earlier));
        }
    }
    let next = logic.allocation(&Snapshot::Current);
    logic.assume(null().less(&next));
    logic.origin = Snapshot::Saved(logic.save([HeapVariable::Allocation]));
    (logic.is_replaying, logic.established.is_midway) = (true, true);
    logic.established.initializing = unset.map(|it| it.class);
    run(client);
    let logic = client.logic();
    (logic.is_replaying, logic.established.is_midway, logic.origin) = (false, false, origin);
    logic.established.initializing = None;
    let earlier = std::mem::replace(&mut logic.heap, present);
    logic.vocabulary.components.clone().into_iter().for_each(|it| _ = logic.heap_variable(it));
    earlier
}

impl Logic<'_> {
    /// Ends a replayed construction, and keeps only the values of final fields, since the others may have changed.
    fn keep_final_fields(&mut self) {
        let Construction { object, fields } = self.established.constructions.pop().expect("one was started");
        for heap_field in self.known_fields() {
            let HeapField::Declared(id) = heap_field else { continue };
            if let Some(variable) = fields.get(&id).filter(|_| self.is_settled(id)) {
                let value = self.load(heap_field, &object, &Snapshot::Current);
                self.assume(value.equals(&Term::from(variable)));
            }
        }
    }

    /// Replays the constructors once for an object whose term stays the same throughout the unit, such as `this`.
    pub(crate) fn recall_constructors_of(&mut self, object: &Term, ty: &Type) {
        let Some(known) = ty.class_id() else { return };
        let classes: Vec<ClassId> =
            self.established.constructors.keys().copied().filter(|it| extends(self.db, known, *it)).collect();
        for class in classes {
            self.recall_constructor(class, object);
            self.established.recalled.insert((class, object.clone()));
        }
    }
}
