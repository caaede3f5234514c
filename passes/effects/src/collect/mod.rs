//! Turns core and specs into facts.

mod calls;
mod code;
mod expressions;
mod places;

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, Span, StateId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field, method};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::calls::{CallSite, class_start};
use crate::facts::{CallFact, Edge, Fact, Facts, Value};
use crate::node::{Binding, Carry, Node, Step};
use crate::summary::{Root, Traits};

pub(crate) struct Collector<'db> {
    pub db: &'db dyn Db,
    pub class: ClassId,
    pub this: Value,
    pub locals: FxHashMap<LocalId, Value>,
    /// Which effects of the code being walked are recorded. A contract may replace its writes or throws.
    pub carry: Carry,
    pub in_spec: bool,
    /// Whether the code is specified, and so assumes that enum constants are initialized.
    pub is_specified: bool,
    /// Whether the code is proved to pass its run-time checks.
    pub is_checked: bool,
    pub out: Facts,
    /// The variables that are reassigned.
    assigned: FxHashSet<LocalId>,
    /// Whether a thrown value is being built. Objects created for it can reach a result only through a `catch`.
    in_throw: bool,
    /// Whether an exception's message is being built. No proof depends on that text.
    in_message: bool,
    caught: Vec<ClassId>,
    /// The model fields and states whose definitions are being walked.
    expanding: Vec<HeapField>,
}

impl<'db> Collector<'db> {
    pub fn new(db: &'db dyn Db, class: ClassId) -> Collector<'db> {
        let (this, carry) = (Value::Root(Root::This), Carry::all());
        let (locals, out, assigned, caught, expanding) = Default::default();
        let [in_spec, in_throw, is_specified, is_checked] = [false; 4];
        Collector {
            db,
            class,
            this,
            locals,
            carry,
            in_spec,
            is_specified,
            is_checked,
            out,
            assigned,
            in_throw,
            in_message: false,
            caught,
            expanding,
        }
    }

    pub fn push(&mut self, fact: Fact) {
        let needed = match &fact {
            Fact::Write { .. } => Carry::WRITES,
            Fact::Throw(class) if self.caught.iter().any(|it| extends(self.db, *class, *it)) => return,
            Fact::Throw(_) => Carry::THROWS,
            _ => Carry::empty(),
        };
        if self.carry.contains(needed) {
            self.out.facts.push(fact);
        }
    }

    fn temporary(&mut self) -> u32 {
        self.out.temporaries += 1;
        self.out.temporaries - 1
    }

    fn union(&mut self, values: &[Value]) -> Value {
        let to = self.temporary();
        values.iter().for_each(|from| self.push(Fact::Copy { to, from: *from }));
        Value::Temporary(to)
    }

    fn declare(&mut self, variable: &Variable, value: Value) {
        let may_change = self.assigned.contains(&variable.id) || variable.flags.contains(Flags::GHOST);
        let value = match value {
            _ if is_immutable(&variable.ty) => Value::Inert,
            _ if may_change => self.union(&[value]),
            _ => value,
        };
        self.locals.insert(variable.id, value);
    }

    fn assign_local(&mut self, id: LocalId, value: Value) {
        if let Some(&Value::Temporary(to)) = self.locals.get(&id) {
            self.push(Fact::Copy { to, from: value });
        }
    }

    pub fn throws(&mut self, types: &[Type]) {
        for ty in types {
            self.push(Fact::Throw(class_of(self.db, ty).unwrap_or_else(|| ClassId::named(THROWABLE))));
        }
    }

    pub fn throws_anything(&mut self, it_may: bool) {
        if it_may {
            [RUNTIME_EXCEPTION, ERROR].into_iter().for_each(|it| self.push(Fact::Throw(ClassId::named(it))));
        }
    }

    /// Assumes the worst case: the code may have any effect.
    pub fn anything(&mut self) {
        self.out.traits = Traits::all();
        self.push(Fact::Return(Value::Any));
        self.throws_anything(true);
        self.run_all([Node::Callbacks], Binding::Any);
    }
}

/// Whether the written frame names each location by a path, so that a summary can hold it.
pub(crate) fn has_simple_frame(called: &Contract) -> bool {
    let is_simple = |it: &&Location| {
        matches!(it.kind, LocationKind::Field { .. } | LocationKind::Elements { .. } | LocationKind::AllFields(_))
    };
    called.is_pure
        || called.has_frame()
            && called.cases.iter().filter_map(|it| called.frame_of(it)).all(|it| it.iter().all(is_simple))
}
