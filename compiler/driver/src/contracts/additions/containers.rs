//! Kinds of collection that a proof rules out because its build makes none, such as a map with a comparator.

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Part};
use jvouch_semantics::{self as semantics, Database};
use rustc_hash::FxHashSet;

use super::Conflict;
use super::footprint::{absent_flags, promises_flag};
use crate::contracts::code::{Graph, specs_of};
use crate::contracts::member::*;
use crate::contracts::resource::Shipped;

/// The receivers of these calls, each with the flags that the specs of the call read and that no object has.
pub(super) fn flags_relied_on(db: &Database, calls: &[Member]) -> Vec<Member> {
    let mut found = Vec::new();
    for &call in calls.iter().unique() {
        let (mut pending, mut seen) = (vec![call], FxHashSet::default());
        while let Some(member) = pending.pop() {
            for declared in with_supertypes(db, member.class).map(|class| Member { class, ..member }) {
                if seen.insert(declared) && declared.methods(db).next().is_some() {
                    pending.extend(specs_of(db, declared).uses.iter().map(|it| it.member));
                }
            }
        }
        let read = absent_flags(db).iter().filter(|&&flag| seen.iter().any(|it| it.name == flag));
        found.extend(read.map(|flag| Member::new(call.class, flag)));
    }
    found.into_iter().sorted().dedup().collect()
}

/// A call of a method of the JDK that promises a flag.
struct Maker {
    made: Member,
    top_level: String,
    span: Option<Span>,
}

pub(super) fn conflicts(
    graph: &Graph,
    db: &Database,
    sources: &[&str],
    compiled: &[(&String, &Shipped)],
) -> Vec<Conflict> {
    let proofs = compiled.iter().flat_map(|(_, it)| &it.contract.proofs).collect_vec();
    let flags = proofs.iter().flat_map(|it| &it.absent_flags).map(|it| it.name.as_str()).unique().collect_vec();
    let flags = flags.into_iter().filter(|it| !absent_flags(db).contains(it)).collect_vec();
    let mut makers =
        flags.iter().flat_map(|flag| sources.iter().flat_map(|class| in_source(graph, db, class, flag))).collect_vec();
    for (flag, (top_level, shipped)) in flags.iter().cartesian_product(compiled) {
        for outline in shipped.contract.code.keys().map(|class| graph.digests.outline(db, class)) {
            let named = outline.iter().flat_map(|it| &it.members).flat_map(|it| &it.references).map(Member::compiled);
            // A class file is read by the number of parameters, so each overload counts.
            let made = named.unique().filter(|it| it.methods(db).any(|it| promises_flag(db, it.id, flag)));
            makers.extend(made.map(|it| Maker {
                made: Member::new(it.class, flag),
                top_level: top_level.to_string(),
                span: None,
            }));
        }
    }
    let conflict = |maker: &Maker| {
        let is_ruled_out = |it: &Member| it.name == maker.made.name && may_be(db, maker.made.class, it.class);
        let proof = proofs.iter().find(|proof| proof.absent_flags.iter().any(is_ruled_out))?;
        let (made, name) = (display(&maker.made.class.0, CLASS_CLAUSES), display(&maker.top_level, CLASS_CLAUSES));
        Some(Conflict {
            proved: proof.of,
            added_by: maker.top_level.clone(),
            span: maker.span,
            message: format!(
                "when no collection had the flag `{}`, and {name} makes a {made} that has it",
                maker.made.name
            ),
            note: None,
        })
    };
    makers.iter().filter_map(conflict).collect()
}

fn in_source(graph: &Graph, db: &Database, top_level: &str, flag: &str) -> Vec<Maker> {
    let files = graph.digests.sources.around(top_level).into_iter();
    let classes = files.flat_map(|(_, file)| semantics::named_classes_in(db, file));
    let owners =
        classes.filter(|it| graph.digests.top_level(**it) == Some(top_level)).flat_map(|&it| semantics::owners(db, it));
    let mut makers = Vec::new();
    for code in owners.flat_map(|it| &semantics::body(db, it.owner).members) {
        code.block.walk(&mut |part| {
            let (method, Expr { span, ty, .. }) = match part {
                Part::Expr(expr @ Expr { kind: ExprKind::New(new), .. }) => (new.constructor, expr),
                Part::Expr(expr @ Expr { kind: ExprKind::Call(call), .. }) => (call.method, expr),
                _ => return true,
            };
            if is_in_jdk(db, method.class) && promises_flag(db, method, flag) {
                let made = Member::new(ty.class_id().unwrap_or(method.class), flag);
                makers.push(Maker { made, top_level: top_level.into(), span: Some(*span) });
            }
            true
        });
    }
    makers
}

/// Whether an instance of `made`, or a view that it gives, may be a `wanted`.
fn may_be(db: &Database, made: ClassId, wanted: ClassId) -> bool {
    let methods = with_supertypes(db, made).filter_map(|it| semantics::class(db, it)).flat_map(|it| &it.methods);
    let views = methods.filter(|it| !it.is_static()).filter_map(|it| it.result.class_id());
    views.chain([made]).any(|it| semantics::is_subclass(db, it, wanted))
}
