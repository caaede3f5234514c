//! What a proof may know once it knows of a member: its contract or its code, and so on through what those name.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use jvouch_classfile::MemberOutline;
use jvouch_semantics::model::{Class, ClassId, Flags, Name, Nesting};
use jvouch_semantics::tree::{ClauseKind, SpecSource};
use jvouch_semantics::{self as semantics, Database, File};

use rustc_hash::FxHashSet;

use super::implementers::{self, Body, Implementer};
use super::uses::{self, Access, Code};
use super::{callbacks, named_in_specs, specs_of};
use crate::contracts::digests::Digests;
use crate::session::passes::Verdicts;
use crate::shipped::Cache;
use crate::shipped::member::*;
use crate::{Result, Snapshot};

/// No proof looks into a longer method of a class that jvouch did not compile.
const MOST_BYTES_READ: usize = 400;

/// How much a proof knows of a member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Knowledge {
    /// What it may write and throw.
    Effects,
    /// What it does: its contract, or else its body.
    Behaviour,
}

/// What follows from knowing something of one member.
#[derive(Default)]
pub(crate) struct Step {
    pub reliances: Vec<(Member, Aspect)>,
    /// What its code and specs name.
    pub next: Vec<(Member, Knowledge)>,
    /// What holds before it runs: invariants, and the code that set final fields.
    pub given: Vec<(Member, Knowledge)>,
    /// What the libraries that it calls may run.
    pub callbacks: Vec<Member>,
    /// The members whose code is known.
    pub bodies: Vec<Member>,
}

/// The code of the sources, and of the classes on the class path.
pub(crate) struct Graph<'a> {
    pub digests: &'a Digests<'a>,
    verdicts: &'a Verdicts,
    /// By the name of what they implement.
    implementers: HashMap<Name, Vec<Implementer>>,
    steps: Cache<(Member, Knowledge), Step>,
    matches: Cache<Member, Vec<Implementer>>,
}

