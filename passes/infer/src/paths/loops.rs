//! Loops that count through a range: searches, folds and fills.
//!
//! An iteration (a *round*) is executed once on symbols, to see how its variables change, and then again in terms of
//! its counter.

use itertools::Itertools;
use jvouch_core::{FIRST_TEMPORARY, Loop, StmtKind, walk};
use jvouch_semantics::model::{Span, Type};
use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind, LocalId, Quantifier::*, SpecExpr};

use super::range::Range;
use super::{Jump, Paths, Site, State};
use crate::spec::*;

/// Each loop's body is executed twice, which is exponential in the nesting, so the work needs a limit.
const MOST_STEPS: usize = 6000;

/// What may be true at the head of a loop.
pub(crate) struct LoopGuess {
    pub span: Span,
    /// The candidate invariants, each with its weaker forms.
    pub invariants: Vec<Vec<Expr>>,
    pub measure: Option<Expr>,
    /// The variables that the loop leaves alone, with their values.
    pub steady: Vec<(LocalId, Expr)>,
}

/// A variable that the loop assigns, or a location that each round writes.
struct Moving {
    place: Expr,
    /// What it holds at the head of a round: a symbol, or an expression in the counter.
    head: Expr,
    is_solved: bool,
}

struct Round {
    moving: Vec<Moving>,
    /// The variable that holds the counter.
    counter: Option<Expr>,
    end: Option<State>,
}

impl<'db> Paths<'db> {
    /// Summarises a loop. A loop of core ends only by a jump, so its exits are recorded as jumps.
    pub(super) fn summarise_loop(&mut self, it: &'db Loop, span: Span, mut before: State) -> Option<State> {
        it.count.iter().for_each(|count| before.set(count.id, number(0)));
        let mut assigned = Vec::from_iter(it.count.as_ref().map(|count| (count.id, &Type::INT)));
        walk(&it.body, &mut |stmt| {
            assigned.extend(if let StmtKind::Assign(id, value) = &stmt.kind { Some((*id, &value.ty)) } else { None })
        });
        let variables = assigned.into_iter().unique_by(|(id, _)| *id).filter(|(id, _)| before.locals.contains_key(id));
        let places = variables.map(|(id, ty)| local(id, erased(self.db, ty))).collect_vec();
        let mut round =
            Round { moving: places.into_iter().map(|it| self.moving(it)).collect(), counter: None, end: None };

        let (since, marks) = (before.path.len(), (self.jumps.len(), self.sites.len(), self.loops.len()));
        let older = symbol(self.symbols, true, Type::Error);
        self.round(it, &before, &mut round);
        let mut range = None;
        if self.steps < MOST_STEPS {
            let is_steady = |at: &Expr| {
                !has(at, |it| is_symbol(it) && as_id(it) > as_id(&older))
                    && round.moving.iter().all(|it| !mentions(at, &it.head))
            };
            let written = round.end.iter().flat_map(|end| end.writes_since(&before)).map(|(at, _)| at.clone());
            let written = written.filter(is_steady).collect_vec();
            range = self.count(self.jumps.get(marks.0).cloned(), &before, &mut round);
            round.moving.extend(written.into_iter().map(|it| self.moving(it)).collect_vec());
            self.jumps.truncate(marks.0);
            self.sites.truncate(marks.1);
            self.loops.truncate(marks.2);
            self.round(it, &before, &mut round);
        }
        let mut jumps = self.jumps.split_off(marks.0);
        let Some(range) = range.filter(|_| !jumps.is_empty()) else {
            for (jump, inside) in joined_by_target(jumps) {
                let leaves = self.symbol(&Type::BOOLEAN);
                self.jumps.push((jump, State { path: before.assuming(leaves.clone()).path, ..inside }));
                before = before.assuming(not(&leaves));
            }
            return self.end_last_path(marks.0);
        };
        // The first jump is the counter's own test, which everything else in the iteration has passed.
        let (ending, _) = jumps.remove(0);
        self.sites[marks.1..].iter_mut().for_each(|site| lift(site, &range, since));
        let jumps = joined_by_target(jumps);
        let stops = any(jumps.iter().map(|(_, state)| state.taken(since + 1)));
        if self.stack.len() == 1 {
            let guess = self.guess(span, &range, &round, &before, &stops);
            self.loops.push(guess);
        }
        let mut finished = self.after_rounds(&range, &round, &before);
        for (jump, inside) in jumps {
            let taken = inside.taken(since + 1);
            let leaves = range.quantify(Exists, &taken);
            let lifted = self.in_first_round_that(&taken, &stops, &range, inside);
            let mut state = State { path: finished.assuming(leaves.clone()).path, ..lifted };
            let is_throw = matches!(jump, Jump::Throw(_));
            state.facts.clone_from(&before.facts);
            self.jumps.push((jump, state));
            finished = finished.assuming(not(&leaves));
            finished.path.last_mut()?.is_branch = !is_throw;
        }
        self.jump(ending, finished)
    }

