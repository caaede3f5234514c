//! Puts a question to the solver, with the lemmas that it does not have yet.

use std::fmt::Write;
use std::time::Instant;

use jvouch_solve::{Error, Session};
use jvouch_wp::Id;
use rustc_hash::FxHashSet;

use crate::refine::basic_lemmas;
use crate::search::{Question, Search};
use crate::smt::{Model, Printer, Theories, preamble};

/// One solver, and what it has been told.
pub struct Conversation<'a> {
    session: Session<'a>,
    printer: Printer,
    theories: Theories,
    /// The formulas that have been given a Boolean name, by which a query can assume them.
    named: FxHashSet<Id>,
    lemmas_sent: usize,
    natives_sent: usize,
}

impl<'a> Search<'a> {
    /// Asks the solver. Returns a model, `Some(Err(()))` if there is no model, or `None` if the solver gave up.
    pub fn converse(&mut self, question: &Question) -> Result<Option<Result<Model, ()>>, Error> {
        let mut script = String::new();
        let mut conversation = self.resume(&mut script)?;
        let some_case = self.terms.or(question.cases);
        let assumed: Vec<Id> = question.assumptions.iter().copied().chain([some_case]).collect();
        let mut formulas = Vec::new();
        for &formula in assumed.iter().filter(|it| conversation.named.insert(**it)) {
            let _ = writeln!(script, "(declare-fun p{} () Bool)", formula.index());
            formulas.push((Some(format!("p{}", formula.index())), formula));
        }
        formulas.extend(self.lemmas[conversation.lemmas_sent..].iter().map(|it| (None, *it)));
        // A case that simplification dropped from the disjunction must still have a value in the model.
        let mut undeclared: Vec<Id> = formulas.iter().map(|it| it.1).chain(self.natives.iter().copied()).collect();
        undeclared.extend(question.cases.iter().filter(|_| some_case == Id::TRUE));
        while let Some(formula) = undeclared.pop() {
            for term in conversation.printer.declare(&self.terms, formula, &mut script) {
                let lemmas = basic_lemmas(&mut self.terms, term);
                formulas.extend(lemmas.iter().filter(|it| **it != Id::TRUE).map(|it| (None, *it)));
                self.ledger.iter_mut().for_each(|it| it.laws.extend(&lemmas));
                undeclared.extend(lemmas);
            }
        }
        if !formulas.is_empty() || conversation.natives_sent < self.natives.len() {
            conversation.printer.assert(
                &self.terms,
                &formulas,
                &self.natives[conversation.natives_sent..],
                &mut script,
            );
        }
        (conversation.lemmas_sent, conversation.natives_sent) = (self.lemmas.len(), self.natives.len());
        script.push_str("(check-sat-assuming (");
        script.extend(assumed.iter().map(|it| format!(" p{}", it.index())));
        script.push_str("))\n");

        let started = Instant::now();
        let verdict = conversation.session.run(&script)?;
        if let Some(transcript) = &mut self.transcript {
            let _ = write!(transcript, "{script}; {verdict}");
        }
        let printed = if verdict == "sat\n" { Some(conversation.session.run("(get-model)")?) } else { None };
        self.cost.solver_time += started.elapsed();
        let model = printed.map(|it| Ok(Model::read(&it, &conversation.printer, &self.terms)));
        self.conversation = Some(conversation);
        Ok(model.or((verdict == "unsat\n").then_some(Err(()))))
    }

    /// The current conversation, or a new one if it does not use the theories that are needed.
    fn resume(&mut self, script: &mut String) -> Result<Conversation<'a>, Error> {
        let plain = Theories { floats: self.terms.has_floats, ..Theories::default() };
        let theories = self.natives.iter().fold(plain, |all, it| all.with_meaning_of(self.terms.op(*it)));
        if let Some(conversation) = self.conversation.take().filter(|it| it.theories == theories) {
            return Ok(conversation);
        }
        if let Some(transcript) = self.transcript.as_mut().filter(|it| !it.is_empty()) {
            transcript.push_str("(reset)\n");
        }
        script.push_str(&preamble(self.solvers.solver(), self.options, theories));
        let (session, printer, named) =
            (self.solvers.session(&self.options.cancel)?, Printer::default(), FxHashSet::default());
        Ok(Conversation { session, printer, theories, named, lemmas_sent: 0, natives_sent: 0 })
    }
}
