//! Classes that stay in the output folder but are not on the class path, so that only their names are known.

use camino::Utf8Path;
use jvouch_semantics::Database;

use super::record;
use crate::contracts::code::Graph;
use crate::contracts::digests::Digests;
use crate::contracts::reliance::Reliances;
use crate::shipped::member::*;

/// A proof in a top-level class of the sources, and a class in the folder that uses it and may implement what it calls.
pub(crate) fn unseen_implementers<'a>(
    graph: &Graph,
    db: &Database,
    top_level: &str,
    with_folder: &Digests<'a>,
    folder: &Utf8Path,
) -> Option<(Member, &'a String)> {
    let obligations = Reliances::of(graph, db, top_level).obligations();
    let proofs: Vec<_> = obligations.iter().filter_map(|it| record(graph, db, it)).collect();
    let left = with_folder.compiled().filter(|(_, it)| it.container == folder && !proofs.is_empty());
    left.into_iter().find_map(|(class, shipped)| {
        let outlines: Vec<_> = shipped.contract.code.keys().map(|it| with_folder.outline(db, it)).collect();
        let outlines = || outlines.iter().flat_map(|it| it.iter());
        let uses_sources = outlines().flat_map(|it| &it.classes).any(|it| with_folder.sources.around(it).is_some());
        let methods = outlines().flat_map(|it| &it.members).map(|it| Member::compiled(&it.name).name);
        let names: Vec<_> = methods.chain(shipped.contract.implementers.iter().map(|it| it.of.name)).collect();
        let may_run =
            |call: &Member| [ALL_MEMBERS, LIBRARY_CALLBACKS].contains(&&*call.name) || names.contains(&call.name);
        let proof = proofs.iter().find(|it| uses_sources && it.calls.keys().any(may_run))?;
        Some((proof.of, class))
    })
}
