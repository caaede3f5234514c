//! Holding each overrider, lambda and definition that a compiled proof did not see to what that proof assumed.

use super::footprint::{gives_object, is_function};
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database};
use rustc_hash::FxHashSet;

use super::declared::declaration;
use super::footprint::{Footprint, is_lawless, keeps_built_in_contract};
use super::handover::Handed;
use super::record::{locations_in, locations_in_clauses};
use super::{Conflict, has_seen};
use crate::contracts::code::{Body, Graph, Implementer, named_by};
use crate::shipped::Cache;
use crate::shipped::location::{Location, overlap};
use crate::shipped::member::*;
use crate::shipped::proof::{OpenCall, Proof};
use crate::shipped::resource::{Contract, short};

pub(super) struct Judge<'a> {
    graph: &'a Graph<'a>,
    pub handed: Handed,
    footprints: Cache<Implementer, Footprint>,
    reached: Cache<Implementer, FxHashSet<Member>>,
    in_clauses: Cache<ClassId, Vec<Location>>,
}

/// One open call of one proof.
struct Site<'a> {
    proof: &'a Proof,
    called: Member,
    call: &'a OpenCall,
    /// What the method that it names may do, which the proof allowed for.
    foreseen: Footprint,
}

impl<'a> Judge<'a> {
    pub fn new(graph: &'a Graph<'a>, handed: Handed) -> Judge<'a> {
        Judge { graph, handed, footprints: Cache::default(), reached: Cache::default(), in_clauses: Cache::default() }
    }

    pub fn conflicts(&self, db: &Database, class: &str, contract: &Contract) -> Vec<Conflict> {
        let (graph, digest) = (self.graph, digest_of(&contract.proofs));
        let is_judged = |home: &str| {
            let compiled = graph.digests.shipped(home).filter(|_| graph.digests.sources.around(home).is_none());
            compiled.is_some_and(|(_, it)| it.is_altered || it.contract.checked.get(class) == Some(&digest))
        };
        let (mut found, mut blamed) = (Vec::new(), FxHashSet::default());
        for (proof, (&called, call)) in
            contract.proofs.iter().flat_map(|proof| proof.calls.iter().map(move |it| (proof, it)))
        {
            let mut new = self.new_implementers(db, contract, called);
            new.retain(|(home, it)| !is_judged(home) && !blamed.contains(&(it.holder, it.body)));
            if new.is_empty() {
                continue;
            }
            let site = Site { proof, called, call, foreseen: self.foreseen(db, called) };
            for (home, implementer) in new {
                let Some(harm) = self.harm(db, contract, &site, &implementer) else { continue };
                blamed.insert((implementer.holder, implementer.body));
                let is_named = ![ALL_MEMBERS, LIBRARY_CALLBACKS].contains(&&*called.name);
                found.push(Conflict {
                    proved: proof.of,
                    added_by: home.into(),
                    span: span(db, &implementer),
                    message: format!("without {}, {harm}", describe(&implementer)),
                    note: is_named
                        .then(|| format!("the proof reaches it through {}", display(&called.class.0, &called.name))),
                });
            }
        }
        found
    }

    /// Each with the top-level class that brings it.
    fn new_implementers(&self, db: &Database, contract: &Contract, called: Member) -> Vec<(&'a str, Implementer)> {
        let graph = self.graph;
        let is_seen = |class| graph.digests.top_level(class).is_none_or(|top| has_seen(graph, contract, top));
        // A new subclass adds nothing if it inherits a method that already stood in for this one.
        let is_inherited = |it: &Implementer| {
            let declared = with_supertypes(db, it.of.class)
                .filter(|&class| Member { class, ..it.of }.methods(db).next().is_some());
            is_seen(it.holder.class)
                && declared.into_iter().all(|class| semantics::is_subclass(db, it.holder.class, class))
        };
        let all = graph.implementers(db, called);
        let with_homes = all.iter().filter_map(|it| Some((graph.home(db, it)?, *it)));
        let is_new = |(home, it): &(&str, Implementer)| match it.body {
            Body::Definition(_) => {
                !contract.code.contains_key(*home) && !contract.relies_on(it.holder, Aspect::Contract)
            }
            _ => !has_seen(graph, contract, home) && !is_inherited(it),
        };
        with_homes.filter(is_new).collect()
    }

    fn foreseen(&self, db: &Database, called: Member) -> Footprint {
        let mut declared = Footprint::of_declaration(db, called);
        if declaration(db, called).is_some_and(|it| self.graph.is_proved(it.class)) {
            return declared;
        }
        let mut unseen = Footprint::default();
        unseen.writes = std::mem::take(&mut declared.writes).without_callbacks(called.name == LIBRARY_CALLBACKS);
        unseen.throws = declared.throws;
        unseen
    }

    fn footprint(&self, db: &Database, implementer: &Implementer) -> Arc<Footprint> {
        self.footprints.get(*implementer, || Footprint::of_implementer(db, implementer))
    }

    /// What it may do that the proof ruled out.
    fn harm(&self, db: &Database, contract: &Contract, site: &Site, implementer: &Implementer) -> Option<String> {
        let (graph, Site { proof, call, foreseen, .. }) = (self.graph, site);
        let own = self.footprint(db, implementer);
        let written = proof.written.get(..call.written).unwrap_or(&proof.written);
        let known = proof.known.iter().take(call.known).chain(proof.in_invariants.iter().filter(|_| call.written > 0));
        let is_written = |location: &&Location| match location {
            Location::Confined(holder) => {
                own.writes.includes(graph, db, &location.widened(db)) && self.reaches(db, implementer, *holder)
            }
            _ => own.writes.exceeds(graph, db, &foreseen.writes, location),
        };
        if let Some(location) = known.into_iter().find(is_written) {
            let location =
                own.writes.locations().next().filter(|_| *location == Location::Everything).unwrap_or(location);
            return Some(format!("which may write {}", location.display()));
        }
        let is_unpacked = |&class: &ClassId| {
            let read = self.in_clauses.get(class, || locations_in_clauses(graph, db, class));
            written.iter().any(|it| read.iter().any(|read| overlap(db, it, read)))
        };
        if let Some(class) = own.assumes_beyond(foreseen).find(is_unpacked) {
            return Some(format!(
                "which needs the invariants of {} while they may be broken",
                display(&class.0, CLASS_CLAUSES)
            ));
        }
        let is_unset = |it: &&Member| proof.of.name.starts_with('<') && written.contains(&Location::Field(**it));
        if let Some(field) = own.needs.iter().filter(|it| !foreseen.needs.contains(it)).find(is_unset) {
            return Some(format!("which needs {} before it may be set", display(&field.class.0, &field.name)));
        }
        let is_foreseen = |thrown: ClassId| {
            !call.is_called_back && foreseen.throws.iter().any(|&it| semantics::is_subclass(db, thrown, it))
        };
        let limits_throws = call.limits_throws && self.is_held_to_throws(db, site, implementer);
        if let Some(thrown) = own.throws.iter().find(|&&it| limits_throws && !is_foreseen(it)) {
            return Some(format!("which may throw {}", display(&thrown.0, CLASS_CLAUSES)));
        }
        if call.means_bodies {
            let called = display(&site.called.class.0, &site.called.name);
            return Some(format!("and took {called}, which has no `ensures`, to mean the bodies that it saw"));
        }
        if call.means_contract && breaks_meaning(db, implementer) && self.handed.may_include(db, implementer.of.class) {
            return Some("which is not known to keep the JDK's contract".into());
        }
        let changed = call.is_query.then(|| self.changed_read(db, contract, site, implementer)).flatten();
        changed.map(|it| format!("which reads {} while that may change", it.display()))
    }

    /// The JDK's specs let a function throw. Its other overriders matter if a library may be handed their objects.
    fn is_held_to_throws(&self, db: &Database, site: &Site, implementer: &Implementer) -> bool {
        declaration(db, site.called).is_some_and(|it| self.graph.is_proved(it.class))
            || matches!(implementer.body, Body::Method(id) if !is_function(db, id))
                && self.handed.may_include(db, implementer.of.class)
    }

    /// Something that a query reads and that may change while the proof takes the query to keep its value.
    fn changed_read(&self, db: &Database, contract: &Contract, site: &Site, query: &Implementer) -> Option<Location> {
        let (graph, own) = (self.graph, self.footprint(db, query));
        let mut read = match query.body {
            Body::Definition(index) => {
                let clause = &semantics::class_specs(db, query.holder.class).clauses[index];
                locations_in(graph, db, query.holder.class, &named_by(db, clause))
            }
            _ => own.reads.locations().cloned().collect(),
        };
        read.extend(own.reads.is_vague().then_some(Location::Everything));
        let is_foreseen = |it: &Location| {
            !own.reads.exceeds(graph, db, &site.foreseen.reads, it) && site.foreseen.reads.includes(graph, db, it)
        };
        // The proof knows that a call on the only receiver may change what the queries of that object read.
        let is_own = |it: &Member| {
            !site.call.is_aliased && (semantics::is_subclass(db, query.of.class, it.class)) && graph.is_proved(it.class)
        };
        let others = site.proof.calls.keys().filter(|it| !is_own(it));
        let writers = others
            .flat_map(|&it| self.new_implementers(db, contract, it))
            .map(|(_, it)| self.footprint(db, &it))
            .collect_vec();
        let of_callees = site.proof.callees.iter().map(|&it| Arc::new(Footprint::of_declaration(db, it)));
        let writers = writers.into_iter().chain(of_callees).collect_vec();
        read.into_iter().filter(|it| !is_foreseen(it)).find(|read| {
            site.proof.written.iter().any(|it| !matches!(it, Location::Confined(_)) && overlap(db, it, read))
                || writers.iter().any(|it| it.writes.includes(graph, db, &read.widened(db)))
        })
    }

    /// Whether it may run code that names the field.
    fn reaches(&self, db: &Database, implementer: &Implementer, field: Member) -> bool {
        let reached = self.reached.get(*implementer, || {
            let own = implementer.code(db).map(|it| it.uses.iter().map(|it| it.member).collect_vec());
            self.graph.reached(db, own.unwrap_or_else(|| vec![implementer.holder]))
        });
        reached.contains(&field)
    }
}

