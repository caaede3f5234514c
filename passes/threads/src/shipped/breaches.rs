//! Finds uses of threads in this build that break assumptions made by the proofs of its compiled classes.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Call, Stmt, walk_deep};
use jvouch_effects::{Node, Object, Root as EffectRoot, Traits, summary};
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Span};
use jvouch_semantics::tree::{Expr, Owner};
use jvouch_semantics::{Db, body_owner, class, field, method, name_span, overridden_methods, uses};

use super::export::has_threads;
use super::record::{Record, lock_named, shipped_record};
use super::{Fact, field_name, field_named};
use crate::aliases::{Name, object_aliases};
use crate::concurrent::may_be_concurrent;
use crate::entry::{held_on_entry, locks_of};
use crate::forks::forked_parameters;
use crate::held::HeldLocks;
use crate::index::{all_members, fields_of, file_of, may_lock};
use crate::locks::Lock;
use crate::parts::fields_in;
use crate::paths::Root;
use crate::sharing::sharing;
use crate::tasks::all_task_races;

pub struct Breach {
    /// The compiled method.
    pub proved: MethodId,
    /// The class whose code breaks its proof.
    pub added_by: ClassId,
    pub span: Option<Span>,
    /// The rest of a sentence that starts with "`Lib.run` was proved".
    pub message: String,
}

/// The state that the method's proof may rely on.
pub(super) fn states_relied_on(db: &dyn Db, id: MethodId) -> Vec<HeapField> {
    let effects = summary(db, Node::Method(id));
    let mut states = effects.reads.keys().chain(effects.writes.keys()).copied().collect_vec();
    // Such a summary does not list what its callees read.
    if effects.traits.contains(Traits::READS_ANYTHING) || has_class_contract(db, id.class) {
        let above = supertypes(db, id.class).iter().filter(|it| is_seen(db, **it));
        states.extend(above.flat_map(|it| fields_of(db, *it)).map(HeapField::Declared));
    }
    states
}

/// Finds the compiled proofs that this build breaks. `compiled` lists the classes that came with proofs. `calls` says
/// whether such a class may call a method, and `sees` whether its proofs may involve another class.
pub fn breaches(
    db: &dyn Db,
    compiled: &[ClassId],
    calls: &dyn Fn(ClassId, MethodId) -> bool,
    sees: &dyn Fn(ClassId, ClassId) -> bool,
) -> Vec<Breach> {
    if compiled.is_empty() || !has_threads(db) {
        return Vec::new();
    }
    let methods = compiled.iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods).map(|it| it.id);
    let proved = methods.filter(|it| is_specified(db, *it)).sorted_by_key(|it| method(db, *it).is_constructor());
    let mut judge = Judge { db, proved: proved.collect(), found: Vec::new() };
    judge.fields(sees);
    judge.inner_objects();
    all_members(db).for_each(|it| judge.calls_in(it));
    for owner in all_members(db) {
        let Owner::Method(id) = owner else { continue };
        let named = [id].into_iter().chain(overridden_methods(db, id).iter().copied());
        for named in named.filter(|it| !is_in_jdk(db, it.class) && !forked_parameters(db, id).is_empty()) {
            let knew =
                |it: ClassId| Fact::KnewForks.about_method(db, named).iter().any(|own| own.by == outermost(db, it));
            let caller = compiled.iter().find(|it| !knew(**it) && calls(**it, named));
            let proved = caller.and_then(|it| class(db, *it)?.methods.last());
            judge.found.extend(proved.map(|it| Breach {
                proved: it.id,
                added_by: id.class,
                span: name_span(db, owner),
                message: format!("when `{}` handed no code to another thread", method(db, id).name),
            }));
        }
    }
    judge.found
}

struct Judge<'db> {
    db: &'db dyn Db,
    /// The compiled methods with contracts.
    proved: Vec<MethodId>,
    found: Vec<Breach>,
}

