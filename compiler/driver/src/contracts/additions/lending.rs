//! The arrays and collections that a library passes to a client's code, while a proof takes nobody else to write them.

use itertools::Itertools;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Part, StmtKind};
use jvouch_semantics::{self as semantics, Database};

use super::footprint::Footprint;
use super::overriders::{describe, span};
use super::record::locations_in_clauses;
use super::{Conflict, has_seen};
use crate::contracts::code::{Graph, Implementer, is_plain, only_uses};
use crate::shipped::location::Location;
use crate::shipped::member::*;
use crate::shipped::resource::Contract;

/// An overrider or lambda of the sources that may keep or write what it is given.
struct Borrower {
    implementer: Implementer,
    contents: Location,
    /// The JDK declares the method that it implements.
    serves_jdk: bool,
}

/// What a proof took to be out of other code's reach.
struct Loan {
    proved: Member,
    /// None for the locals of the proved member.
    field: Option<Member>,
    /// Whether the escape analysis of this build follows it through the calls of a library's own methods.
    is_followed: bool,
}

pub(super) fn conflicts(graph: &Graph, db: &Database, top_level: &str, compiled: &[&Contract]) -> Vec<Conflict> {
    let mut found = Vec::new();
    for borrower in borrowers(graph, db, top_level) {
        let unaware = compiled.iter().filter(|it| !has_seen(graph, it, top_level));
        let mut loans = unaware.flat_map(|&contract| loans(graph, db, contract).map(move |it| (contract, it)));
        let Some((_, loan)) = loans.find(|(contract, loan)| borrower.may_get(graph, db, contract, loan)) else {
            continue;
        };
        let what = loan.field.map_or("what it is given".into(), |it| Location::Confined(it).display());
        found.push(Conflict {
            proved: loan.proved,
            added_by: top_level.into(),
            span: span(db, &borrower.implementer),
            message: format!("without {}, which may keep or write {what}", describe(&borrower.implementer)),
            note: Some("let it work on a copy".into()),
        });
    }
    found
}

fn loans<'a>(graph: &'a Graph, db: &'a Database, contract: &'a Contract) -> impl Iterator<Item = Loan> {
    let confined = |it: &Location| if let Location::Confined(field) = it { Some(*field) } else { None };
    let of_proofs = contract.proofs.iter().flat_map(move |proof| {
        let loan = move |field, is_followed| Loan { proved: proof.of, field, is_followed };
        let own = proof.known.iter().filter_map(confined).map(Some).chain(proof.lends.then_some(None));
        own.map(move |it| loan(it, true)).chain(proof.tables.iter().map(move |&it| loan(Some(it), false)))
    });
    let of_clauses = contract.code.keys().map(|it| semantics::model::ClassId::named(it)).flat_map(move |class| {
        let read = locations_in_clauses(graph, db, class);
        let is_opened = |field: &Member| read.contains(&Location::Confined(*field).widened(db));
        let fields = read.iter().filter_map(|it| if let Location::Field(field) = it { Some(*field) } else { None });
        let proved = Member::new(class, CLASS_CLAUSES);
        fields.filter(is_opened).map(|it| Loan { proved, field: Some(it), is_followed: true }).collect_vec()
    });
    of_proofs.chain(of_clauses)
}

impl Borrower {
    fn may_get(&self, graph: &Graph, db: &Database, contract: &Contract, loan: &Loan) -> bool {
        let is_other_kind = loan.field.is_some_and(|it| Location::Confined(it).widened(db) != self.contents);
        if is_other_kind || loan.is_followed && !self.serves_jdk {
            return false;
        }
        let lenders = loan.field.map_or(vec![loan.proved], |it| members_naming(graph, db, contract, it));
        graph.reached(db, lenders).into_iter().any(|it| graph.implementers(db, it).contains(&self.implementer))
    }
}

/// The compiled members that name the field, and those that name a member which may return its object.
fn members_naming(graph: &Graph, db: &Database, contract: &Contract, field: Member) -> Vec<Member> {
    let is_private = field.as_field(db).map(|id| semantics::field(db, id).flags);
    let is_private = is_private.is_some_and(|it| it.contains(semantics::model::Flags::PRIVATE));
    let gives = |member: &Member| member.methods(db).any(|it| it.result.is_reference() && !is_plain(db, &it.result));
    let naming = |classes: &[&String], named: &[Member]| {
        let outlines = classes.iter().map(|it| graph.digests.outline(db, it)).collect_vec();
        let members = outlines.iter().flat_map(|it| it.iter()).flat_map(|it| &it.members);
        let users = members.filter(|it| it.references.iter().any(|it| named.contains(&Member::compiled(it))));
        users.map(|it| Member::compiled(&it.name)).collect_vec()
    };
    let all = graph.digests.compiled().flat_map(|(_, it)| it.contract.code.keys()).collect_vec();
    let is_near = is_private && contract.code.contains_key(field.class.0.as_str());
    let direct = naming(&if is_near { contract.code.keys().collect() } else { all.clone() }, &[field]);
    let getters = direct.iter().copied().filter(gives).collect_vec();
    [direct, if getters.is_empty() { Vec::new() } else { naming(&all, &getters) }].concat()
}

fn borrowers(graph: &Graph, db: &Database, top_level: &str) -> Vec<Borrower> {
    let mut found = Vec::new();
    for implementer in graph.implementers_in(db, top_level) {
        let declares =
            |it: &Member| it.methods(db).next().is_some() && graph.digests.sources.around(&it.class.0).is_none();
        let above = with_supertypes(db, implementer.of.class).map(|class| Member { class, ..implementer.of });
        let declared = above.filter(declares).collect_vec();
        let Some((parameters, block)) = implementer.text(db).filter(|_| !declared.is_empty()) else { continue };
        for parameter in parameters {
            let Some(contents) = Location::contents_of(db, &parameter.ty) else { continue };
            let mut is_kept = false;
            block.walk(&mut |part| {
                part.for_each_child(&mut |child| is_kept |= gets_another_name(db, part, child, parameter.id));
                true
            });
            let writes = |it: Footprint| it.writes.includes_parameter(&contents);
            let is_foreseen = || declared.iter().any(|&it| writes(Footprint::of_declaration(db, it)));
            if is_kept || writes(Footprint::of_implementer(db, &implementer)) && !is_foreseen() {
                let serves_jdk = declared.iter().any(|it| is_in_jdk(db, it.class));
                found.push(Borrower { implementer, contents, serves_jdk });
            }
        }
    }
    found
}

/// Whether the child is the variable, and its parent may keep it or make a view of it.
fn gets_another_name(db: &Database, parent: Part, child: Part, variable: LocalId) -> bool {
    let Part::Expr(value @ Expr { kind: ExprKind::Local(id), .. }) = child else { return false };
    let holds_nothing = |it: &Expr| is_plain(db, &it.ty) || it.ty.element().is_some_and(|it| it.is_primitive());
    *id == variable
        && match parent {
            Part::Stmt(it) => !matches!(it.kind, StmtKind::Loop(_) | StmtKind::Synchronized(..) | StmtKind::Spec(_)),
            // The JDK has nowhere to put it, as in `System.arraycopy`.
            Part::Expr(it @ Expr { kind: ExprKind::Call(call), .. })
                if is_in_jdk(db, call.method.class)
                    && is_plain(db, &it.ty)
                    && call.receiver.iter().chain(&call.arguments).all(holds_nothing) =>
            {
                false
            }
            Part::Expr(it) => {
                let may_be_view = Location::contents_of(db, &it.ty).is_some() && it.ty.element().is_none();
                may_be_view || !only_uses(db, parent, value)
            }
        }
}