/// Whether it makes a contract of the JDK void. A lambda never does.
pub(super) fn breaks_meaning(db: &Database, implementer: &Implementer) -> bool {
    match implementer.body {
        Body::Method(_) if ["equals/1", "hashCode/0"].contains(&&*implementer.of.name) => {
            is_lawless(db, implementer.of.class)
        }
        Body::Method(id) if implementer.of.name == TO_STRING => !gives_object(db, id),
        Body::Method(id) => !keeps_built_in_contract(db, id),
        Body::Compiled => Location::contents_of(db, &semantics::model::Type::class(implementer.of.class)).is_some(),
        Body::Lambda(..) | Body::Definition(_) => false,
    }
}

pub(super) fn describe(implementer: &Implementer) -> String {
    let (holder, name) = (implementer.holder, implementer.of.name);
    let around = display(&holder.class.0, &holder.name);
    match implementer.body {
        Body::Method(id) if id.class == holder.class && name == holder.name => format!("the overrider {around}"),
        Body::Method(_) => format!("an overrider in {around}"),
        Body::Lambda(..) => format!("a lambda in {around}"),
        Body::Definition(_) => format!("a definition in {around}"),
        Body::Compiled => format!("a lambda or local class in {around}"),
    }
}

pub(super) fn span(db: &Database, implementer: &Implementer) -> Option<Span> {
    let is_source = |class| semantics::class(db, class).is_some_and(|it| it.origin == semantics::model::Origin::Source);
    match implementer.body {
        Body::Method(id) if is_source(id.class) => semantics::name_span(db, Owner::Method(id)),
        Body::Lambda(_, span) => Some(span),
        _ if !is_source(implementer.of.class) => None,
        Body::Definition(index) => Some(semantics::class_specs(db, implementer.of.class).clauses[index].span),
        Body::Method(_) | Body::Compiled => semantics::class_name_span(db, implementer.of.class),
    }
}

