//! Compiled classes that use the sources, as a partial recompile leaves them. A proof sees only their effects.

use itertools::Itertools;
use jvouch_classfile::CodeOutline;
use jvouch_semantics::Database;

use super::containers::Maker;
use super::overriders::breaks_meaning;
use super::{Proof, record, tables};
use crate::contracts::code::Graph;
use crate::contracts::digests::Digests;
use crate::contracts::reliance::Reliances;
use crate::shipped::member::*;

/// The compiled top-level classes whose proofs relied on one of the sources, or whose code names one.
pub(crate) fn dependents<'a>(digests: &Digests<'a>, db: &Database) -> Vec<&'a String> {
    let is_source = |class: &String| digests.sources.around(class).is_some();
    let earlier = digests.sources.all().filter_map(|(class, _)| digests.libraries.class_path.container_of(class));
    let earlier = earlier.unique().collect_vec();
    let names_one = |class: &String| digests.outline(db, class).iter().flat_map(|it| &it.classes).any(is_source);
    let uses_sources = digests.compiled().filter(|(_, it)| {
        it.contract.relied_on.keys().any(is_source)
            || (earlier.contains(&it.container.as_path()) && it.contract.code.keys().any(names_one))
    });
    uses_sources.map(|(class, _)| class).collect()
}

/// A proof in a top-level class of the sources, a dependent that it has not allowed for, and what that has.
pub(crate) fn unseen_code<'a>(
    graph: &Graph,
    db: &Database,
    top_level: &str,
    dependents: &[&'a String],
) -> Option<(Member, &'a String, String)> {
    let obligations = Reliances::of(graph, db, top_level).obligations();
    let mut proofs = obligations.iter().filter_map(|it| record(graph, db, it));
    proofs.find_map(|proof| {
        dependents.iter().find_map(|&class| Some((proof.of, class, unseen(graph, db, &proof, class)?)))
    })
}

fn unseen(graph: &Graph, db: &Database, proof: &Proof, top_level: &str) -> Option<String> {
    let overridden = proof.calls.iter().find(|&(&called, call)| {
        let all = graph.implementers(db, called);
        let mut own = all.iter().filter(|it| graph.home(db, it) == Some(top_level));
        own.any(|it| call.means_bodies || (call.means_contract && breaks_meaning(db, it)))
    });
    let in_outline = |outline: &CodeOutline| {
        let table = tables::written_in(graph, db, outline, proof).map(|it| display(&it.class.0, &it.name));
        let makers = Maker::in_class_file(graph, db, outline);
        let kind = makers.iter().find_map(|it| it.departure(db, proof)).map(|it| display(&it.class.0, CLASS_CLAUSES));
        table
            .map(|it| format!("may write the contents of {it}"))
            .or(kind.map(|it| format!("makes another kind of {it}")))
    };
    let classes = graph.digests.shipped(top_level).into_iter().flat_map(|(_, it)| it.contract.code.keys());
    (overridden.map(|(it, _)| format!("implements {}", display(&it.class.0, &it.name))))
        .or_else(|| classes.into_iter().find_map(|it| in_outline(graph.digests.outline(db, it).as_ref().as_ref()?)))
}
