//! The search for a proof: ask, refute the model with lemmas, and ask again.

use jvouch_ir::Procedure;
use jvouch_solve::{Error, Solvers};
use jvouch_wp::{Defined, Id, Steps, Terms, Value};
use rustc_hash::FxHashSet;

use crate::conversation::Conversation;
use crate::cross_check::{self, Ledger};
use crate::log::{log, show};
use crate::quick::{GaveUp, Quick};
use crate::refine::{Breadth, Findings, Library, Reach, refine};
use crate::smt::Model;
use crate::wishes::Wishes;
use crate::{Cost, Obstacle, Options};

/// The work limit of the quick search for one query. Beyond about this much, the solver is the cheaper choice.
const QUICK_WORK: u64 = 3_000_000;
/// The work allowed for finding lemmas and for quick searches: about half a second for a question, and ten times that
/// for a procedure.
const WORK_PER_QUESTION: u64 = 25_000_000;
const WORK_PER_PROCEDURE: u64 = 250_000_000;
/// The work that is reserved for counterexamples, in case the proofs use up the rest.
const WORK_IN_RESERVE: u64 = 50_000_000;
const PATIENCE: u64 = 5;
const BRIEFNESS: u64 = 16;
const MANY_LEMMAS: usize = 100;
const QUERIES_PER_PROCEDURE: u32 = 1500;
/// After this many queries run out of solver steps, the procedure may send no more.
const EXHAUSTIONS_PER_PROCEDURE: u32 = 6;
const FIRST_REACH: Reach = Reach { fuel: 1, most_lemmas: 20, breadth: Breadth::Matches };
pub const USUAL_REACH: Reach = Reach { fuel: 2, most_lemmas: 80, breadth: Breadth::Matches };

/// Can one of the cases hold, together with all the assumptions?
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub assumptions: &'a [Id],
    pub cases: &'a [Id],
    /// A group for each case. The cases of one group that the model makes true are refined together.
    pub groups: Option<&'a [Id]>,
    /// The effort levels for finding lemmas. The search moves to the next when one finds no more.
    pub reaches: &'a [Reach],
    pub rounds: u32,
    /// Whether to ask the solver even once there are many lemmas, when it seldom does better than the quick search.
    pub insists: bool,
}

pub enum Answer {
    Impossible,
    /// No lemma within reach refutes this model, which makes the case at this index true.
    Possible(usize, Box<(Model, Findings)>),
    /// The search gave up. The index is that of the case that the last model made true.
    Unknown(Option<usize>, Obstacle),
}

pub struct Search<'a> {
    pub procedure: &'a Procedure,
    pub terms: Terms,
    pub solvers: &'a Solvers,
    pub options: &'a Options,
    pub conversation: Option<Conversation<'a>>,
    /// The quick search, and how many lemmas it has been given. It is `None` once it has given up on those lemmas.
    quick: Option<(Quick, usize)>,
    pub library: Library,
    pub lemmas: Vec<Id>,
    pub natives: Vec<Id>,
    /// The cases whose plain instances have been added.
    prepared: FxHashSet<Id>,
    exhaustions: u32,
    work: u64,
    pub is_examining: bool,
    /// Whether some goal is known to fail, so that no candidate invariant can get the procedure proved.
    pub is_failing: bool,
    pub cost: Cost,
    /// Whether the clock stopped a query, so that the verdicts may not be the same next time.
    pub stalled: bool,
    pub transcript: Option<String>,
    /// Kept only for cross-checking.
    pub ledger: Option<Ledger>,
}

impl<'a> Search<'a> {
    pub fn new(procedure: &'a Procedure, solvers: &'a Solvers, options: &'a Options) -> Self {
        let mut terms = Terms::default();
        terms.steps = options.cross_check.then(Steps::default);
        Search {
            procedure,
            terms,
            solvers,
            options,
            conversation: None,
            quick: Some((Quick::with_seed(options.seed), 0)),
            library: Library::default(),
            lemmas: Vec::new(),
            natives: Vec::new(),
            prepared: FxHashSet::default(),
            exhaustions: 0,
            work: 0,
            is_examining: false,
            is_failing: false,
            cost: Cost::default(),
            stalled: false,
            transcript: None,
            ledger: options.cross_check.then(Ledger::default),
        }
    }

