//! Proves the null checks in a member, called needs, that the flow analysis could not settle.

use std::cell::RefCell;

use jvouch_contracts::{arithmetic, delegation, trust};
use jvouch_ir::Procedure;
use jvouch_logic::Logic;
use jvouch_nullness::{Need, View, findings};
use jvouch_semantics::model::{Code, Diagnostic, Flags};
use jvouch_semantics::tree::{ExprKind, Owner};
use jvouch_semantics::{Arith, Db, OwnerKey, class, method, owners, quote};

use super::Walker;
use crate::{Lowered, Unit, lower};

impl Lowered {
    /// The proofs of the member's needs, one for each unit that runs it. A need that cannot go to the prover becomes a
    /// diagnostic.
    pub fn of_needs(db: &dyn Db, owner: Owner, view: View) -> &[Lowered] {
        lower_needs(db, owner.key(db), view)
    }
}

#[salsa::tracked(returns(deref))]
fn lower_needs(db: &dyn Db, key: OwnerKey, view: View) -> Vec<Lowered> {
    let owner = key.id(db);
    let needs = findings(db, owner, view).map_or(&[][..], |it| &it.needs);
    let units = units_running(db, owner)
        .into_iter()
        .filter(|it| !needs.is_empty() && trust(db, it.class(), it.method()).is_none());
    units.map(|unit| lower_in(db, unit, owner, view, needs)).collect()
}

fn units_running(db: &dyn Db, owner: Owner) -> Vec<Unit> {
    let id = owner.class();
    match owner {
        Owner::Method(id) => vec![Unit::Method(id)],
        _ if owners(db, id).iter().any(|it| it.owner == owner && it.is_static) => vec![Unit::StaticInitializers(id)],
        _ => {
            let methods = class(db, id).into_iter().flat_map(|it| &it.methods).map(|it| it.id);
            let constructors =
                methods.filter(|it| method(db, *it).is_constructor() && !method(db, *it).flags.contains(Flags::MODEL));
            let first: Vec<Unit> = constructors
                .filter(|it| delegation(db, *it).is_none_or(|it| it.class != id))
                .map(Unit::Method)
                .collect();
            if first.is_empty() { vec![Unit::InstanceInitializers(id)] } else { first }
        }
    }
}

fn lower_in(db: &dyn Db, unit: Unit, owner: Owner, view: View, needs: &[Need]) -> Lowered {
    let (own, reached) = (lower(db, unit), RefCell::new(Vec::new()));
    let (procedure, obligations, shown, diagnostics, assumptions) = Default::default();
    let mut lowered =
        Lowered { subject: own.subject.clone(), procedure, obligations, shown, diagnostics, assumptions, ..*own };
    // A literal null needs no counterexample.
    let wanted: Vec<usize> = (0..needs.len()).filter(|it| needs[*it].note.operand.kind != ExprKind::Null).collect();
    if !wanted.is_empty() && !own.is_untyped {
        let is_starting = unit.method().is_none_or(|it| method(db, it).is_constructor());
        let is_unbounded = arithmetic(db, unit.class(), unit.method()).code == Arith::Math;
        let proof = Logic::run(db, unit.class(), None, is_starting, |logic| {
            logic.prove_only_needs(owner, view, wanted.clone());
            Walker::new(logic, is_unbounded).unit(unit, own.span);
            reached.replace(logic.needs_reached());
        });
        if !proof.diagnostics.iter().all(|it| it.code.is_warning() || it.code == Code::Race) {
            reached.take();
        } else if !proof.obligations.is_empty() {
            let mut procedure = Procedure { name: own.subject.clone(), ..proof.procedure };
            jvouch_ir::drop_after_last_obligation(&mut procedure.body);
            lowered.procedure = Some(procedure);
            (lowered.obligations, lowered.shown) = (proof.obligations, proof.shown);
        }
    }
    for (_, need) in needs.iter().enumerate().filter(|it| !reached.borrow().contains(&it.0)) {
        let mut error = Diagnostic::new(Code::Null, need.blame, need.message.replacen("{}", &quote(db, need.blame), 1));
        error.labels.extend(need.declaration.map(|it| (it, "required here".to_owned())));
        lowered.diagnostics.push(error);
    }
    lowered
}

impl Walker<'_, '_> {
    pub(super) fn before_notes(&mut self, stmt: &jvouch_core::Stmt) {
        /// `--verify=null` inlines only short helpers, so it starts with this much of the inlining budget already
        /// spent.
        const SPENT_AT_FIRST: usize = 280;
        if self.logic.is_lenient() {
            self.inlined_statements = self.inlined_statements.max(SPENT_AT_FIRST);
        }
        self.logic.apply_notes(stmt, false);
    }
}
