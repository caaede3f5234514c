//! Code that has errors. It is not proved, and that is reported as a further error only if a proof is needed.

use jvouch_contracts::{code_of, contract, is_source};
use jvouch_semantics::model::{Code, Diagnostic, MethodId};
use jvouch_semantics::{Db, member_code};

use super::Unit;
use crate::Status;
use crate::binding::{demands, words_of};

/// The diagnostics to report if the unit's errors prevent lowering it. None if it can be lowered.
pub(super) fn refusal(db: &dyn Db, unit: Unit, status: Status) -> Option<Vec<Diagnostic>> {
    if unit.method().is_some_and(|id| contract(db, id).is_broken) {
        return Some(broken_contract(db, unit));
    }
    let owners = unit.members(db);
    let bodies = owners.iter().filter(|it| code_of(db, **it).is_some()).filter_map(|it| member_code(db, *it));
    let errors: Vec<&Diagnostic> =
        bodies.flat_map(|(body, _)| &body.diagnostics).filter(|it| !it.code.is_warning()).collect();
    let first = errors.first()?;
    let Some(java) = errors.iter().find(|it| it.code == Code::Java) else { return Some(vec![(*first).clone()]) };
    let is_needed = status == Status::Specified || errors.iter().any(|it| may_use_contracts(db, it));
    let mut diagnostic =
        Diagnostic::new(Code::Unsupported, java.span, "this code needs a proof, but jvouch cannot type it");
    diagnostic.notes.push(java.message.clone());
    Some(is_needed.then_some(diagnostic).into_iter().collect())
}

/// Reports a broken contract that is inherited from outside the sources. Errors in source specs are reported with their
/// class.
fn broken_contract(db: &dyn Db, unit: Unit) -> Vec<Diagnostic> {
    let inherited = unit.method().into_iter().flat_map(|it| jvouch_semantics::overridden_methods(db, it));
    let is_unseen = |id: &&MethodId| !is_source(db, id.class) && contract(db, **id).is_broken;
    let message = "this method inherits a contract that does not type check, so jvouch proves nothing here";
    inherited.filter(is_unseen).take(1).map(|_| Diagnostic::new(Code::Unsupported, unit.span(db), message)).collect()
}

/// Whether the member around the error spells the name of anything whose use must be checked.
fn may_use_contracts(db: &dyn Db, error: &Diagnostic) -> bool {
    let text = jvouch_semantics::syntax(db, error.span.anchor).text().to_string();
    words_of(&text).any(|it| demands(db).called.contains(&it))
}