    /// If the options ask for it, has the solver confirm all that the search has settled without it.
    pub fn cross_check(&mut self, cost: &mut Cost) -> Result<(), Error> {
        self.conversation = None;
        let Some(records) = self.terms.steps.take().zip(self.ledger.take()) else { return Ok(()) };
        cross_check::confirm(&self.terms, records, self.solvers, self.options, cost)
    }

    pub fn show(&self, term: Id) -> String {
        show(&self.terms, self.procedure, term, 12)
    }

    pub fn define(&mut self, definitions: &[Defined]) {
        self.library.definitions = definitions.iter().map(|it| (it.function, it.clone())).collect();
    }

    /// Drops all lemmas and starts afresh if there are more than `tolerated`, since they would slow the next question.
    pub fn shed_lemmas(&mut self, tolerated: usize) {
        if self.lemmas.len() > tolerated || !self.natives.is_empty() {
            (self.conversation, self.quick) = (None, Some((Quick::with_seed(self.options.seed), 0)));
            self.lemmas.clear();
            self.natives.clear();
            self.prepared.clear();
            self.library.asserted.clear();
            self.library.corrections.clear();
            self.library.monomials.clear();
        }
    }

    pub fn is_spent(&self) -> bool {
        let effort = self.options.effort.max(1);
        (self.cost.queries + self.cost.quick_queries / 2) / effort >= QUERIES_PER_PROCEDURE
            || self.work >= self.budget(WORK_PER_PROCEDURE + if self.is_examining { WORK_IN_RESERVE } else { 0 })
            || self.exhaustions / effort >= EXHAUSTIONS_PER_PROCEDURE
    }

    /// Whether a brief search would add little to what has been spent.
    pub fn has_been_costly(&self) -> bool {
        self.work > QUICK_WORK
    }

    fn budget(&self, usual: u64) -> u64 {
        if self.options.is_brief { usual / BRIEFNESS } else { usual * u64::from(self.options.effort.max(1)) }
    }

    /// Adds the findings' lemmas and native terms, and returns whether any were new.
    fn adopt(&mut self, findings: &Findings) -> bool {
        self.work += findings.work;
        let before = self.lemmas.len() + self.natives.len();
        self.lemmas.extend(findings.lemmas.iter().filter(|it| self.library.asserted.insert(**it)));
        self.ledger.iter_mut().for_each(|it| it.laws.extend(&findings.laws));
        findings.lemmas.iter().for_each(|it| log!(4, "     {}", self.show(*it)));
        for native in &findings.natives {
            if !self.natives.contains(native) {
                self.natives.push(*native);
            }
        }
        self.lemmas.len() + self.natives.len() > before
    }

    pub fn ask(&mut self, question: Question) -> Result<Answer, Error> {
        self.ask_wishing(question, Wishes::default())
    }

    pub fn ask_wishing(&mut self, question: Question, mut wishes: Wishes) -> Result<Answer, Error> {
        let fresh: Vec<Id> = question.cases.iter().copied().filter(|it| self.prepared.insert(*it)).collect();
        if !fresh.is_empty() {
            let most_lemmas = FIRST_REACH.most_lemmas + fresh.len();
            let reach = Reach { most_lemmas, ..FIRST_REACH };
            let findings = refine(&mut self.terms, &mut Model::default(), &mut self.library, &fresh, reach);
            self.adopt(&findings);
        }
        let limit = self.work + self.budget(WORK_PER_QUESTION);
        let (mut blamed, mut theme, mut widest) = (None, Obstacle::Budget, 0);
        for _ in 0..question.rounds.saturating_mul(self.options.effort.max(1)) {
            if self.work > limit {
                break;
            }
            let mut model = match self.check_wishing(&question, &mut wishes)? {
                Some(Ok(model)) => model,
                Some(Err(())) => return Ok(Answer::Impossible),
                None => return Ok(Answer::Unknown(blamed, theme)),
            };
            let mut holds = |at: &usize| model.truth(&self.terms, question.cases[*at]) == Some(true);
            let Some(case) = blamed.filter(&mut holds).or_else(|| (0..question.cases.len()).find(&mut holds)) else {
                return Ok(Answer::Unknown(blamed, theme));
            };
            blamed = Some(case);
            let is_fellow = |at: &usize| *at == case || question.groups.is_some_and(|it| it[*at] == it[case]);
            let roots: Vec<Id> =
                (0..question.cases.len()).filter(is_fellow).filter(holds).map(|at| question.cases[at]).collect();
            loop {
                let findings = refine(&mut self.terms, &mut model, &mut self.library, &roots, question.reaches[widest]);
                let (new, all, work) =
                    (findings.lemmas.len(), self.lemmas.len(), self.quick.as_ref().map(|it| it.0.work()));
                log!(3, "   case {case}, reach {widest}: {new} lemmas on top of {all}, quick work: {work:?}");
                let is_checking = question.reaches[widest].breadth == Breadth::Values;
                let has_wish = is_checking && self.wish_for_small_sizes(&findings, &mut model, &mut wishes);
                let is_unfit = has_wish && (findings.doubt.is_some() || !wishes.are_met(&self.terms, &mut model));
                wishes.pins.clone_from(&findings.pins);
                if self.adopt(&findings) || is_unfit {
                    theme = findings.theme.unwrap_or(theme);
                    break;
                }
                if widest + 1 == question.reaches.len() || findings.is_ground {
                    return Ok(Answer::Possible(case, Box::new((model, findings))));
                }
                widest += 1;
            }
        }
        Ok(Answer::Unknown(blamed, theme))
    }