impl<'a> Graph<'a> {
    pub fn new(snapshot: &'a Snapshot, digests: &'a Digests<'a>) -> Result<Graph<'a>> {
        let of_sources = snapshot.try_map(semantics::source_files(snapshot.db()), |db, &file| {
            uses::code_in(db, file);
            implementers::implementers_in(db, file).clone()
        })?;
        let compiled = snapshot.try_map(&digests.compiled().collect_vec(), |db, (_, shipped)| {
            let classes = shipped.contract.code.keys().map(|it| ClassId::named(it)).filter(|&it| is_named(db, it));
            let stored = shipped.contract.implementers.iter();
            let unnamed = stored.map(|it| Implementer { of: it.of, holder: it.holder, body: Body::Compiled });
            classes.flat_map(|class| implementers::of_class(db, class)).chain(unnamed).collect_vec()
        })?;
        let implementers = of_sources.into_iter().chain(compiled).flatten().into_group_map_by(|it| it.of.name);
        Ok(Graph {
            digests,
            verdicts: snapshot.verdicts(),
            implementers,
            steps: Cache::default(),
            matches: Cache::default(),
        })
    }

    pub fn code<'db>(&self, db: &'db Database, member: Member) -> Option<&'db Code> {
        uses::code_in(db, self.digests.sources.around(&member.class.0)?.1).get(&member)
    }

    /// For the members of the file that a spec may bind: the fields that their proofs read, if they know no other code.
    pub fn sliced_in(&self, db: &Database, file: File) -> HashMap<Member, Option<Vec<Member>>> {
        let mut all = HashMap::new();
        for (owner, fields) in self.verdicts.sliced_in(db, file) {
            let outer = semantics::body_owner(db, owner);
            for owned in semantics::owners(db, outer.class()).iter().filter(|it| it.owner == outer) {
                let read = all.entry(uses::member_of(db, outer.class(), owned)).or_insert(Some(Vec::new()));
                match (read.as_mut(), &fields) {
                    (Some(read), Some(fields)) => read.extend(fields.iter().map(|&it| Member::field(db, it))),
                    _ => *read = None,
                }
            }
        }
        all
    }

    /// The lambdas, overriders and definitions in a top-level class of the sources.
    pub fn implementers_in(&self, db: &Database, top_level: &str) -> Vec<Implementer> {
        let all = self.digests.sources.around(top_level).map(|(_, file)| implementers::implementers_in(db, file));
        all.into_iter().flatten().filter(|it| self.home(db, it) == Some(top_level)).copied().collect()
    }

    /// The top-level class that brings the implementer into the program.
    pub fn home(&self, db: &Database, implementer: &Implementer) -> Option<&'a str> {
        let is_instance = matches!(implementer.body, Body::Method(_)) && is_named(db, implementer.of.class);
        self.digests.top_level(if is_instance { implementer.of.class } else { implementer.holder.class })
    }

    /// The code that may run at a call of this member, in place of that which it names.
    pub fn implementers(&self, db: &Database, call: Member) -> Arc<Vec<Implementer>> {
        let declares = |class, name| Member { class, name }.methods(db).next().is_some();
        let is_instance = |it: &&Implementer| semantics::is_subclass(db, it.of.class, call.class);
        let all = || self.implementers.iter().sorted_by_key(|(name, _)| **name).flat_map(|(_, it)| it);
        self.matches.get(call, || match call.name.as_str() {
            ALL_MEMBERS if call.class.0 == OBJECT => all().copied().collect(),
            ALL_MEMBERS => {
                let above = || with_supertypes(db, call.class).filter(|it| it.0 != OBJECT);
                all()
                    .filter(is_instance)
                    .filter(|it| above().any(|class| declares(class, it.of.name)))
                    .copied()
                    .collect()
            }
            LIBRARY_CALLBACKS => {
                let unseen = |it: &Implementer| with_supertypes(db, it.of.class).filter(|&it| !self.is_proved(it));
                all().filter(|it| unseen(it).any(|class| declares(class, it.of.name))).copied().collect()
            }
            name if callbacks::OBJECT_METHODS.contains(&name) || is_in_jdk(db, call.class) => {
                let is_run =
                    |it: &&Implementer| it.of.name == call.name || callbacks::is_run_by_inherited(db, it.of, name);
                all().filter(is_instance).filter(is_run).copied().collect()
            }
            _ => self.implementers.get(&call.name).into_iter().flatten().filter(is_instance).copied().collect(),
        })
    }

    /// The declarations outside the JDK that a use of this member may reach: its own, inherited ones, and overriders.
    pub fn targets(&self, db: &Database, member: Member) -> Vec<Member> {
        let implementers = self.implementers(db, member);
        declarations(db, member).chain(implementers.iter().map(|it| it.holder)).unique().collect()
    }

    pub fn step(&self, db: &Database, member: Member, knowledge: Knowledge) -> Arc<Step> {
        self.steps.get((member, knowledge), || {
            let mut step = Step::default();
            self.targets(db, member).into_iter().for_each(|target| self.add_target(db, target, knowledge, &mut step));
            step
        })
    }

    fn add_target(&self, db: &Database, target: Member, knowledge: Knowledge, step: &mut Step) {
        if has_specs(db, target.class) {
            step.reliances.push((target, Aspect::Contract));
            step.reliances.extend(hierarchy_of(db, specs_of(db, target).classes));
            for named in named_in_specs(db, target).into_iter().chain([Member::new(target.class, CLASS_CLAUSES)]) {
                if named.name == CLASS_CLAUSES { &mut step.given } else { &mut step.next }.push((named, knowledge));
            }
        }
        if target.name == CLASS_CLAUSES {
            return;
        }
        step.next.push((Member::new(target.class, CLASS_INITIALIZER), Knowledge::Effects));
        if knowledge == Knowledge::Behaviour {
            step.reliances.extend(is_named(db, target.class).then_some((target, Aspect::Declaration)));
            step.given.extend(initializer_of(db, target).map(|it| (it, knowledge)));
        }
        if target.as_field(db).is_none() {
            self.add_code(db, target, knowledge, step);
        }
    }

    /// All that the code of these members may run or name.
    pub fn reached(&self, db: &Database, mut pending: Vec<Member>) -> FxHashSet<Member> {
        let mut seen = FxHashSet::default();
        while let Some(member) = pending.pop() {
            if seen.insert(member) {
                let step = self.step(db, member, Knowledge::Effects);
                pending.extend(step.next.iter().map(|it| it.0).chain(step.callbacks.iter().copied()));
            }
        }
        seen
    }

    /// What the class files say of a member that is not in the sources.
    pub fn compiled(&self, db: &Database, member: Member) -> Vec<MemberOutline> {
        let class = member.class.0.as_str();
        let outline = self.digests.sources.around(class).is_none().then(|| self.digests.outline(db, class));
        let all = outline.iter().flat_map(|it| it.iter()).flat_map(|it| &it.members);
        all.filter(|it| Member::compiled(&it.name).name == member.name).cloned().collect()
    }

    fn add_code(&self, db: &Database, member: Member, knowledge: Knowledge, step: &mut Step) {
        let (is_proved, code, mut compiled) =
            (self.is_proved(member.class), self.code(db, member), self.compiled(db, member));
        let is_unread = !is_proved && compiled.iter().any(|it| it.code_bytes == 0 || it.code_bytes > MOST_BYTES_READ);
        step.callbacks.extend(is_unread.then(|| Member::new(ClassId::named(OBJECT), LIBRARY_CALLBACKS)));
        compiled.retain(|it| is_proved || it.code_bytes <= MOST_BYTES_READ);
        let has_code = code.is_some() || compiled.iter().any(|it| it.code_bytes > 0);
        let means_its_body = !is_proved || (knowledge == Knowledge::Behaviour && !means_its_contract(db, member));
        // That there is no such code counts too: an initializer or an overrider may be added.
        if is_proved {
            step.reliances.push((Member::new(member.class, ALL_MEMBERS), Aspect::Effects));
        }
        // The members that the language declares, such as a record's accessors, have code too.
        let is_implicit = member.methods(db).any(|it| it.flags.contains(Flags::IMPLICIT));
        let knowledge = if means_its_body { knowledge } else { Knowledge::Effects };
        if means_its_body && (has_code || is_implicit || !is_proved) {
            step.reliances.push((member, Aspect::Code));
            if knowledge == Knowledge::Behaviour {
                step.bodies.push(member);
                step.reliances.extend(hierarchy_of(db, self.classes_in(db, member)));
            }
        }
        let (callbacks, named): (Vec<&uses::Use>, Vec<_>) =
            code.iter().flat_map(|it| &it.uses).partition(|it| it.access == Access::Callback);
        step.callbacks.extend(callbacks.iter().map(|it| it.member).unique());
        let references = compiled.iter().flat_map(|it| &it.references).map(Member::compiled).collect_vec();
        step.callbacks.extend(references.iter().flat_map(|&it| callbacks::of_reference(db, it)).unique());
        if is_implicit && callbacks::OBJECT_METHODS.contains(&&*member.name) {
            step.callbacks.extend(callbacks::of_components(db, member));
        }
        // An implicit accessor reads its field.
        let component = Member::new(member.class, member.name.trim_end_matches("/0"));
        let component = component.as_field(db).filter(|_| is_implicit).map(|_| component);
        for used in named.iter().map(|it| it.member).chain(references).chain(component).unique() {
            step.next.push((used, knowledge));
            // Only the code that makes an instance of a local class tells that its methods may run.
            let is_local = |it: &&Class| matches!(it.nesting, Nesting::Local | Nesting::Anonymous);
            if let Some(local) = semantics::class(db, used.class).filter(is_local) {
                step.next.extend(local.methods.iter().map(|it| (Member::method(db, it.id), knowledge)));
            }
        }
    }

    /// Those that the member's code may name.
    fn classes_in(&self, db: &Database, member: Member) -> Vec<ClassId> {
        if self.digests.sources.around(&member.class.0).is_some() {
            return self.code(db, member).map(|it| it.classes.clone()).unwrap_or_default();
        }
        let outline = self.digests.outline(db, &member.class.0);
        outline.iter().flat_map(|it| &it.classes).map(|it| ClassId::named(it)).collect()
    }

    /// Whether jvouch has seen the code that the class has now.
    pub fn is_proved(&self, class: ClassId) -> bool {
        self.digests.sources.around(&class.0).is_some()
            || self.digests.shipped(&class.0).is_some_and(|(top, _)| !self.digests.libraries.is_distrusted(top))
    }
}

