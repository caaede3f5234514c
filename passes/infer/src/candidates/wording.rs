//! The text of a clause, as short as it can be made.

use jvouch_semantics::tree::BinaryOp::{Implies, Or};
use jvouch_semantics::tree::LocalId;

use super::{COMFORTABLE_LENGTH, Candidates, LONGEST_CLAUSE};
use crate::print::Printer;
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

const MOST_ABBREVIATIONS: usize = 3;
/// A `\let` must save more characters than this to be easier on the reader.
const LET_LENGTH: usize = 24;

/// `guard ==> fact`, with no condition said twice, and plain `true` if two of them contradict each other.
pub(super) fn implication(guard: &Term, fact: &Term) -> Term {
    match fact.parts() {
        (Kind::Binary(Implies, _), [inner, fact]) => implication(&guard.and(inner), fact),
        _ => {
            // An alternative often follows from a later branch, which makes it idle.
            let conditions = guard.given(&[]).conjuncts();
            let tightened = conditions.iter().enumerate().map(|(index, it)| match it.kind() {
                Kind::Binary(Or, _) => it.given(&conditions[index + 1..]),
                _ => it.clone(),
            });
            Term::all(tightened).implies(fact).given(&[])
        }
    }
}

/// Binds the value to a name after those conditions which come before its first use, since they may make it defined.
fn bind(term: &Term, value: &Term, declaration: &str, name: &Term) -> Term {
    let bound = |body: &Term| Term::new(Kind::Let(declaration.into()), [value.clone(), body.replace(value, name)]);
    match term.parts() {
        (Kind::Let(_), [own, body]) if !own.mentions(value) => {
            Term::new(term.kind().clone(), [own.clone(), bind(body, value, declaration, name)])
        }
        (Kind::Binary(Implies, _), [guard, fact]) if !guard.mentions(value) => {
            guard.implies(&bind(fact, value, declaration, name))
        }
        (Kind::Binary(Implies, _), [guard, fact]) => {
            let mut earlier = guard.conjuncts();
            let later = earlier.split_off(earlier.iter().position(|it| it.mentions(value)).unwrap_or(0));
            Term::all(earlier).implies(&bound(&Term::all(later).implies(fact)))
        }
        _ => bound(term),
    }
}

impl Candidates<'_> {
    pub(super) fn is_brief(&self, term: &Term) -> bool {
        term.is_closed() && self.later_printer().print(term).len() <= COMFORTABLE_LENGTH
    }

    pub(super) fn is_lengthy(&self, term: &Term) -> bool {
        term.is_closed() && !self.is_brief(&self.abbreviated(term))
    }

    /// Each form as it reads best, then with the casts that make its arithmetic the code's.
    pub(super) fn clause(&self, role: Role, word: &str, forms: &[Term], printer: Printer) -> Clause {
        let sayable = forms.iter().filter(|term| term.is_closed() && term.literal::<bool>().is_none());
        // The variables are in scope at a loop, so their names are not free there.
        let short = sayable.map(|term| if role.loop_index().is_some() { term.clone() } else { self.abbreviated(term) });
        // Where only callees may write, what is read at the end is mostly what the code read, and needs no `\old`.
        let heaps = [printer.heap_changes && self.run.writes, printer.heap_changes];
        let printers = heaps.map(|heap_changes| [false, true].map(|wraps| Printer { heap_changes, wraps, ..printer }));
        let texts =
            short.flat_map(|term| printers.concat().into_iter().map(move |it| format!("{word} {};", it.print(&term))));
        Clause {
            queries: forms.iter().flat_map(Term::queries).collect(),
            ..Clause::new(role, texts.filter(|text| text.len() <= LONGEST_CLAUSE))
        }
    }

    /// The type and name for a value that the code gave to this variable. A digit sets it off from its other values.
    fn name_for(&self, local: LocalId, value: &Term) -> Option<(&'static str, String)> {
        let variable = self.variables.iter().find(|it| it.id == local)?;
        let is_parameter = self.code.parameters.iter().any(|it| it.id == local);
        if is_parameter && !value.mentions(&Term::leaf(Kind::Parameter(variable.name))) {
            return None;
        }
        let marked = format!("{}1", variable.name);
        let name = match self.is_assigned(local) {
            true => Some(marked).filter(|name| self.names.iter().all(|it| it != name))?,
            false => variable.name.to_string(),
        };
        Some((variable.ty.as_primitive()?.keyword(), name))
    }

    /// Names what a long term repeats as the code does, with `\let`.
    fn abbreviated(&self, term: &Term) -> Term {
        let (mut term, mut taken) = (term.clone(), Vec::new());
        while taken.len() < MOST_ABBREVIATIONS && !self.is_brief(&term) {
            let option = |(local, value): &(LocalId, Term)| {
                let repeats =
                    term.occurrences(value).checked_sub(1).filter(|_| value.size() > 1 && value.is_closed())?;
                let (ty, name) = self.name_for(*local, value).filter(|(_, name)| !taken.contains(name))?;
                let (gained, spent) = (repeats * self.printer().print(value).len(), (repeats + 2) * name.len());
                Some((gained.checked_sub(LET_LENGTH + spent)?, value.clone(), ty, name))
            };
            let best = self.run.values.iter().filter_map(option).max_by_key(|(saved, ..)| *saved);
            let Some((_, value, ty, name)) = best else { break };
            term = bind(&term, &value, &format!("{ty} {name}"), &Term::named(&name));
            taken.push(name);
        }
        term
    }
}
