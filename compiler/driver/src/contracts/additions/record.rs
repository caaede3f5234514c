//! Working out what one proof may have assumed of the calls that it leaves open to later builds.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexSet;
use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Flags, Type};
use jvouch_semantics::tree::ClassClauseKind;
use jvouch_semantics::{self as semantics, Database};
use rustc_hash::FxHashSet;

use super::containers;
use super::declared::*;
use super::footprint::{Footprint, is_constant_table};
use crate::contracts::code::{Access, Code, Graph, Knowledge, has_built_in_promise, may_tell, named_by, specs_of};
use crate::contracts::reliance::Obligation;
use crate::shipped::location::{Location, overlap};
use crate::shipped::member::*;
use crate::shipped::proof::{OpenCall, Proof};

/// In a large build most methods reach most others. Past this many, a proof counts as calling everything.
const MOST_MEMBERS_REACHED: usize = 300;

type Known = (Member, Knowledge);

/// None if no later build can matter to the proof.
pub(crate) fn record(graph: &Graph, db: &Database, obligation: &Obligation) -> Option<Proof> {
    let (member, code) = (obligation.member, obligation.code);
    let mut uses = obligation.known.clone();
    uses.sort_by_key(|it| it.end);
    let start = |it: &crate::contracts::code::Use| {
        (it.member, if it.access == Access::Callback { Knowledge::Effects } else { Knowledge::Behaviour })
    };
    let (of_clauses, named): (Vec<_>, Vec<_>) =
        obligation.given.iter().map(|&it| (it, Knowledge::Behaviour)).partition(|it| it.0.name == CLASS_CLAUSES);

    // Forwards, to learn what comes before each use.
    let (mut walk, mut facts) = (Walk::new(graph, db, member), Facts::on_entry(db, obligation));
    walk.from(named.clone()).into_iter().for_each(|it| facts.add(graph, db, it));
    let mut before = Vec::new();
    for used in &uses {
        let position = if code.is_unordered { obligation.end } else { used.end };
        facts.add_own(db, code, position);
        walk.from(vec![start(used)]).into_iter().for_each(|it| facts.add(graph, db, it));
        before.push((facts.known.len(), facts.written.len()));
    }
    facts.add_own(db, code, obligation.end);
    if code.is_unordered {
        before.fill((facts.known.len(), facts.written.len()));
    }

    // Backwards, so that each call is found at its last use.
    let (mut walk, mut calls) = (Walk::new(graph, db, member), BTreeMap::<Member, OpenCall>::new());
    let ends_packed = !(facts.has_handlers || member.name.starts_with('<') || is_declared_helper(db, member));
    // The invariants are proved where such a call throws, so they hold when it starts.
    let is_packed_at = |called: Member| ends_packed && may_always_throw(graph, db, called);
    let mut add_calls = |reached: Vec<Known>, (known, written): (usize, usize)| {
        for (called, knowledge) in reached.into_iter().filter(|it| is_open(db, it.0)) {
            let call = calls.entry(called).or_default();
            call.known = call.known.max(known);
            call.is_called_back |= knowledge == Knowledge::Effects && is_in_jdk(db, called.class);
            if knowledge == Knowledge::Behaviour {
                call.means_bodies = may_tell(graph, db, called);
                call.is_query = is_query(db, called);
            }
            if knowledge == Knowledge::Effects || !is_packed_at(called) {
                call.written = call.written.max(written);
            }
        }
    };
    let mut packed_walk = Walk::new(graph, db, member);
    for (used, (known, written)) in uses.iter().zip(before).rev() {
        let mut at_same_call = uses.iter().filter(|it| it.end == used.end && it.access == Access::Call);
        if used.access == Access::Callback && at_same_call.any(|it| is_packed_at(it.member)) {
            add_calls(packed_walk.from(vec![start(used)]), (known, 0));
        } else {
            add_calls(walk.from(vec![start(used)]), (known, written));
        }
    }
    add_calls(walk.from(named), (0, 0));

    // What holds before the member runs is used in the proof, and never called by it.
    let (mut invariants, mut pending) = (Facts::default(), [of_clauses, std::mem::take(&mut walk.given)].concat());
    while !pending.is_empty() {
        let mut reached = walk.from(pending);
        reached.retain(|it| it.1 == Knowledge::Behaviour);
        reached.iter().for_each(|&it| invariants.add(graph, db, it));
        add_calls(reached, (0, 0));
        pending = std::mem::take(&mut walk.given);
    }
    for contract in &obligation.contracts {
        invariants.known.extend(locations_in_clauses(graph, db, contract.class));
    }

    let limits_throws = facts.has_handlers || obligation.contracts.iter().any(|&it| limits_throws(db, it));
    for (called, call) in &mut calls {
        let is_own = declaration(db, *called).is_some_and(|it| graph.is_proved(it.class));
        // A throw leaves the invariants as they are at the call.
        let mut written = facts.written.iter().take(call.written);
        let may_be_unpacked = if ends_packed && !is_own {
            written.any(|it| invariants.known.iter().any(|read| overlap(db, it, read)))
        } else {
            call.written > 0
        };
        call.limits_throws = (limits_throws || may_be_unpacked) && (is_own || called.name != LIBRARY_CALLBACKS);
        call.is_called_back &= call.limits_throws;
        let is_related =
            |class| semantics::is_subclass(db, class, called.class) || semantics::is_subclass(db, called.class, class);
        call.is_aliased = facts.receivers.iter().filter(|it| is_related(it.0)).count() > 1;
    }
    for &(called, _) in facts.foreign_calls.iter().filter(|it| is_open(db, it.0) && has_built_in_promise(db, it.0)) {
        // The JDK's methods of a class build on each other.
        let called = if called.class.0 == OBJECT { called } else { Member::new(called.class, ALL_MEMBERS) };
        calls.entry(called).or_default().means_contract = true;
    }
    facts.keys.iter().for_each(|&it| calls.entry(it).or_default().means_contract = true);
    calls.retain(|_, call| call.asks_anything());
    let has_queries = calls.values().any(|it| it.is_query);
    let callees = uses.iter().filter(|it| has_queries && it.access == Access::Call && !is_in_jdk(db, it.member.class));
    let is_run = |it: &Member| !is_open(db, *it) || it.methods(db).any(|it| !it.flags.contains(Flags::ABSTRACT));
    let callees = callees.map(|it| it.member).filter(is_run).unique().collect();
    let containers =
        facts.foreign_calls.iter().filter(|it| Location::contents_of(db, &Type::class(it.0.class)).is_some());
    let has_arrays = facts.known.iter().any(|it| matches!(it, Location::Elements(_)));
    let may_meet_views =
        facts.writes_foreign && containers.clone().map(|it| it.1).unique().count() + usize::from(has_arrays) > 1;
    let absent_flags = containers::defaults_relied_on(db, &containers.map(|it| it.0).collect_vec(), may_meet_views);
    let is_known = |contents: &Location| facts.known.contains(contents) || invariants.known.contains(contents);
    let (confined, mut tables): (Vec<_>, Vec<_>) = (facts.tables.iter().chain(&invariants.tables).copied())
        .sorted()
        .dedup()
        .partition(|&it| facts.known.contains(&Location::Confined(it)));
    tables.retain(|&it| is_known(&Location::Confined(it).widened(db)) && is_constant_table(db, it));
    let lends = facts.lends && !obligation.known.is_empty();
    let may_lend = lends || !confined.is_empty();
    let [known, written, in_invariants] = [facts.known, facts.written, invariants.known].map(Vec::from_iter);
    (!calls.is_empty() || !absent_flags.is_empty() || !tables.is_empty() || may_lend).then_some(Proof {
        of: member,
        calls,
        known,
        written,
        callees,
        in_invariants,
        absent_flags,
        loose_tables: tables.iter().copied().filter(|&it| super::tables::is_loose(db, it)).collect(),
        tables,
        lends,
    })
}

