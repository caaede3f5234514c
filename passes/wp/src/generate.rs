//! Runs statements over symbolic values, and collects what must be proved.

use jvouch_ir::{Label, ObligationId, Procedure, Statement, Term, Variable, WatchId};

use crate::loops::{Guess, GuessKey, Guesser};
use crate::state::{Slot, State, Values};
use crate::translate::{Defined, Translator};
use crate::{Id, Meaning, Original, Path, Role, Terms};

/// The limit on case splits for settling a goal here. That avoids the solver, whose cost grows with all the code before
/// the goal.
const MOST_SPLITS: u32 = 2;
const FEW_UPDATES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Obligation(ObligationId),
    Guess(GuessKey),
}

/// A formula that must hold in every run that satisfies the path's condition.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub owner: Owner,
    pub path: Path,
    pub formula: Id,
    /// How many observations come before it.
    pub observed: usize,
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub watch: WatchId,
    pub path: Path,
    pub terms: Vec<Id>,
}

/// What is left to prove of a procedure, in its order, once simplification has done its part.
#[derive(Debug, Default)]
pub struct Condition {
    pub goals: Vec<Goal>,
    /// The `Reachable` statements with their paths, except those that simplification shows to be unreachable.
    pub reached: Vec<(ObligationId, Path)>,
    pub observations: Vec<Observation>,
    /// The paths that get to the head of a loop, each with how many goals come before it.
    pub heads: Vec<(Path, usize)>,
    pub guesses: Vec<(GuessKey, Guess)>,
    pub definitions: Vec<Defined>,
    /// Set if binders nest too deeply. Nothing may then be concluded.
    pub too_deep: bool,
}

/// The procedure must be well sorted: see [`jvouch_ir::check`].
pub fn generate(procedure: &Procedure, terms: &mut Terms, guesser: &mut dyn Guesser) -> Condition {
    terms.enter(Path::ROOT);
    let mut updates = 0;
    jvouch_ir::walk(&procedure.body, &mut |it| {
        updates += usize::from(matches!(it, Statement::Assume(it) if states_update(it, 4)))
    });
    terms.has_many_updates = updates > FEW_UPDATES;
    let mut generator = Generator {
        procedure,
        terms,
        guesser,
        values: Values::default(),
        slots: vec![Slot::default(); procedure.variables.len()],
        is_live: true,
        blocks: Vec::new(),
        enclosing: Vec::new(),
        is_rehearsal: false,
        condition: Condition::default(),
    };
    generator.axioms();
    generator.statements(&procedure.body);
    generator.terms.enter(Path::ROOT);
    generator.condition
}

/// Whether the formula equates a map with an update of one, at most this deep in its conjunctions and implications.
fn states_update(formula: &Term, depth: u32) -> bool {
    use jvouch_ir::{Node, Op};
    match formula.node() {
        Node::Op(Op::Equal, sides) => matches!(sides[1].node(), Node::Op(Op::Store, _)),
        Node::Op(Op::And | Op::Implies, parts) => depth > 0 && parts.iter().any(|it| states_update(it, depth - 1)),
        _ => false,
    }
}

/// Identifies a statement within its procedure.
pub fn site_of(statement: &Statement) -> usize {
    std::ptr::from_ref(statement) as usize
}

pub(crate) struct Generator<'a> {
    pub procedure: &'a Procedure,
    pub terms: &'a mut Terms,
    pub guesser: &'a mut dyn Guesser,
    pub values: Values,
    pub slots: Vec<Slot>,
    /// Whether any run gets to the current statement.
    pub is_live: bool,
    /// The enclosing blocks, each with the states that have left it so far.
    blocks: Vec<(Label, Vec<State>)>,
    pub enclosing: Vec<crate::loops::Enclosing>,
    /// Whether this is the loop-modification analysis, which runs a loop's body only to see what it changes, and
    /// records no goals.
    pub is_rehearsal: bool,
    pub condition: Condition,
}

