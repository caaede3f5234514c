//! The receivers for which the contract of a JDK method cannot be assumed, because the build's own code overrides it.

use jvouch_contracts::{contract, implementations, is_seen, is_specified};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, MethodId};

use super::Translator;

/// With more overriders than this, they are not tested one by one. Any receiver of unknown class may then run one.
const MOST_LISTED: usize = 48;

impl Translator<'_> {
    /// Whether the built-in contract of the method is void for this receiver.
    pub(crate) fn voids_contract(&mut self, id: MethodId, receiver: &Term, known: ClassId, is_exact: bool) -> Term {
        let db = self.db;
        if !contract(db, id).cases.iter().any(|it| it.is_built_in()) {
            return Term::bool(false);
        }
        let breaks = |it: MethodId| !is_specified(db, it) || !contract(db, it).modelled.is_empty();
        let overridden = if is_exact { Term::bool(false) } else { self.is_overridden(id, receiver, known, breaks) };
        let customised = if contract(db, id).built_in {
            self.is_customised(id, receiver, known, is_exact)
        } else {
            Term::bool(false)
        };
        // Other threads change a concurrent collection while such a method goes over it.
        let is_torn = if self.has_concurrent_collections() && !jvouch_contracts::is_atomic(db, id) {
            self.is_shared_object(receiver, &jvouch_semantics::model::Type::class(known))
        } else {
            Term::bool(false)
        };
        Term::any([overridden, customised, is_torn])
    }

    /// Whether the receiver may run one of the build's overriders that pass the test.
    pub(crate) fn is_overridden(
        &mut self,
        id: MethodId,
        receiver: &Term,
        known: ClassId,
        test: impl Fn(MethodId) -> bool,
    ) -> Term {
        let (db, all) = (self.db, implementations(self.db, id, known).iter());
        let classes: Vec<ClassId> =
            all.filter(|it| it.1 != id && is_seen(db, it.1.class) && test(it.1)).map(|it| it.0).collect();
        if classes.len() > MOST_LISTED || jvouch_effects::has_local_subclasses(db, id, known) {
            return self.may_be_of_unnamed_class(receiver);
        }
        Term::any(classes.into_iter().map(|it| self.is_instance_of(receiver, known, it)).collect::<Vec<_>>())
    }

    /// False only if the object is known to have exactly the class of some library that jvouch has not compiled.
    pub(crate) fn may_be_of_unnamed_class(&mut self, object: &Term) -> Term {
        let exact = self.vocabulary.types.iter().filter_map(|it| it.class_id()).filter(|it| !is_seen(self.db, *it));
        let types: Vec<_> = exact.map(jvouch_semantics::model::Type::class).collect();
        let tests = types.iter().map(|it| self.has_exact_class(object, it)).filter(|it| it.as_bool().is_none());
        Term::any(tests.collect::<Vec<_>>()).not()
    }
}
