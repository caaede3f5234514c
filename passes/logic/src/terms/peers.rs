//! The invariants of a class whose instances are peers. They are always assumed and proved for all instances at once.

use jvouch_contracts::{HeapField, invariants, links_to_peers};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::Expr;

use super::{Scope, Translator};
use crate::emitter::non_null;

impl<'db> Translator<'db> {
    /// Each conjunct of the invariants, quantified over all instances. A `new` instance is left out, and no other
    /// instance refers to it yet.
    pub(crate) fn invariants_of_peers(
        &mut self,
        scope: &Scope,
        owner: ClassId,
        new: Option<&Term>,
    ) -> Vec<(Option<&'db Expr>, Term)> {
        (self.vocabulary.tests_types, self.vocabulary.ranges_over_objects) = (true, true);
        let (bound, peer) = self.bound(Sort::Int);
        let is_old = Term::all(new.map(|it| peer.differs(it)));
        let domain = Term::all([non_null(&peer), self.is_valid(&peer, &Type::class(owner), &scope.now), is_old]);
        let mut inner = self.invariant_scope(scope, owner, false, &peer).under(&domain);
        inner.binders.push(bound.clone());
        let mut parts: Vec<_> = self
            .conditions(&inner, invariants(self.db, owner, false))
            .into_iter()
            .map(|it| (Some(it.0), it.1))
            .collect();
        for (link, new) in links_to_peers(self.db, owner).into_iter().zip(new.into_iter().cycle()) {
            parts.push((None, self.load(HeapField::Declared(link), &peer, &scope.now).differs(new)));
        }
        parts.into_iter().map(|(expr, it)| (expr, Term::for_all(vec![bound.clone()], domain.implies(&it)))).collect()
    }
}
