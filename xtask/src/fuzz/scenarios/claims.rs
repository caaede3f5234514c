//! Makes a program of a scenario that has run: keeps the probes that saw something, and picks a claim and a layout.

use fastrand::Rng;

use super::catalog::{Role, Type};
use super::program::{Claim, End, Owner, Place, Program, Trace};

const MOST_CHANGES: usize = 2;

/// Pairs of indices of steps that put the same probe, and whether its answer changed.
fn repeated_probes(program: &Program, trace: &Trace) -> Vec<(usize, usize, bool)> {
    let steps = &program.steps;
    let probes: Vec<_> = (0..trace.values.len()).filter(|at| is_probe(program, *at)).collect();
    let pairs = probes.iter().filter_map(|&later| {
        let earlier = *probes.iter().find(|&&at| at < later && steps[at].term == steps[later].term)?;
        Some((earlier, later, trace.values[earlier] != trace.values[later]))
    });
    pairs.collect()
}

fn is_probe(program: &Program, at: usize) -> bool {
    matches!(program.operation(&program.steps[at].term).role, Role::Probe | Role::Query)
}

/// How much there is to get wrong about a run: state that changes, a null, or a throw that takes some steps to reach.
pub fn interest(program: &Program, trace: &Trace) -> usize {
    let changes = repeated_probes(program, trace).iter().filter(|pair| pair.2).count();
    let has_null = trace.values.iter().any(|it| it == "null");
    match trace.end {
        End::Diverged => 0,
        End::Returned => 2 + 2 * changes.min(MOST_CHANGES) + usize::from(has_null),
        End::Threw { .. } | End::Broke => 2 + usize::from(trace.values.len() > 2),
    }
}

/// `is_for_split` puts more of the steps into `main`, which is the client.
pub fn choose(program: &mut Program, trace: &Trace, is_for_split: bool, random: &mut Rng) {
    program.denies = random.u8(..100) < 80;
    let has_failing_step = program.denies && trace.end != End::Returned;
    program.steps.truncate(trace.values.len() + usize::from(has_failing_step));
    let mut pairs = repeated_probes(program, trace);
    random.shuffle(&mut pairs);
    let is_invariant = |&(at, _, has_changed): &(usize, usize, bool)| {
        let term = &program.steps[at].term;
        has_changed == program.denies && program.operation(term).role == Role::Query && term.variables().len() == 1
    };
    match pairs.iter().copied().find(is_invariant).filter(|_| random.u8(..100) < if is_for_split { 45 } else { 25 }) {
        Some((earlier, later, _)) => class_clause(program, earlier, later, random),
        None => {
            thin_probes(program, pairs, has_failing_step, random);
            method_claim(program, has_failing_step, is_for_split, random);
        }
    }
    let has_before = program.steps.iter().any(|step| step.place == Place::Before);
    let has_checked = program.operations().any(|it| it.feature.throws_checked);
    let has_fields = program.steps.iter().any(|step| step.place == Place::Constructor);
    program.owner.is_static = has_fields && !has_before && !has_checked && random.u8(..100) < 35;
}

/// Keeps the probes that changed, one that did not, and those of the last results.
fn thin_probes(program: &mut Program, mut pairs: Vec<(usize, usize, bool)>, has_failing_step: bool, random: &mut Rng) {
    pairs.sort_by_key(|pair| !pair.2);
    let changes = pairs.iter().filter(|pair| pair.2).count().min(MOST_CHANGES);
    let mut dropped = Vec::new();
    for (rank, (earlier, later, _)) in pairs.iter().enumerate().skip(changes) {
        dropped.push(*earlier);
        let is_idle_counter = program.steps[*later].term.variables().is_empty();
        dropped.extend((rank > changes || is_idle_counter || random.bool()).then_some(*later));
    }
    if has_failing_step {
        dropped.extend((1..program.steps.len() - 1).filter(|at| is_probe(program, *at) && random.u8(..100) < 80));
    }
    let is_function = |at: &usize| program.operation(&program.steps[*at].term).role == Role::Function;
    dropped.extend((0..program.steps.len() - usize::from(has_failing_step)).filter(is_function));
    let used: Vec<_> = program.steps.iter().flat_map(|step| step.term.variables()).collect();
    // A fresh scenario numbers its steps by their indices.
    program.steps.retain(|step| !dropped.contains(&step.id) || used.contains(&step.id));
}

fn class_clause(program: &mut Program, earlier: usize, later: usize, random: &mut Rng) {
    let others: Vec<_> = (0..later).filter(|at| *at != earlier && is_probe(program, *at)).collect();
    program.steps.truncate(later + 1);
    let before = if random.bool() { random.usize(..=earlier) } else { 0 };
    for (at, step) in program.steps.iter_mut().enumerate() {
        step.place = match at {
            _ if at < before => Place::Before,
            _ if at <= earlier => Place::Constructor,
            _ if at < later => Place::Between,
            _ => Place::Claim,
        };
        step.is_helper = step.place == Place::Between && random.u8(..100) < 40;
    }
    others.into_iter().for_each(|id| program.remove(id));
    program.claim = if random.u8(..100) < 70 { Claim::Invariant } else { Claim::Constraint };
    let [is_extended, has_query, is_cloned] = [35, 30, 15].map(|percent| random.u8(..100) < percent);
    program.owner = Owner { is_static: false, is_extended, has_query, is_cloned };
}

fn method_claim(program: &mut Program, has_failing_step: bool, is_for_split: bool, random: &mut Rng) {
    program.claim = match random.u8(..100) {
        0..35 if has_failing_step => Claim::NormalBehavior,
        0..3 if !program.denies => Claim::NormalBehavior,
        0..55 => Claim::Assertion,
        55..75 => Claim::Postcondition,
        75..85 => Claim::Division,
        _ => Claim::Precondition,
    };
    let length = program.steps.len();
    // The claim has the first probe and all that follows it, most of the time.
    let first_probe = (1..length).find(|at| is_probe(program, *at)).filter(|_| random.u8(..100) < 80);
    let room = first_probe.unwrap_or(length.saturating_sub(1));
    let claim = if is_for_split || random.bool() { room } else { random.usize(..=room) };
    let [constructor, between] = match random.u8(if is_for_split { 40 } else { 0 }..100) {
        0..45 => return finish_claim(program, random),
        45..80 => [claim, claim],
        _ => {
            let between = random.usize(..=claim);
            [if random.bool() { 0 } else { random.usize(..=between) }, between]
        }
    };
    for (at, step) in program.steps.iter_mut().enumerate().take(claim) {
        step.place = match at {
            _ if at < constructor => Place::Before,
            _ if at < between => Place::Constructor,
            _ => Place::Between,
        };
    }
    finish_claim(program, random);
}

/// A denial speaks of every result. A true claim speaks of the last primitive one, so that it can be proved.
fn finish_claim(program: &mut Program, random: &mut Rng) {
    let types: Vec<_> = program.steps.iter().map(|step| program.type_of(&step.term)).collect();
    let last = types.iter().rposition(|it| it.is_primitive()).or(types.iter().rposition(|it| it.is_reference()));
    let has_helpers = random.u8(..100) < 25;
    for (at, step) in program.steps.iter_mut().enumerate() {
        let is_in_sight = step.place == Place::Claim && types[at] != Type::VOID;
        step.is_observed = is_in_sight && (program.denies || Some(at) == last);
        step.is_helper = has_helpers && step.place >= Place::Between && random.u8(..100) < 40;
    }
}