/// The member in its class and in each supertype outside the JDK, whether or not that declares it.
pub(crate) fn declarations(db: &Database, member: Member) -> impl Iterator<Item = Member> {
    let is_outside_jdk = |&class: &ClassId| semantics::class(db, class).is_some() && !is_in_jdk(db, class);
    let is_inherited = !member.name.starts_with('<');
    with_supertypes(db, member.class).filter(is_outside_jdk).map(move |class| {
        if class == member.class || is_inherited {
            Member { class, ..member }
        } else {
            Member::new(class, CLASS_CLAUSES)
        }
    })
}

/// What a proof relies on if it knows which objects can be instances of the classes.
pub(crate) fn hierarchy_of(db: &Database, mut pending: Vec<ClassId>) -> Vec<(Member, Aspect)> {
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if let Some(class) = semantics::class(db, id).filter(|_| !is_in_jdk(db, id) && seen.insert(id)) {
            pending.extend(with_supertypes(db, id).chain(class.permitted.iter().copied()));
        }
    }
    let named = seen.into_iter().filter(|&it| is_named(db, it));
    named.map(|it| (Member::new(it, HIERARCHY), Aspect::Declaration)).collect()
}

/// The code that gives a final field the value that it keeps. A constant has its value in its declaration.
pub(crate) fn initializer_of(db: &Database, member: Member) -> Option<Member> {
    let id = member.as_field(db).filter(|&id| semantics::constant_value(db, id).is_none())?;
    let flags = semantics::field(db, id).flags;
    let name = if flags.contains(Flags::STATIC) { CLASS_INITIALIZER } else { CONSTRUCTORS };
    flags.contains(Flags::FINAL).then(|| Member::new(member.class, name))
}

