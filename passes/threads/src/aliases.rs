//! A whole-build alias analysis: groups the variables, fields and results that may refer to the same object.
//!
//! An array, a collection or a function is in the same group as its elements, arguments and results.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, FIRST_TEMPORARY, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{Node, summary};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, body_owner, class, method, overridden_methods};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::forks::is_function;
use crate::index::{all_members, fields_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Variable(Owner, LocalId),
    Field(FieldId),
    Parameter(MethodId, usize),
    Result(MethodId),
    /// Any instance of a class of the sources, or anything inside a compiled top-level class.
    Inside(ClassId),
}

impl Name {
    /// A local class shares its variables with the member around it, but not its temporaries.
    pub fn variable(db: &dyn Db, owner: Owner, id: LocalId) -> Name {
        Name::Variable(if id.0 < FIRST_TEMPORARY { body_owner(db, owner) } else { owner }, id)
    }

    pub fn inside_compiled(db: &dyn Db, id: ClassId) -> Option<Name> {
        (!is_source(db, id) && !is_in_jdk(db, id)).then(|| Name::Inside(outermost(db, id)))
    }

    /// The names by which the value of an operand in `owner`'s code is known.
    pub fn all_of(db: &dyn Db, owner: Owner, operand: &Expr) -> Vec<Name> {
        match &operand.kind {
            ExprKind::Local(id) => vec![Name::variable(db, owner, *id)],
            ExprKind::This(class) => vec![Name::Inside(*class)],
            ExprKind::Field { field, .. } if !is_in_jdk(db, field.class) => {
                [Name::Field(*field)].into_iter().chain(Name::inside_compiled(db, field.class)).collect()
            }
            ExprKind::Element { array: inner, .. } | ExprKind::Convert { operand: inner, .. } => {
                Name::all_of(db, owner, inner)
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().flat_map(|it| Name::all_of(db, owner, it)).collect()
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Aliases {
    group_of: FxHashMap<Name, usize>,
    groups: Vec<Vec<Name>>,
    marked: FxHashSet<usize>,
}

/// The alias groups of arrays and of library objects.
#[salsa::tracked]
pub(crate) fn object_aliases(db: &dyn Db) -> Aliases {
    Aliases::of(db, &|ty| is_tracked(db, ty), &|_| false)
}

fn is_tracked(db: &dyn Db, ty: &Type) -> bool {
    let is_own =
        |it: &ClassId| it.0 == OBJECT || is_source(db, *it) && class(db, *it).is_some_and(|it| !it.is_interface());
    // The fields of such an object have names of their own.
    let is_plain = |id: ClassId| id.0 != OBJECT && supertypes(db, id).iter().all(is_own);
    !is_immutable(ty) && !ty.class_id().is_some_and(is_plain)
}

/// False if [`object_aliases`] has no variable of the member.
pub(crate) fn has_tracked_variable(db: &dyn Db, owner: Owner) -> bool {
    let Some(body) = jvouch_core::body(db, owner) else { return false };
    let mut found = body.parameters.iter().any(|it| is_tracked(db, &it.ty));
    walk_deep(&body.block, &mut |stmt| {
        found |= matches!(&stmt.kind, StmtKind::Let(it, _) | StmtKind::Declare(it) if is_tracked(db, &it.ty))
            || matches!(stmt.kind, StmtKind::Catch { .. })
    });
    found
}

impl Aliases {
    /// The alias groups of the values that are or contain instances of the class.
    pub fn of_class(db: &dyn Db, id: ClassId, marks: &dyn Fn(&Stmt) -> bool) -> Aliases {
        let is_one = |ty: &Type| class_of(db, ty).is_some_and(|it| extends(db, it, id));
        let is_wanted = |ty: &Type| class_of(db, ty).is_some_and(|it| it.0 == OBJECT) || ty.any(&mut |it| is_one(it));
        Aliases::of(db, &is_wanted, marks)
    }

    /// Groups the values whose types pass `is_wanted`. `marks` picks the calls whose results and receivers are marked.
    fn of(db: &dyn Db, is_wanted: &dyn Fn(&Type) -> bool, marks: &dyn Fn(&Stmt) -> bool) -> Aliases {
        let (mut aliases, mut marked) = (Aliases::default(), Vec::new());
        for owner in all_members(db) {
            let Some(body) = jvouch_core::body(db, owner) else { continue };
            let mut flows = Flows { db, owner, is_wanted, aliases: &mut aliases };
            flows.member(body);
            walk_deep(&body.block, &mut |stmt| {
                flows.statement(stmt);
                if let Some(call) = stmt.call().filter(|_| marks(stmt)) {
                    marked.extend(call.receiver.iter().flat_map(|it| flows.names(it)).chain(flows.result(stmt)));
                }
            });
        }
        marked.into_iter().for_each(|it| aliases.mark(it));
        aliases
    }

    pub fn mark(&mut self, name: Name) {
        let group = self.group(name);
        self.marked.insert(group);
    }

    /// The marked group that one of the names is in.
    pub fn marked_group(&self, names: &[Name]) -> Option<usize> {
        names.iter().filter_map(|it| self.group_of.get(it)).copied().find(|it| self.marked.contains(it))
    }

    pub fn marked_names(&self) -> impl Iterator<Item = Name> {
        let groups = self.groups.iter().enumerate().filter(|it| self.marked.contains(&it.0));
        groups.flat_map(|it| it.1).copied()
    }

    /// The names, and all that are in a group with them.
    pub fn around<'a>(&'a self, names: &'a [Name]) -> impl Iterator<Item = Name> {
        let group = |name: &'a Name| self.group_of.get(name).map_or(std::slice::from_ref(name), |it| &self.groups[*it]);
        names.iter().flat_map(group).copied()
    }

    pub fn overlap(&self, first: &[Name], second: &[Name]) -> bool {
        let is_same = |a, b| a == b || self.group_of.get(a).is_some_and(|it| self.group_of.get(b) == Some(it));
        first.iter().any(|a| second.iter().any(|b| is_same(a, b)))
    }

    fn group(&mut self, name: Name) -> usize {
        *self.group_of.entry(name).or_insert_with(|| {
            self.groups.push(vec![name]);
            self.groups.len() - 1
        })
    }

    fn join(&mut self, names: &[Name]) {
        for pair in names.windows(2) {
            let mut both = [self.group(pair[0]), self.group(pair[1])];
            both.sort_by_key(|it| self.groups[*it].len());
            let [small, large] = both;
            if small != large {
                let moved = std::mem::take(&mut self.groups[small]);
                self.group_of.extend(moved.iter().map(|it| (*it, large)));
                self.groups[large].extend(moved);
            }
        }
    }
}

/// Joins the names between which the code of one member moves values.
struct Flows<'a> {
    db: &'a dyn Db,
    owner: Owner,
    is_wanted: &'a dyn Fn(&Type) -> bool,
    aliases: &'a mut Aliases,
}

impl Flows<'_> {
    fn names(&self, operand: &Expr) -> Vec<Name> {
        if (self.is_wanted)(&operand.ty) { Name::all_of(self.db, self.owner, operand) } else { Vec::new() }
    }

    fn result(&self, stmt: &Stmt) -> Option<Name> {
        let StmtKind::Let(variable, _) = &stmt.kind else { return None };
        (self.is_wanted)(&variable.ty).then(|| Name::variable(self.db, self.owner, variable.id))
    }

    fn flow(&mut self, operand: &Expr, into: Name) {
        let names = self.names(operand);
        self.aliases.join(&[names, vec![into]].concat());
    }

    fn member(&mut self, body: &Body) {
        let (db, own) = (self.db, self.owner.class());
        let above = supertypes(db, own).iter().filter(|it| is_source(db, **it) && (self.is_wanted)(&Type::class(own)));
        self.aliases.join(&above.map(|it| Name::Inside(*it)).collect::<Vec<_>>());
        if let Owner::Method(id) = self.owner {
            self.function(body, &[&[id], overridden_methods(db, id)].concat(), Name::Inside(own));
        }
    }

    /// Links the parameters and results of a body to those of the `methods` that it implements. Those of a library
    /// method have no names, so they join the group of `object`, on which the library calls it.
    fn function(&mut self, body: &Body, methods: &[MethodId], object: Name) {
        let db = self.db;
        for &id in methods.iter().filter(|it| it.class.0 != OBJECT) {
            let name = |own: Name| if is_source(db, id.class) { own } else { object };
            for (at, parameter) in body.parameters.iter().enumerate() {
                if (self.is_wanted)(&parameter.ty) {
                    self.aliases.join(&[Name::variable(db, self.owner, parameter.id), name(Name::Parameter(id, at))]);
                }
            }
            walk(&body.block, &mut |stmt| {
                if let StmtKind::Return(Some(value)) = &stmt.kind {
                    self.flow(value, name(Name::Result(id)));
                }
            });
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let (db, owner) = (self.db, self.owner);
        match &stmt.kind {
            StmtKind::Assign(id, value) => self.flow(value, Name::variable(db, owner, *id)),
            StmtKind::Write { place, value } => {
                Name::all_of(db, owner, place).into_iter().for_each(|it| self.flow(value, it))
            }
            StmtKind::Let(variable, value) => {
                let name = Name::variable(db, owner, variable.id);
                match value {
                    Value::Operand(value) => self.flow(value, name),
                    Value::ArrayClone(array) if !is_flat(db, &array.ty) => self.flow(array, name),
                    Value::ArrayLiteral(elements) => elements.iter().for_each(|it| self.flow(it, name)),
                    Value::Lambda(lambda) => self.function(&lambda.body, &lambda.implements, name),
                    Value::New(new) if is_source(db, new.class) => self.aliases.join(&[name, Name::Inside(new.class)]),
                    _ => {}
                }
            }
            _ => {}
        }
        stmt.call().into_iter().for_each(|it| self.call(stmt, it));
    }

    fn call(&mut self, stmt: &Stmt, call: &Call) {
        let (db, declared, result) = (self.db, method(self.db, call.method), self.result(stmt));
        if result.is_none() && call.arguments.iter().all(|it| !(self.is_wanted)(&it.ty)) {
            return;
        }
        for id in targets(db, call).into_iter().filter(|it| is_seen(db, it.class) && it.class.0 != OBJECT) {
            call.arguments.iter().enumerate().for_each(|(at, it)| self.flow(it, Name::Parameter(id, at)));
            let given = result.filter(|_| !declared.is_constructor());
            given.into_iter().for_each(|it| self.aliases.join(&[it, Name::Result(id)]));
        }
        let mut names: Vec<Name> = result.into_iter().collect();
        if is_source(db, call.method.class) {
            if declared.flags.contains(Flags::ABSTRACT) || jvouch_core::body(db, Owner::Method(call.method)).is_some() {
                return;
            }
            // An implicit member moves values to and from the fields of its class.
            names.extend(fields_of(db, call.method.class).map(Name::Field));
        } else if result.is_none()
            && !call.arguments.iter().any(|it| is_function(db, &it.ty))
            && summary(db, Node::Method(call.method)).writes_nothing()
            && is_in_jdk(db, call.method.class)
        {
            return;
        }
        let only_reads = contract(db, call.method).built_in && shared_by_result(db, call.method).is_empty();
        let arguments = call.arguments.iter().zip(&declared.parameters);
        let kept = arguments.filter(|(it, to)| !(only_reads && is_flat(db, &it.ty) && takes_elements(db, &to.ty)));
        names.extend(call.receiver.iter().chain(kept.map(|it| it.0)).flat_map(|it| self.names(it)));
        names.extend(Name::inside_compiled(db, call.method.class));
        // A library method with no operands may return the same object to every caller.
        let called = contract(db, call.method);
        let is_new = declared.is_constructor() || called.is_pure || called.ensures().any(promises_fresh_result);
        names.extend(
            (call.receiver.is_none() && call.arguments.is_empty() && !is_new).then_some(Name::Result(call.method)),
        );
        if matches!(stmt.kind, StmtKind::Delegate(_)) {
            names.push(Name::Inside(self.owner.class()));
        }
        self.aliases.join(&names);
    }
}

/// The method that the call names, and those that may run in its place.
pub(crate) fn targets(db: &dyn Db, call: &Call) -> Vec<MethodId> {
    let overriders = call.dispatch.into_iter().flat_map(|it| implementations(db, call.method, it)).map(|it| it.1);
    [call.method].into_iter().chain(overriders.filter(|it| *it != call.method)).collect()
}

/// Whether it is an array or a collection of values that never change, so that a copy shares nothing with it.
fn is_flat(db: &dyn Db, ty: &Type) -> bool {
    let is_collection = |it: &jvouch_semantics::model::ClassType| {
        holds_elements(db, it.class) && !it.arguments().is_empty() && it.arguments().iter().all(is_immutable)
    };
    ty.element().is_some_and(is_immutable) || ty.as_class().is_some_and(is_collection)
}

/// Whether a parameter of the type takes an array or a collection for its elements, and not as an element.
fn takes_elements(db: &dyn Db, ty: &Type) -> bool {
    ty.element().is_some() || ty.class_id().is_some_and(|it| holds_elements(db, it))
}
