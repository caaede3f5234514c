//! Summaries of loops that count through a range: searches, folds and fills.

use jvouch_semantics::model::{Name, Span, Type};
use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::*;

use super::{Jump, Reason, Run, State};
use crate::term::{Kind, Term};

/// What may be true at the head of a loop. Its variables stand in it as [`Kind::Carried`].
pub(crate) struct LoopGuess {
    pub span: Span,
    /// Each with its weaker forms.
    pub invariants: Vec<Vec<Term>>,
    pub measure: Term,
}

/// The values of a counter, from `low` up to but without `high`.
#[derive(Clone)]
struct Range {
    low: Term,
    high: Term,
    ascends: bool,
}

/// One round of a loop, run with a symbol for the counter and for each variable that the loop assigns.
struct Round {
    counter: Option<LocalId>,
    range: Option<Range>,
    /// When the loop's own condition ends it early.
    stops: Term,
    end: Option<State>,
}

fn counter() -> Term {
    Term::leaf(Kind::Bound)
}

fn carried(local: LocalId) -> Term {
    Term::leaf(Kind::Carried(local))
}

impl Range {
    fn holds(&self, value: &Term) -> Term {
        self.low.binary(LessOrEqual, value).binary(And, &value.binary(Less, &self.high))
    }

    fn quantify(&self, quantifier: &'static str, body: &Term) -> Term {
        self.holds(&counter()).quantify(quantifier, body)
    }

    /// The part that has been visited when the counter has this value.
    fn before(&self, value: &Term) -> Range {
        if self.ascends {
            Range { high: value.clone(), ..self.clone() }
        } else {
            Range { low: value.plus(1), ..self.clone() }
        }
    }

    /// What must hold before the loop for this to hold in every round.
    fn throughout(&self, need: &Term) -> Term {
        let is_linear = |term: &Term| !term.has(&|kind| matches!(kind, Kind::Element | Kind::Call { .. }));
        match need.parts() {
            _ if !need.has_free_counter() => need.clone(),
            (Kind::Binary(LessOrEqual, _), [low, index]) if !low.has_free_counter() && is_linear(index) => {
                need.replace(&counter(), &self.low)
            }
            (Kind::Binary(Less | LessOrEqual, _), [index, high]) if !high.has_free_counter() && is_linear(index) => {
                need.replace(&counter(), &self.high.plus(-1))
            }
            _ => self.quantify("forall", need),
        }
    }

    /// The value of a variable that starts as `first` and that each round makes `next`.
    fn fold(&self, local: LocalId, first: &Term, next: &Term) -> Term {
        let (old, result) = (carried(local), Term::leaf(Kind::Result));
        let extreme = |item: &Term, op| {
            let attained =
                result.binary(Equal, first).binary(Or, &self.quantify("exists", &item.binary(Equal, &result)));
            let bounds = [self.quantify("forall", &item.binary(op, &result)), first.binary(op, &result), attained];
            Term::new(Kind::Satisfying, [Term::all(bounds)])
        };
        match next.parts() {
            _ if *next == old => first.clone(),
            (Kind::Binary(Add, width), [left, item]) if *left == old => {
                first.arithmetic(Add, *width, &self.quantify("sum", item))
            }
            (Kind::Binary(op @ (And | Or), _), [left, right]) if *left == old || *right == old => {
                let item = if *left == old { right } else { left };
                first.binary(*op, &self.quantify(if *op == And { "forall" } else { "exists" }, item))
            }
            (Kind::Call { name, .. }, [_, left, right]) if *name == "max" || *name == "min" => extreme(
                if *left == old { right } else { left },
                if *name == "max" { LessOrEqual } else { GreaterOrEqual },
            ),
            (Kind::Conditional, [condition, then, otherwise]) if *otherwise == old => {
                match (condition.parts(), then.parts()) {
                    (_, (Kind::Binary(Add, _), [left, one])) if *left == old && one.literal() == Some(1) => {
                        first.binary(Add, &self.quantify("num_of", condition))
                    }
                    ((Kind::Binary(op @ (Less | LessOrEqual | Greater | GreaterOrEqual), _), [left, right]), _)
                        if [left, right] == [then, &old] || [left, right] == [&old, then] =>
                    {
                        let grows = matches!(op, Greater | GreaterOrEqual) == (left == then);
                        extreme(then, if grows { LessOrEqual } else { GreaterOrEqual })
                    }
                    _ => Term::unknown(),
                }
            }
            _ => Term::unknown(),
        }
    }
}

