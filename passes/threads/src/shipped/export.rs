//! Writes the thread facts that are stored with a class of the sources.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{ClassKey, Db, body_owner, classes_in, method, overridden_methods, owners, source_files, uses};

use super::breaches::states_relied_on;
use super::record::{Record, lock_name, state_name};
use super::{Fact, field_name, has_facts, method_name};
use crate::aliases::{Name, object_aliases};
use crate::entry::held_by_callers;
use crate::forks::{forked_parameters, is_forked_by_callee};
use crate::index::{fields_of, file_of, has_locks, may_lock};
use crate::parts::fields_in;
use crate::tasks::{all_task_races, open_calls_of_tasks};

/// Returns false only if no field of the build is shared between threads.
#[salsa::tracked(returns(copy))]
pub(super) fn has_threads(db: &dyn Db) -> bool {
    let may_share = |text: &str| text.contains("volatile") || text.contains("concurrent");
    has_facts(db) || has_locks(db) || source_files(db).iter().any(|it| may_share(it.text(db)))
}

/// The line of facts for a top-level class. It is empty if the class has nothing to do with threads.
pub fn export(db: &dyn Db, top_level: ClassId) -> &str {
    export_query(db, top_level.key(db))
}

#[salsa::tracked(returns(deref))]
fn export_query(db: &dyn Db, key: ClassKey) -> String {
    let top_level = key.id(db);
    let Some(file) = file_of(db, top_level).filter(|_| has_threads(db)) else { return String::new() };
    let classes = classes_in(db, file).iter().copied().filter(|it| outermost(db, *it) == top_level).collect_vec();
    let members = classes.iter().flat_map(|it| owners(db, *it)).map(|it| it.owner).collect_vec();
    let methods = members.iter().filter_map(|it| if let Owner::Method(id) = it { Some(*id) } else { None });
    let races = all_task_races(db).iter().filter(|it| members.contains(&it.forked_by)).collect_vec();

    let has_proofs = methods.clone().any(|it| is_specified(db, it));
    let mut used = classes.iter().flat_map(|it| fields_of(db, *it)).collect_vec();
    used.extend(members.iter().filter(|_| may_lock(db, file)).flat_map(|it| fields_in(db, *it)));
    used.extend(races.iter().flat_map(|it| it.fields(db)));
    let relied_on = methods.clone().filter(|it| is_specified(db, *it)).flat_map(|it| states_relied_on(db, it));
    let read = relied_on.filter_map(|it| if let HeapField::Declared(id) = it { Some(id) } else { None });
    let named = members.iter().flat_map(|it| uses(db, body_owner(db, *it)).classes.iter().copied()).unique();
    let named = named.filter(|it| has_proofs && is_seen(db, *it)).flat_map(|it| fields_of(db, it));
    let read = read.chain(named).chain(used.iter().copied()).unique().map(|it| (Fact::Knew, it)).collect_vec();
    let fields = used.into_iter().unique().map(|it| (Fact::Shares, it)).chain(read);
    let mut facts =
        fields.filter_map(|(fact, id)| Some(fact.of(&field_name(db, id), &Record::of(db, id)?.text(db)))).collect_vec();

    facts.extend(methods.flat_map(|it| of_method(db, it)));
    for race in races.iter().filter(|it| !it.names.is_empty()) {
        for name in object_aliases(db).around(&race.names) {
            if let Name::Parameter(id, _) | Name::Result(id) = name {
                facts.push(Fact::Races.of(&method_name(db, id), &state_name(db, race.state)));
            }
        }
    }
    let called = members.iter().flat_map(|it| uses(db, body_owner(db, *it)).calls.iter().copied()).unique();
    let forking = called.filter(|it| !is_in_jdk(db, it.class) && is_forked_by_callee(db, *it));
    facts.extend(forking.map(|it| Fact::KnewForks.of(&method_name(db, it), "")));
    for id in members.iter().flat_map(|it| open_calls_of_tasks(db, *it)).unique() {
        if is_function_method(db, id) && id.class.0 != ITERABLE {
            facts.push(Fact::Runs.of(&id.class.0, ""));
        } else if is_seen(db, id.class) && !method(db, id).flags.intersects(Flags::PRIVATE | Flags::FINAL) {
            facts.push(Fact::Calls.of(&method_name(db, id), ""));
        }
    }
    let is_open = |name: Name| match name {
        Name::Field(FieldId { class, .. })
        | Name::Parameter(MethodId { class, .. }, _)
        | Name::Result(MethodId { class, .. })
        | Name::Inside(class) => classes.contains(&class),
        Name::Variable(..) => false,
    };
    let gives_parallel = crate::parallel::parallel_streams(db).marked_names().any(is_open);
    facts.extend(gives_parallel.then(|| Fact::Parallel.of(&top_level.0, "")));
    facts.extend(crate::concurrent::loosened_in(db, file).iter().map(|it| Fact::Loosens.of(&it.0, "")));
    facts.into_iter().sorted().dedup().join(";")
}

fn of_method(db: &dyn Db, id: MethodId) -> Vec<String> {
    if method(db, id).flags.contains(Flags::PRIVATE) {
        return Vec::new();
    }
    let name = method_name(db, id);
    let mut facts = held_by_callers(db, id).iter().map(|it| Fact::Needs.of(&name, &lock_name(db, it))).collect_vec();
    if crate::starters::starters(db).contains(&Owner::Method(id)) {
        facts.push(Fact::Starts.of(&name, ""));
    }
    for named in [id].iter().chain(overridden_methods(db, id)).filter(|it| !is_in_jdk(db, it.class)) {
        let forked = forked_parameters(db, id).iter();
        facts.extend(forked.map(|at| Fact::Forks.of(&method_name(db, *named), &at.to_string())));
    }
    facts
}
