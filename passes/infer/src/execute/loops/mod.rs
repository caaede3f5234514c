//! Summaries of loops that count through a range: searches, folds and fills.

mod folds;
mod guess;
mod range;
mod round;

use jvouch_semantics::model::Span;
use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::*;

use super::expressions::MOST_ELEMENTS;
use super::{Jump, Reason, Run, State};
use crate::term::{Kind, Level, Term};
pub(crate) use guess::LoopGuess;
use range::Range;
use round::Round;

/// Each loop's body runs twice, so those that lie deeper are not followed.
const DEEPEST: Level = 3;

impl Run<'_> {
    pub(super) fn summarise_loop(&mut self, it: &Loop, span: Span, outside: State) -> Option<State> {
        self.compound(Some(Jump::Break(it.target)), &outside, |run| {
            let before = match &it.kind {
                LoopKind::For { start, .. } => run.statements(start, outside.clone()),
                _ => Some(outside.clone()),
            };
            vec![before.and_then(|before| run.unroll(it, &before).unwrap_or_else(|| run.rounds(it, span, &before)))]
        })
    }

    /// Runs a callee's loop over its few variable arguments round by round.
    fn unroll(&mut self, it: &Loop, before: &State) -> Option<Option<State>> {
        let LoopKind::ForEach(each) = &it.kind else { return None };
        let ExprKind::Local(source) = each.source.kind else { return None };
        let array = before.locals.get(&source).filter(|_| self.depth > 0)?;
        let count = array.length().literal::<usize>().filter(|count| *count <= MOST_ELEMENTS)?;
        Some((0..count).try_fold(before.clone(), |mut state, index| {
            self.current = state.read(&array.element(&Term::atom(index)));
            let value = self.expr(&each.value, &mut state);
            state.locals.insert(each.variable.id, value);
            self.body(it, &state)
        }))
    }

    fn body(&mut self, it: &Loop, state: &State) -> Option<State> {
        self.compound(Some(Jump::Continue(it.target)), state, |run| vec![run.statement(&it.body, state.clone())])
    }

    fn rounds(&mut self, it: &Loop, span: Span, before: &State) -> Option<State> {
        let (first_exit, first_site, first_value) = (self.exits.len(), self.sites.len(), self.values.len());
        self.level += 1;
        let round = self.round(it, before, self.level <= DEEPEST);
        self.level -= 1;
        self.values.truncate(first_value);
        for site in &mut self.sites[first_site..] {
            site.lift(&round, before.path.len());
        }
        let exits = merged_exits(self.exits.split_off(first_exit), before.path.len());
        let taken = exits.iter().map(|(_, state)| state.branches(before.path.len()));
        let stops = Term::any([round.stops.clone()].into_iter().chain(taken));
        self.exits.extend(exits.into_iter().map(|exit| round.lift_exit(exit, before, &stops)));
        self.loops.extend(round.guess(span, before, &stops));
        (!matches!(&it.kind, LoopKind::For { condition: None, .. })).then(|| round.after(before))
    }
}

impl super::Site {
    /// Turns what a round needs into what the loop as a whole does.
    fn lift(&mut self, round: &Round, since: usize) {
        let Some(range) = &round.range else { return };
        let counter = range.counter();
        let inside = self.path.split_off(since.min(self.path.len())).into_iter().flat_map(|it| it.conjuncts());
        let (varying, steady): (Vec<_>, Vec<_>) = inside.partition(|it| it.mentions(&counter));
        let guard = Term::all(varying.into_iter().filter(|it| it.is_known() && !it.is_quantified()));
        for need in &mut self.needs {
            // A condition on the very element, such as a test for null, decides in which rounds the need arises.
            let is_guarded =
                guard.conjuncts().iter().any(|it| it.parts().1.iter().any(|it| it.size() > 1 && need.mentions(it)));
            *need = if is_guarded { range.quantify("forall", &guard.implies(need)) } else { range.throughout(need) };
        }
        self.path.extend(steady);
    }
}

/// One exit for all that return the same value and differ in nothing that is kept.
fn merged_exits(exits: Vec<(Jump, State)>, since: usize) -> Vec<(Jump, State)> {
    let mut merged: Vec<(Jump, State)> = Vec::new();
    for (jump, state) in exits {
        match merged.last_mut() {
            Some((last, earlier)) if *last == jump && earlier.writes == state.writes => {
                let taken = earlier.branches(since).binary(Or, &state.branches(since));
                earlier.path.truncate(since);
                earlier.path.push((taken, Reason::Branch));
            }
            _ => merged.push((jump, state)),
        }
    }
    merged
}

impl Round {
    /// Turns a jump out of some round into a jump out of the loop as a whole.
    fn lift_exit(&self, (jump, inside): (Jump, State), before: &State, stops: &Term) -> (Jump, State) {
        let (taken, result) = (self.settled(&inside.branches(before.path.len())), Term::result());
        let lifted = |value: &Term| match &self.range {
            Some(range) if *value == range.counter() => {
                let is_first = range.before(&result).quantify("forall", &self.settled(stops).not());
                let facts = [range.holds(&result), taken.replace(value, &result), is_first];
                Term::new(Kind::Satisfying, [Term::all(facts)])
            }
            Some(range) if value.mentions(&range.counter()) => {
                let somewhere = range.quantify("exists", &taken.and(&result.binary(Equal, &self.settled(value))));
                Term::new(Kind::Satisfying, [somewhere])
            }
            _ => self.settled(value),
        };
        let mut state =
            before.assuming(self.range.as_ref().map_or(Term::unknown(), |it| it.quantify("exists", &taken)));
        self.places.iter().for_each(|place| state.write(place.clone(), lifted(&inside.read(place))));
        (if let Jump::Return(value) = &jump { Jump::Return(lifted(value)) } else { jump }, state)
    }

    /// The state after the rounds of `range`, if none of them jumped out.
    fn after_rounds(&self, range: Option<&Range>, before: &State) -> State {
        let (mut state, end) = (before.clone(), self.end.as_ref().unwrap_or(before));
        for place in &self.places {
            let value = range.map_or(Term::unknown(), |range| match self.form_of(place) {
                Some(form) => form.replace(&range.counter(), &range.end()),
                None => range.fold(&self.carried(place), &before.read(place), &end.read(place)),
            });
            state.write(place.clone(), value);
        }
        if let Some(range) = range {
            let filled = self.element_writes(before).map(|(at, value)| at.now().binary(Equal, &self.settled(value)));
            state.facts.extend(filled.map(|fact| range.quantify("forall", &fact)));
        }
        state
    }

    /// The writes to locations that change from round to round.
    fn element_writes<'a>(&'a self, before: &'a State) -> impl Iterator<Item = &'a (Term, Term)> {
        let writes = self.end.iter().flat_map(|end| end.writes_since(before));
        writes.filter(|(at, _)| *at.kind() == Kind::Element && !self.places.contains(at))
    }

    fn after(&self, before: &State) -> State {
        let runs_to_end = self.stops.literal() == Some(false);
        let mut state = self.after_rounds(self.range.as_ref().filter(|_| runs_to_end), before);
        if let (Some(counter), Some(range), false) = (&self.counter, &self.range, runs_to_end) {
            let (result, stops) = (Term::result(), self.settled(&self.stops));
            let stopped = range.holds(&result).implies(&stops.replace(&range.counter(), &result));
            let facts = [range.reached(&result), range.before(&result).quantify("forall", &stops.not()), stopped];
            state.write(counter.clone(), Term::new(Kind::Satisfying, [Term::all(facts)]));
        }
        state
    }
}
