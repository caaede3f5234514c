//! The steps of a call of a built-in method. Its contract gives the writes and the views, and its signature the rest.
//!
//! A generic method cannot make a `T`. So each `T` that it returns, stores or gives to a function is one that it got from
//! an operand whose declared type mentions `T`. One node for each type variable, its *pool*, joins them.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_semantics::model::{TypeVariable, Wildcard};
use jvouch_semantics::tree::LocationKind;
use jvouch_semantics::{method, this_type};

use super::builder::Builder;

use super::*;
use crate::kinds::*;
use crate::promises::promises;

/// The pool of each type variable. The key `None` is for objects whose type the signature does not state.
type Pools = Vec<(Option<TypeVariable>, Node)>;

/// The directions in which values of a type variable can pass through a declared type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Values come out. This holds unless the variable is under `? super`.
    Gives,
    /// Values go in. This holds unless the variable is under `? extends`.
    Takes,
}

fn variables(db: &dyn Db, ty: &Type, wanted: Use) -> Vec<Option<TypeVariable>> {
    match ty {
        Type::Variable(it) => vec![Some(*it)],
        Type::Array(element) => variables(db, element, wanted),
        Type::Wildcard(it) => match (&**it, wanted) {
            (Wildcard::Extends(bound), Use::Gives) => variables(db, bound, wanted),
            (Wildcard::Super(bound), Use::Takes) => variables(db, bound, wanted),
            (Wildcard::Unbounded, Use::Gives) => vec![None],
            _ => Vec::new(),
        },
        Type::Class(it) if !it.arguments().is_empty() => {
            it.arguments().iter().flat_map(|it| variables(db, it, wanted)).collect()
        }
        _ => contained_types(db, ty).iter().map(|_| None).collect(),
    }
}

fn is_element(ty: &Type) -> bool {
    ty.is_variable() || *ty == Type::object()
}

/// Whether the type is a functional interface. `Iterable` is excluded, because a library iterates over it rather than
/// applying it.
fn is_function_type(db: &dyn Db, ty: &Type) -> bool {
    ty.class_id().is_some_and(|it| is_functional(db, it) && it.0 != ITERABLE)
}