    /// Returns a model, `Some(Err(()))` if there is no model, or `None` if the search gave up.
    pub fn check(&mut self, question: &Question) -> Result<Option<Result<Model, ()>>, Error> {
        if self.options.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if self.is_spent() {
            return Ok(None);
        }
        // With many lemmas, a solver that starts from scratch seldom beats the quick search and its learnt clauses, so
        // that gets more time.
        let is_patient = question.insists && self.lemmas.len() > MANY_LEMMAS && !self.options.is_brief;
        match self.check_quickly(question, QUICK_WORK * if is_patient { PATIENCE } else { 1 }) {
            Ok(values) => {
                self.cost.quick_queries += 1;
                return Ok(Some(values.map(|it| Model::of(&it, &self.terms)).ok_or(())));
            }
            Err(GaveUp) if !self.is_worth_the_solver(question) => {
                self.shed_lemmas(0);
                return Ok(None);
            }
            Err(GaveUp) => self.cost.queries += 1,
        }
        match self.converse(question) {
            Err(Error::Stalled) => {
                (self.stalled, self.conversation, self.exhaustions) = (true, None, u32::MAX);
                Ok(None)
            }
            Ok(None) => {
                // cvc5 does not promise to be usable after it has run out of steps.
                (self.conversation, self.exhaustions) = (None, self.exhaustions + 1);
                Ok(None)
            }
            other => other,
        }
    }

    fn is_worth_the_solver(&self, question: &Question) -> bool {
        let is_crowded = !question.insists && self.lemmas.len() > MANY_LEMMAS;
        let is_futile_guess = question.groups.is_some() && self.is_failing;
        self.options.solver_only || !(self.options.is_brief || is_crowded || is_futile_guess)
    }

    /// A model, if one can be had for little work.
    pub fn quick_model(&mut self, question: &Question) -> Option<Model> {
        let values = self.check_quickly(question, QUICK_WORK / 8).ok()??;
        self.cost.quick_queries += 1;
        Some(Model::of(&values, &self.terms))
    }

    fn check_quickly(&mut self, question: &Question, work: u64) -> Result<Option<Vec<(Id, Value)>>, GaveUp> {
        let is_possible = self.natives.is_empty() && !self.options.solver_only;
        let (mut quick, known) = self.quick.take().filter(|_| is_possible).ok_or(GaveUp)?;
        self.lemmas[known..].iter().try_for_each(|lemma| quick.assert(&mut self.terms, *lemma))?;
        let assumed = [question.assumptions, &[self.terms.or(question.cases)]].concat();
        let before = quick.work();
        let values = quick.solve(&mut self.terms, &assumed, work);
        self.work += quick.work() - before;
        if values.is_err() && work < QUICK_WORK {
            self.quick = Some((quick, self.lemmas.len()));
            return values;
        }
        let values = values?;
        if let Some(ledger) = self.ledger.as_mut().filter(|_| values.is_none()) {
            ledger.laws.extend(&quick.operator_laws);
            let known = [&assumed[..], &self.lemmas, &quick.operator_laws, &quick.order_laws].concat();
            ledger.impossible.push(known.into_iter().fold(Id::TRUE, |all, it| self.terms.link(all, it)));
        }
        self.quick = Some((quick, self.lemmas.len()));
        Ok(values)
    }
}