impl Judge<'_> {
    /// Reports the fields that are shared in a way that a compiled proof did not allow for.
    fn fields(&mut self, sees: &dyn Fn(ClassId, ClassId) -> bool) {
        let db = self.db;
        let mut fields = Fact::Shares.subjects(db).filter_map(|it| field_named(db, it)).collect_vec();
        fields.extend(all_task_races(db).iter().flat_map(|it| it.fields(db)));
        let locking = all_members(db).filter(|it| file_of(db, it.class()).is_some_and(|it| may_lock(db, it)));
        fields.extend(locking.flat_map(|it| fields_in(db, it)));
        let with_supertypes =
            source_classes(db).iter().flat_map(|it| supertypes(db, *it)).filter(|it| is_seen(db, **it));
        fields.extend(with_supertypes.unique().flat_map(|it| fields_of(db, *it)));
        let readers = self.proved.iter().flat_map(|id| states_relied_on(db, *id).into_iter().map(|it| (it, *id)));
        let readers = readers.into_group_map();
        for id in fields.into_iter().unique() {
            let Some(readers) = readers.get(&HeapField::Declared(id)) else { continue };
            let Some((found, now)) = sharing(db, id).zip(Record::of(db, id)) else { continue };
            let race =
                found.race.iter().chain(&found.content_race).chain(found.state_races.iter().map(|it| &it.1)).next();
            let mut users = crate::index::users(db, id).iter().filter(|it| is_source(db, it.class()));
            let user = users.find(|it| fields_in(db, **it).contains(&id));
            // The field is shared by its declaration alone, so any build that used the compiled class knew of it.
            if !is_source(db, id.class) && race.is_none() && !found.is_locked_here && shipped_record(db, id).is_none() {
                continue;
            }
            let knew = |reader: &MethodId| {
                let mut stated = Fact::Knew.about(db, &field_name(db, id)).iter();
                let own = stated.find(|it| it.by == outermost(db, reader.class));
                own.map(|it| Record::read(db, &it.words)).unwrap_or_default()
            };
            // A summary also lists fields that only later lambdas and overriders use, which the proof never relied on.
            let Some(&proved) = readers.iter().find(|it| !knew(it).covers(&now) && sees(it.class, id.class)) else {
                continue;
            };
            let name = field(db, id).name;
            let message = match knew(&proved) == Record::default() {
                true => format!("when no other thread used `{name}`"),
                false => format!("when one lock guarded every use of `{name}`"),
            };
            let forker = all_task_races(db).iter().find(|it| it.fields(db).contains(&id)).map(|it| &it.forked_by);
            let stated = Fact::Shares.about(db, &field_name(db, id)).iter().map(|it| it.by);
            let sharer = stated.into_iter().find(|it| *it != outermost(db, proved.class));
            let blamed = forker.or(user).copied().or_else(|| replacer(db, id));
            self.found.push(Breach {
                proved,
                added_by: blamed.map(|it| it.class()).or(sharer).unwrap_or(id.class),
                span: race.map(|it| it.span).or_else(|| name_span(db, blamed?)),
                message,
            });
        }
    }

    /// Reports the races of this build's tasks on arrays and collections that are held inside a compiled class.
    fn inner_objects(&mut self) {
        let db = self.db;
        for race in all_task_races(db) {
            let is_raced = |it: &&MethodId| {
                race.names.contains(&Name::Inside(outermost(db, it.class)))
                    && states_relied_on(db, **it).contains(&race.state)
            };
            self.found.extend(self.proved.iter().find(is_raced).map(|it| Breach {
                proved: *it,
                added_by: race.forked_by.class(),
                span: Some(race.error.span),
                message: "when no other thread used the arrays and collections of its class".to_owned(),
            }));
        }
    }

    fn calls_in(&mut self, owner: Owner) {
        let db = self.db;
        let is_compiled = |it: &MethodId| is_seen(db, it.class) && !is_source(db, it.class);
        let calls_one = uses(db, body_owner(db, owner)).calls.iter().any(is_compiled);
        let Some(body) = calls_one.then(|| jvouch_core::body(db, owner)).flatten() else { return };
        let held = locks_of(db, owner, body, &held_on_entry(db, owner));
        walk_deep(&body.block, &mut |stmt| {
            let Some(call) = stmt.call().filter(|it| is_compiled(&it.method)) else { return };
            let of_arguments = || (0..call.arguments.len()).find_map(|at| self.argument(owner, &held, call, at));
            let lacks_lock = || (call.method, "when each of its callers held its lock, and this one does not");
            let found = lacks_lock_at(db, &held, stmt, call).then(lacks_lock).or_else(of_arguments);
            self.found.extend(found.map(|(proved, message)| Breach {
                proved,
                added_by: owner.class(),
                span: Some(call.span),
                message: message.to_owned(),
            }));
        });
    }

    /// Finds a compiled proof that the argument may break, with the assumption that it breaks.
    fn argument(&self, owner: Owner, held: &HeldLocks<'_>, call: &Call, at: usize) -> Option<(MethodId, &'static str)> {
        let (db, operand) = (self.db, &call.arguments[at]);
        if is_immutable(&operand.ty) {
            return None;
        }
        let names = Name::all_of(db, owner, operand);
        let mut races = all_task_races(db).iter().filter(|it| !it.names.is_empty());
        let raced = races.find_map(|race| {
            let is_it = object_aliases(db).overlap(&race.names, &names) && may_hold(db, operand, race.state);
            is_it.then(|| self.meeting(call.method, &|it| it == race.state)).flatten()
        });
        let concurrent = || {
            let declared = class_of(db, &method(db, call.method).parameters.get(at)?.ty);
            let is_hidden = declared.is_none_or(|it| concurrent_class(db, it).is_none());
            let is_collection = class_of(db, &operand.ty).is_some_and(|it| holds_elements(db, it) || it.0 == ITERABLE);
            let mut loose = Fact::Loosens.subjects(db).flat_map(|it| Fact::Loosens.about(db, it));
            let knew = loose.any(|it| it.by == outermost(db, call.method.class))
                && crate::loose_concurrent_classes(db).iter().all(|it| !Fact::Loosens.about(db, &it.0).is_empty());
            (is_hidden && is_collection && !knew && may_be_concurrent(db, &held.locals, operand)).then_some(())?;
            self.meeting(call.method, &|it| owner_field_of(db, it).is_some())
        };
        let shared_lock = || {
            crate::exclusion::shared_locks(db).marked_group(&names)?;
            let locks = |it: &MethodId| summary(db, Node::Method(*it)).traits.contains(Traits::LOCKS);
            self.beside(call.method).find(locks)
        };
        (raced.map(|it| (it, "when no other thread used the objects that it is given")))
            .or_else(|| Some((concurrent()?, "when it was given no concurrent collection")))
            .or_else(|| Some((shared_lock()?, "when each lock that it was given let in one thread at a time")))
    }

    fn beside(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        self.proved.iter().copied().filter(move |it| outermost(self.db, it.class) == outermost(self.db, id.class))
    }

    /// Finds a compiled proof that may use the selected state of an argument of `callee`.
    fn meeting(&self, callee: MethodId, is_it: &dyn Fn(HeapField) -> bool) -> Option<MethodId> {
        let db = self.db;
        let touches = |id: &MethodId, is_wanted: &dyn Fn(&Object) -> bool| {
            let effects = summary(db, Node::Method(*id));
            let mut all = effects.reads.iter().chain(&effects.writes);
            effects.traits.contains(Traits::READS_ANYTHING) || all.any(|it| is_it(*it.0) && it.1.iter().any(is_wanted))
        };
        let is_given = |it: &Object| matches!(it, Object::Any | Object::Path(EffectRoot::Parameter(_), _));
        let uses_argument = |it: &MethodId| touches(it, &is_given);
        let own = self.proved.contains(&callee).then_some(callee);
        let called = || own.or_else(|| self.beside(callee).chain(self.proved.iter().copied()).find(uses_argument));
        let keeps = summary(db, Node::Method(callee)).stored.values().any(|it| it.iter().any(is_given));
        (uses_argument(&callee).then(called).flatten())
            .or_else(|| self.beside(callee).find(|it| keeps && touches(it, &|_| true)))
    }
}

