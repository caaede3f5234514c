//! Applies `@Contract` to calls. A user's contract is read only in the lenient view, where it is trusted and listed as
//! an assumption.

use jvouch_core::Call;
use jvouch_core::hierarchy::is_in_jdk;
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::LocalId;

use super::Checker;
use super::state::State;
use crate::declared::{Condition, Outcome, promises};

impl<'db> Checker<'db> {
    /// The conditions of each clause that has the outcome.
    fn clauses(&mut self, call: &Call, outcome: Outcome) -> Vec<&'db [(usize, Condition)]> {
        let is_read = !self.types.is_strict() || is_in_jdk(self.db, call.method.class) && call.dispatch.is_none();
        let all = promises(self.db, call.method).clauses.iter().filter(|it| is_read && it.outcome == outcome);
        let found: Vec<_> = all.map(|it| &it.conditions[..]).collect();
        if !found.is_empty() && !is_in_jdk(self.db, call.method.class) && self.is_marked {
            self.record.assume(call.span, "`{}` keeps its `@Contract`");
        }
        found
    }

    /// The state if the call does not have the outcome. A clause with several conditions adds nothing, since any one of
    /// them may be false.
    fn without(&mut self, call: &Call, outcome: Outcome) -> Option<State> {
        let before = self.state.clone();
        for conditions in self.clauses(call, outcome) {
            match *conditions {
                [] => self.state = None,
                [(index, Condition::Null)] => self.learn_non_null(&call.arguments[index]),
                [(index, Condition::Is(value))] if call.arguments[index].ty == Type::BOOLEAN => {
                    self.state = self.split(&call.arguments[index])[usize::from(!value)].take();
                }
                _ => {}
            }
        }
        std::mem::replace(&mut self.state, before)
    }

    pub(super) fn learn_from_return(&mut self, call: &Call) {
        if !promises(self.db, call.method).clauses.is_empty() {
            self.state = self.without(call, Outcome::Fails);
        }
    }

    pub(super) fn define_by_contract(&mut self, id: LocalId, call: &Call) {
        if !promises(self.db, call.method).clauses.is_empty() {
            let outcomes = [true, false].map(|other| self.without(call, Outcome::Is(other)));
            self.set_outcomes(id, outcomes);
        }
    }

    /// Whether a clause promises a non-null result. `nullable` has a bit for each argument that may be null.
    pub(super) fn promises_object(&mut self, call: &Call, nullable: u32) -> bool {
        let holds = |(index, condition): &(usize, Condition)| {
            *condition == Condition::NonNull && *index < 32 && nullable >> index & 1 == 0
        };
        self.clauses(call, Outcome::NonNull).iter().any(|it| it.iter().all(holds))
    }
}
