//! The units of a file.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Nesting};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, File, Verify, class, classes_in, has_specs, method_specs, options, owners};

use super::Unit;
use super::inherited::inherited_units;
use crate::binding::{bound_members, demands};

#[salsa::tracked(returns(deref))]
pub fn units(db: &dyn Db, file: File) -> Vec<Unit> {
    classes_in(db, file).iter().flat_map(|it| all_units(db, *it)).collect()
}

/// Leaves out most of the units that have nothing to prove, and nothing to list as an assumption.
#[salsa::tracked(returns(deref))]
pub fn touched_units(db: &dyn Db, file: File) -> Vec<Unit> {
    // The file may suppress a proof, which is listed as an assumption. Every suppression contains the word "jvouch".
    if options(db).verify == Verify::All || has_specs(db, file) || file.text(db).contains("jvouch") {
        return units(db, file).to_vec();
    }
    let mut units = Vec::new();
    for &id in classes_in(db, file) {
        if supertypes(db, id).iter().any(|it| demands(db).classes.contains(it)) || trust(db, id, None).is_some() {
            units.extend(all_units(db, id));
        } else if !bound_members(db, file).is_empty() || Unit::StaticInitializers(id).builds_watched_enum(db) {
            units.extend(own_units(db, id).into_iter().filter(|it| it.may_be_bound(db)));
        }
    }
    units
}

fn all_units(db: &dyn Db, id: ClassId) -> Vec<Unit> {
    [own_units(db, id), inherited_units(db, id)].concat()
}

fn own_units(db: &dyn Db, id: ClassId) -> Vec<Unit> {
    let (mut units, Some(declared)) = (Vec::new(), class(db, id)) else { return Vec::new() };
    units.extend((!clauses(db, id).is_empty()).then_some(Unit::Clauses(id)));
    let has_initializers =
        |is_static| owners(db, id).iter().any(|it| it.is_static == is_static && !matches!(it.owner, Owner::Method(_)));
    let has_statics = declared.fields.iter().any(|it| it.flags.contains(Flags::STATIC)) || has_initializers(true);
    units.extend((has_statics || invariants(db, id, true).next().is_some()).then_some(Unit::StaticInitializers(id)));
    let has_fields = !declared.fields.is_empty() || has_initializers(false) || has_class_contract(db, id);
    units.extend((declared.nesting == Nesting::Anonymous && has_fields).then_some(Unit::InstanceInitializers(id)));
    let has_work = |id: &MethodId| {
        owners(db, id.class).iter().any(|it| it.owner == Owner::Method(*id)) || !method_specs(db, *id).cases.is_empty()
    };
    units.extend(declared.methods.iter().map(|it| it.id).filter(has_work).map(Unit::Method));
    units
}
