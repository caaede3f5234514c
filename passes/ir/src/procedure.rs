//! Statements and procedures.

use std::sync::Arc;

use crate::{Bound, Function, Label, Term, Variable};

/// The client's name for something to prove. Several assertions may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObligationId(pub u32);

/// The client's name for a value that a counterexample shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WatchId(pub u32);

/// Terms whose values a counterexample reports if its run gets here. It changes no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watch {
    pub id: WatchId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Assign(Variable, Term),
    Havoc(Variable),
    Assume(Term),
    /// A quantified assumption that few proofs need and that holds in every real state, such as that all array elements
    /// are in their type's range. The prover may try without it.
    Background(Term),
    /// Proves the formula, and then assumes it.
    Assert(ObligationId, Term),
    /// Proves the formula, and does not assume it.
    Check(ObligationId, Term),
    /// Checks that some run gets here. If the assumptions rule out every such run, the proof is reported as vacuous.
    Reachable(ObligationId),
    Watch(Watch),
    If(Term, Vec<Statement>, Vec<Statement>),
    Block(Label, Vec<Statement>),
    /// Jumps to the end of the enclosing block with this label.
    Exit(Label),
    Loop(Loop),
}

/// Repeats its body until an [`Statement::Exit`] leaves it.
///
/// At the loop head, the variables that the body assigns are havocked: they get arbitrary values. If the body changes a
/// map only by `Store`s at keys that are the same in every iteration, the map keeps its other entries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loop {
    /// True at the head by construction, such as the ranges of variables: assumed and never proved.
    pub facts: Vec<Term>,
    /// Proved in order, on entry and after the body, and assumed at the head.
    pub invariants: Vec<Invariant>,
    /// Candidate invariants. Those that can be proved are assumed, and the others are dropped silently.
    pub guesses: Vec<Term>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invariant {
    pub on_entry: ObligationId,
    pub maintained: ObligationId,
    pub formula: Term,
}

/// What is known of a function, which may be recursive. Its arguments are `state` followed by `parameters`.
///
/// `fact` holds for all values of `parameters`, but only for the values of `state` that the procedure applies the
/// function to. The prover unfolds it to a limited depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub function: Arc<Function>,
    pub state: Vec<Bound>,
    pub parameters: Vec<Bound>,
    /// Mentions no [`Variable`].
    pub fact: Term,
    pub frame: Option<Frame>,
}

/// Says what a function depends on: if `agree` holds, it has the same value in [`Definition::state`] as in
/// `other_state`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub other_state: Vec<Bound>,
    pub agree: Term,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Procedure {
    /// For dumps only, like the names of the variables.
    pub name: String,
    pub variables: Vec<(String, Variable)>,
    /// The integer variables that the programmer wrote, as opposed to references and temporaries. Candidate loop
    /// invariants are built from these.
    pub counters: Vec<Variable>,
    pub definitions: Vec<Definition>,
    /// Formulas with no [`Variable`] that hold throughout.
    pub axioms: Vec<Term>,
    pub body: Vec<Statement>,
}

/// Visits every statement, each before those inside it.
pub fn walk<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in statements {
        visit(statement);
        match statement {
            Statement::If(_, then, otherwise) => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            Statement::Block(_, body) | Statement::Loop(Loop { body, .. }) => walk(body, visit),
            _ => {}
        }
    }
}

/// Removes the statements from which no run reaches anything to prove.
pub fn drop_after_last_obligation(statements: &mut Vec<Statement>) {
    let obliges = |it: &Statement| {
        let mut found = false;
        walk(std::slice::from_ref(it), &mut |it| {
            found |= matches!(it, Statement::Assert(..) | Statement::Check(..) | Statement::Reachable(_))
                || matches!(it, Statement::Loop(it) if !it.invariants.is_empty())
        });
        found
    };
    statements.truncate(statements.iter().rposition(obliges).map_or(0, |last| last + 1));
    match statements.last_mut() {
        Some(Statement::If(_, then, otherwise)) => [then, otherwise].into_iter().for_each(drop_after_last_obligation),
        Some(Statement::Block(_, body)) => drop_after_last_obligation(body),
        _ => {}
    }
    statements.push(Statement::Assume(Term::bool(false)));
}
