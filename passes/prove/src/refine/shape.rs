//! What a quantifier's text says about how to use it: its triggers, its range, and whether induction applies.

use jvouch_wp::{Binder, Defined, Function, Id, Linear, Meaning, Op, Role, Sort, Terms};
use rustc_hash::FxHashMap;

use super::tallies::{is_only_compared, tallied_reads};

const MOST_TRIGGERS: usize = 16;

#[derive(Clone, Copy)]
pub struct Induction {
    pub variable: usize,
    /// Whether the variable has a lower bound that involves none of the others.
    pub is_independent: bool,
}

pub struct Shape {
    pub binder: Binder,
    /// Each is a list of applications that must all match. It may leave some variables without a value.
    pub triggers: Vec<Vec<Id>>,
    pub has_written_triggers: bool,
    /// For a definition, its recursive calls that determine all its variables, through which it can step forward.
    pub callers: Vec<Id>,
    /// The arguments of the triggers that contain no bound variable.
    pub anchors: Vec<Id>,
    /// The bounds of the range, as sums that are at most zero wherever the body is false.
    pub guards: Vec<Linear>,
    /// For each variable, the closed terms that the body compares it with for equality.
    pub equals: Vec<Vec<Id>>,
    pub induction: Option<Induction>,
    /// Whether variables are only compared, or passed as they are to functions with no definition. If such a formula
    /// holds of all the terms that occur, the model can be extended so that it holds everywhere.
    pub is_local: bool,
    /// For each variable that the body of a fold mentions, the maps that such bodies read.
    pub tallied: Vec<Option<Vec<Function>>>,
    /// In a formula that is not local, a variable that is only ever tested for equality, even inside folds and
    /// definitions.
    pub compared: Option<usize>,
}

/// Looks through wrap-around, which seldom happens in an index.
pub fn unwrapped(terms: &Terms, term: Id) -> Id {
    if matches!(terms.op(term), Op::Wrap { size, .. } if *size >= 1 << 32) { terms.operands(term)[0] } else { term }
}

/// The variable that an argument determines, if it is a multiple of one variable plus closed terms.
pub fn solvable(terms: &Terms, argument: Id) -> Option<Id> {
    let argument = unwrapped(terms, argument);
    let parts = if matches!(terms.op(argument), Op::Sum(..)) {
        terms.operands(argument)
    } else {
        std::slice::from_ref(&argument)
    };
    let mut open = parts.iter().filter(|it| !terms.is_closed(**it));
    open.next().copied().filter(|it| matches!(terms.op(*it), Op::Bound(_)) && open.next().is_none())
}

/// The variables that matching the pattern binds, with one bit for each level.
fn determined(terms: &Terms, pattern: Id) -> u64 {
    let by_argument = |argument: &Id| match solvable(terms, *argument) {
        Some(variable) => terms.free(variable),
        None if terms.head(*argument).is_some() => determined(terms, *argument),
        None => 0,
    };
    terms.operands(pattern).iter().filter(|it| !terms.is_closed(**it)).map(by_argument).fold(0, |all, it| all | it)
}

pub fn open_subterms(terms: &Terms, root: Id) -> Vec<Id> {
    let mut subterms = terms.subterms(&[root], |it| !terms.is_closed(it) && *terms.op(it) != Op::Trigger);
    subterms.retain(|it| !terms.is_closed(*it));
    subterms
}

/// The applications in a term that have one of the variables in an argument of their own.
fn patterns_in(terms: &Terms, root: Id, levels: u64) -> Vec<Id> {
    let is_direct = |argument: &Id| solvable(terms, *argument).is_some_and(|it| terms.free(it) & levels != 0);
    let mut patterns = open_subterms(terms, root);
    patterns.retain(|it| terms.head(*it).is_some() && terms.operands(*it).iter().any(is_direct));
    patterns
}