/// Whether a user wrote specs in the file of the class, or in a sidecar of it.
pub(crate) fn has_specs(db: &Database, class: ClassId) -> bool {
    semantics::class_declarations(db, class).iter().any(|declaration| match declaration.source {
        SpecSource::Source => semantics::has_specs(db, declaration.anchor.file()),
        SpecSource::Sidecar | SpecSource::Dependency => true,
        SpecSource::BuiltIn => false,
    })
}

/// Whether each method of this name and arity has an `ensures`, its own or inherited.
pub(crate) fn has_postcondition(db: &Database, member: Member) -> bool {
    let promises = |&id: &_| {
        let cases = semantics::method_specs(db, id).cases.iter().filter(|it| it.source != SpecSource::BuiltIn);
        cases.flat_map(|case| &case.clauses).any(|clause| matches!(clause.kind, ClauseKind::Ensures(_)))
    };
    let each =
        member.methods(db).map(|it| [&it.id].into_iter().chain(semantics::overridden_methods(db, it.id)).any(promises));
    each.into_iter().all_equal_value() == Ok(true)
}

/// A pure method's body may define it where its postconditions do not.
fn means_its_contract(db: &Database, member: Member) -> bool {
    has_postcondition(db, member) && !member.methods(db).any(|it| semantics::is_pure(db, it.id))
}