impl Run<'_> {
    pub(super) fn summarise_loop(&mut self, it: &Loop, span: Span, mut before: State) -> Option<State> {
        if let LoopKind::For { start, .. } = &it.kind {
            before = self.statements(start, before)?;
        }
        self.compound(Some(Jump::Break(it.target)), &before, |run| {
            let (first_exit, first_site) = (run.exits.len(), run.sites.len());
            let changed = assigned_locals(it, &before);
            let nested = std::mem::replace(&mut run.in_loop, true);
            let mut round = run.round(it, &before, &changed);
            run.in_loop = nested;
            // Every quantifier has the same variable, so only an outermost loop gets any.
            round.range = round.range.filter(|_| !nested);
            if let Some(range) = &round.range {
                let needs = run.sites[first_site..].iter_mut().flat_map(|site| &mut site.needs);
                needs.for_each(|need| *need = range.throughout(need));
            }
            let exits = run.exits[first_exit..].iter().map(|(_, state)| state.branches(before.path.len()));
            let stops = Term::any(exits.chain([round.stops.clone()]));
            for (jump, state) in &mut run.exits[first_exit..] {
                lift_exit(jump, state, &before, &changed, round.range.as_ref(), &stops);
            }
            run.loops.extend(guess(span, &round, &before, &changed, &stops));
            let is_endless = matches!(&it.kind, LoopKind::For { condition: None, .. });
            vec![(!is_endless).then(|| after(&round, &before, &changed))]
        })
    }

    fn round(&mut self, it: &Loop, before: &State, changed: &[LocalId]) -> Round {
        let mut state = before.clone();
        state.locals.extend(changed.iter().map(|&local| (local, carried(local))));
        let mut round = Round { counter: None, range: None, stops: Term::atom(false), end: None };
        match &it.kind {
            LoopKind::For { condition: Some(condition), .. } => {
                round.counter = counted_local(condition).filter(|local| changed.contains(local));
                state.locals.extend(round.counter.map(|local| (local, counter())));
                let tests = self.expr(condition, &mut state).conjuncts();
                round.range = round.counter.and_then(|local| range_of(before.locals.get(&local)?, tests.first()?));
                round.stops = Term::all(tests.into_iter().skip(1)).not();
            }
            LoopKind::ForEach(each) => {
                let source = self.expr(&each.source, &mut state);
                self.not_null(&each.source, &source, each.source.span, &state);
                let is_array = matches!(each.source.ty, Type::Array(_));
                round.range = is_array.then(|| Range { low: Term::atom(0), high: source.length(), ascends: true });
                self.current = if is_array { Term::new(Kind::Element, [source, counter()]) } else { Term::unknown() };
                let value = self.expr(&each.value, &mut state);
                state.locals.insert(each.variable.id, value);
            }
            _ => {}
        }
        round.end =
            self.compound(Some(Jump::Continue(it.target)), &state, |run| vec![run.statement(&it.body, state.clone())]);
        if let (Some(end), LoopKind::For { update, .. }) = (&mut round.end, &it.kind) {
            update.iter().for_each(|step| _ = self.expr(step, end));
        }
        if let (Some(local), Some(range), Some(end)) = (round.counter, &round.range, &round.end) {
            let step = end.locals.get(&local).map(|next| next.replace(&counter(), &Term::atom(0)));
            if step.and_then(|step| step.literal()) != Some(if range.ascends { 1 } else { -1 }) {
                round.range = None;
            }
        }
        round
    }
}

/// The variables from before the loop that it assigns.
fn assigned_locals(it: &Loop, before: &State) -> Vec<LocalId> {
    let mut parts = vec![Part::Stmt(&it.body)];
    match &it.kind {
        LoopKind::For { condition, update, .. } => parts.extend(condition.iter().chain(update).map(Part::Expr)),
        LoopKind::DoWhile(condition) => parts.push(Part::Expr(condition)),
        LoopKind::ForEach(_) => {}
    }
    let mut locals: Vec<_> = before.locals.keys().copied().collect();
    locals.retain(|&local| parts.iter().any(|&part| jvouch_contracts::assigns_local(part, local)));
    locals.sort();
    locals
}

fn counted_local(condition: &Expr) -> Option<LocalId> {
    match &condition.kind {
        ExprKind::Binary(_, left, _) => counted_local(left),
        ExprKind::Local(local) => Some(*local),
        _ => None,
    }
}

fn range_of(first: &Term, test: &Term) -> Option<Range> {
    let (Kind::Binary(op, _), [tested, limit]) = test.parts() else { return None };
    let (low, high, ascends) = match op {
        Less => (first.clone(), limit.clone(), true),
        LessOrEqual => (first.clone(), limit.plus(1), true),
        Greater => (limit.plus(1), first.plus(1), false),
        GreaterOrEqual => (limit.clone(), first.plus(1), false),
        _ => return None,
    };
    (*tested == counter() && low.is_closed() && high.is_closed()).then_some(Range { low, high, ascends })
}