    /// The last way out of a loop is taken whenever the others are not.
    fn end_last_path(&mut self, first: usize) -> Option<State> {
        self.jumps[first..].last_mut()?.1.path.pop();
        None
    }

    fn moving(&mut self, place: Expr) -> Moving {
        Moving { head: self.symbol(&place.ty), place, is_solved: false }
    }

    fn round(&mut self, it: &'db Loop, before: &State, round: &mut Round) {
        let mut head = before.clone();
        round.moving.iter().for_each(|it| head.write(it.place.clone(), it.head.clone()));
        round.end = self.block(&it.body, head);
        if let Some((end, count)) = round.end.as_mut().zip(it.count.as_ref()) {
            end.set(count.id, plus(&end.read(&local(count.id, Type::INT)), 1));
        }
    }

    /// Finds the counter among the variables that change by a constant, and expresses the others in terms of it.
    fn count(&mut self, first_jump: Option<(Jump, State)>, before: &State, round: &mut Round) -> Option<Range> {
        let (Some((Jump::Exit(_), leaving)), Some(end)) = (first_jump, &round.end) else { return None };
        let [test] = &leaving.path[before.path.len()..] else { return None };
        if round.moving.iter().any(|it| leaving.read(&it.place) != it.head) {
            return None;
        }
        let step_of = |it: &Moving| {
            let (factor, step) = linear_in(&end.read(&it.place), &it.head)?;
            as_number(&step).filter(|step| factor == 1 && *step != 0)
        };
        let (steps, counter) = (round.moving.iter().map(step_of).collect_vec(), self.symbol(&Type::INT));
        let counted_by = |index: usize| {
            let own = Some(&round.moving[index]).filter(|it| mentions(&test.condition, &it.head))?;
            let range =
                Range::from(counter.clone(), &before.read(&own.place), steps[index].filter(|it| it.abs() == 1)? > 0);
            let form = |(it, step): (&Moving, &Option<i128>)| {
                let moved = binary(Multiply, &number(step.as_ref()?.abs()), &range.rounds_before(&counter));
                Some(binary(if (*step)? > 0 { Add } else { Subtract }, &before.read(&it.place), &moved))
            };
            let forms = round.moving.iter().zip(&steps).map(form).collect_vec();
            let range = range.until(&solved(&not(&test.condition), &round.moving, &forms))?;
            let is_steady = |bound: &Expr| round.moving.iter().all(|it| !mentions(bound, &it.head));
            (is_steady(&range.low) && is_steady(&range.high)).then(|| (own.place.clone(), range, forms))
        };
        let ascending_first = (0..steps.len()).sorted_by_key(|index| steps[*index] != Some(1));
        let (place, range, forms) = ascending_first.into_iter().find_map(counted_by)?;
        // A variable may hold a value from the previous iteration, and be initialized as if there had been one before
        // the first.
        let lagging = |it: &Moving| {
            let next = solved(&end.read(&it.place), &round.moving, &forms);
            let form = replace(&next, &counter, &plus(&counter, if range.ascends { -1 } else { 1 }));
            let fits = mentions(&form, &counter) && replace(&form, &counter, &range.start()) == before.read(&it.place);
            fits.then_some(form)
        };
        let forms =
            round.moving.iter().zip(&forms).map(|(it, form)| form.clone().or_else(|| lagging(it))).collect_vec();
        for (it, form) in round.moving.iter_mut().zip(forms) {
            (it.is_solved, it.head) = (form.is_some(), form.unwrap_or(it.head.clone()));
        }
        round.counter = Some(place);
        Some(range)
    }

    /// Specialises a state inside an arbitrary iteration to the first iteration that leaves the loop.
    fn in_first_round_that(&mut self, taken: &Expr, stops: &Expr, range: &Range, mut inside: State) -> State {
        let found = self.symbol(&Type::INT);
        let there = |value: &Expr| replace(value, &range.counter, &found);
        let is_first = range.before(&found).quantify(ForAll, &not(stops));
        self.descriptions.push((found.clone(), all([range.holds(&found), there(taken), is_first])));
        inside.locals.values_mut().for_each(|value| *value = there(value).into());
        inside.writes.iter_mut().for_each(|write| *write = (there(&write.0), there(&write.1)).into());
        inside
    }

    /// The state after the rounds of `range`, if none of them jumped out.
    fn after_rounds(&mut self, range: &Range, round: &Round, before: &State) -> State {
        let (mut state, end) = (before.clone(), round.end.as_ref().unwrap_or(before));
        for it in &round.moving {
            let value = match it.is_solved {
                true => Some(replace(&it.head, &range.counter, &range.end())),
                false => self.fold(range, &it.head, &before.read(&it.place), &end.read(&it.place), before),
            };
            let value = value.unwrap_or_else(|| self.symbol(&it.place.ty));
            state.write(it.place.clone(), value);
        }
        let filled = element_writes(round, before).map(|(at, value)| binary(Equal, at, value));
        state.facts.extend(filled.map(|fact| range.quantify(ForAll, &fact).into()));
        state
    }