/// Whether nothing is known of the code that the call runs, so that it may throw in any state.
fn may_always_throw(graph: &Graph, db: &Database, called: Member) -> bool {
    let is_unchecked = |&it: &ClassId| semantics::is_subclass(db, ClassId::named("java/lang/RuntimeException"), it);
    let is_bare = |it: Member| {
        it.methods(db).all(|it| it.flags.contains(Flags::ABSTRACT)) && !limits_throws(db, it) && !has_frame(db, it)
    };
    declaration(db, called)
        .is_some_and(|it| is_bare(it) && (is_in_jdk(db, it.class) || graph.implementers(db, called).is_empty()))
        && Footprint::of_declaration(db, called).throws.iter().any(is_unchecked)
}

/// A walk over the graph that gives each member once.
struct Walk<'a> {
    graph: &'a Graph<'a>,
    db: &'a Database,
    root: Member,
    seen: FxHashSet<Known>,
    effects_seen: usize,
    given: Vec<Known>,
}

impl<'a> Walk<'a> {
    fn new(graph: &'a Graph<'a>, db: &'a Database, root: Member) -> Walk<'a> {
        Walk { graph, db, root, seen: FxHashSet::default(), effects_seen: 0, given: Vec::new() }
    }

    fn from(&mut self, starts: Vec<Known>) -> Vec<Known> {
        let (mut pending, mut reached) = (VecDeque::from(starts), Vec::new());
        while let Some(known @ (member, knowledge)) = pending.pop_front() {
            let has_started = member.name == CLASS_INITIALIZER
                && knowledge == Knowledge::Effects
                && semantics::is_subclass(self.db, self.root.class, member.class);
            if has_started || !self.seen.insert(known) {
                continue;
            }
            self.effects_seen += usize::from(knowledge == Knowledge::Effects);
            if knowledge == Knowledge::Effects && self.effects_seen > MOST_MEMBERS_REACHED {
                reached.push((Member::new(ClassId::named(OBJECT), ALL_MEMBERS), knowledge));
                continue;
            }
            reached.push(known);
            let step = self.graph.step(self.db, member, knowledge);
            pending.extend(step.next.iter().copied().chain(step.callbacks.iter().map(|&it| (it, Knowledge::Effects))));
            self.given.extend(step.given.iter().filter(|it| it.1 == Knowledge::Behaviour));
        }
        reached
    }
}

/// What a proof has learnt so far.
#[derive(Default)]
struct Facts {
    known: IndexSet<Location>,
    written: IndexSet<Location>,
    receivers: FxHashSet<(ClassId, Member, u64)>,
    foreign_calls: Vec<(Member, u64)>,
    writes_foreign: bool,
    /// The `equals` and `hashCode` by which a library may find its elements, and the `toString` whose result it gives.
    keys: Vec<Member>,
    /// The static final fields that it reads.
    tables: Vec<Member>,
    has_handlers: bool,
    lends: bool,
}

impl Facts {
    fn on_entry(db: &Database, obligation: &Obligation) -> Facts {
        let (mut facts, member) = (Facts::default(), obligation.member);
        facts.add_shape(member, obligation.code);
        for &contract in &obligation.contracts {
            facts.known.extend(has_frame(db, contract).then_some(Location::Everything));
            facts.add_specs(contract, &specs_of(db, contract));
            let clauses = semantics::class_specs(db, contract.class).clauses.iter();
            for constraint in clauses.filter(|it| matches!(it.kind, ClassClauseKind::Constraint(_))) {
                facts.add_own(db, &named_by(db, constraint), u32::MAX);
            }
        }
        // No invariant of the object need hold when these start.
        if member.name.starts_with('<') || is_declared_helper(db, member) {
            let classes = with_supertypes(db, member.class).filter(|&it| !is_in_jdk(db, it));
            let classes = classes.filter(|&it| it == member.class || !member.name.starts_with('<'));
            let fields = classes.filter_map(|it| semantics::class(db, it)).flat_map(|class| {
                class.fields.iter().map(|it| Location::Field(Member { class: class.id, name: it.name }))
            });
            facts.written.extend(fields);
        }
        facts
    }