impl Builder<'_> {
    pub(super) fn library_call(&mut self, site: &Site) {
        let (db, declared) = (self.db, method(self.db, site.method));
        let own_type = Type::Class(this_type(db, site.method.class));
        let result_type = if declared.is_constructor() { &own_type } else { &declared.result };
        let types = [&own_type].into_iter().chain(declared.parameters.iter().map(|it| &it.ty));
        let operands = site.operands.iter().zip(types).enumerate().skip(usize::from(declared.is_constructor()));
        let operands = operands.filter_map(|(number, (node, ty))| Some((number, (*node)?, ty))).collect_vec();
        let written = self.write_frame(site);
        let mut pools = Pools::new();
        for &(number, node, ty) in &operands {
            self.take_from(node, ty, number == 0, &mut pools);
            let is_called =
                !is_element(ty) && (number > 0 || !declared.flags.contains(jvouch_semantics::model::Flags::ABSTRACT));
            self.step(StepKind::Lend(node, ty.class_id().filter(|_| is_called).unwrap_or(ClassId::named(OBJECT))));
        }
        for &(number, node, ty) in &operands {
            let is_consumer = ty
                .as_class()
                .is_some_and(|it| it.arguments().iter().any(|it| matches!(it.as_wildcard(), Some(Wildcard::Super(_)))));
            if written.contains(&node) || is_function_type(db, ty) || number > 0 && is_consumer {
                self.give_to(node, ty, number > 0 && !written.contains(&node), &mut pools);
            }
        }
        // Whoever catches an exception can reach its cause.
        let is_throwable = |ty: &Type| class_of(db, ty).is_some_and(|it| extends(db, it, ClassId::named(THROWABLE)));
        let causes = operands.iter().filter(|it| it.0 > 0 && is_throwable(it.2)).map(|it| it.1);
        let thrown = pools.iter().filter(|it| it.0.is_some_and(|it| declared.throws.contains(&Type::Variable(it))));
        causes.chain(thrown.map(|it| it.1)).for_each(|it| self.step(StepKind::Lose(it)));
        let Some(result) = site.result else { return };
        self.library_result(site, result, result_type, &pools);
        // The result may keep the function, and later pass it the values that the result receives.
        for &(_, node, ty) in operands.iter().filter(|_| !is_element(result_type)) {
            let shared = variables(db, result_type, Use::Takes);
            if let Some(ports) = self.lambdas.get(&node).copied()
                && variables(db, ty, Use::Takes).iter().any(|it| shared.contains(it))
            {
                self.load_content(ports.inbox, result);
            }
        }
    }

    /// Passes the call's arguments, and the contents of its operands, to the overriders and stored functions that it
    /// may run. Functions that are operands get their arguments from the pools instead.
    pub(super) fn show_to_callbacks(&mut self, call: &jvouch_core::Call, site: &Site) {
        let db = self.db;
        if site.operands.iter().all(Option::is_none)
            || method(db, call.method).parameters.iter().any(|it| is_function_type(db, &it.ty))
        {
            return;
        }
        let steps = jvouch_effects::CallSite::of(call).steps(db, self.owner.class());
        let callbacks = steps.iter().filter(|it| !it.obeys_frame).map(|it| it.node).collect_vec();
        if callbacks.is_empty() {
            return;
        }
        let content = self.node(&Type::object());
        site.operands.iter().flatten().for_each(|it| self.load_content(content, *it));
        for &node in site.operands[1..].iter().flatten().chain([&content]) {
            self.step(StepKind::Show(node, callbacks.clone()));
        }
    }

    /// Adds a write for each location in the callee's frame, and returns the operands that are written.
    fn write_frame(&mut self, site: &Site) -> Vec<Node> {
        let called = contract(self.db, site.method);
        let mut writes = Vec::new();
        for location in called.cases.iter().filter_map(|it| called.frame_of(it)).flatten() {
            let source = match &location.kind {
                LocationKind::Field { receiver, .. } => receiver.as_ref(),
                _ => location.expressions().first().copied(),
            };
            let Some((object, is_indirect)) = source.and_then(|it| self.framed_object(site, it)) else { continue };
            let is_own =
                !is_indirect && source.and_then(|it| it.ty.class_id()).is_some_and(|it| is_cursor(self.db, it));
            writes.push((object, is_own));
        }
        writes.iter().unique().for_each(|(object, is_own)| self.write_to(*object, HeapField::Hidden, *is_own));
        writes.into_iter().filter(|(_, is_own)| !is_own).map(|it| it.0).collect()
    }

    fn pool(&mut self, variable: Option<TypeVariable>, pools: &mut Pools) -> Node {
        if let Some((_, node)) = pools.iter().find(|it| it.0 == variable) {
            return *node;
        }
        pools.push((variable, self.node(&Type::object())));
        pools[pools.len() - 1].1
    }

    fn take_from(&mut self, node: Node, ty: &Type, is_receiver: bool, pools: &mut Pools) {
        for variable in variables(self.db, ty, Use::Gives).into_iter().unique() {
            let to = self.pool(variable, pools);
            match self.lambdas.get(&node) {
                Some(ports) => self.step(StepKind::Pass { to, from: ports.outbox }),
                None if is_element(ty) && !is_receiver => self.step(StepKind::Pass { to, from: node }),
                None => self.load_content(to, node),
            }
            // `Object` may stand for an array whose elements are copied.
            let given = &self.graph.nodes[node].ty;
            if *ty == Type::object() && (given.element().is_some() || given == ty) {
                self.load_content(to, node);
            }
        }
    }

    /// The pools whose objects may flow to a place of the declared type. An untyped place may receive from any pool.
    fn sources(&self, ty: &Type, wanted: &[Option<TypeVariable>], pools: &Pools) -> Vec<Node> {
        let takes_any = wanted.contains(&None) || ty.element().is_some();
        pools.iter().filter(|it| takes_any || wanted.contains(&it.0)).map(|it| it.1).collect()
    }

    fn give_to(&mut self, node: Node, ty: &Type, is_function: bool, pools: &mut Pools) {
        for value in self.sources(ty, &variables(self.db, ty, Use::Takes), pools) {
            match self.lambdas.get(&node) {
                Some(ports) => self.step(StepKind::Pass { to: ports.inbox, from: value }),
                None => {
                    self.step(StepKind::Store { object: Some(node), slot: Slot::Content, value });
                    // A function whose code is not known may return its arguments.
                    for variable in variables(self.db, ty, Use::Gives).into_iter().filter(|_| is_function) {
                        let to = self.pool(variable, pools);
                        self.copy(Some(to).filter(|it| *it != value), Some(value));
                    }
                }
            }
        }
    }

    fn library_result(&mut self, site: &Site, result: Node, ty: &Type, pools: &Pools) {
        let (db, promised) = (self.db, promises(self.db, site.method));
        let operand = |number: &usize| *site.operands.get(*number)?;
        if let Some(number) = promised.returned {
            return self.copy(Some(result), operand(&number));
        }
        let mut wanted = variables(db, ty, Use::Gives);
        wanted.extend(variables(db, ty, Use::Takes));
        // If no operand mentions the type variable, the result must be an untyped object that was cast.
        wanted.extend((ty.is_variable() && pools.iter().all(|it| !wanted.contains(&it.0))).then_some(None));
        for value in self.sources(ty, &wanted, pools) {
            self.step(if is_element(ty) {
                StepKind::Pass { to: result, from: value }
            } else {
                StepKind::Fill { object: result, value }
            });
        }
        let making = match () {
            _ if promised.is_unmodifiable => Making::Unmodifiable,
            _ if promised.is_own => Making::New,
            _ => Making::Library,
        };
        if !is_element(ty) || making == Making::New {
            self.step(StepKind::Make(result, making));
        }
        let is_writable = !promised.is_unmodifiable;
        for from in promised.shown.iter().filter_map(operand) {
            self.step(StepKind::View { to: result, from, is_writable });
            // The objects that a view creates itself, such as the entries of a map, are views too.
            for inner in ty.as_class().map_or(&[][..], |it| it.arguments()) {
                if inner.class_id().is_some_and(|it| it.0 != OBJECT && has_state(db, it)) {
                    let to = self.node(inner);
                    self.step(StepKind::View { to, from, is_writable });
                    self.step(StepKind::Fill { object: result, value: to });
                }
            }
        }
    }
}