    fn guess(&mut self, span: Span, range: &Range, round: &Round, before: &State, stops: &Expr) -> LoopGuess {
        let is_named = |place: &Expr| as_id(place).is_none_or(|id| id.0 < FIRST_TEMPORARY);
        let named = round.counter.clone().filter(is_named);
        let now = named.clone().unwrap_or_else(|| spec(SpecExpr::LoopCount, Type::INT));
        let visited = range.before(&now);
        let state = self.after_rounds(&visited, round, before);

        let mut invariants = vec![visited.quantify(ForAll, &not(stops))];
        for Moving { place, .. } in round.moving.iter().filter(|it| is_named(&it.place)) {
            let value = state.read(place);
            match self.descriptions.iter().find(|(own, _)| *own == value) {
                Some((_, facts)) => invariants.extend(conjuncts(&replace(facts, &value, place))),
                None => invariants.push(binary(Equal, place, &value)),
            }
        }
        invariants.extend(state.facts.iter().skip(before.facts.len()).map(|it| (**it).clone()));
        // The elements that later iterations read from the array being written must still have their old values.
        let is_read = |at: &Expr| element_writes(round, before).any(|(_, value)| mentions(value, at));
        let to_come = element_writes(round, before).filter(|(at, _)| is_read(at));
        invariants
            .extend(to_come.map(|(at, _)| range.after(&now).quantify(ForAll, &binary(Equal, at, &old(at.clone())))));

        // The range's end may lie before its start, and then the counter stays where it starts.
        let (reached, start) = (range.reached(&now), range.start());
        let from_start = binary(if range.ascends { GreaterOrEqual } else { LessOrEqual }, &now, &start);
        let bounds = vec![reached.clone(), or(&binary(Equal, &now, &start), &reached), from_start];
        let to_go = if range.ascends {
            binary(Subtract, &range.high, &now)
        } else {
            binary(Subtract, &now, &plus(&range.low, -1))
        };
        let is_steady =
            |id: &LocalId| id.0 < FIRST_TEMPORARY && round.moving.iter().all(|it| as_id(&it.place) != Some(*id));
        LoopGuess {
            span,
            invariants: named.iter().map(|_| bounds.clone()).chain(invariants.into_iter().map(|it| vec![it])).collect(),
            measure: named.map(|_| to_go),
            steady: before
                .locals
                .iter()
                .filter(|(id, _)| is_steady(id))
                .map(|(id, it)| (*id, (**it).clone()))
                .collect(),
        }
    }
}

fn as_id(expr: &Expr) -> Option<LocalId> {
    if let ExprKind::Local(id) = expr.kind { Some(id) } else { None }
}

/// The expression with each changing variable replaced by its closed form, if it has one.
fn solved(expr: &Expr, moving: &[Moving], forms: &[Option<Expr>]) -> Expr {
    let known = moving.iter().zip(forms).filter_map(|(it, form)| Some((&it.head, form.as_ref()?)));
    known.fold(expr.clone(), |expr, (head, form)| replace(&expr, head, form))
}

/// The writes to elements that change from round to round.
fn element_writes<'a>(round: &'a Round, before: &'a State) -> impl Iterator<Item = &'a (Expr, Expr)> {
    let writes = round.end.iter().flat_map(|end| end.writes_since(before));
    writes
        .filter(|(at, _)| matches!(at.kind, ExprKind::Element { .. }) && round.moving.iter().all(|it| it.place != *at))
}

fn joined_by_target(jumps: Vec<(Jump, State)>) -> Vec<(Jump, State)> {
    let mut groups: Vec<(Jump, Vec<State>)> = Vec::new();
    for (jump, state) in jumps {
        match groups.iter_mut().find(|(own, _)| *own == jump) {
            Some((_, states)) => states.push(state),
            None => groups.push((jump, vec![state])),
        }
    }
    groups.into_iter().filter_map(|(jump, states)| Some((jump, State::join(states)?))).collect()
}

/// Turns what one iteration needs into what the whole loop needs.
fn lift(site: &mut Site, range: &Range, since: usize) {
    let inside = site.path.split_off(since.min(site.path.len())).into_iter().skip(1);
    let (varying, steady): (Vec<_>, Vec<_>) = inside.partition(|it| mentions(&it.condition, &range.counter));
    let guards = varying.iter().flat_map(|it| conjuncts(&it.condition));
    let guards = guards.filter(|it| !is_quantified(it) && free_symbols(it).len() == 1).collect_vec();
    for need in &mut site.needs {
        // A condition on the element itself, such as a null test, decides in which iterations the need arises.
        let is_about_need = |guard: &Expr| operands(guard).into_iter().any(|it| size(it) > 1 && mentions(need, it));
        *need = match guards.iter().any(is_about_need) && mentions(need, &range.counter) {
            true => range.quantify(ForAll, &implication(&all(guards.iter().cloned()), need)),
            false => range.throughout(need),
        };
    }
    site.path.extend(steady);
}
