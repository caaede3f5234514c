//! What may be true at the head of a loop.

use jvouch_semantics::model::Span;
use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::LocalId;

use super::round::Round;
use crate::execute::State;
use crate::term::{Kind, Term};

pub(crate) struct LoopGuess {
    pub span: Span,
    /// Each with its weaker forms. A variable stands in them as its place.
    pub invariants: Vec<Vec<Term>>,
    pub measure: Option<Term>,
    /// The variables that the loop leaves alone, with their values.
    pub steady: Vec<(LocalId, Term)>,
}

/// What a place holds at the head of the loop, as a clause there says it.
fn held(place: &Term) -> Term {
    if matches!(place.kind(), Kind::Local(_)) { place.clone() } else { place.now() }
}

/// That a place holds this value.
fn holding(place: &Term, value: &Term) -> Vec<Term> {
    match (place.parts(), value.parts()) {
        ((Kind::Content, [builder]), _) => vec![builder.text_length().binary(Equal, &value.text_length())],
        (_, (Kind::Text, [length])) => vec![held(place).text_length().binary(Equal, length)],
        (_, (Kind::Satisfying, [facts])) => facts.replace(&Term::result(), &held(place)).conjuncts(),
        _ => vec![held(place).binary(Equal, value)],
    }
}

impl Round {
    pub fn guess(&self, span: Span, before: &State, stops: &Term) -> Option<LoopGuess> {
        let range = self.range.as_ref()?;
        let now = self.counter.as_ref().map_or(Term::named("\\count"), held);
        let visited = range.before(&now);
        let state = self.after_rounds(Some(&visited), before);

        let mut invariants = vec![visited.quantify("forall", &self.settled(stops).not())];
        invariants.extend(self.places.iter().flat_map(|place| holding(place, &state.read(place))));
        invariants.extend(state.facts.iter().skip(before.facts.len()).cloned());
        // What a round reads of the array that the loop writes must still be as it was.
        let is_read = |at: &Term| self.element_writes(before).any(|(_, value)| value.mentions(at));
        let to_come = self.element_writes(before).filter(|(at, _)| is_read(at));
        invariants.extend(to_come.map(|(at, _)| range.from(&now).quantify("forall", &at.now().binary(Equal, at))));

        // The range may be less than empty, and then the counter stays where it starts.
        let (reached, start) = (range.reached(&now), range.start());
        let from_start = if range.ascends { start.binary(LessOrEqual, &now) } else { now.binary(LessOrEqual, &start) };
        let bounds = vec![reached.clone(), now.binary(Equal, &start).binary(Or, &reached), from_start];
        let to_go =
            if range.ascends { range.high.binary(Subtract, &now) } else { now.binary(Subtract, &range.low.plus(-1)) };
        let is_steady = |(local, _): &(LocalId, Term)| !self.places.contains(&Term::leaf(Kind::Local(*local)));
        Some(LoopGuess {
            span,
            invariants: self
                .counter
                .iter()
                .map(|_| bounds.clone())
                .chain(invariants.into_iter().map(|it| vec![it]))
                .collect(),
            measure: self.counter.as_ref().map(|_| to_go),
            steady: before.locals.clone().into_iter().filter(is_steady).collect(),
        })
    }
}
