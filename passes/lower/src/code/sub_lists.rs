//! A `subList` goes stale when its list is changed in any other way, and each use of it may then throw.

use jvouch_contracts::*;
use jvouch_effects::{Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::method;
use jvouch_semantics::model::{ClassId, Span};

use super::{Callee, Invocation};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region, View};

/// What [`Cell::SubLists`] says of an object.
const NO_SUB_LIST: i32 = 0;
const IN_STEP: i32 = 1;
const STALE: i32 = 2;

impl Lowerer<'_> {
    /// None in a unit that makes no `subList`.
    fn sub_lists(&mut self) -> Option<Term> {
        self.vocabulary.views.contains(Traits::MAKES_SUB_LIST).then(|| self.cell(Cell::SubLists, &View::Current))
    }

    pub fn start_sub_lists(&mut self) {
        if self.sub_lists().is_some() {
            let variable = self.cell_variable(Cell::SubLists);
            self.set(&variable, Term::constant_map(&Term::int(NO_SUB_LIST)));
        }
    }

    /// Gives every object a new standing, from itself and its old one.
    fn update_sub_lists(&mut self, standing: impl FnOnce(&mut Self, &Term, Term) -> Term) {
        let Some(old) = self.sub_lists() else { return };
        let (new, (bound, any)) = (self.arbitrary("sub-lists", old.sort().clone()), self.bound(Sort::Int));
        let updated = new.select(&any).equals(&standing(self, &any, old.select(&any)));
        self.assume(Term::for_each(vec![bound], &new.select(&any), updated));
        let variable = self.cell_variable(Cell::SubLists);
        self.set(&variable, new);
    }

    pub(super) fn throw_if_stale(&mut self, object: &Term, span: Span) {
        if let Some(standings) = self.sub_lists().filter(|_| self.throw_matters()) {
            let is_usable = standings.select(object).differs(&Term::int(STALE));
            let cause = "a `subList` whose list has changed may throw".to_owned();
            self.throw_unless(&is_usable, vec![ClassId::named(CONCURRENT_MODIFICATION)], span, cause);
        }
    }

    pub(super) fn throw_if_given_stale(&mut self, call: &Invocation<'_>) {
        for operand in self.possible_lists(call) {
            self.throw_if_stale(&operand, call.span);
        }
    }

    fn possible_lists(&self, call: &Invocation<'_>) -> Vec<Term> {
        let is_jdk_type = |id: ClassId| id.0 == OBJECT || is_in_jdk(self.db, id) && self.is_interface(id);
        let receiver = call.receiver.iter().filter(|_| call.site.dispatch.is_some_and(is_jdk_type));
        let arguments = call.arguments.iter().zip(&call.site.arguments);
        let arguments = arguments.filter(|(_, ty)| class_of(self.db, ty).is_some_and(is_jdk_type)).map(|it| it.0);
        receiver.chain(arguments).cloned().collect()
    }

    /// Before the region is written.
    pub(super) fn outdate_sub_lists(&mut self, written: &Region) {
        let is_revision = |slot: &HeapField| matches!(slot, HeapField::Declared(id) if id.class.0 == COLLECTION && is_container_field(self.db, *id, "revision"));
        let mut changed = Vec::new();
        for (guard, part) in written.parts() {
            match part {
                Region::Cell(slot, _) | Region::HeapField(slot) if !is_revision(slot) => {}
                Region::Range { .. } | Region::Unspecified => {}
                Region::Cell(_, list) | Region::Object(list) => changed.push((guard, Some(list))),
                _ => changed.push((guard, None)),
            }
        }
        if changed.is_empty() {
            return;
        }
        self.update_sub_lists(|this, any, old| {
            let outdates = changed.iter().map(|(guard, list)| match list {
                Some(list) => {
                    let [own, its] = [any, list].map(|it| this.store_of(ClassId::named(COLLECTION), it));
                    let shares = own.zip(its).map_or(Term::bool(true), |(own, its)| own.equals(&its));
                    Term::all([guard.clone(), shares, any.differs(list)])
                }
                None => guard.clone(),
            });
            let is_outdated = Term::any(outdates.collect::<Vec<_>>());
            old.equals(&Term::int(IN_STEP)).and(&is_outdated).choose(&Term::int(STALE), &old)
        });
    }

    /// After a call that started in the state `before`. Of what a user's method makes, any may be stale already.
    pub(super) fn note_sub_lists(&mut self, call: &Invocation<'_>, callee: &Callee, before: &View) {
        let Some(standings) = self.sub_lists() else { return };
        let id = call.site.method;
        let mut steps = callee.steps.iter().filter(|it| it.obeys_frame).map(|it| summary(self.db, it.node));
        let leaves_objects = is_reference(&method(self.db, id).result) || method(self.db, id).is_constructor();
        let made = if makes_sub_list(self.db, id) {
            Term::int(IN_STEP)
        } else if steps.any(|it| it.traits.contains(Traits::MAKES_SUB_LIST) && (leaves_objects || !it.writes_nothing()))
        {
            Term::int(STALE)
        } else if let Some(shown) = viewed_type(self.db, id).and_then(|_| self.possible_lists(call).into_iter().next())
        {
            standings.select(&shown)
        } else {
            return;
        };
        let (first, next) = (self.allocation(before), self.allocation(&View::Current));
        self.update_sub_lists(|_, any, old| any.within(&first, &next).choose(&made, &old));
    }

    /// That a loop leaves the standing of an object as it was.
    pub(super) fn guess_sub_list(&mut self, object: &Term, before: &View) -> Option<Term> {
        Some(self.sub_lists()?.select(object).equals(&self.cell(Cell::SubLists, before).select(object)))
    }
}
