//! A cheap first proof of a unit with no spec, where only the preconditions of its calls bind it.
//!
//! Each such call is proved from its [slice](crate::binding::slices_of). That reads no other body, so its cost does not
//! grow with the unit or with the build. Where it fails, the whole unit is lowered.

use jvouch_contracts::{contract, trust};
use jvouch_core::{Body, StmtKind, body, walk_deep};
use jvouch_logic::{Emit, Logic};
use jvouch_semantics::model::{FieldId, MethodId};
use jvouch_semantics::{Db, method};

use super::{Unit, UnitKey, untyped};
use crate::binding::{
    CallBond, Slice, binds_beyond_calls, bond_of_call, is_nest_private, may_be_bound, members_run_by, slices_of,
};
use crate::inlining::is_checked_at_calls;
use crate::walker::Walker;
use crate::{Lowered, Reading, Status};

#[derive(PartialEq, Eq)]
pub struct Sliced {
    pub lowered: Lowered,
    /// The fields that the slices read. Apart from these, the slices depend only on the specs of the callees.
    pub fields: Vec<FieldId>,
    /// The private callees whose bodies may have to be proved as part of the whole unit.
    callees: Vec<MethodId>,
}

/// The sliced proofs that together can replace the proof of the whole unit, with the unit's own first. None if slicing
/// does not apply.
pub fn lower_slices(db: &dyn Db, unit: Unit, reading: Reading) -> Option<Vec<(Unit, &Sliced)>> {
    let (mut found, mut seen, mut next) = (Vec::new(), vec![unit], 0);
    while let Some(&part) = seen.get(next) {
        next += 1;
        match sliced(db, UnitKey::new(db, part), reading) {
            Some(sliced) => {
                found.push((part, sliced));
                let callees = sliced.callees.iter().map(|it| Unit::Method(*it));
                seen.extend(callees.filter(|it| !seen.contains(it)).collect::<Vec<_>>());
            }
            None if part == unit || part.method().is_some_and(|it| is_checked_at_calls(db, it)) => return None,
            None => {}
        }
    }
    Some(found)
}

/// The code of the unit, if only its calls can bind it.
fn sliceable_bodies(db: &dyn Db, unit: Unit) -> Option<Vec<&Body>> {
    if unit.is_specified(db) || trust(db, unit.class(), unit.method()).is_some() {
        return None;
    }
    if !unit.may_be_bound(db) {
        return Some(Vec::new());
    }
    if untyped::refusal(db, unit, Status::Unspecified).is_some() || unit.owes_at_exit(db) {
        return None;
    }
    let is_sliceable = |code: &&Body| {
        let mut is_known = true;
        walk_deep(&code.block, &mut |it| is_known &= !matches!(it.kind, StmtKind::Unsupported(_) | StmtKind::Spec(_)));
        is_known && !binds_beyond_calls(db, unit.class(), code)
    };
    unit.members(db).into_iter().map(|it| body(db, it).filter(is_sliceable)).collect()
}

#[salsa::tracked]
fn sliced(db: &dyn Db, key: UnitKey, reading: Reading) -> Option<Sliced> {
    let (unit, mut callees, mut slices) = (key.unit(db), Vec::new(), Vec::new());
    let class = unit.class();
    for code in sliceable_bodies(db, unit)? {
        walk_deep(&code.block, &mut |it| callees.extend(it.call().map(|it| it.method)));
        slices.extend(slices_of(code, reading, &|call| bond_of_call(db, class, call) == CallBond::Precondition));
    }
    callees.retain(|&id| {
        is_nest_private(db, id) && !contract(db, id).by_user && members_run_by(db, id).any(|it| may_be_bound(db, it))
    });
    callees.sort();
    callees.dedup();
    let (mut lowered, is_unbounded) = (unit.blank(db), unit.is_unbounded(db));
    if !slices.is_empty() {
        let is_static = unit.method().map_or(unit == Unit::StaticInitializers(class), |it| method(db, it).is_static());
        let proof = Logic::run(db, class, None, unit.is_starting(db), |logic| {
            let mut walker = Walker::new(logic, is_unbounded);
            walker.logic.enter_midway(unit.method(), is_static, lowered.span);
            for slice in &slices {
                walker.maybe(|walker| {
                    walker.body(&slice.before, None);
                    walker.logic.prove_last_call(&slice.call);
                });
            }
        });
        lowered.take(proof);
    }
    Some(Sliced { lowered, fields: slices.iter().flat_map(Slice::fields).collect(), callees })
}
