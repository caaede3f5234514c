//! Writing the resources of the classes that a build has compiled.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use itertools::Itertools;
use jvouch_semantics::model::ClassId;

use super::additions::{self, Checked, Dependents};
use super::code::Graph;
use super::digests::{self, ClassFiles, Digests};
use super::reliance::Reliances;
use super::top_level::TopLevel;
use crate::options::Verify;
use crate::session::passes;
use crate::shipped::member::{ALL_MEMBERS, Aspect, Member};
use crate::shipped::resource::{self, Contract, ReliedOn, VERSION, short};
use crate::{Error, Result, Session, files};

/// Brings the resource of each top-level class in `roots` up to date, in the folder given for it.
pub(crate) fn write_contracts(
    session: &Session,
    sources: &TopLevel,
    class_files: &ClassFiles,
    roots: &BTreeMap<&'static str, Utf8PathBuf>,
) -> Result<()> {
    if !ships(session, sources) {
        return roots
            .iter()
            .try_for_each(|(class, root)| files::remove_if_present(&resource::resource_path(root, class)));
    }
    let (snapshot, nullable_by_default) = (session.snapshot(), session.options().project.nullable_by_default);
    let digests = Digests::new(sources, class_files, &session.libraries);
    let graph = Graph::new(&snapshot, &digests)?;
    let (checked, dependents) =
        snapshot.try_map(&[()], |db, ()| (Checked::all(&graph, db), Dependents::of(&graph, db)))?.remove(0);
    let by_top_level = class_files.keys().filter_map(|class| Some((sources.around(class)?, class))).into_group_map();
    let compiled = by_top_level.into_iter().filter_map(|(top, classes)| Some((top, classes, roots.get(top.0)?)));
    let written = snapshot.try_map(&compiled.collect_vec(), |db, ((top, file), classes, root)| {
        let code = classes.iter().map(|&class| match &*digests.outline(db, class) {
            Some(outline) => Ok((class.clone(), short(outline.digest))),
            None => Err(Error::system(format!("cannot read the class file {}", class_files[class]))),
        });
        let (reliances, checked) = (Reliances::of(&graph, db, top), checked.get(top).cloned().unwrap_or_default());
        let proofs = reliances.obligations().iter().filter_map(|it| additions::record(&graph, db, it)).collect_vec();
        let met = additions::implementers_met(&graph, db, &proofs);
        let mut all = reliances.all(met.iter().map(|it| it.holder).chain(checked.holders).collect());
        let homes = met.iter().filter_map(|it| graph.home(db, it));
        all.extend(homes.map(|it| (Member::new(ClassId::named(it), ALL_MEMBERS), Aspect::Effects)));
        all.extend(dependents.seen_by(&graph, db, &reliances));
        let mut relied_on = ReliedOn::new();
        for (member, aspect) in all.into_iter().filter(|(it, _)| digests.top_level(it.class) != Some(top)) {
            let digest = digests.digest(db, &member.class.0, &member.name, aspect).unwrap_or_default();
            let of_class = relied_on.entry(member.class.0.to_string()).or_default();
            of_class.entry(aspect).or_default().insert(member.name.to_string(), digest);
        }
        let contract = Contract {
            version: VERSION,
            sidecars: digests::sidecars(db, top, *file),
            effects: passes::exported_effects(db, ClassId::named(top)),
            nullable_by_default,
            source: digests::source_digest(db, *file),
            code: code.collect::<Result<_>>()?,
            relied_on,
            proofs,
            implementers: graph.implementers_in(db, top).iter().flat_map(|it| it.stored(db)).sorted().dedup().collect(),
            checked: checked.proofs,
            owning_fields: additions::owning_fields(db, classes),
            digest: String::new(),
        };
        contract.sealed().write(root, top)
    })?;
    written.into_iter().collect()
}

/// Whether this build has specs, or joins classes that were compiled with some.
pub(super) fn ships(session: &Session, sources: &TopLevel) -> bool {
    let options = session.options();
    let output = options.output().filter(|_| !options.run.ignores_output);
    let in_output = output.into_iter().flat_map(resource::classes_with_resources);
    let mut compiled = session.libraries.contracts.keys().cloned().chain(in_output);
    options.verify() != Verify::None
        && (session.snapshot().has_obligations() || compiled.any(|class| sources.around(&class).is_none()))
}
