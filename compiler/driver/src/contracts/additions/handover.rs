//! The objects that the sources may give to code which jvouch compiled earlier, judged by their static types.

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::{ExprKind, Part};
use jvouch_semantics::{self as semantics, Database};

use crate::contracts::code::{Body, Graph, walk_sources};
use crate::shipped::location::Location;
use crate::shipped::member::*;

/// The classes named in the types of arguments, receivers, stored values and the results of overriders.
#[derive(Default)]
pub(super) struct Handed(Vec<ClassId>);

impl Handed {
    pub fn of(graph: &Graph, db: &Database) -> Handed {
        let is_compiled = |class: ClassId| graph.is_proved(class) && graph.digests.sources.around(&class.0).is_none();
        let mut types: Vec<&Type> = Vec::new();
        walk_sources(db, &mut |_, part| {
            let Part::Expr(expr) = part else { return };
            match &expr.kind {
                ExprKind::Call(call) if is_compiled(call.method.class) => {
                    types.extend(call.receiver.iter().chain(&call.arguments).map(|it| &it.ty));
                }
                ExprKind::New(new) if is_compiled(new.constructor.class) => {
                    types.extend(new.arguments.iter().chain([expr]).map(|it| &it.ty));
                }
                ExprKind::Field { field, .. } if is_compiled(field.class) => types.push(&expr.ty),
                _ => {}
            }
            // What is stored in a container that compiled code gave out gets there too.
            let is_given_out = matches!(&expr.kind, ExprKind::Call(call) if is_compiled(call.method.class));
            types.extend(expr.ty.as_class().filter(|_| is_given_out).into_iter().flat_map(|it| it.arguments()));
        });
        for implementer in graph.digests.sources.all().flat_map(|(class, _)| graph.implementers_in(db, class)) {
            let declared = with_supertypes(db, implementer.of.class).filter(|&it| is_compiled(it));
            let methods = declared.flat_map(|class| Member { class, ..implementer.of }.methods(db));
            let own = if let Body::Method(id) = implementer.body { Some(semantics::method(db, id)) } else { None };
            for method in methods.map(|it| own.unwrap_or(it)) {
                // What it stores in a container that it is given gets there too.
                let containers = method.parameters.iter().filter(|it| Location::contents_of(db, &it.ty).is_some());
                types.extend(containers.map(|it| &it.ty).chain([&method.result]));
            }
        }
        let mut classes = Vec::new();
        let mut pending: Vec<Type> = types.into_iter().unique().cloned().collect();
        while let Some(ty) = pending.pop() {
            ty.any(&mut |part| {
                let class = (!part.is_wildcard()).then(|| semantics::erasure(db, part).class_id()).flatten();
                if let Some(class) = class.filter(|it| !classes.contains(it)) {
                    classes.push(class);
                    // A subclass of a collection holds what its supertypes' arguments say.
                    let above = semantics::all_supertypes(db, class).iter().flat_map(|it| it.arguments());
                    pending.extend(above.filter(|it| !it.is_variable() && !is_in_jdk(db, class)).cloned());
                }
                false
            });
        }
        Handed(classes)
    }

    /// Whether an instance of the class may be among them.
    pub fn may_include(&self, db: &Database, class: ClassId) -> bool {
        self.0.iter().any(|&it| semantics::is_subclass(db, class, it))
    }
}
