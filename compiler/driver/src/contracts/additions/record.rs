//! Working out what one proof may have assumed of the calls that it leaves open to later builds.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexSet;
use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Flags};
use jvouch_semantics::tree::{Behavior, ClassClauseKind, ClauseKind, LocationKind};
use jvouch_semantics::{self as semantics, Database};
use rustc_hash::FxHashSet;

use super::containers;
use super::proof::{OpenCall, Proof};
use crate::contracts::code::{Access, Code, Graph, Knowledge, may_tell, named_by, specs_of};
use crate::contracts::location::Location;
use crate::contracts::member::*;
use crate::contracts::reliance::Obligation;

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
    if code.is_unordered {
        before.fill((facts.known.len(), facts.written.len()));
    }

    // Backwards, so that each call is found at its last use.
    let (mut walk, mut calls) = (Walk::new(graph, db, member), BTreeMap::<Member, OpenCall>::new());
    let mut add_calls = |reached: Vec<Known>, (known, written): (usize, usize)| {
        for (called, knowledge) in reached.into_iter().filter(|it| is_open(db, it.0)) {
            let call = calls.entry(called).or_insert(OpenCall { known, written, ..OpenCall::default() });
            if knowledge == Knowledge::Behaviour {
                call.means_bodies = may_tell(graph, db, called);
                call.is_query = is_query(db, called);
            }
        }
    };
    uses.iter().zip(before).rev().for_each(|(used, before)| add_calls(walk.from(vec![start(used)]), before));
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
        call.limits_throws = (limits_throws || call.written > 0) && graph.is_proved(called.class);
        let is_related =
            |class| semantics::is_subclass(db, class, called.class) || semantics::is_subclass(db, called.class, class);
        call.is_aliased = facts.receivers.iter().filter(|it| is_related(it.0)).count() > 1;
    }
    calls.retain(|_, call| call.asks_anything());
    let has_queries = calls.values().any(|it| it.is_query);
    let callees = uses.iter().filter(|it| has_queries && it.access == Access::Call && !is_in_jdk(db, it.member.class));
    let is_run = |it: &Member| !is_open(db, *it) || it.methods(db).any(|it| !it.flags.contains(Flags::ABSTRACT));
    let callees = callees.map(|it| it.member).filter(is_run).unique().collect();
    let absent_flags = containers::flags_relied_on(db, &facts.foreign_calls);
    let [known, written, in_invariants] = [facts.known, facts.written, invariants.known].map(Vec::from_iter);
    (!calls.is_empty() || !absent_flags.is_empty()).then_some(Proof {
        of: member,
        calls,
        known,
        written,
        callees,
        in_invariants,
        absent_flags,
    })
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
    foreign_calls: Vec<Member>,
    has_handlers: bool,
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
        if member.name.starts_with('<') || is_helper(db, member) {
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
        self.foreign_calls.extend(&code.foreign_calls);
        self.has_handlers |= code.has_handlers;
    }

    fn add_specs(&mut self, member: Member, specs: &Code) {
        self.known.extend(specs.touches.iter().map(|it| it.location.clone()));
        self.foreign_calls.extend(&specs.foreign_calls);
        // A parameter other than the receiver may be a second object of its class.
        let others = specs.receivers.iter().unique().skip(1);
        self.receivers.extend(others.map(|&(class, identity)| (class, member, identity)));
    }

    fn add(&mut self, graph: &Graph, db: &Database, (member, knowledge): Known) {
        if knowledge == Knowledge::Effects {
            return;
        }
        self.known.extend(changing_field(db, member));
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

fn changing_field(db: &Database, member: Member) -> Option<Location> {
    let changes = |flags: Flags| {
        let is_library_state = flags.intersects(Flags::GHOST | Flags::MODEL) && is_in_jdk(db, member.class);
        !(flags.contains(Flags::FINAL) || is_library_state)
    };
    let is_changing =
        member.name == STATES || member.as_field(db).is_some_and(|id| changes(semantics::field(db, id).flags));
    is_changing.then_some(Location::Field(member))
}

/// Whether a later build can add code that runs in its place, or a definition of it.
fn is_open(db: &Database, member: Member) -> bool {
    let is_closed = Flags::FINAL | Flags::STATIC | Flags::PRIVATE;
    let declared = with_supertypes(db, member.class).map(|class| Member { class, ..member });
    let mut methods = declared.flat_map(|it| it.methods(db));
    semantics::class(db, member.class).is_some_and(|it| !it.flags.contains(Flags::FINAL))
        && ([ALL_MEMBERS, LIBRARY_CALLBACKS, "compareTo/1"].contains(&&*member.name)
            || is_abstraction(db, member)
            || methods.any(|it| !it.is_constructor() && !it.flags.intersects(is_closed)))
}

fn is_abstraction(db: &Database, member: Member) -> bool {
    let is_model = member.as_field(db).is_some_and(|id| semantics::field(db, id).flags.contains(Flags::MODEL));
    (is_model || member.name == STATES) && !is_in_jdk(db, member.class)
}

fn is_query(db: &Database, member: Member) -> bool {
    let declared = with_supertypes(db, member.class).filter(|&it| !is_in_jdk(db, it));
    let mut methods = declared.flat_map(|class| Member { class, ..member }.methods(db));
    is_abstraction(db, member) || methods.any(|it| semantics::is_pure(db, it.id))
}

fn is_helper(db: &Database, member: Member) -> bool {
    let says_so = |id| semantics::method_modifiers(db, id).contains(semantics::tree::SpecModifiers::HELPER);
    member.methods(db).any(|it| !it.is_constructor() && (it.flags.contains(Flags::PRIVATE) || says_so(it.id)))
}

fn has_frame(db: &Database, member: Member) -> bool {
    let limits = |kind: &ClauseKind| matches!(kind, ClauseKind::Assignable(all) if all.iter().all(|it| it.kind != LocationKind::Everything));
    member.methods(db).any(|method| {
        let mut clauses = semantics::method_specs(db, method.id).cases.iter().flat_map(|it| &it.clauses);
        semantics::is_pure(db, method.id) || clauses.any(|it| limits(&it.kind))
    })
}

fn limits_throws(db: &Database, member: Member) -> bool {
    let limits = |kind: &ClauseKind| matches!(kind, ClauseKind::Signals { .. } | ClauseKind::SignalsOnly(_));
    member.methods(db).any(|method| {
        let mut cases = semantics::method_specs(db, method.id).cases.iter();
        semantics::is_pure(db, method.id)
            || cases.any(|it| it.behavior != Behavior::Any || it.clauses.iter().any(|it| limits(&it.kind)))
    })
}
