//! Rewriting the fields, classes and nodes that facts name, on their way to a file and back.

use crate::facts::{CallFact, Fact, Facts, Start};

/// Translates the names of heap fields, fields, classes and nodes from one scheme to another.
pub(super) trait Rename<S, F, C, N> {
    type HeapField;
    type Field;
    type Class;
    type Node;

    fn slot(&mut self, slot: &S) -> Option<Self::HeapField>;
    fn field(&mut self, field: &F) -> Option<Self::Field>;
    fn class(&mut self, class: &C) -> Option<Self::Class>;
    fn node(&mut self, node: &N) -> Option<Self::Node>;

    /// Returns `None` if anything has no name in the other scheme.
    #[allow(clippy::type_complexity)]
    fn facts(
        &mut self,
        old: &Facts<S, F, C, N>,
    ) -> Option<Facts<Self::HeapField, Self::Field, Self::Class, Self::Node>> {
        let mut facts = Vec::with_capacity(old.facts.len());
        for fact in &old.facts {
            facts.push(match fact {
                Fact::Copy { to, from } => Fact::Copy { to: *to, from: *from },
                Fact::Load { to, object, slot, is_own } => {
                    Fact::Load { to: *to, object: *object, slot: self.slot(slot)?, is_own: *is_own }
                }
                Fact::Store { slot, value } => Fact::Store { slot: self.slot(slot)?, value: *value },
                Fact::Read { object, slot } => Fact::Read { object: *object, slot: self.slot(slot)? },
                Fact::Write { object, slot } => Fact::Write { object: *object, slot: self.slot(slot)? },
                Fact::Assume { object, class } => Fact::Assume { object: *object, class: self.class(class)? },
                Fact::Need { object, field } => Fact::Need { object: *object, field: self.field(field)? },
                Fact::Return(value) => Fact::Return(*value),
                Fact::Throw(class) => Fact::Throw(self.class(class)?),
                Fact::Call(call) => Fact::Call(Box::new(self.call(call)?)),
            });
        }
        let starts = match &old.starts {
            None => None,
            Some(Start::Instance(class)) => Some(Start::Instance(self.class(class)?)),
            Some(Start::Class(class)) => Some(Start::Class(self.class(class)?)),
        };
        Some(Facts { facts, temporaries: old.temporaries, traits: old.traits, starts, is_helper: old.is_helper })
    }

    fn call(&mut self, old: &CallFact<C, N>) -> Option<CallFact<Self::Class, Self::Node>> {
        Some(CallFact {
            node: self.node(&old.node)?,
            this: old.this,
            arguments: old.arguments.clone(),
            result: old.result,
            carry: old.carry,
            caught: old.caught.iter().map(|class| self.class(class)).collect::<Option<_>>()?,
            edge: old.edge,
        })
    }
}