/// Turns a jump out of some round into a jump out of the loop as a whole.
fn lift_exit(
    jump: &mut Jump,
    state: &mut State,
    before: &State,
    changed: &[LocalId],
    range: Option<&Range>,
    stops: &Term,
) {
    let (taken, result) = (state.branches(before.path.len()), Term::leaf(Kind::Result));
    let lifted = |value: &Term| match range {
        _ if !value.has_free_counter() => value.clone(),
        Some(range) if *value == counter() => {
            let is_first = range.before(&result).quantify("forall", &stops.not());
            Term::new(Kind::Satisfying, [Term::all([range.holds(&result), taken.replace(value, &result), is_first])])
        }
        Some(range) => {
            Term::new(Kind::Satisfying, [range.quantify("exists", &taken.binary(And, &result.binary(Equal, value)))])
        }
        None => Term::unknown(),
    };
    if let Jump::Return(value) = jump {
        *value = lifted(value);
    }
    for local in changed {
        state.locals.entry(*local).and_modify(|value| *value = lifted(value));
    }
    state
        .writes
        .iter_mut()
        .filter(|write| !before.writes.contains(write))
        .for_each(|(_, value)| *value = Term::unknown());
    state.path.truncate(before.path.len());
    state.path.push((range.map_or(Term::unknown(), |range| range.quantify("exists", &taken)), Reason::Branch));
}

/// The state after the rounds of `range`, if none of them jumped out.
fn after_rounds(range: Option<&Range>, round: &Round, before: &State, changed: &[LocalId]) -> State {
    let (mut state, end) = (before.clone(), round.end.as_ref().unwrap_or(before));
    for local in changed {
        let parts =
            range.zip(before.locals.get(local)).zip(end.locals.get(local)).filter(|_| Some(*local) != round.counter);
        state
            .locals
            .insert(*local, parts.map_or(Term::unknown(), |((range, first), next)| range.fold(*local, first, next)));
    }
    for (location, value) in end.writes.iter().filter(|write| !before.writes.contains(write)) {
        match range.filter(|_| location.has_free_counter()) {
            Some(range) => state
                .facts
                .push(range.quantify("forall", &Term::new(Kind::Now, [location.clone()]).binary(Equal, value))),
            None => state.write(location.clone(), Term::unknown()),
        }
    }
    state
}

fn after(round: &Round, before: &State, changed: &[LocalId]) -> State {
    let runs_to_end = round.stops.literal() == Some(false);
    let mut state = after_rounds(round.range.as_ref().filter(|_| runs_to_end), round, before, changed);
    if let (Some(local), Some(range), false) = (round.counter, &round.range, runs_to_end) {
        let result = Term::leaf(Kind::Result);
        let stopped = range.holds(&result).binary(Implies, &round.stops.replace(&counter(), &result));
        let facts = [reached(range, &result), range.before(&result).quantify("forall", &round.stops.not()), stopped];
        state.locals.insert(local, Term::new(Kind::Satisfying, [Term::all(facts)]));
    }
    state
}

/// That a counter lies in its range, or one step past its end.
fn reached(range: &Range, value: &Term) -> Term {
    let shift = if range.ascends { 0 } else { -1 };
    range.low.plus(shift).binary(LessOrEqual, value).binary(And, &value.binary(LessOrEqual, &range.high.plus(shift)))
}

fn guess(span: Span, round: &Round, before: &State, changed: &[LocalId], stops: &Term) -> Option<LoopGuess> {
    let (range, now) = (round.range.as_ref()?, carried(round.counter?));
    let visited = range.before(&now);
    let from_start = if range.ascends { range.low.binary(LessOrEqual, &now) } else { now.binary(Less, &range.high) };
    let mut invariants = vec![visited.quantify("forall", &stops.not())];
    let state = after_rounds(Some(&visited), round, before, changed);
    invariants.extend(state.facts.iter().skip(before.facts.len()).cloned());
    for (local, value) in changed.iter().filter_map(|local| Some((carried(*local), state.locals.get(local)?))) {
        match value.parts() {
            (Kind::Satisfying, [facts]) => {
                invariants.extend(facts.replace(&Term::leaf(Kind::Result), &local).conjuncts())
            }
            _ => invariants.push(local.binary(Equal, value)),
        }
    }
    let fresh = before.locals.iter().filter(|(_, value)| matches!(value.kind(), Kind::Fresh(_)));
    let named =
        |term: Term| vec![fresh.clone().fold(term, |term, (local, value)| term.replace(value, &carried(*local)))];
    let measure =
        if range.ascends { range.high.binary(Subtract, &now) } else { now.binary(Subtract, &range.low.plus(-1)) };
    // The range may be less than empty, and then the counter stays where it starts.
    let start = if range.ascends { range.low.clone() } else { range.high.plus(-1) };
    let bounds = vec![reached(range, &now), now.binary(Equal, &start).binary(Or, &reached(range, &now)), from_start];
    let invariants = [bounds].into_iter().chain(invariants.into_iter().map(named));
    Some(LoopGuess { span, invariants: invariants.collect(), measure })
}

impl LoopGuess {
    /// A term of the guess with its variables under their names.
    pub fn named(term: &Term, variables: &[(LocalId, Name)]) -> Term {
        variables.iter().fold(term.clone(), |term, (local, name)| term.replace(&carried(*local), &Term::atom(name)))
    }
}
