//! Code that has errors. Nothing is proved of it, which is an error of its own only where a proof is needed.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Flags, MethodId, Name};
use jvouch_semantics::{Db, class, member_code};
use rustc_hash::FxHashSet;

use super::Unit;
use crate::report::Status;

/// None if the unit can be lowered.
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

/// The errors of a method's own specs are reported with its class. Those that it inherits may be in no source file.
fn broken_contract(db: &dyn Db, unit: Unit) -> Vec<Diagnostic> {
    let inherited = unit.method().into_iter().flat_map(|it| jvouch_semantics::overridden_methods(db, it));
    let is_unseen = |id: &&MethodId| !is_source(db, id.class) && contract(db, **id).is_broken;
    let message = "this method inherits a contract that does not type check, so jvouch proves nothing here";
    inherited.filter(is_unseen).take(1).map(|_| Diagnostic::new(Code::Unsupported, unit.span(db), message)).collect()
}

/// Whether the member around the error spells the name of anything whose use must be checked.
fn may_use_contracts(db: &dyn Db, error: &Diagnostic) -> bool {
    let text = jvouch_semantics::syntax(db, error.span.anchor).text().to_string();
    let mut words = text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$');
    words.any(|word| Name::from_existing(word).is_some_and(|it| demanding_names(db).contains(&it)))
}

#[salsa::tracked]
fn demanding_names(db: &dyn Db) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for declared in specified_classes(db).iter().filter_map(|it| class(db, *it)) {
        for member in &declared.methods {
            let called = contract(db, member.id);
            if called.by_user && called.cases.iter().any(|it| it.requires().next().is_some())
                || called.nullness.parameters.contains(&true)
            {
                names.insert(if member.is_constructor() { declared.name } else { member.name });
            }
        }
        for (member, index) in declared.fields.iter().zip(0..) {
            let id = FieldId { class: declared.id, index };
            if is_non_null_field(db, id) && !member.flags.contains(Flags::FINAL)
                || !dependent_invariants(db, HeapField::Declared(id), None).is_empty()
            {
                names.insert(member.name);
            }
        }
    }
    names
}

/// The classes of the sources, and those that sidecars specify.
fn specified_classes(db: &dyn Db) -> Vec<ClassId> {
    use jvouch_semantics::FileRole::*;
    let mut classes: Vec<_> = jvouch_semantics::all_files(db)
        .iter()
        .filter_map(|file| match file.role(db) {
            Sidecar(class) | DependencySidecar(class) => Some(class),
            _ => None,
        })
        .collect();
    let mut next = 0;
    while let Some(id) = classes.get(next).copied() {
        classes.extend(class(db, id).into_iter().flat_map(|it| &it.member_classes).map(|it| it.1));
        next += 1;
    }
    [classes, source_classes(db).to_vec()].concat()
}
