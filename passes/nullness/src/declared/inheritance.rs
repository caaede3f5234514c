//! What a method's signature takes from a method that it overrides.

use jvouch_core::hierarchy::{OBJECT, is_in_jdk, is_source};
use jvouch_semantics::model::{MethodId, Type};
use jvouch_semantics::{Db, method};

use super::{Signature, inherited_signature};
use crate::View;
use crate::types::*;

pub(super) fn inherit(db: &dyn Db, (id, own): (MethodId, &mut Signature), above: MethodId, view: View) {
    if own.has_stub {
        return;
    }
    let theirs = inherited_signature(&mut Types::new(db, view), id.class, id, above);
    let is_own = is_source(db, id.class);
    // An unannotated overrider in the sources need not follow the nullness of the JDK's method.
    if !is_own || !is_in_jdk(db, above.class) {
        let takes_all = theirs.has_stub && is_in_jdk(db, id.class);
        let pairs = own.parameters.iter_mut().zip(&theirs.parameters).chain([(&mut own.result, &theirs.result)]);
        pairs
            .filter(|(own, _)| takes_all || own.is_unspecified())
            .for_each(|(own, theirs)| *own = overlay(own, theirs));
        own.has_stub = takes_all;
    }
    let declared = &method(db, above).parameters;
    for ((own, theirs), declared) in own.parameters.iter_mut().zip(&theirs.parameters).zip(declared).filter(|_| is_own)
    {
        let is_variable = matches!(declared.ty, Type::Variable(_));
        if above.class.0 == OBJECT && theirs.nullness == Nullness::NULLABLE {
            // `equals(Object other)` may be passed null, whatever it declares.
            own.nullness = Nullness::NULLABLE;
        } else if view == View::Strict
            && (theirs.is_unspecified() || theirs.nullness.level > own.nullness.level && !is_variable)
        {
            own.nullness.doubt = Doubt::Source;
        }
    }
}

/// The overrider's shape, which may be narrower, with the other's nullness.
fn overlay(own: &Ty, theirs: &Ty) -> Ty {
    match (&own.shape, &theirs.shape) {
        (Shape::Class(one, _), Shape::Class(other, _)) if one == other => theirs.clone(),
        (Shape::Array(_), Shape::Array(_)) | (Shape::Variable(_), Shape::Variable(_)) => theirs.clone(),
        _ if theirs.nullness.level == Level::Parametric => own.clone(),
        (shape, _) => Ty { shape: shape.clone(), ..*theirs },
    }
}
