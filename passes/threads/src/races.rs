//! The errors for uses of guarded state that lack the guard.

use itertools::Itertools;
use jvouch_semantics::model::{Code, Diagnostic, FieldId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, class, field};

use crate::guards::Guard;
use crate::locks::Lock;
use crate::paths::Root;
use crate::uses::Use;

fn describe(db: &dyn Db, lock: &Lock) -> String {
    let name = |id| class(db, id).map_or(id.0, |it| it.name);
    match (lock.path.root, &lock.path.fields[..]) {
        (Root::Class(id), []) => format!("{}.class", name(id)),
        (Root::This(id), []) => format!("{}.this", name(id)),
        (_, []) => "this".to_owned(),
        (_, fields) => fields.iter().map(|it| field(db, *it).name).join("."),
    }
}

pub(crate) fn race(db: &dyn Db, name: &str, guard: &Guard, access: &Use, uses: &[&Use]) -> Diagnostic {
    let verb = |it: &Use| if it.is_write { "written" } else { "read" };
    let message = match guard.locks().first().map(|it| describe(db, it)) {
        Some(lock) if access.lets_out => format!("this lets out a part of {name}, which the lock of `{lock}` guards"),
        Some(lock) if guard.is_held_at(&Use { is_write: false, ..access.clone() }) => {
            format!("{name} is {} here with only the read lock of `{lock}`, which guards it", verb(access))
        }
        Some(lock) => format!("{name} is {} here without the lock of `{lock}`, which guards it", verb(access)),
        None => format!("{name} is {} here under a lock that may differ from thread to thread", verb(access)),
    };
    let rivals = uses.iter().filter(|it| it.span != access.span && (it.is_write || access.is_write));
    let rival = rivals.max_by_key(|it| (guard.is_held_at(it), it.is_write));
    let labels =
        rival.map(|it| (it.span, format!("it may be {} here by another thread", verb(it)))).into_iter().collect();
    Diagnostic { labels, ..Diagnostic::new(Code::Race, access.span, message) }
}

/// The error for state that compiled code uses with a different lock, or with none.
pub(crate) fn race_with_compiled(name: &str, access: &Use) -> Diagnostic {
    let message = format!("no one lock guards {name} both here and in the compiled classes that use it");
    Diagnostic::new(Code::Race, access.span, message)
}

pub(crate) fn leak(db: &dyn Db, id: FieldId, guard: &Guard, uses: &[&Use]) -> Option<Diagnostic> {
    let (name, write, lock) =
        (field(db, id).name, uses.iter().rev().max_by_key(|it| it.is_write)?, describe(db, guard.locks().first()?));
    let declared = jvouch_contracts::is_source(db, id.class).then(|| jvouch_semantics::name_span(db, Owner::Field(id)));
    let message = format!("other code may reach the object in `{name}`, and use it without the lock of `{lock}`");
    Some(Diagnostic {
        labels: vec![(write.span, "it is written under that lock here".to_owned())],
        notes: vec!["copy the object on its way in or out".to_owned()],
        ..Diagnostic::new(Code::Race, declared.flatten().unwrap_or(write.span), message)
    })
}