/// The smallest sets of patterns that together bind every variable that any pattern can.
fn covers(terms: &Terms, patterns: &[Id], levels: u64) -> Vec<Vec<Id>> {
    let of = |pattern: &Id| determined(terms, *pattern) & levels;
    let wanted = patterns.iter().fold(0, |all, it| all | of(it));
    let mut partial = vec![(Vec::new(), 0)];
    while partial.iter().all(|it| it.1 != wanted) {
        let extend = |(chosen, covered): &(Vec<Id>, u64)| {
            let next = 1 << (wanted & !covered).trailing_zeros();
            let fitting = patterns.iter().filter(|it| of(it) & next != 0);
            fitting.map(|it| ([&chosen[..], &[*it]].concat(), covered | of(it))).collect::<Vec<_>>()
        };
        partial = partial.iter().flat_map(extend).collect();
        partial.sort_by_key(|it| std::cmp::Reverse(it.1.count_ones()));
        partial.truncate(MOST_TRIGGERS);
    }
    partial.into_iter().filter(|it| it.1 == wanted).map(|it| it.0).collect()
}

/// The patterns for a user-written trigger. Simplification may have pushed its reads through writes, so it may need new
/// ones.
fn written(terms: &Terms, trigger: Id, levels: u64) -> Vec<Vec<Id>> {
    let parts = terms.operands(trigger);
    let covered = parts.iter().fold(0, |all, it| all | determined(terms, *it));
    if parts.iter().all(|it| terms.head(*it).is_some()) && covered & levels == levels {
        return vec![parts.to_vec()];
    }
    let patterns: Vec<Id> = parts.iter().flat_map(|it| patterns_in(terms, *it, levels)).collect();
    if patterns.is_empty() { Vec::new() } else { covers(terms, &patterns, levels) }
}

impl Shape {
    pub fn of(terms: &mut Terms, quantifier: Id, definitions: &FxHashMap<Function, Defined>) -> Shape {
        let binder = terms.binder(quantifier).expect("a quantifier");
        let levels = binder.variables.iter().fold(0, |all, it| all | terms.free(*it));
        let mut triggers: Vec<_> = binder.triggers.iter().flat_map(|it| written(terms, *it, levels)).collect();
        let has_written_triggers = !triggers.is_empty();
        let patterns = patterns_in(terms, binder.body, levels);
        if !has_written_triggers {
            triggers = covers(terms, &patterns, levels);
        }
        let own = triggers.first().and_then(|it| it.first()).filter(|_| terms.role(quantifier) == Role::Definition);
        let is_call = |it: &&Id| own.is_some_and(|own| own != *it && terms.head(*own) == terms.head(**it));
        let callers =
            patterns.iter().filter(is_call).copied().filter(|it| determined(terms, *it) & levels == levels).collect();
        let inside = terms.subterms(&triggers.concat(), |it| !terms.is_closed(it));
        let anchors = inside.into_iter().filter(|it| terms.is_closed(*it) && terms.as_value(*it).is_none()).collect();

        let broken = terms.not(binder.body);
        let guards: Vec<Linear> = terms.conjuncts(broken).into_iter().filter_map(|it| terms.inequality(it)).collect();
        let subterms = open_subterms(terms, binder.body);
        let equals = binder.variables.iter().map(|it| equal_terms(terms, &subterms, *it)).collect();
        let is_recursive = |pattern: &Id| {
            terms
                .head(*pattern)
                .is_some_and(|it| definitions.contains_key(&it) || matches!(terms.meaning(it), Meaning::Fold(..)))
        };
        let recursive = patterns.iter().filter(|it| is_recursive(it)).fold(0, |all, it| all | determined(terms, *it));
        let induction = induction(terms, &binder, &guards, recursive);
        let orders = harmless_orders(terms, &binder, broken);
        let is_local = recursive & levels == 0
            && subterms.iter().all(|it| orders.contains(it) || uses_variables_locally(terms, *it, levels));
        let tallied: Vec<_> = binder.variables.iter().map(|it| tallied_reads(terms, &subterms, *it)).collect();
        let is_local = is_local && tallied.iter().all(Option::is_none);
        let is_compared = |it: &Id| is_only_compared(terms, binder.body, *it, definitions, &mut Vec::new());
        let compared =
            if is_local || has_written_triggers { None } else { binder.variables.iter().position(is_compared) };
        Shape {
            binder,
            triggers,
            has_written_triggers,
            callers,
            anchors,
            guards,
            equals,
            induction,
            is_local,
            tallied,
            compared,
        }
    }
}

