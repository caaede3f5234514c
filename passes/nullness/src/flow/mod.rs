//! The flow analysis over core. It follows locals and paths of fields, and joins what it knows wherever paths meet.

mod calls;
mod conditions;
mod contracts;
mod early_use;
mod fields;
mod filling;
mod lambdas;
mod locals;
mod operands;
mod paths;
mod record;
mod sinks;
mod state;
mod statements;

pub(crate) use fields::{is_ever_set, must_be_set};
use jvouch_core::{Body, Stmt};
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::{LocalId, Owner};
use jvouch_semantics::{Db, OwnerKey, body_owner};
use rustc_hash::FxHashMap;

use self::locals::{Captures, Local};
use self::paths::Paths;
use self::record::Record;
use self::state::State;
use crate::declared::signature;
use crate::reliance::is_proved_file;
use crate::types::{Ty, Types};
use crate::{Findings, Note, View, is_marked};

/// A limit on the passes over a body. Each pass propagates a raised unknown or a lowered ceiling by one link of a
/// chain.
const MOST_PASSES: usize = 200;

/// What may be wrong in a member's code.
pub fn findings(db: &dyn Db, owner: Owner, view: View) -> Option<&Findings> {
    #[salsa::tracked(returns(deref))]
    fn findings_query(db: &dyn Db, host: OwnerKey, view: View) -> Vec<(Owner, Findings)> {
        analyse(db, host.id(db), view, false).into_iter().map(|(owner, found, _)| (owner, found)).collect()
    }
    findings_query(db, body_owner(db, owner).key(db), view).iter().find(|it| it.0 == owner).map(|it| &it.1)
}

/// What holds in a member's code, provided that no code has a mismatch and that all needs are proved.
pub fn facts(db: &dyn Db, owner: Owner, view: View) -> &[Note] {
    #[salsa::tracked(returns(deref))]
    fn facts_query(db: &dyn Db, host: OwnerKey, view: View) -> Vec<(Owner, Vec<Note>)> {
        analyse(db, host.id(db), view, true).into_iter().map(|(owner, _, facts)| (owner, facts)).collect()
    }
    facts_query(db, body_owner(db, owner).key(db), view).iter().find(|it| it.0 == owner).map_or(&[], |it| &it.1)
}

/// Analyses a member, and then the members of its local classes, which need the types of the variables that they
/// capture.
fn analyse(db: &dyn Db, host: Owner, view: View, wants_facts: bool) -> Vec<(Owner, Findings, Vec<Note>)> {
    let mut members = vec![host];
    if jvouch_core::members::code_of(db, host).is_some() {
        members.extend(jvouch_semantics::body(db, host).members.iter().map(|it| it.owner).filter(|it| *it != host));
    }
    // Enclosing code is analysed first, because it creates the classes inside it.
    members.sort_by_key(|it| jvouch_core::hierarchy::enclosing_classes(db, it.class()).count());
    let mut captures = Captures::default();
    let mut analyse_member = |owner: Owner| {
        let body = jvouch_core::body(db, owner)?;
        let mut checker = Checker::new(db, owner, view, wants_facts);
        checker.solve(body, &captures);
        if members.len() > 1 {
            checker.hand_on(&mut captures);
        }
        let (found, facts) = checker.record.finish(body);
        Some((owner, found, facts))
    };
    members.iter().filter_map(|it| analyse_member(*it)).collect()
}

struct Checker<'db> {
    db: &'db dyn Db,
    types: Types<'db>,
    owner: Owner,
    is_marked: bool,
    /// Whether the types written in the code are enforced. If not, their nullness is inferred.
    is_binding: bool,
    locals: FxHashMap<LocalId, Local>,
    paths: Paths,
    /// The current state, or `None` in unreachable code.
    state: Option<State>,
    run: statements::Run<'db>,
    /// The state in which each anonymous class is made.
    made: FxHashMap<ClassId, State>,
    record: Record,
}

/// Where a body's `return` statements go.
#[derive(Clone)]
struct Returning {
    /// The types that a result must fit, each with the method that says so.
    results: Vec<(Ty, MethodId)>,
    /// A lambda's span.
    lambda: Option<Span>,
}

impl<'db> Checker<'db> {
    fn new(db: &'db dyn Db, owner: Owner, view: View, wants_facts: bool) -> Self {
        let is_marked = is_marked(db, owner.class(), if let Owner::Method(id) = owner { Some(id) } else { None });
        let is_binding = is_marked && (view == View::Lenient || is_proved_file(db, owner.class()));
        let (locals, paths, state, run, made) = Default::default();
        let (types, record) = (Types::new(db, view), Record::new(wants_facts));
        Checker { db, types, owner, is_marked, is_binding, locals, paths, state, run, made, record }
    }

    fn method(&self) -> Option<MethodId> {
        if let Owner::Method(id) = self.owner { Some(id) } else { None }
    }

    /// Finds the least solution for the unknowns. If that has a mismatch, solves again with lowered ceilings, so that
    /// the error points at the offending value.
    fn solve(&mut self, body: &'db Body, captures: &Captures) {
        self.repeat(body, captures);
        if self.record.has_mismatch() && self.types.unknowns.start_over() {
            self.types.unknowns.lowers_ceilings = true;
            self.repeat(body, captures);
            self.types.unknowns.start_over();
            self.repeat(body, captures);
        }
    }

    fn repeat(&mut self, body: &'db Body, captures: &Captures) {
        for _ in 0..MOST_PASSES {
            self.pass(body, captures);
            if !self.types.unknowns.end_pass() {
                return;
            }
        }
        self.record.mismatch(body.end, "the nullness of the types in this code could not be inferred".to_owned(), None);
    }

    fn pass(&mut self, body: &'db Body, captures: &Captures) {
        self.record.clear();
        self.made.clear();
        self.locals.clear();
        self.state = Some(State::default());
        self.types.unknowns.site = (0, 0);
        self.take_over(captures);
        let declared = self.method().map(|id| (signature(self.db, id, self.types.view), id));
        let is_overrider =
            self.method().is_some_and(|it| !jvouch_semantics::overridden_methods(self.db, it).is_empty());
        for (parameter, ty) in body.parameters.iter().zip(declared.iter().flat_map(|it| &it.0.parameters)) {
            self.declare_parameter(parameter, ty.clone(), is_overrider || parameter.ty.is_variable());
        }
        let results = declared.map(|(it, id)| (it.result.clone(), id)).into_iter().collect();
        self.run = statements::Run::new(Returning { results, lambda: None });
        self.start_member();
        self.block(&body.block);
        self.record.at = (body.block.last().map_or(0, address), true);
        self.leave_member(body.end);
    }
}

fn address(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt).addr()
}