fn digest_of(proofs: &[Proof]) -> String {
    short(blake3::hash(serde_json::json!(proofs).to_string().as_bytes()))
}

/// The compiled proofs that the implementers in each source have been held to, so that later builds need not do it.
#[derive(Clone, Default)]
pub(crate) struct Checked {
    /// The digest of the proofs of each such class.
    pub proofs: BTreeMap<String, String>,
    /// The members on whose effects the verdict rests.
    pub holders: Vec<Member>,
}

impl Checked {
    /// By top-level class of the sources.
    pub fn all<'a>(graph: &'a Graph<'a>, db: &Database) -> BTreeMap<&'a str, Checked> {
        let mut all = BTreeMap::<_, Checked>::new();
        for (class, shipped) in graph.digests.compiled().filter(|(_, it)| !it.contract.proofs.is_empty()) {
            let digest = digest_of(&shipped.contract.proofs);
            for implementer in implementers_met(graph, db, &shipped.contract.proofs) {
                let Some(home) = graph.home(db, &implementer) else { continue };
                let checked = all.entry(home).or_default();
                checked.proofs.insert(class.clone(), digest.clone());
                checked.holders.push(implementer.holder);
            }
        }
        all
    }
}

/// The code in this build that the open calls of the proofs may run.
pub(crate) fn implementers_met(graph: &Graph, db: &Database, proofs: &[Proof]) -> Vec<Implementer> {
    let calls = proofs.iter().flat_map(|it| it.calls.keys()).unique();
    calls.flat_map(|&it| graph.implementers(db, it).to_vec()).unique().collect()
}
