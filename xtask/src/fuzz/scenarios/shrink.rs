//! Shrinks a program for as long as it shows its fault.

use anyhow::Result;

use super::catalog::{Operation, Role, Type};
use super::program::{Claim, Owner, Place, Program, Term};

/// How many plain operations are tried in the place of another.
const STAND_INS: usize = 3;

/// Each change makes the program simpler, so this ends.
pub fn shrink<'a>(
    mut program: Program<'a>,
    mut is_faulty: impl FnMut(&Program) -> Result<bool>,
) -> Result<Program<'a>> {
    let (mut at, mut has_changed) = (0, false);
    let mut candidates = simpler(&program);
    loop {
        match candidates.get(at) {
            Some(candidate) if is_faulty(candidate)? => {
                program = candidate.clone();
                candidates = simpler(&program);
                has_changed = true;
            }
            Some(_) => at += 1,
            None if has_changed => (at, has_changed) = (0, false),
            None => return Ok(program),
        }
    }
}

fn simpler<'a>(program: &Program<'a>) -> Vec<Program<'a>> {
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut Program)| {
        let mut copy = program.clone();
        change(&mut copy);
        if (&copy.steps, copy.claim, copy.owner) != (&program.steps, program.claim, program.owner) {
            all.push(copy);
        }
    };
    add(&|it| it.owner = Owner::default());
    add(&|it| it.steps.iter_mut().for_each(|step| step.is_helper = false));
    program.steps.iter().rev().for_each(|step| add(&|it| it.remove(step.id)));
    add(&|it| it.owner.is_static = false);
    add(&|it| it.owner.is_extended = false);
    add(&|it| it.owner.has_query = false);
    add(&|it| it.owner.is_cloned = false);
    add(&|it| it.claim = if it.claim.is_class_clause() { Claim::Invariant } else { Claim::Assertion });
    if !program.claim.is_class_clause() && !program.owner.is_static {
        add(&|it| it.steps.iter_mut().for_each(|step| step.place = Place::Claim));
        add(&|it| {
            for step in it.steps.iter_mut().filter(|step| step.place != Place::Claim) {
                (step.place, step.is_helper) = (Place::Before, false);
            }
        });
    }
    for (at, step) in program.steps.iter().enumerate() {
        add(&|it| it.steps[at].is_observed &= it.claim.is_class_clause());
        add(&|it| it.steps[at].is_helper = false);
        // A step that only passes on its argument, such as a wrapper, may be bypassed.
        let is_stand_in =
            |id: &usize| program.catalog.fits(program.type_of(&Term::Variable(*id)), program.type_of(&step.term));
        for id in step.term.variables().into_iter().filter(is_stand_in) {
            add(&|it| it.steps.iter_mut().for_each(|later| rename(&mut later.term, step.id, id)));
        }
        for term in simpler_terms(program, &step.term) {
            add(&|it| it.steps[at].term = term.clone());
        }
    }
    all
}

fn rename(term: &mut Term, from: usize, to: usize) {
    match term {
        Term::Variable(id) if *id == from => *id = to,
        Term::Variable(_) => {}
        Term::Apply(_, arguments) => arguments.iter_mut().for_each(|it| rename(it, from, to)),
    }
}

/// The first literal of a type, or the first effect.
fn simplest(program: &Program, hole: Type) -> Option<Term> {
    let fits = |it: &Operation| match it.role {
        Role::Literal => program.catalog.fits(it.result, hole),
        role => role == Role::Effect && hole == Type::STATEMENT,
    };
    program.catalog.operations.iter().position(fits).map(|index| Term::Apply(index, Vec::new()))
}

fn simpler_terms(program: &Program, term: &Term) -> Vec<Term> {
    let Term::Apply(index, arguments) = term else { return Vec::new() };
    let operation = program.operation(term);
    let is_stand_in =
        |it: &Operation| it.feature.is_plain && it.result == operation.result && it.role == operation.role;
    let plain =
        program.catalog.operations.iter().enumerate().filter(|(_, it)| !operation.feature.is_plain && is_stand_in(it));
    let stand_ins = plain.filter_map(|(index, stand_in)| {
        let mut spare: Vec<_> = arguments.iter().zip(&operation.holes).collect();
        let filled = stand_in.holes.iter().map(|hole| {
            let fits = |(it, old): &(&Term, &Type)| match it {
                Term::Variable(_) => program.catalog.fits(program.type_of(it), *hole),
                Term::Apply(..) => *old == hole && program.operation(it).role != Role::Function,
            };
            spare.iter().position(fits).map(|at| spare.remove(at).0.clone()).or_else(|| simplest(program, *hole))
        });
        Some(Term::Apply(index, filled.collect::<Option<_>>()?))
    });
    let mut all: Vec<_> = stand_ins.take(STAND_INS).collect();
    for (at, argument) in arguments.iter().enumerate() {
        let is_plain_literal = matches!(argument, Term::Apply(..))
            && program.operation(argument).role == Role::Literal
            && program.operation(argument).feature.is_plain;
        let replacement = simplest(program, operation.holes[at]).filter(|it| it != argument && !is_plain_literal);
        for simpler in replacement.into_iter().chain(simpler_terms(program, argument)) {
            let mut arguments = arguments.clone();
            arguments[at] = simpler;
            all.push(Term::Apply(*index, arguments));
        }
    }
    all
}
