//! Turns the items of `callable` clauses into steps.

use jvouch_contracts::*;
use jvouch_core::{Lambda, Stmt, StmtKind, Value};
use jvouch_semantics::model::{ClassId, Flags, GenericOwner, Name, Type};
use jvouch_semantics::tree::Callable;
use jvouch_semantics::types::Types;
use jvouch_semantics::{Db, all_supertypes, class, method};

use super::clauses::*;
use super::combinators::parts_of;
use super::origins::{Invocation, Operand, Origins};
use crate::calls::{class_start, is_final};
use crate::node::{Binding, Node, Step, Usage};

const CLASS: &str = "java/lang/Class";
pub(super) const COMPARABLE: &str = "java/lang/Comparable";
const ENUM: &str = "java/lang/Enum";
const RECORD: &str = "java/lang/Record";

pub(super) struct Reach<'a> {
    db: &'a dyn Db,
    caller: ClassId,
    origins: Option<&'a Origins<'a>>,
    pub steps: Vec<Step>,
    /// The types whose contents, and the statements whose results, have been followed.
    opened: Vec<Type>,
    followed: Vec<(*const Stmt, Usage)>,
}

impl<'a> Reach<'a> {
    pub fn new(db: &'a dyn Db, caller: ClassId, origins: Option<&'a Origins<'a>>) -> Reach<'a> {
        Reach { db, caller, origins, steps: Vec::new(), opened: Vec::new(), followed: Vec::new() }
    }

    fn add(&mut self, node: Node, binding: Binding) {
        let step = Step::callback(node, binding);
        self.steps.extend((!self.steps.contains(&step)).then_some(step));
    }

    fn maker(&self, operand: Operand<'_>) -> Option<&'a Stmt> {
        self.origins?.maker(operand.expr?)
    }

    /// The class of the operand, if it is made here or read from a field that is only given objects of one class.
    fn exact_class(&self, operand: Operand<'_>) -> Option<ClassId> {
        self.maker(operand).and_then(made_class).or_else(|| {
            let field = self.origins?.field(operand.expr?).filter(|it| is_source(self.db, it.class))?;
            contents(self.db, field).class.as_ref()?.class_id()
        })
    }

    /// Adds the user code that runs during the call itself.
    pub fn call(&mut self, call: &Invocation<'_>) {
        self.start_enums(call);
        if !narrows_callbacks(self.db, call.method) || method(self.db, call.method).flags.contains(Flags::MODEL) {
            return;
        }
        let usage = usage_of_frame(self.db, call.method, call.method.class);
        let throwable = ClassId::named(THROWABLE);
        if method(self.db, call.method).is_constructor() && extends(self.db, call.method.class, throwable) {
            self.item(call, (Callable::Hook(Name::from("fillInStackTrace")), throwable), usage, true);
        }
        let Some(listed) = callables(self.db, call.method) else {
            for item in [Callable::This, Callable::Operands, Callable::Contents] {
                self.item(call, (item, call.method.class), usage, true);
            }
            return call.receiver.iter().for_each(|it| self.elements(it.ty));
        };
        listed.now.into_iter().for_each(|item| self.item(call, item, usage, true));
    }

    /// A library that is given the class of an enum may ask for its constants.
    fn start_enums(&mut self, call: &Invocation<'_>) {
        let db = self.db;
        let denoted = |ty: &Type| class_of(db, ty.as_class().filter(|it| it.class.0 == CLASS)?.arguments().first()?);
        for (argument, parameter) in call.arguments.iter().zip(&method(db, call.method).parameters) {
            match denoted(argument.ty).filter(|it| is_enum(db, &Type::class(*it))) {
                Some(given) => self.steps.extend(class_start(db, self.caller, given)),
                None if denoted(&parameter.ty).is_some_and(|it| it.0 == ENUM) => {
                    self.add(Node::AnyInitializer, Binding::Any)
                }
                None => {}
            }
        }
    }

    /// Adds the steps for one item. `is_now` is false for an item after `\later`, whose operands belong to an earlier
    /// call.
    fn item(&mut self, call: &Invocation<'_>, (item, owner): Item, usage: Usage, is_now: bool) {
        let bound = |binding| if is_now { binding } else { Binding::Any };
        // A method whose frame names a field may also change the objects behind that field.
        let passed_on = if usage == Usage::Reads { usage } else { Usage::Changes };
        match item {
            Callable::This => self.receiver(call, usage, is_now),
            // A new object of a library's own class has no overriders.
            Callable::Hook(_)
                if call.receiver.is_none() && call.receiver_class.is_none_or(|it| !is_seen(self.db, it)) => {}
            Callable::Hook(name) => {
                let receiver = call.receiver_class.unwrap_or(call.method.class);
                self.overriders_named(owner, name, receiver, bound(Binding::Receiver));
            }
            Callable::Operands => (0..call.arguments.len())
                .for_each(|it| self.argument(call, it, bound(Binding::Argument(it)), passed_on)),
            Callable::Parameter(it) => {
                self.argument(call, it as usize, bound(Binding::Argument(it as usize)), passed_on)
            }
            Callable::Contents => {
                for (index, argument) in call.arguments.iter().enumerate() {
                    self.contents_of(*argument, bound(Binding::Argument(index)));
                }
            }
            _ => self.any_object(call.receiver.map(|it| it.ty), (item, owner), passed_on),
        }
    }

    /// Adds the steps for an item that names no operand. `holder` is the type that supplies the type arguments.
    fn any_object(&mut self, holder: Option<&Type>, (item, owner): Item, usage: Usage) {
        match item {
            Callable::Variable(index) => {
                let seen_as = holder.and_then(|it| Types::new(self.db).as_super(it, owner));
                let given = seen_as.and_then(|it| it.arguments().get(index as usize).cloned());
                self.contents(&given.unwrap_or_else(Type::object), Binding::Any);
            }
            Callable::Class(of) if of.0 != OBJECT => {
                self.add(Node::Implementers { of, receiver: of, usage }, Binding::Any);
                self.add(Node::Held(of, usage), Binding::Any);
            }
            Callable::Class(_) | Callable::Contents => self.contents(&Type::object(), Binding::Any),
            Callable::Method(of, name) => self.overriders_named(of, name, of, Binding::Any),
            Callable::Initializers => self.add(Node::AnyInitializer, Binding::Any),
            _ => self.add(Node::Callbacks, Binding::Any),
        }
    }

    fn overriders_named(&mut self, of: ClassId, name: Name, receiver: ClassId, binding: Binding) {
        let declared = supertypes(self.db, of).iter().filter_map(|it| class(self.db, *it)).flat_map(|it| &it.methods);
        for named in declared.filter(|it| it.name == name && !it.is_static()) {
            self.add(Node::Overriders(named.id, receiver), binding);
        }
    }

    fn receiver(&mut self, call: &Invocation<'_>, usage: Usage, is_now: bool) {
        let (db, of) = (self.db, call.method.class);
        let tops = declaring_classes(db, call.method);
        if let Some(known) = call.receiver_class.filter(|it| is_source(db, *it) || !is_final(db, *it)) {
            match call.receiver {
                None if !is_seen(db, known) => {}
                _ if is_now => self.add(Node::Hooks(call.method, known), Binding::Receiver),
                _ => self.add(Node::Implementers { of, receiver: known, usage }, Binding::Any),
            }
        }
        let Some(receiver) = call.receiver else {
            let usage = if usage == Usage::Reads { usage } else { Usage::Changes };
            return self.default(None, of, &[of], usage);
        };
        self.held(receiver, call.receiver_class.unwrap_or(of), &tops, usage);
    }

    pub fn argument(&mut self, call: &Invocation<'_>, index: usize, binding: Binding, usage: Usage) {
        let parameter = &method(self.db, call.method).parameters[index].ty;
        let (Some(&argument), Some(of)) = (call.arguments.get(index), parameter.innermost().class_id()) else { return };
        if of.0 == OBJECT {
            return self.contents_of(argument, binding);
        }
        match argument.ty.element() {
            Some(_) => self.using(Operand::of_type(argument.ty.innermost()), of, Binding::Any, usage),
            None => self.using(argument, of, binding, usage),
        }
        // The parameter's type says whether the library goes on to use what the function returns.
        let Some(result) = self.result_of_function(parameter) else { return };
        let Some(of) = class_of(self.db, &result).filter(|it| it.0 != OBJECT) else { return };
        match self.maker(argument).and_then(Stmt::lambda) {
            Some(Lambda { body, .. }) => {
                super::returned(body).into_iter().for_each(|it| self.using(it, of, Binding::Any, Usage::Changes))
            }
            None => {
                let given = self.result_of_function(argument.ty).unwrap_or(result);
                self.using(Operand::of_type(&given), of, Binding::Any, Usage::Changes)
            }
        }
    }

    /// The type argument that is the result of a functional interface.
    fn result_of_function(&self, ty: &Type) -> Option<Type> {
        let interface = ty.as_class()?;
        let function = class(self.db, interface.class)?.methods.iter().find(|it| is_function_method(self.db, it.id))?;
        let Type::Variable(variable) = &function.result else { return None };
        let argument = interface.arguments().get(variable.index as usize);
        argument.filter(|_| variable.owner == GenericOwner::Class(interface.class)).cloned()
    }

    /// Adds the user code that runs when the library calls methods of the type `of` on the operand.
    pub fn using(&mut self, operand: Operand<'_>, of: ClassId, binding: Binding, usage: Usage) {
        let (db, maker) = (self.db, self.maker(operand));
        if let (Some(origins), Some(stmt)) = (self.origins, maker.filter(|it| it.lambda().is_some())) {
            return self.add(Node::Lambda(origins.owner, stmt.span), Binding::Any);
        }
        if is_immutable(operand.ty) {
            return;
        }
        let exact = self.exact_class(operand);
        let stated = || Types::new(db).classes_of(operand.ty).into_iter().find(|it| extends(db, *it, of));
        let receiver = exact.or_else(stated).unwrap_or(of);
        if is_seen(db, receiver) || exact.is_none() && !is_final(db, receiver) && self.later(operand).is_none() {
            self.add(Node::Implementers { of, receiver, usage }, binding);
        }
        self.held(operand, receiver, &[of], usage);
    }

    /// The library call that created the operand, with the `\later` items that say what its result may run.
    fn later(&self, operand: Operand<'_>) -> Option<(&'a Stmt, Invocation<'a>, Vec<Item>)> {
        let maker = self.maker(operand).filter(|it| made_class(it).is_none_or(|it| !is_seen(self.db, it)))?;
        let call = Invocation::of(self.db, maker, self.caller).filter(|it| !is_seen(self.db, it.method.class))?;
        let items = callables(self.db, call.method)?.later?;
        Some((maker, call, items))
    }

    fn held(&mut self, operand: Operand<'_>, known: ClassId, tops: &[ClassId], usage: Usage) {
        let Some((maker, call, items)) = self.later(operand) else {
            let known = self.exact_class(operand).unwrap_or(known);
            // A function that unspecified library code returned earlier may do anything that this code could.
            let is_named = matches!(operand.expr.map(|it| &it.kind), Some(jvouch_semantics::tree::ExprKind::Local(id)) if id.0 < jvouch_core::FIRST_TEMPORARY);
            let made_by = self.maker(operand).filter(|_| is_named).and_then(Stmt::call).map(|it| it.method);
            if let Some(id) = made_by
                .filter(|it| jvouch_contracts::is_in_jdk(self.db, it.class) && !contract(self.db, *it).has_frame())
                && class(self.db, known).is_some_and(|it| it.is_interface())
                && !jvouch_contracts::holds_elements(self.db, known)
            {
                self.add(Node::Method(id), Binding::Any);
            }
            return self.held_by_type(operand.ty, known, tops, usage);
        };
        // Advancing a new cursor only reads the collection behind it.
        let is_cursor = usage == Usage::Advances && contract(self.db, call.method).ensures().any(promises_fresh_result);
        let usage = if is_cursor && call.receiver.is_some() { Usage::Reads } else { usage };
        if !self.followed.contains(&(maker, usage)) {
            self.followed.push((maker, usage));
            items.into_iter().for_each(|item| self.item(&call, item, usage, false));
        }
    }

    pub fn held_by_type(&mut self, ty: &Type, known: ClassId, tops: &[ClassId], usage: Usage) {
        if is_immutable(ty) {
            return;
        }
        if !is_seen(self.db, known) {
            return self.default(Some(ty), known, tops, usage);
        }
        for base in library_superclasses(self.db, known) {
            self.default(Some(ty), base, &[tops, &[base]].concat(), usage);
        }
    }

    fn default(&mut self, holder: Option<&Type>, known: ClassId, tops: &[ClassId], usage: Usage) {
        let Some((owner, list)) = nearest_default(self.db, known, tops) else {
            return self.add(Node::Callbacks, Binding::Any);
        };
        let is_part = |item: &Callable| matches!(item, Callable::Class(it) if parts_of(self.db, owner).contains(it));
        let (parts, others): (Vec<Callable>, Vec<_>) = list.iter().partition(|it| is_part(it));
        others.into_iter().for_each(|item| self.any_object(holder, (item, owner), usage));
        if !parts.is_empty() {
            self.add(Node::Held(owner, usage), Binding::Any);
        }
        // An object of an unknown class may contain any other.
        if owner.0 == OBJECT && holder.is_some() {
            self.add(Node::ObjectMethods(owner), Binding::Any);
        }
    }

    fn contents_of(&mut self, operand: Operand<'_>, binding: Binding) {
        match self.maker(operand).map(|it| &it.kind) {
            Some(StmtKind::Let(_, Value::Lambda(lambda))) => self.contents(&lambda.body.result, Binding::Any),
            Some(StmtKind::Let(_, Value::ArrayLiteral(elements))) => {
                elements.iter().for_each(|it| self.contents(&it.ty, Binding::Any))
            }
            _ => self.contents(operand.ty, binding),
        }
    }

    /// Adds the user code that runs when the library compares, hashes or prints a value of the type.
    pub fn contents(&mut self, ty: &Type, binding: Binding) {
        let (db, object) = (self.db, ClassId::named(OBJECT));
        if let Some(element) = ty.element() {
            return self.contents(element, Binding::Any);
        }
        let bounded = Types::new(db).without_variables(ty);
        if is_immutable(ty) || is_immutable(&bounded) {
            return;
        }
        let known = class_of(db, &bounded).unwrap_or(object);
        if is_seen(db, known) || !is_final(db, known) {
            self.add(Node::ObjectMethods(known), binding);
        }
        if known != object && !self.opened.contains(&bounded) {
            self.opened.push(bounded.clone());
            let has_library_code = !is_seen(db, known) || !library_superclasses(db, known).is_empty();
            if has_library_code {
                let usage = Usage::Reads;
                self.add(Node::Implementers { of: object, receiver: known, usage }, binding);
                self.held_by_type(&bounded, known, &[object], usage);
                self.elements(&bounded);
            }
        }
    }

    /// Applies `contents` to each type argument that library code can see in the type.
    fn elements(&mut self, ty: &Type) {
        let (db, types) = (self.db, Types::new(self.db));
        for known in types.classes_of(ty) {
            let has_elements = |id: &ClassId| {
                let is_generic = class(db, *id).is_some_and(|it| !it.type_parameters.is_empty());
                is_generic && !is_seen(db, *id) && ![CLASS, ENUM, COMPARABLE].contains(&&*id.0)
            };
            let above = all_supertypes(db, known).iter().map(|it| it.class);
            for generic in [known].into_iter().chain(above).filter(has_elements) {
                let arguments = types.as_super(ty, generic).and_then(|it| it.arguments);
                let arguments = arguments.map_or(vec![Type::object()], |it| it.to_vec());
                // Types such as `Node<T> extends List<Node<Node<T>>>` expand without end.
                let is_endless = self.opened.len() > 32;
                arguments
                    .iter()
                    .for_each(|it| self.contents(&if is_endless { Type::object() } else { it.clone() }, Binding::Any));
            }
        }
    }
}

fn made_class(stmt: &Stmt) -> Option<ClassId> {
    if let StmtKind::Let(_, Value::New(new)) = &stmt.kind { Some(new.class) } else { None }
}

/// The nearest library class above each class of the build that an instance may have, if that has code of its own.
pub(crate) fn library_superclasses(db: &dyn Db, known: ClassId) -> Vec<ClassId> {
    let superclass = |id: &ClassId| Some(class(db, *id)?.superclass.as_ref()?.class);
    let nearest = |own| std::iter::successors(Some(own), superclass).find(|it| !is_seen(db, *it));
    let mut bases: Vec<ClassId> = descendants(db, known).iter().copied().chain([known]).filter_map(nearest).collect();
    bases.retain(|it| ![OBJECT, ENUM, RECORD].contains(&&*it.0));
    bases.sort();
    bases.dedup();
    bases
}
