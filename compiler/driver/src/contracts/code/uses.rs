//! The members that a member's code names, and the contents that it touches.

use std::collections::HashMap;
use std::hash::BuildHasher;

use jvouch_semantics::model::{ClassId, Flags, MethodId, Name, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::types::Types;
use jvouch_semantics::{self as semantics, Db, File};

use super::callbacks;
use super::confinement::{Confined, is_plain};
use super::in_specs::{has_built_in_promise, spec_expressions};
use crate::shipped::location::Location;
use crate::shipped::member::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Call,
    /// A library that the code calls may call it.
    Callback,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Use {
    pub member: Member,
    pub access: Access,
    /// Where it ends in the text, which orders the uses of straight-line code by when they happen.
    pub end: u32,
}

/// A read or write of the contents of an array or of an object of the JDK.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Touch {
    pub location: Location,
    pub is_write: bool,
    pub end: u32,
}

/// The code of a member of the sources, with the lambdas and local classes in it.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Code {
    pub uses: Vec<Use>,
    pub touches: Vec<Touch>,
    /// The uses may happen in any order: there is a loop or a lambda, or the member stands for several bodies.
    pub is_unordered: bool,
    /// The methods that its lambdas and local classes implement.
    pub implements: Vec<Member>,
    /// The class and a hash of each variable on which it calls a method outside the JDK, and of each assignment.
    pub receivers: Vec<(ClassId, u64)>,
    /// The methods of the JDK that it calls on an object which other code may have made, with a hash of that.
    pub foreign_calls: Vec<(Member, u64)>,
    /// The `equals` and `hashCode` of what it looks up in a collection, or compares.
    pub keys: Vec<Member>,
    /// The classes outside the JDK of its values, patterns and handlers.
    pub classes: Vec<ClassId>,
    /// It passes an object that only it has to a method of the JDK, on an object which other code may have made.
    pub lends: bool,
    pub has_spec_statements: bool,
    pub has_handlers: bool,
}

#[salsa::tracked(returns(ref))]
pub(super) fn code_in(db: &dyn Db, file: File) -> HashMap<Member, Code> {
    let mut all = HashMap::<Member, Code>::new();
    for &class in semantics::named_classes_in(db, file) {
        for owned in semantics::owners(db, class) {
            let (body, code) = (semantics::body(db, owned.owner), all.entry(member_of(db, class, owned)).or_default());
            code.is_unordered |= !code.uses.is_empty() || !body.classes.is_empty();
            code.has_spec_statements |= !body.classes.is_empty();
            let mut collector = Collector { db, confined: &Confined::in_body(db, body), code };
            body.members.iter().for_each(|it| collector.add_block(&it.block));
            body.classes.iter().for_each(|&local| collector.add_local_class(local));
        }
    }
    // The code of a local class is among that of the member around it.
    for code in all.values_mut() {
        code.uses.retain(|it| is_named(db, it.member.class));
        code.implements.retain(|it| is_named(db, it.class));
    }
    all
}

/// Visits each part of the code of the sources, with the member that holds it.
pub(crate) fn walk_sources<'db>(db: &'db dyn Db, visit: &mut dyn FnMut(Member, Part<'db>)) {
    for &class in semantics::source_files(db).iter().flat_map(|&file| semantics::named_classes_in(db, file)) {
        for owned in semantics::owners(db, class) {
            let holder = member_of(db, class, owned);
            for code in &semantics::body(db, owned.owner).members {
                code.block.walk(&mut |part| {
                    visit(holder, part);
                    true
                });
            }
        }
    }
}

pub(super) fn member_of(db: &dyn Db, class: ClassId, owned: &semantics::CodeMember) -> Member {
    match owned.owner {
        Owner::Method(id) => Member::method(db, id),
        _ => Member::new(class, if owned.is_static { CLASS_INITIALIZER } else { CONSTRUCTORS }),
    }
}

pub(super) struct Collector<'a> {
    pub db: &'a dyn Db,
    pub confined: &'a Confined,
    pub code: &'a mut Code,
}

