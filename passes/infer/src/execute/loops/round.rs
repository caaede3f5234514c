//! One round of a loop, run first on symbols to see how its variables move, and then in terms of its counter.

use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::*;

use super::range::Range;
use crate::execute::{Run, State};
use crate::term::{Kind, Level, Term};

pub(super) struct Round {
    pub level: Level,
    /// The variables from before the loop that it assigns, and the locations that every round writes.
    pub places: Vec<Term>,
    /// None for a for-each.
    pub counter: Option<Term>,
    pub range: Option<Range>,
    /// What some places hold at the head of a round, in terms of the counter.
    forms: Vec<(Term, Term)>,
    /// When the loop's own condition ends it early.
    pub stops: Term,
    pub end: Option<State>,
}

impl Round {
    pub fn carried(&self, place: &Term) -> Term {
        Term::new(Kind::Carried(self.level), [place.clone()])
    }

    pub fn form_of(&self, place: &Term) -> Option<&Term> {
        self.forms.iter().find(|(own, _)| own == place).map(|(_, form)| form)
    }

    /// The term with nothing left that only has a meaning within a round.
    pub fn settled(&self, term: &Term) -> Term {
        match term.kind() {
            Kind::Carried(level) if *level == self.level => Term::unknown(),
            Kind::Bound(level) if *level == self.level && self.range.is_none() => Term::unknown(),
            _ => term.map(|operand| self.settled(operand)),
        }
    }

    fn head(&self, before: &State) -> State {
        let mut state = before.clone();
        let unknown = state.locals.iter_mut().filter(|(_, value)| value.has(&|kind| *kind == Kind::Unknown));
        unknown.for_each(|(local, value)| *value = Term::leaf(Kind::Local(*local)));
        for place in &self.places {
            state.write(place.clone(), self.form_of(place).cloned().unwrap_or_else(|| self.carried(place)));
        }
        state
    }

    /// Finds the counter among the variables that move by a constant, and says the others in its terms.
    fn count(&mut self, tests: &[Term], before: &State, end: &State) {
        let step = |place: &Term| {
            let (factor, step) = end.read(place).linear_in(&self.carried(place))?;
            Some((place.clone(), step.literal::<i32>().filter(|step| factor == 1 && *step != 0)?))
        };
        let mut steps: Vec<_> = self.places.iter().filter_map(step).collect();
        steps.sort_by_key(|(_, step)| *step != 1);
        let forms_in = |range: &Range| -> Vec<_> {
            let rounds = range.rounds_before(&range.counter());
            let moved = |step: i32| Term::number(step.unsigned_abs().into()).binary(Multiply, &rounds);
            let form =
                |place, step: i32| before.read(place).binary(if step > 0 { Add } else { Subtract }, &moved(step));
            steps.iter().map(|(place, step)| (place.clone(), form(place, *step))).collect()
        };
        let counted = |(place, step): &(Term, i32)| {
            let (first, ascends) = (before.read(place), *step > 0);
            let from_first =
                Range { level: self.level, low: first.clone(), high: first.plus(1), ascends, is_ordered: false };
            let mut forms = forms_in(&from_first);
            forms.iter_mut().filter(|(own, _)| own == place).for_each(|(_, form)| *form = from_first.counter());
            let test = tests.first().filter(|test| step.abs() == 1 && test.mentions(&self.carried(place)))?;
            let test = forms.iter().fold(test.clone(), |test, (place, form)| test.replace(&self.carried(place), form));
            let range = Range::until(self.level, &first, ascends, &test)?;
            let is_steady = |bound: &Term| !bound.has(&|kind| *kind == Kind::Carried(self.level));
            (is_steady(&range.low) && is_steady(&range.high)).then(|| (Some(place.clone()), Some(range), forms))
        };
        (self.counter, self.range, self.forms) = match &self.range {
            Some(range) => (None, Some(range.clone()), forms_in(range)),
            None => steps.iter().find_map(counted).unwrap_or_default(),
        };
        self.add_lagging(before, end);
    }

    /// A variable that holds what the round before saw, and that starts as if there had been such a round.
    fn add_lagging(&mut self, before: &State, end: &State) {
        let Some(range) = &self.range else { return };
        let lagging = |place: &Term| {
            let next =
                self.forms.iter().fold(end.read(place), |next, (it, form)| next.replace(&self.carried(it), form));
            let form = next.replace(&range.counter(), &range.counter().plus(if range.ascends { -1 } else { 1 }));
            let fits = form.is_known() && form.replace(&range.counter(), &range.start()) == before.read(place);
            fits.then(|| (place.clone(), form))
        };
        let found: Vec<_> = self.places.iter().filter(|it| self.form_of(it).is_none()).filter_map(lagging).collect();
        self.forms.extend(found);
    }
}

impl Run<'_> {
    pub(super) fn round(&mut self, it: &Loop, before: &State, is_followed: bool) -> Round {
        let (level, places, stops) = (self.level, assigned_locals(it, before), Term::atom(false));
        let mut round = Round { level, places, counter: None, range: None, forms: Vec::new(), stops, end: None };
        if !is_followed {
            return round;
        }
        let (exits, sites, loops) = (self.exits.len(), self.sites.len(), self.loops.len());
        let tests = self.run_round(it, before, &mut round);
        if let Some(end) = round.end.take() {
            let varies = |kind: &Kind| [Kind::Carried(level), Kind::Bound(level), Kind::Unknown].contains(kind);
            round.places.extend(end.writes_since(before).map(|(at, _)| at.clone()).filter(|at| !at.has(&varies)));
            round.count(&tests, before, &end);
        }
        self.exits.truncate(exits);
        self.sites.truncate(sites);
        self.loops.truncate(loops);
        round.stops = Term::all(self.run_round(it, before, &mut round).into_iter().skip(1)).not();
        round
    }

    /// Gives the conjuncts of the loop's condition.
    fn run_round(&mut self, it: &Loop, before: &State, round: &mut Round) -> Vec<Term> {
        let (mut state, mut tests) = (round.head(before), Vec::new());
        match &it.kind {
            LoopKind::For { condition: Some(condition), .. } => tests = self.expr(condition, &mut state).conjuncts(),
            LoopKind::ForEach(each) => {
                let source = self.dereferenced(&each.source, each.source.span, &mut state);
                let (level, low, high) = (round.level, Term::atom(0), source.length());
                round.range =
                    each.source.ty.element().map(|_| Range { level, low, high, ascends: true, is_ordered: true });
                self.current = round.range.as_ref().map_or(Term::unknown(), |range| source.element(&range.counter()));
                let value = self.expr(&each.value, &mut state);
                state.locals.insert(each.variable.id, value);
            }
            _ => {}
        }
        round.end = self.body(it, &state);
        if let (Some(end), LoopKind::For { update, .. }) = (&mut round.end, &it.kind) {
            update.iter().for_each(|step| _ = self.expr(step, end));
        }
        tests
    }
}

fn assigned_locals(it: &Loop, before: &State) -> Vec<Term> {
    let mut parts = vec![Part::Stmt(&it.body)];
    match &it.kind {
        LoopKind::For { condition, update, .. } => parts.extend(condition.iter().chain(update).map(Part::Expr)),
        LoopKind::DoWhile(condition) => parts.push(Part::Expr(condition)),
        LoopKind::ForEach(_) => {}
    }
    let is_assigned = |local: &&LocalId| parts.iter().any(|&part| jvouch_contracts::assigns_local(part, **local));
    before.locals.keys().filter(is_assigned).map(|local| Term::leaf(Kind::Local(*local))).collect()
}
