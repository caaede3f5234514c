//! Handles holders whose class is in a dependency. Its short methods are analysed like source, and the rest by their
//! effects.

use jvouch_effects::{Object, summary};
use jvouch_semantics::class;
use jvouch_semantics::model::{Class, Flags, Method, MethodId};

use super::*;
use crate::graph::{Site, has_code};
use crate::index::naming;
use crate::kinds::is_library_state;

impl Search<'_> {
    /// Follows the objects that the build passes to, or gets from, those methods of the holder whose code is not
    /// available.
    pub(super) fn start_at_unread_methods(&mut self, holder: ClassId) {
        let db = self.db;
        let classes = supertypes(db, holder).iter().filter(|it| !is_in_jdk(db, **it)).filter_map(|it| class(db, *it));
        let methods = classes.flat_map(|it| it.methods.iter().map(move |method| (it, method)));
        let is_unread = |(declaring, it): &(&Class, &Method)| {
            !it.flags.intersects(Flags::PRIVATE | Flags::MODEL)
                && (!is_read_whole(db, it.id, &mut Vec::new()) || self.may_give_alias(declaring, it))
        };
        for (declaring, method) in methods.filter(is_unread).collect::<Vec<_>>() {
            for owner in naming(db, &[if method.is_constructor() { declaring.name } else { method.name }], None) {
                let frame = self.open_frame(owner);
                for site in self.frames[frame].graph.library_calls.iter().filter(|it| it.method == method.id) {
                    self.start_at_call(frame, site, method);
                }
            }
        }
    }

    /// Whether the getter returns another field, in which an initializer whose code is not available may have stored a
    /// watched object.
    fn may_give_alias(&self, declaring: &Class, getter: &Method) -> bool {
        let db = self.db;
        let is_watched = |id| self.regions.all.iter().any(|it| it.root == Root::Slot(Slot::Field(id)));
        let is_unread = || declaring.methods.iter().any(|it| it.is_constructor() && !has_code(db, it.id));
        let is_alias = |it: &Object| {
            matches!(it, Object::Path(_, way) if way.first().is_some_and(|id| {
                !is_watched(*id) && (HeapField::Declared(*id).is_static(db) || is_unread())
            }))
        };
        !is_source(db, declaring.id)
            && summary(db, jvouch_effects::Node::Method(getter.id)).returns.iter().any(is_alias)
    }

    /// Whether this is the call that hands the object to a dependency's holder. The dependency's own build checked what
    /// happens next.
    pub(super) fn is_given_to_holder(&self, fact: Fact, position: Position) -> bool {
        let span =
            self.frames[fact.frame].graph.library_calls.iter().rfind(|it| it.position <= position).map(|it| it.span);
        matches!(self.goal, Goal::Invariants { class, .. } if !is_source(self.db, class))
            && fact.trace.leak().is_some_and(|it| (Some(it.span), it.cause) == (span, Cause::TakenIn))
            && fact.trace.handover.is_some_and(|it| it.since == it.at)
    }

    fn start_at_call(&mut self, frame: FrameId, site: &Site, method: &Method) {
        let (db, effects) = (self.db, summary(self.db, jvouch_effects::Node::Method(method.id)));
        for (id, region) in self.regions.all.iter().enumerate().filter(|(id, _)| self.regions.matters(*id)) {
            let field = match (region.field, region.root) {
                (Some(field), _) | (None, Root::Slot(Slot::Field(field))) => Some(HeapField::Declared(field)),
                _ => None,
            };
            let is_stored =
                |it: &HeapField| if region.is_content { is_library_state(db, *it) } else { Some(*it) == field };
            let keeps_old = effects
                .stored
                .iter()
                .any(|(field, objects)| is_stored(field) && objects.iter().any(|it| *it != Object::Fresh));
            let is_kept = keeps_old || region.is_content && effects.writes.keys().any(is_stored);
            let returns_old = effects.returns.iter().any(|it| *it != Object::Fresh);
            for shape in [Shape::of(id), Shape::of(id).at(Depth::Holds)] {
                // A new result may still hold old objects.
                if let Some(node) =
                    site.result.filter(|_| !method.is_constructor() && (returns_old || !shape.is_itself()))
                {
                    self.add_if_typed(
                        Direction::Forward,
                        Fact { frame, node, shape, trace: Trace::loose(site.span, Cause::LetOut) },
                    );
                }
            }
            for (operand, node) in
                site.operands.iter().enumerate().skip(1).filter_map(|(number, it)| Some((number, (*it)?)))
            {
                let handover = Some(Handover { frame, at: site.position, operand, since: site.position });
                let trace = Trace { handover, ..Trace::loose(site.span, Cause::TakenIn) };
                for shape in [Shape::of(id), Shape::of(id).at(Depth::Collects)]
                    .into_iter()
                    .filter(|it| is_kept && (it.is_itself() || region.is_content))
                {
                    self.add_if_typed(Direction::Backward, Fact { frame, node, shape, trace });
                }
            }
        }
    }
}

/// Whether the code of the method is available, and that of all the methods of dependencies that it may reach.
fn is_read_whole(db: &dyn Db, id: MethodId, seen: &mut Vec<MethodId>) -> bool {
    if is_source(db, id.class) || is_in_jdk(db, id.class) || seen.contains(&id) {
        return !is_source(db, id.class) || has_code(db, id);
    }
    seen.push(id);
    let code = jvouch_core::compiled_body(db, id).filter(|_| has_code(db, id));
    code.is_some_and(|it| {
        let mut callees = Vec::new();
        jvouch_core::walk_deep(&it.block, &mut |stmt| callees.extend(stmt.call().map(|it| it.method)));
        callees.into_iter().all(|it| is_read_whole(db, it, seen))
    })
}