    /// The fields and contents that the code uses up to a position.
    fn add_own(&mut self, db: &Database, code: &Code, position: u32) {
        for used in code.uses.iter().filter(|it| it.end <= position) {
            self.known.extend(changing_field(db, used.member));
            self.written.extend((used.access == Access::Write).then_some(Location::Field(used.member)));
        }
        for touch in code.touches.iter().filter(|it| it.end <= position) {
            self.known.insert(touch.location.clone());
            self.written.extend(touch.is_write.then(|| touch.location.clone()));
        }
    }

    fn add_shape(&mut self, member: Member, code: &Code) {
        for &(class, identity) in &code.receivers {
            self.receivers.insert((class, member, identity));
            // A variable in a loop may stand for several objects.
            self.receivers.extend(code.is_unordered.then_some((class, member, !identity)));
        }
        for &(called, identity) in &code.foreign_calls {
            self.foreign_calls.push((called, identity));
            self.foreign_calls.extend(code.is_unordered.then_some((called, !identity)));
        }
        self.writes_foreign |=
            code.touches.iter().any(|it| it.is_write && !matches!(it.location, Location::Confined(_)));
        self.keys.extend(&code.keys);
        self.has_handlers |= code.has_handlers;
        self.lends |= code.lends;
    }

    fn add_specs(&mut self, member: Member, specs: &Code) {
        self.known.extend(specs.touches.iter().map(|it| it.location.clone()));
        self.foreign_calls.extend(&specs.foreign_calls);
        self.keys.extend(&specs.keys);
        // A parameter other than the receiver may be a second object of its class.
        let others = specs.receivers.iter().unique().skip(1);
        self.receivers.extend(others.map(|&(class, identity)| (class, member, identity)));
    }

