//! Reads of shared fields.

use jvouch_contracts::*;
use jvouch_ir::Term;
use jvouch_semantics::field;
use jvouch_semantics::model::{FieldId, Span};
use jvouch_threads::{Guard, sharing_for_proof};

use crate::memory::HeapVariable;
use crate::non_null;
use crate::terms::{Scope, Translator};

impl Translator<'_> {
    /// Whether the current expression is a spec, is in specified code, or is replayed for specified code.
    fn relies_on_reads(&self, scope: &Scope) -> bool {
        let is_for_specified = self.activation.span.is_some()
            && self.activation.method.is_some_and(|it| jvouch_contracts::is_specified(self.db, it));
        !scope.is_operand || self.frame.is_specified || self.is_replaying && is_for_specified
    }

    /// After a read of a field, reports the races that would invalidate the proof.
    pub(crate) fn note_shared_read(&mut self, scope: &Scope, id: FieldId, object: &Term, value: &Term) {
        // A racy number or string can be treated as arbitrary, but a racy object may be seen half constructed.
        let is_relied_on = !scope.is_operand || self.frame.is_specified && !is_immutable(&field(self.db, id).ty);
        self.shared
            .race_through_holder(self.db, id)
            .filter(|_| is_relied_on)
            .into_iter()
            .for_each(|it| self.report(it.clone()));
        let Some(sharing) = sharing_for_proof(self.db, id, self.shared.has_contents) else { return };
        let races = sharing
            .race
            .iter()
            .filter(|_| is_relied_on)
            .chain(sharing.content_race.iter().filter(|_| self.relies_on_reads(scope)));
        let is_read = |it: HeapField| {
            let is_users = matches!(it, HeapField::Declared(id) if is_seen(self.db, id.class));
            !is_users && self.relies_on_reads(scope) && self.heap.contains_key(&HeapVariable::Field(it))
        };
        let races = races.chain(sharing.state_races.iter().filter(|it| is_read(it.0)).map(|it| &it.1));
        races.cloned().collect::<Vec<_>>().into_iter().for_each(|it| self.report(it));
        if sharing.of_content.is_some() && !HeapField::Declared(id).is_static(self.db) {
            if self.activation.this.as_ref() != Some(object) && !self.is_replay_of_other_run() {
                self.vocabulary.other_holders.insert(id);
            }
            if sharing.is_kept_in {
                let is_holder = self.holder_of(id, value).equals(object);
                self.learn(scope, value, non_null(value).implies(&is_holder));
            }
        }
    }

    fn is_replay_of_other_run(&self) -> bool {
        self.activation.span.is_none()
    }

    /// Lets other threads run before the code reads a shared field. Returns an arbitrary value if the read races.
    pub(crate) fn before_shared_read(&mut self, id: FieldId, object: &Term, span: Span) -> Option<Term> {
        if self.shared.race_through_holder(self.db, id).is_some() {
            self.commit(&Term::bool(true));
            let ty = &field(self.db, id).ty;
            return Some(self.any_value("raced", ty));
        }
        let (sharing, ty) = (self.shared.of_field(id)?, &field(self.db, id).ty);
        let unguarded = sharing.unguarded_reads.iter().find(|it| it.span == span);
        // If the object has invariants, even unspecified code relies on them.
        let has_invariant =
            ty.class_id().is_some_and(|it| jvouch_contracts::binding_clauses(self.db, it, false).next().is_some());
        if let Some(race) = unguarded.filter(|_| self.frame.is_specified || has_invariant)
            && (!is_immutable(ty) || !dependent_invariants(self.db, HeapField::Declared(id), None).is_empty())
        {
            self.report(race.clone());
        }
        if unguarded.is_some()
            || sharing.race.is_some()
            || sharing.of_field == Some(Guard::Nothing) && !sharing.is_volatile && is_source(self.db, id.class)
        {
            self.commit(&Term::bool(true));
            return Some(self.any_value("raced", ty));
        }
        // Using the field's object without its guard is an error only in specified code. Elsewhere it is a step.
        let of_content = sharing.of_content.as_ref().filter(|_| !sharing.is_concurrent && !self.frame.is_specified);
        let of_field = sharing.of_field.as_ref().filter(|_| sharing.is_volatile || !is_source(self.db, id.class));
        let is_step = of_field.or(of_content).map(|it| self.is_protected(id, it, object).not())?;
        self.take_step(&is_step, span);
        self.commit(&is_step);
        None
    }

    /// Whether a write to the field is a step.
    pub(crate) fn is_visible_write(&mut self, id: FieldId, object: &Term) -> Term {
        match self
            .shared
            .of_field(id)
            .and_then(|it| it.of_field.as_ref().filter(|guard| it.is_volatile || **guard == Guard::Nothing))
        {
            Some(_) => self.is_protected(id, &Guard::Nothing, object).not(),
            None => Term::bool(false),
        }
    }
}
