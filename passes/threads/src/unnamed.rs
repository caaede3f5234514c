//! The arrays and collections that a callee uses, where its summary has no path to them.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Stmt, walk_deep};
use jvouch_effects::{Node, Traits, summary};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, File, OwnerKey, body_owner, class, source_files, uses};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::aliases::Name;
use crate::entry::locks_of;
use crate::footprints::{Focus, Footprint, is_contents};
use crate::index::members_in;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub state: HeapField,
    pub is_write: bool,
    /// Whether the object is passed to a library method that has no frame, and so may be written.
    pub is_lent: bool,
    pub is_locked: bool,
    pub names: Vec<Name>,
}

/// The body of a member, or of one of its lambdas.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    /// The methods that the lambda implements. It is empty for the member's own body.
    implements: Vec<MethodId>,
    sites: Vec<Site>,
    /// The code that it calls, and whether it holds a lock then.
    calls: Vec<(Node, bool)>,
}

#[salsa::tracked(returns(deref))]
fn pieces(db: &dyn Db, key: OwnerKey) -> Vec<Piece> {
    let owner = key.id(db);
    let Some(body) = jvouch_core::body(db, owner) else { return Vec::new() };
    let held = locks_of(db, owner, body, &[]);
    let piece = |block: &[Stmt], implements: &[MethodId]| {
        let mut footprint = Footprint::new(db, owner, &held, Focus::Contents);
        footprint.run(block);
        let sites = footprint.accesses.into_iter().map(|it| Site {
            state: it.state,
            is_write: it.is_write,
            is_lent: it.is_lent,
            is_locked: !it.locks.is_empty(),
            names: it.names,
        });
        let calls = footprint.callees.into_iter().map(|it| (it.node, !it.locks.is_empty()));
        Piece { implements: implements.to_vec(), sites: sites.collect(), calls: calls.collect() }
    };
    let mut all = vec![piece(&body.block, &[])];
    walk_deep(&body.block, &mut |stmt| all.extend(stmt.lambda().map(|it| piece(&it.body.block, &it.implements))));
    all
}

/// The members that have a lambda for each method.
#[salsa::tracked]
fn members_with_lambdas(db: &dyn Db) -> FxHashMap<MethodId, Vec<Owner>> {
    let mut members = FxHashMap::<MethodId, Vec<Owner>>::default();
    for &(id, owner) in source_files(db).iter().flat_map(|it| lambdas_in(db, *it)) {
        members.entry(id).or_default().push(owner);
    }
    members
}

#[salsa::tracked(returns(deref))]
fn lambdas_in(db: &dyn Db, file: File) -> Vec<(MethodId, Owner)> {
    let own = |owner| uses(db, body_owner(db, owner)).lambdas.iter().map(move |it| (*it, owner));
    members_in(db, file).flat_map(own).collect()
}

/// The methods of a functional interface whose calls the node stands for.
fn functions(db: &dyn Db, node: Node) -> Vec<MethodId> {
    let Node::Implementers { of, .. } = node else { return Vec::new() };
    let methods = supertypes(db, of).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    methods.map(|it| it.id).filter(|it| is_function_method(db, *it)).collect()
}

/// Visits each wanted node that is reachable from `starts`, with its code and whether it runs under a lock.
fn search(
    db: &dyn Db,
    starts: &[Node],
    is_wanted: &dyn Fn(Node) -> bool,
    visit: &mut dyn FnMut(Node, &[&Piece], bool),
) {
    let (mut pending, mut seen) = (Vec::from_iter(starts.iter().map(|it| (*it, false))), FxHashSet::default());
    while let Some((node, is_locked)) = pending.pop() {
        if !seen.insert((node, is_locked)) || !is_wanted(node) {
            continue;
        }
        let mut code: Vec<&Piece> = Vec::new();
        match node {
            Node::Method(id) if is_source(db, id.class) => code.extend(pieces(db, Owner::Method(id).key(db)).first()),
            Node::Overriders(id, known) => {
                let own = implementations(db, id, known).iter().filter(|it| is_seen(db, it.1.class));
                pending.extend(own.map(|it| (Node::Method(it.1), is_locked)));
                let around =
                    members_with_lambdas(db).get(&id).into_iter().flatten().flat_map(|it| pieces(db, it.key(db)));
                code.extend(around.filter(|it| it.implements.contains(&id)));
            }
            _ => pending.extend(functions(db, node).into_iter().map(|it| (Node::Overriders(it, it.class), is_locked))),
        }
        pending.extend(code.iter().flat_map(|it| &it.calls).map(|it| (it.0, is_locked || it.1)));
        visit(node, &code, is_locked);
    }
}

/// The array and collection contents that the summary accesses on objects with no path, each with whether it is a
/// write.
fn unnamed_states(db: &dyn Db, node: Node) -> Vec<(HeapField, bool)> {
    let effects = summary(db, node);
    let all = effects.writes.iter().map(|it| (it, true)).chain(effects.reads.iter().map(|it| (it, false)));
    all.filter(|((state, objects), _)| objects.is_any() && is_contents(db, **state)).map(|it| (*it.0.0, it.1)).collect()
}

pub(crate) fn sites_behind(db: &dyn Db, start: Node) -> Vec<Site> {
    let (states, mut found) = (unnamed_states(db, start), Vec::new());
    let is_wanted = |node| {
        let effects = summary(db, node);
        effects.traits.contains(Traits::OPAQUE)
            || states.iter().any(|it| if it.1 { &effects.writes } else { &effects.reads }.contains_key(&it.0))
    };
    search(db, &[start], &is_wanted, &mut |node, code, is_locked| {
        let own = code.iter().flat_map(|it| &it.sites);
        let mut sites: Vec<Site> = own.map(|it| Site { is_locked: is_locked || it.is_locked, ..it.clone() }).collect();
        if let Node::Method(id) = node
            && let Some(name) = Name::inside_compiled(db, id.class)
        {
            let is_locked = is_locked || summary(db, node).traits.contains(Traits::LOCKS);
            let site = |(state, is_write)| Site { state, is_write, is_lent: false, is_locked, names: vec![name] };
            sites.extend(unnamed_states(db, node).into_iter().map(site));
        }
        found.extend(sites.into_iter().filter(|it| it.is_lent || states.contains(&(it.state, it.is_write))));
    });
    found.into_iter().unique().collect()
}

/// The methods that the code may call, and that other code may implement.
pub(crate) fn open_calls_behind(db: &dyn Db, starts: &[Node]) -> Vec<MethodId> {
    let mut found = Vec::new();
    search(db, starts, &|_| true, &mut |node, _, _| {
        if let Node::Overriders(id, _) = node {
            found.push(id);
        }
    });
    found
}