    fn add(&mut self, graph: &Graph, db: &Database, (member, knowledge): Known) {
        if knowledge == Knowledge::Effects {
            return;
        }
        self.known.extend(changing_field(db, member));
        if is_in_jdk(db, member.class) {
            // A built-in spec may give its result in terms of how an operand prints.
            let named = specs_of(db, member).uses.into_iter().filter(|it| it.access != Access::Callback);
            self.keys.extend(named.map(|it| it.member).filter(|it| it.name == TO_STRING));
        }
        let is_fixed = |id| semantics::field(db, id).flags.contains(Flags::STATIC | Flags::FINAL);
        self.tables.extend(member.as_field(db).is_some_and(is_fixed).then_some(member));
        graph.targets(db, member).into_iter().for_each(|it| self.add_specs(it, &specs_of(db, it)));
        for &body in &graph.step(db, member, knowledge).bodies {
            let Some(code) = graph.code(db, body) else {
                self.known.extend(contents_in_class_file(graph, db, body));
                continue;
            };
            self.add_shape(body, code);
            self.known.extend(code.touches.iter().map(|it| it.location.clone()));
        }
        // Any other method restores the invariants that it breaks.
        for target in graph.targets(db, member).into_iter().filter(|&it| is_helper(db, it)) {
            match graph.code(db, target) {
                Some(code) => self.add_own(db, code, u32::MAX),
                None => _ = self.written.insert(Location::Everything),
            }
        }
    }
}

/// The contents of the fields and parameters that a compiled member has in reach.
fn contents_in_class_file(graph: &Graph, db: &Database, member: Member) -> Vec<Location> {
    let compiled = graph.compiled(db, member);
    let named = compiled.iter().flat_map(|it| &it.references).map(Member::compiled).collect_vec();
    let fields = named.iter().filter_map(|it| it.as_field(db)).map(|id| &semantics::field(db, id).ty);
    let results = named.iter().flat_map(|it| it.methods(db)).map(|it| &it.result);
    let parameters = member.methods(db).flat_map(|it| &it.parameters).map(|it| &it.ty);
    let types =
        fields.chain(results).chain(parameters).flat_map(|it| std::iter::successors(Some(it), |it| it.element()));
    types.filter_map(|ty| Location::contents_of(db, ty)).collect()
}

/// What the clauses of a class read, through the methods that they call too.
pub(super) fn locations_in_clauses(graph: &Graph, db: &Database, class: ClassId) -> Vec<Location> {
    let clauses = semantics::class_specs(db, class).clauses.iter();
    clauses.flat_map(|clause| locations_in(graph, db, class, &named_by(db, clause))).unique().collect()
}

/// What a spec reads, with the final fields.
pub(super) fn locations_in(graph: &Graph, db: &Database, class: ClassId, spec: &Code) -> Vec<Location> {
    let starts =
        spec.uses.iter().filter(|it| it.access != Access::Callback).map(|it| (it.member, Knowledge::Behaviour));
    let (mut walk, mut facts) = (Walk::new(graph, db, Member::new(class, CLASS_CLAUSES)), Facts::default());
    facts.add_own(db, spec, u32::MAX);
    for reached in walk.from(starts.collect()).into_iter().filter(|it| it.1 == Knowledge::Behaviour) {
        facts.add(graph, db, reached);
        let is_field = reached.0.as_field(db).is_some() && !is_in_jdk(db, reached.0.class);
        facts.known.extend(is_field.then_some(Location::Field(reached.0)));
    }
    facts.known.into_iter().collect()
}
