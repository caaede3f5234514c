//! Follows an object into the overriders and lambdas that a library passes it to, which may write it or keep it.

use itertools::Itertools;
use jvouch_effects::{Node as Code, Object, Root, code_called_back, summary};
use jvouch_semantics::method;

use super::*;
use crate::graph::has_code;

impl Search<'_> {
    /// Follows the object into each of the callbacks, where it may be any argument.
    pub(super) fn show_to(&mut self, fact: Fact, position: Position, callbacks: &[Code]) {
        let db = self.db;
        let written = callbacks.iter().filter(|_| fact.shape.is_itself()).flat_map(|it| &summary(db, *it).writes);
        let may_be_argument = |it: &Object| matches!(it, Object::Any | Object::Path(Root::Parameter(_), _));
        for field in written.filter(|it| it.1.iter().any(may_be_argument)).map(|it| *it.0).unique() {
            self.write(fact, position, field);
        }
        for code in callbacks.iter().flat_map(|it| code_called_back(db, *it)).unique() {
            match self.parameters_for(fact, code) {
                _ if self.findings.escapes => return,
                Some(parameters) => parameters.into_iter().for_each(|(owner, node)| {
                    let frame = self.called_frame(owner, fact.frame, position);
                    self.add_if_typed(Direction::Forward, Fact { frame, node, ..fact });
                }),
                None => self.lose(fact, self.span(fact.frame, position), Cause::LetOut),
            }
        }
    }

    /// The parameters in which the callback may receive the fact's object. Returns `None` if it may receive the object
    /// and its code is not known.
    fn parameters_for(&self, fact: Fact, code: Code) -> Option<Vec<(Owner, Node)>> {
        let db = self.db;
        let may_get = |ty: &Type| self.fits(ty, fact.shape);
        match code {
            Code::Method(id) if !method(db, id).parameters.iter().any(|it| may_get(&it.ty)) => Some(Vec::new()),
            Code::Method(id) if has_code(db, id) => {
                let owner = Owner::Method(id);
                Some(graph(db, owner).inputs.iter().skip(1).flatten().map(|it| (owner, *it)).collect())
            }
            // The implicit members of a record, and those with no body, keep nothing.
            Code::Method(id) if is_source(db, id.class) => Some(Vec::new()),
            Code::Lambda(owner, span) => {
                let mut parameters = Vec::new();
                jvouch_core::walk_deep(&jvouch_core::body(db, owner)?.block, &mut |stmt| {
                    let lambda = stmt.lambda().filter(|_| stmt.span == span);
                    parameters.extend(lambda.iter().flat_map(|it| &it.body.parameters).filter(|it| may_get(&it.ty)));
                });
                let nodes_of = |id| graph(db, owner).locals.iter().filter(move |it| it.0 == id);
                Some(parameters.iter().flat_map(|it| nodes_of(it.id)).map(|it| (owner, it.1)).collect())
            }
            _ => summary(db, code).stored.is_empty().then(Vec::new),
        }
    }

    /// Treats the object as lost if a library made this call, since unknown code may then have the callback's receiver,
    /// arguments or result.
    pub(super) fn leave_callback(&mut self, fact: Fact, caller: FrameId, position: Position) {
        if matches!(self.step(caller, position).kind, StepKind::Show(..)) {
            self.lose(fact, self.span(caller, position), Cause::LetOut);
        }
    }
}