/// Finds a member of the sources that reassigns a lock with which compiled code guards the field.
fn replacer(db: &dyn Db, id: FieldId) -> Option<Owner> {
    let records = Fact::Shares.about(db, &field_name(db, id)).iter().map(|it| Record::read(db, &it.words));
    let guards = records.flat_map(|it| [it.of_field, it.of_content]).flatten().collect_vec();
    let mut locks = guards.iter().flat_map(|it| it.locks()).flat_map(|it| &it.path.fields);
    locks.find_map(|it| crate::paths::reassigners(db, *it).next())
}

fn may_hold(db: &dyn Db, operand: &Expr, state: HeapField) -> bool {
    operand.ty.any(&mut |it| !is_immutable(it) && heap_fields_of(db, it).contains(&state))
}

fn lacks_lock_at(db: &dyn Db, held: &HeldLocks<'_>, stmt: &Stmt, call: &Call) -> bool {
    let receiver = call.receiver.as_ref().and_then(|it| held.locals.path(db, it));
    let rebased =
        |it: Lock| Some(Lock { path: it.path.seen_from(receiver.as_ref(), Root::This(call.method.class))?, ..it });
    let here = held.before(stmt).into_iter().filter_map(rebased).collect_vec();
    let mut needed = Fact::Needs.about_method(db, call.method).iter().flat_map(|it| &it.words);
    needed.any(|it| lock_named(db, it).is_none_or(|it| !here.contains(&it)))
}
