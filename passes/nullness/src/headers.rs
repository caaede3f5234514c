//! Checks a class's declarations, as opposed to its code: type arguments against their bounds, overriders, and fields
//! that are never set.

use jvouch_semantics::model::{ClassId, FieldId, Flags, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{ClassKey, Db, class, class_name_span, name_span};

use crate::declared::{field_type, header, injection, parameter_span, signature};
use crate::findings::mismatch;
use crate::flow::{is_ever_set, must_be_set};
use crate::overriding::check_overriders;
use crate::types::{Ty, Types};
use crate::{Findings, View};

pub fn class_findings(db: &dyn Db, id: ClassId, view: View) -> &Findings {
    #[salsa::tracked]
    fn class_findings_query(db: &dyn Db, key: ClassKey, view: View) -> Findings {
        let (id, mut found) = (key.id(db), Findings::default());
        let Some(declared) = class(db, id) else { return found };
        let mut types = Types::new(db, view);
        check_overriders(&mut types, declared, &mut found.mismatches);
        let mut check = |ty: &Ty, at: &dyn Fn() -> Option<Span>| {
            let fault = ty.is_compound().then(|| types.ill_formed(ty)).flatten();
            found.mismatches.extend(fault.and_then(|it| Some(mismatch(at()?, it, None))));
        };
        let own = header(db, id, view);
        own.supertypes.iter().chain(own.bounds.iter().flatten()).for_each(|it| check(it, &|| class_name_span(db, id)));
        for method in declared.methods.iter().filter(|it| it.anchor.is_some()).map(|it| it.id) {
            let own = signature(db, method, view);
            own.bounds
                .iter()
                .flatten()
                .chain([&own.result])
                .for_each(|it| check(it, &|| name_span(db, Owner::Method(method))));
            own.parameters.iter().enumerate().for_each(|(index, it)| check(it, &|| parameter_span(db, method, index)));
        }
        let fields = (0..declared.fields.len() as u32).map(|index| FieldId { class: id, index });
        fields.clone().for_each(|field| check(field_type(db, field, view), &|| name_span(db, Owner::Field(field))));
        for (field, written) in
            fields.zip(&declared.fields).filter(|it| !it.1.flags.contains(Flags::FINAL) && must_be_set(db, it.0, view))
        {
            let Some(at) = name_span(db, Owner::Field(field)) else { continue };
            match injection(db, field) {
                Some(why) => found.assumptions.push((at, why)),
                None if is_ever_set(db, field) => {}
                None => found.mismatches.push(mismatch(
                    at,
                    format!("the field `{}` is left null, and is not `@Nullable`", written.name),
                    None,
                )),
            }
        }
        found
    }
    class_findings_query(db, id.key(db), view)
}