/// Solves `sum == 0` for the variable, if its coefficient is 1 or -1 and the other parts are closed.
pub fn root_of(terms: &mut Terms, sum: &Linear, variable: Id) -> Option<Id> {
    let (sign, rest) = (sum.coefficient(variable), sum.without(variable));
    let rest = (sign.abs() == 1 && rest.parts.iter().all(|part| terms.is_closed(part.0))).then(|| terms.sum(&rest))?;
    Some(terms.scaled(-sign, rest))
}

fn equal_terms(terms: &mut Terms, subterms: &[Id], variable: Id) -> Vec<Id> {
    if terms.sort(variable) == Sort::BOOL {
        return vec![Id::FALSE, Id::TRUE];
    }
    let candidate = |atom: &Id| match (terms.op(*atom), terms.operands(*atom)) {
        (&Op::Is(value), &[form]) => root_of(terms, &Linear { constant: -value, ..terms.linear(form) }, variable),
        (Op::Equal, &[one, other] | &[other, one]) if one == variable && terms.is_closed(other) => Some(other),
        _ => None,
    };
    subterms.iter().filter_map(candidate).collect()
}

fn induction(terms: &Terms, binder: &Binder, guards: &[Linear], recursive: u64) -> Option<Induction> {
    let on = |(at, variable): (usize, &Id)| {
        let is_bound_for = |guard: &&Linear| {
            let is_elsewhere =
                guard.parts.iter().any(|it| it.0 != *variable && terms.free(it.0) & terms.free(*variable) != 0);
            guard.coefficient(*variable) < 0 && !is_elsewhere
        };
        let bounds: Vec<&Linear> = guards.iter().filter(is_bound_for).collect();
        let is_independent =
            bounds.iter().any(|it| it.parts.iter().all(|it| it.0 == *variable || terms.is_closed(it.0)));
        (terms.free(*variable) & recursive != 0 && !bounds.is_empty())
            .then_some(Induction { variable: at, is_independent })
    };
    binder.variables.iter().enumerate().rev().find_map(on)
}

/// The comparisons between the two variables of a formula that also holds when they are equal, such as sortedness.
fn harmless_orders(terms: &mut Terms, binder: &Binder, broken: Id) -> Vec<Id> {
    let [one, other] = binder.variables[..] else { return Vec::new() };
    let is_order = |literal: &Id| {
        let is_difference = |sum: Linear| {
            sum.parts.len() == 2
                && sum.coefficient(one) * sum.coefficient(other) == -1
                && (0..=1).contains(&sum.constant)
        };
        terms.inequality(*literal).is_some_and(is_difference)
    };
    let (orders, rest): (Vec<Id>, Vec<Id>) = terms.conjuncts(broken).into_iter().partition(is_order);
    let rest = terms.and(&rest);
    let is_reflexive =
        !orders.is_empty() && !terms.is_quantified(rest) && terms.substitute(rest, &[other], &[one]) == Id::FALSE;
    orders.into_iter().filter(|_| is_reflexive).map(|it| terms.literal(it).0).collect()
}

fn uses_variables_locally(terms: &Terms, term: Id, levels: u64) -> bool {
    let is_variable = |it: Id| matches!(terms.op(it), Op::Bound(_)) && terms.free(it) & levels != 0;
    let is_shifted =
        |it: Id| matches!(terms.op(it), Op::Sum(..)) && terms.operands(it).iter().any(|it| is_variable(*it));
    let operands = terms.operands(term);
    match terms.op(term) {
        Op::AtMost(_) | Op::Is(_) => !is_shifted(operands[0]) || solvable(terms, operands[0]).is_some(),
        Op::Apply(_) | Op::Sum(..) | Op::ForAll(_) | Op::Equal | Op::Not | Op::And => {
            !operands.iter().any(|it| is_shifted(*it))
        }
        _ => !operands.iter().any(|it| is_variable(*it) || is_shifted(*it)),
    }
}