impl Generator<'_> {
    fn translator(&mut self) -> Translator<'_> {
        Translator::new(self.terms, &mut self.values, &self.slots, &mut self.condition.too_deep)
    }

    pub fn translate(&mut self, term: &Term) -> Id {
        self.translator().term(term)
    }

    fn axioms(&mut self) {
        let procedure = self.procedure;
        // Frames must hold on every path, so all definitions are translated before anything is assumed.
        let translated: Vec<_> = procedure.definitions.iter().map(|it| self.translator().definition(it)).collect();
        translated.iter().for_each(|it| self.assume(it.axiom));
        self.condition.definitions = translated;
        procedure.axioms.iter().for_each(|axiom| self.assume_term(axiom));
    }

    pub fn assume(&mut self, formula: Id) {
        self.is_live = self.is_live && self.terms.assume(formula);
    }

    /// Each conjunct simplifies under those before it.
    pub fn assume_term(&mut self, formula: &Term) {
        if let jvouch_ir::Node::Op(jvouch_ir::Op::And, conjuncts) = formula.node() {
            conjuncts.iter().for_each(|it| self.assume_term(it));
        } else if self.is_live {
            let formula = self.translate(formula);
            self.assume(formula);
        }
    }

    pub fn require(&mut self, owner: Owner, formula: Id) {
        if !self.is_live || self.is_rehearsal {
            return;
        }
        if self.terms.holds_by_cases(formula, MOST_SPLITS) {
            self.terms.record(|| Original::Term(formula), Id::TRUE);
        } else {
            let observed = self.condition.observations.len();
            let cases = self.terms.open_cases(formula).unwrap_or_else(|| vec![(self.terms.path(), formula)]);
            self.condition.goals.extend(cases.into_iter().map(|(path, formula)| Goal {
                owner,
                path,
                formula,
                observed,
            }));
        }
    }

    /// Proves the conjuncts in order, and assumes each.
    pub fn assert(&mut self, obligation: ObligationId, formula: &Term) {
        if let jvouch_ir::Node::Op(jvouch_ir::Op::And, conjuncts) = formula.node() {
            conjuncts.iter().for_each(|it| self.assert(obligation, it));
        } else if self.is_live {
            let formula = self.translate(formula);
            for conjunct in self.terms.conjuncts(formula) {
                self.require(Owner::Obligation(obligation), conjunct);
                self.assume(conjunct);
            }
        }
    }

    pub fn assign(&mut self, variable: &Variable, value: Id) {
        self.slots[variable.index as usize] = self.values.slot_for(self.terms, value);
    }

    pub fn value_of(&mut self, variable: &Variable) -> Id {
        self.values.read(self.terms, variable, self.slots[variable.index as usize])
    }

    /// An arbitrary value, which is the same each time that the statement at `site` is run.
    pub fn arbitrary(&mut self, site: usize, variable: &Variable) -> Id {
        let sort = self.terms.sort_of(&variable.sort);
        self.terms.symbol(Meaning::Forgotten(site, variable.index), sort)
    }

    pub fn state(&self) -> Option<State> {
        self.is_live.then(|| State { path: self.terms.path(), slots: self.slots.clone() })
    }

    pub fn resume(&mut self, state: Option<State>) {
        self.is_live = state.is_some();
        if let Some(state) = state {
            self.terms.enter(state.path);
            self.slots = state.slots;
        }
    }

    /// Continues from the join of the current state and the others. The latest exits forked last, so they are joined
    /// first.
    fn join(&mut self, mut others: Vec<State>) {
        if others.is_empty() {
            return;
        }
        let last = self.state().or_else(|| others.pop());
        let join = |later: State, earlier: State| self.values.join(self.terms, earlier, &later);
        let joined = last.map(|last| others.into_iter().rev().fold(last, join));
        self.resume(joined);
    }

    pub fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.is_live {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let site = site_of(statement);
        match statement {
            Statement::Assign(variable, value) => {
                let value = self.translate(value);
                self.assign(variable, value);
            }
            Statement::Havoc(variable) => {
                let value = self.arbitrary(site, variable);
                self.assign(variable, value);
            }
            Statement::Assume(formula) => self.assume_term(formula),
            Statement::Background(formula) => {
                let formula = self.translate(formula);
                for conjunct in self.terms.conjuncts(formula) {
                    self.terms.info[conjunct.index()].role = Role::Background;
                }
                self.assume(formula);
            }
            Statement::Assert(obligation, formula) => self.assert(*obligation, formula),
            Statement::Check(obligation, formula) => {
                let path = self.terms.path();
                self.assert(*obligation, formula);
                self.is_live = true;
                self.terms.enter(path);
            }
            Statement::Reachable(_) | Statement::Watch(_) if self.is_rehearsal => {}
            Statement::Reachable(obligation) => self.condition.reached.push((*obligation, self.terms.path())),
            Statement::Watch(watch) => {
                let terms = watch.terms.iter().map(|it| self.translate(it)).collect();
                self.condition.observations.push(Observation { watch: watch.id, path: self.terms.path(), terms });
            }
            Statement::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Statement::Block(label, body) => {
                self.blocks.push((*label, Vec::new()));
                self.statements(body);
                let exits = self.blocks.pop().map(|block| block.1);
                self.join(exits.unwrap_or_default());
            }
            Statement::Exit(label) => {
                let state = self.state();
                self.blocks.iter_mut().rfind(|block| block.0 == *label).expect("an enclosing block").1.extend(state);
                self.is_live = false;
            }
            Statement::Loop(repeated) => self.repeat(site, repeated),
        }
    }

    fn branch(&mut self, condition: &Term, then: &[Statement], otherwise: &[Statement]) {
        let condition = self.translate(condition);
        if let Some(holds) = self.terms.truth(condition) {
            self.terms.record(|| Original::Term(condition), self.terms.bool(holds));
            return self.statements(if holds { then } else { otherwise });
        }
        let before = self.state();
        self.assume(condition);
        self.statements(then);
        let after_then = self.state();
        self.resume(before);
        let negation = self.terms.not(condition);
        self.assume(negation);
        self.statements(otherwise);
        self.join(Vec::from_iter(after_then));
    }

    /// Runs `action` without recording goals or exits, and comes back to the present state.
    pub fn rehearse<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let (before, was_rehearsal) = (self.state(), std::mem::replace(&mut self.is_rehearsal, true));
        let exits: Vec<usize> = self.blocks.iter().map(|block| block.1.len()).collect();
        let result = action(self);
        self.blocks.iter_mut().zip(exits).for_each(|(block, count)| block.1.truncate(count));
        self.is_rehearsal = was_rehearsal;
        self.resume(before);
        result
    }
}
