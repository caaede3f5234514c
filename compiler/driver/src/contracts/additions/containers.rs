//! Kinds of object that a proof rules out because its build makes none, such as a view or a map with a comparator.

use itertools::Itertools;
use jvouch_classfile::CodeOutline;
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Span};
use jvouch_semantics::tree::{ExprKind, Part};
use jvouch_semantics::{self as semantics, Database};
use rustc_hash::FxHashSet;

use super::footprint::{defaults_of, is_flag, keeps_default, may_depart};
use super::handover::Handed;
use super::{Conflict, Proof};
use crate::contracts::code::{Graph, only_uses, specs_of, walk_sources};
use crate::shipped::member::*;
use crate::shipped::resource::Shipped;

/// The receivers of these calls, each with the ghost fields whose defaults the proof may have used.
///
/// A flag counts if the specs of the call read it. An owner counts if the proof `may_meet_views`.
pub(super) fn defaults_relied_on(db: &Database, calls: &[Member], may_meet_views: bool) -> Vec<Member> {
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
        let name = |id| semantics::field(db, id).name;
        let is_used =
            |&id: &FieldId| if is_flag(db, id) { seen.iter().any(|it| it.name == name(id)) } else { may_meet_views };
        let used = defaults_of(db, call.class).filter(is_used).filter(|&id| keeps_default(db, id));
        found.extend(used.map(|id| Member { class: call.class, name: name(id) }));
    }
    found.into_iter().sorted().dedup().collect()
}

/// A call of a method that jvouch did not compile, which gives an object.
pub(super) struct Maker {
    method: MethodId,
    made: ClassId,
    span: Option<Span>,
    /// The object gets no name, so it is no view that other code can meet.
    is_dropped: bool,
}

impl Maker {
    /// A class file is read by the number of parameters, so each overload counts.
    pub fn in_class_file(graph: &Graph, db: &Database, outline: &CodeOutline) -> Vec<Maker> {
        let named = outline.members.iter().flat_map(|it| &it.references).map(Member::compiled).unique();
        let declared = named.filter(|it| !graph.is_proved(it.class)).flat_map(|it| {
            let above =
                with_supertypes(db, it.class).filter(move |&class| class == it.class || it.name != CONSTRUCTORS);
            above.map(move |class| Member { class, ..it })
        });
        let maker = |it: &semantics::model::Method| {
            let made = if it.is_constructor() { it.id.class } else { it.result.class_id()? };
            Some(Maker { method: it.id, made, span: None, is_dropped: false })
        };
        declared.flat_map(|it| it.methods(db)).filter_map(maker).collect()
    }

    fn in_sources(graph: &Graph, db: &Database) -> Vec<(ClassId, Maker)> {
        let mut makers = Vec::new();
        walk_sources(db, &mut |holder, parent| {
            parent.for_each_child(&mut |child| {
                let Part::Expr(expr) = child else { return };
                let method = match &expr.kind {
                    ExprKind::New(new) => new.constructor,
                    ExprKind::Call(call) => call.method,
                    _ => return,
                };
                let is_super = matches!(expr.kind, ExprKind::Call(_)) && semantics::method(db, method).is_constructor();
                let made = if is_super { Some(holder.class) } else { expr.ty.class_id() };
                if let Some(made) = made.filter(|_| !graph.is_proved(method.class)) {
                    let is_dropped = !is_super && only_uses(db, parent, expr);
                    makers.push((holder.class, Maker { method, made, span: Some(expr.span), is_dropped }));
                }
            });
        });
        makers
    }

    /// The default that the proof relied on, and that this object may lack.
    pub fn departure(&self, db: &Database, proof: &Proof) -> Option<Member> {
        let departs = |relied_on: &Member| {
            let mut own = defaults_of(db, self.made).filter(|&id| semantics::field(db, id).name == relied_on.name);
            own.any(|id| (is_flag(db, id) || !self.is_dropped) && may_depart(db, self.method, id))
                && self.classes(db).any(|it| semantics::is_subclass(db, it, relied_on.class))
        };
        proof.absent_flags.iter().copied().find(departs)
    }

    /// Its class, and those of the views that it gives.
    fn classes(&self, db: &Database) -> impl Iterator<Item = ClassId> {
        let methods =
            with_supertypes(db, self.made).filter_map(|it| semantics::class(db, it)).flat_map(|it| &it.methods);
        let results = methods
            .filter(|it| !it.is_static() && !jvouch_contracts::is_immutable(&it.result))
            .filter_map(|it| it.result.class_id());
        results.filter(|&it| defaults_of(db, it).next().is_some()).chain([self.made])
    }
}

pub(super) fn conflicts(
    graph: &Graph,
    db: &Database,
    compiled: &[(&String, &Shipped)],
    handed: &Handed,
) -> Vec<Conflict> {
    let proofs = compiled.iter().flat_map(|(_, shipped)| shipped.contract.proofs.iter().map(move |it| (shipped, it)));
    let proofs = proofs.filter(|(_, it)| !it.absent_flags.is_empty()).collect_vec();
    if proofs.is_empty() {
        return Vec::new();
    }
    let mut makers = Maker::in_sources(graph, db).into_iter().map(|(class, it)| (class, None, it)).collect_vec();
    for (class, shipped) in compiled {
        let outlines = shipped.contract.code.keys().map(|it| graph.digests.outline(db, it)).collect_vec();
        let own = outlines.iter().flat_map(|it| it.iter()).flat_map(|it| Maker::in_class_file(graph, db, it));
        makers.extend(own.map(|it| (ClassId::named(class), Some(&shipped.container), it)));
    }
    makers.retain(|(.., it)| defaults_of(db, it.made).next().is_some());
    makers.retain(|(.., maker)| maker.classes(db).any(|it| handed.may_include(db, it)));
    let conflict = |(class, container, maker): &(ClassId, Option<&camino::Utf8PathBuf>, Maker)| {
        let mut others = proofs.iter().filter(|(shipped, _)| Some(&shipped.container) != *container);
        let (proof, default) = others.find_map(|(_, it)| Some((it, maker.departure(db, it)?)))?;
        let (made, name) = (display(&maker.made.0, CLASS_CLAUSES), display(&class.0, CLASS_CLAUSES));
        let is_flag =
            defaults_of(db, maker.made).any(|id| semantics::field(db, id).name == default.name && is_flag(db, id));
        let kind = if is_flag { format!("had the flag `{}`", default.name) } else { "was a view of another".into() };
        Some(Conflict {
            proved: proof.of,
            added_by: graph.digests.top_level(*class)?.into(),
            span: maker.span,
            message: format!("when none of its collections or streams {kind}, and {name} makes a {made} of that kind"),
            note: None,
        })
    };
    makers.iter().filter_map(conflict).collect()
}
