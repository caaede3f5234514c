//! The overriders and lambdas that a call may run in place of the method that it names.

use crate::shipped::resource::StoredImplementer;
use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Name, Span};
use jvouch_semantics::tree::{Block, ClassClauseKind, Expr, ExprKind, Owner, Part};
use jvouch_semantics::{self as semantics, Db, File};

use super::confinement::Confined;
use super::uses::{Code, Collector, member_of};
use crate::shipped::member::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Implementer {
    /// The class of the instances, or a lambda's interface, with the name of what is implemented.
    pub of: Member,
    /// The member that holds the code: the overrider, or what lies around a lambda or a local class.
    pub holder: Member,
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Method(MethodId),
    Lambda(Owner, Span),
    /// The `represents` or `define` with this index among the clauses of the holder's class.
    Definition(usize),
    /// A lambda or a method of a local class, in a compiled class.
    Compiled,
}

#[salsa::tracked(returns(ref))]
pub(super) fn implementers_in(db: &dyn Db, file: File) -> Vec<Implementer> {
    let mut all = Vec::new();
    for &class in semantics::named_classes_in(db, file) {
        all.extend(of_class(db, class));
        for owned in semantics::owners(db, class) {
            let (body, holder) = (semantics::body(db, owned.owner), member_of(db, class, owned));
            let local = body.classes.iter().flat_map(|&it| of_class(db, it));
            all.extend(local.map(|it| if is_named(db, it.holder.class) { it } else { Implementer { holder, ..it } }));
            for code in &body.members {
                code.block.walk(&mut |part| {
                    if let Part::Expr(Expr { kind: ExprKind::Lambda(lambda), span, ty }) = part {
                        let classes = ty.parts().iter().filter_map(|it| it.class_id());
                        let names = lambda.implements.iter().map(|&id| Member::method(db, id).name).unique();
                        let implemented = classes.cartesian_product(names.collect_vec());
                        let body = Body::Lambda(code.owner, *span);
                        all.extend(implemented.map(|(class, name)| Member { class, name }).map(|of| Implementer {
                            of,
                            holder,
                            body,
                        }));
                    }
                    true
                });
            }
        }
    }
    all
}

/// The methods outside the JDK that instances of the class run in place of others, and its definitions.
pub(super) fn of_class(db: &dyn Db, class: ClassId) -> impl Iterator<Item = Implementer> {
    of_class_query(db, class.key(db)).iter().copied()
}

#[salsa::tracked(returns(deref))]
fn of_class_query(db: &dyn Db, key: semantics::ClassKey) -> Vec<Implementer> {
    let class = key.id(db);
    let is_virtual =
        |it: &&semantics::model::Method| !it.is_constructor() && !it.flags.intersects(Flags::STATIC | Flags::PRIVATE);
    let classes = with_supertypes(db, class).filter_map(|it| semantics::class(db, it));
    let by_name = classes.flat_map(|it| &it.methods).filter(is_virtual).into_group_map_by(|it| it.name);
    let mut all = Vec::new();
    for methods in by_name.values().filter(|it| it.len() > 1 && it.iter().any(|it| !is_in_jdk(db, it.id.class))) {
        let replaced =
            methods.iter().filter_map(|it| semantics::implementation(db, class, it.id).filter(|own| *own != it.id));
        all.extend(replaced.unique().filter(|id| !is_in_jdk(db, id.class)).map(|id| {
            let holder = Member::method(db, id);
            Implementer { of: Member { class, ..holder }, holder, body: Body::Method(id) }
        }));
    }
    all.sort_by_key(|it| it.holder);
    for (index, clause) in semantics::class_specs(db, class).clauses.iter().enumerate() {
        let name = match &clause.kind {
            ClassClauseKind::Represents { field, .. } => Member::field(db, *field).name,
            ClassClauseKind::Define { definition: Some(_), .. } => Name::from(STATES),
            _ => continue,
        };
        let holder = Member::new(class, CLASS_CLAUSES);
        all.push(Implementer { of: Member { class, name }, holder, body: Body::Definition(index) });
    }
    all
}

impl Implementer {
    /// What other builds cannot work out from the class files.
    pub fn stored(&self, db: &dyn Db) -> Vec<StoredImplementer> {
        if is_named(db, self.of.class) && !matches!(self.body, Body::Lambda(..)) {
            return Vec::new();
        }
        let classes = with_supertypes(db, self.of.class).filter(|&it| is_named(db, it)).collect_vec();
        let is_lowest =
            |&class: &ClassId| !classes.iter().any(|&it| it != class && semantics::is_subclass(db, it, class));
        let lowest = classes.iter().copied().filter(is_lowest);
        lowest.map(|class| StoredImplementer { of: Member { class, ..self.of }, holder: self.holder }).collect()
    }

    /// Its parameters and statements, if it is in the sources.
    pub fn text<'db>(&self, db: &'db dyn Db) -> Option<(&'db [semantics::tree::Variable], &'db Block)> {
        match self.body {
            Body::Method(id) => {
                semantics::member_code(db, Owner::Method(id)).map(|(_, it)| (&*it.parameters, &it.block))
            }
            Body::Lambda(owner, at) => {
                let mut found = None;
                semantics::member_code(db, owner)?.1.block.walk(&mut |part| {
                    if let Part::Expr(Expr { kind: ExprKind::Lambda(lambda), span, .. }) = part {
                        found = found.or((*span == at).then_some((&*lambda.parameters, &lambda.body)));
                    }
                    found.is_none()
                });
                found
            }
            Body::Definition(_) | Body::Compiled => None,
        }
    }

    /// Its own code, which may be less than that of its holder.
    pub fn code(&self, db: &dyn Db) -> Option<Code> {
        let mut code = Code::default();
        Collector { db, confined: &Confined::default(), code: &mut code }.add_block(self.text(db)?.1);
        code.uses.iter().all(|it| is_named(db, it.member.class) || it.access != super::Access::Call).then_some(code)
    }
}