impl Collector<'_> {
    pub fn add_block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.add(Part::Stmt(statement)));
    }

    pub fn add(&mut self, part: Part) {
        part.walk(&mut |part| {
            match part {
                Part::Expr(expr) => self.expression(expr),
                Part::Stmt(statement) => self.statement(statement),
            }
            true
        });
    }

    fn add_local_class(&mut self, id: ClassId) {
        let db = self.db;
        let Some(local) = semantics::class(db, id) else { return };
        let names = || local.methods.iter().map(key_of).chain([Name::from(CLASS_CLAUSES)]);
        let supertypes = local.superclass.iter().chain(&local.interfaces);
        self.code.implements.extend(supertypes.flat_map(|it| names().map(|name| Member { class: it.class, name })));
        let specs = names().flat_map(|name| spec_expressions(db, Member { class: id, name }));
        specs.for_each(|expr| self.add(Part::Expr(expr)));
    }

    fn push(&mut self, member: Member, access: Access, end: u32) {
        self.code.uses.push(Use { member, access, end });
    }

    fn touch(&mut self, value: &Expr, is_write: bool, end: u32) {
        let contents = self.confined.contents(self.db, value);
        self.code.touches.extend(contents.into_iter().map(|location| Touch { location, is_write, end }));
    }

    fn add_classes(&mut self, ty: &Type) {
        let db = self.db;
        let classes = ty.is_reference().then(|| Types::new(db).classes_of(ty.innermost()));
        for class in classes.into_iter().flatten() {
            if !self.code.classes.contains(&class) && !is_in_jdk(db, class) {
                self.code.classes.push(class);
            }
        }
    }

    /// A call of the method of this name in the receiver's class, which may inherit it.
    fn call_on(&mut self, receiver: &Type, name: Name, end: u32) {
        if let Some(class) = semantics::erasure(self.db, receiver).class_id() {
            self.push(Member { class, name }, Access::Call, end);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let (db, end) = (self.db, expr.span.end);
        self.add_classes(&expr.ty);
        match &expr.kind {
            ExprKind::Field { field, receiver } => {
                self.push(Member::field(db, *field), Access::Read, end);
                receiver.iter().filter(|_| is_in_jdk(db, field.class)).for_each(|it| self.touch(it, false, end));
            }
            ExprKind::Element { array, .. } | ExprKind::ArrayClone(array) => self.touch(array, false, end),
            ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. } => {
                self.assign(target, end);
                makes_object(value).then(|| self.touch(target, false, end));
            }
            ExprKind::Call(call) => self.call(call.method, call.receiver.as_ref(), &call.arguments, end),
            ExprKind::New(new) => {
                self.call(new.constructor, None, &new.arguments, end);
                self.allocate(new.constructor.class, end);
            }
            ExprKind::Concat(all) => all.iter().for_each(|it| self.string_conversion(it, end)),
            ExprKind::InstanceOf { pattern, .. } => self.pattern(pattern),
            ExprKind::Switch(switch) => self.switch(switch),
            ExprKind::Lambda(lambda) => {
                self.code.is_unordered = true;
                self.code.implements.extend(lambda.implements.iter().map(|&id| Member::method(db, id)));
            }
            ExprKind::Spec(spec) => self.spec(spec, end),
            _ => {}
        }
    }

    fn assign(&mut self, target: &Expr, end: u32) {
        match &target.kind {
            ExprKind::Field { field, .. } => self.push(Member::field(self.db, *field), Access::Write, end),
            ExprKind::Element { array, .. } => self.touch(array, true, end),
            _ => {}
        }
        self.code.receivers.extend(target.ty.class_id().map(|class| (class, end.into())));
    }

    /// A proof knows that the fields of a new object have their default values.
    fn allocate(&mut self, class: ClassId, end: u32) {
        let classes = with_supertypes(self.db, class).filter(|&it| !is_in_jdk(self.db, it));
        for declared in classes.filter_map(|it| semantics::class(self.db, it)) {
            let changing = declared.fields.iter().filter(|it| !it.flags.intersects(Flags::STATIC | Flags::FINAL));
            let locations = changing.map(|it| Location::Field(Member { class: declared.id, name: it.name }));
            let named = locations.filter(|_| is_named(self.db, declared.id));
            self.code.touches.extend(named.map(|location| Touch { location, is_write: false, end }));
        }
    }

    fn call(&mut self, method: MethodId, receiver: Option<&Expr>, arguments: &[Expr], end: u32) {
        let (db, declared) = (self.db, Member::method(self.db, method));
        let receiver = receiver.filter(|_| declared.name != CONSTRUCTORS);
        self.push(declared, Access::Call, end);
        if let Some(receiver) = receiver.filter(|it| it.ty.class_id() != Some(declared.class)) {
            self.call_on(&receiver.ty, declared.name, end);
        }
        if !is_in_jdk(db, method.class) {
            return self.code.receivers.extend(receiver.map(|it| (method.class, identity(it))));
        }
        let is_write = !semantics::is_pure(db, method);
        receiver.into_iter().chain(arguments).for_each(|it| self.touch(it, is_write, end));
        let foreign = receiver.filter(|it| match Location::contents_of(db, &it.ty) {
            Some(_) => self.confined.contents(db, it).contains(&Location::Library),
            None => !is_plain(db, &it.ty),
        });
        let class_of = |it: &Expr| semantics::erasure(db, &it.ty).class_id();
        let called = foreign.and_then(|it| Some((Member { class: class_of(it)?, ..declared }, identity(it))));
        self.code.foreign_calls.extend(called);
        let is_own =
            |it: &Expr| Location::contents_of(db, &it.ty).is_some() && self.confined.contents(db, it).is_empty();
        self.code.lends |= foreign.is_some() && arguments.iter().any(is_own);
        let types: Vec<_> = arguments.iter().map(|it| (&it.ty, matches!(it.kind, ExprKind::Lambda(_)))).collect();
        let may_look_up = has_built_in_promise(db, declared)
            && (receiver.is_none() || Location::contents_of(db, &Type::class(method.class)).is_some());
        for callback in callbacks::of_call(db, method, receiver.map(|it| &it.ty), foreign.is_some(), &types) {
            let is_key = may_look_up && ["equals/1", "hashCode/0"].contains(&&*callback.name);
            self.code.keys.extend(is_key.then_some(callback));
            self.push(callback, Access::Callback, end);
        }
    }

    fn string_conversion(&mut self, operand: &Expr, end: u32) {
        self.call_on(&operand.ty, "toString/0".into(), end);
        if Location::contents_of(self.db, &operand.ty) == Some(Location::Library) {
            self.push(Member::new(ClassId::named(OBJECT), "toString/0"), Access::Callback, end);
        }
    }

    fn spec(&mut self, spec: &SpecExpr, end: u32) {
        let SpecExpr::Description(description) = spec else { return };
        for (target, state) in description.atoms() {
            match state {
                State::Declared(id) if is_in_jdk(self.db, id.class) => self.touch(target, false, end),
                State::Declared(id) => self.push(Member::new(id.class, STATES), Access::Read, end),
                _ => {}
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let end = statement.span.end;
        match &statement.kind {
            StmtKind::Loop(it) => {
                self.code.is_unordered = true;
                self.code.has_spec_statements |= it.specs != LoopSpecs::default();
                if let LoopKind::ForEach(each) = &it.kind {
                    self.for_each(&each.source, end);
                }
            }
            StmtKind::Try(it) => {
                self.code.has_handlers |= !it.catches.is_empty() || it.finally.is_some();
                it.catches.iter().flat_map(|it| &it.types).for_each(|(ty, _)| self.add_classes(ty));
                for resource in &it.resources {
                    resource.close.into_iter().for_each(|close| self.call(close, Some(&resource.value), &[], end));
                }
            }
            StmtKind::Local(variable, Some(value)) if makes_object(value) => {
                self.touch(&Expr::new(ExprKind::Local(variable.id), variable.ty.clone(), variable.span), false, end)
            }
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Spec(_) => self.code.has_spec_statements = true,
            _ => {}
        }
    }

    fn for_each(&mut self, source: &Expr, end: u32) {
        self.touch(source, false, end);
        if source.ty.element().is_none() {
            self.call_on(&source.ty, "iterator/0".into(), end);
            let contents = self.confined.contents(self.db, source);
            if Location::contents_of(self.db, &source.ty).is_none() || contents.contains(&Location::Library) {
                self.push(Member::new(ClassId::named("java/util/Iterator"), ALL_MEMBERS), Access::Callback, end);
            }
        }
    }

    fn switch(&mut self, switch: &Switch) {
        for label in switch.cases.iter().flat_map(|case| &case.labels) {
            if let CaseLabel::Pattern(pattern) = label {
                self.pattern(pattern);
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.add_classes(&pattern.ty);
        let PatternKind::Record(components) = &pattern.kind else { return };
        for (accessor, component) in components {
            self.push(Member::method(self.db, *accessor), Access::Call, component.span.end);
            self.pattern(component);
        }
    }
}

/// Equal for two receivers only if they are the same variable.
fn identity(receiver: &Expr) -> u64 {
    let hasher = rustc_hash::FxBuildHasher;
    match &receiver.kind {
        ExprKind::Field { receiver, field } => hasher.hash_one((field, receiver.as_deref().map(identity))),
        kind @ (ExprKind::This(_) | ExprKind::Local(_)) => hasher.hash_one(kind),
        _ => hasher.hash_one(receiver.span),
    }
}

/// Whether a proof may know what the resulting array or collection holds, because it is new.
fn makes_object(value: &Expr) -> bool {
    use ExprKind::*;
    match &value.kind {
        Convert { operand, .. } => makes_object(operand),
        Conditional { then, otherwise, .. } => makes_object(then) || makes_object(otherwise),
        kind => matches!(kind, New(_) | NewArray { .. } | ArrayLiteral(_) | ArrayClone(_) | Call(_)),
    }
}
