//! Resolves the code that a call may run, and models the code that is not known.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{self as core, StmtKind};
use jvouch_effects::{Node as Code, Traits, summary};
use jvouch_semantics::model::Flags;
use jvouch_semantics::tree::{Callable, ClauseKind, ExprKind, LocationKind};
use jvouch_semantics::{class, implementation, method, overridden_methods, owners};

use super::builder::Builder;
use super::*;
use crate::kinds::{is_functional, is_tracked};

/// The core of a member of the build, or of a short method of a dependency.
pub(super) fn code(db: &dyn Db, owner: Owner) -> Option<&core::Body> {
    match owner {
        _ if is_source(db, owner.class()) => core::body(db, owner),
        Owner::Method(id) if !is_in_jdk(db, id.class) && !contract(db, id).built_in => {
            core::compiled_body(db, id).filter(|it| !it.has(|it| matches!(it.kind, StmtKind::Unsupported(_))))
        }
        _ => None,
    }
}

/// Whether [`code`] would return a body. It avoids type-checking a source method to find out.
pub(crate) fn has_code(db: &dyn Db, id: MethodId) -> bool {
    if !is_source(db, id.class) {
        return code(db, Owner::Method(id)).is_some();
    }
    accessed_component(db, id).is_some() || owners(db, id.class).iter().any(|it| it.owner == Owner::Method(id))
}

/// The methods that a call may run: the one that it names, and the build's implementations for its receiver.
fn implementations(db: &dyn Db, id: MethodId, dispatch: Option<ClassId>) -> Vec<MethodId> {
    let Some(receiver) = dispatch else { return vec![id] };
    let named = implementation(db, receiver, id).or((!is_source(db, receiver)).then_some(id));
    named
        .into_iter()
        .chain(descendants(db, receiver).iter().filter_map(|it| implementation(db, *it, id)))
        .unique()
        .collect()
}

pub(crate) fn targets(db: &dyn Db, id: MethodId, dispatch: Option<ClassId>) -> Vec<Owner> {
    implementations(db, id, dispatch).into_iter().filter(|it| has_code(db, *it)).map(Owner::Method).collect()
}

/// Whether the member overrides a library's method, other than one of `Object`.
pub(crate) fn is_called_by_library(db: &dyn Db, owner: Owner) -> bool {
    let Owner::Method(id) = owner else { return false };
    let overridden = overridden_methods(db, id);
    is_source(db, id.class)
        && overridden.iter().any(|it| !is_source(db, it.class))
        && overridden.iter().all(|it| it.class.0 != OBJECT)
}

impl Builder<'_> {
    pub(super) fn call(&mut self, call: &core::Call, result: Option<Node>) {
        let receiver = call.receiver.as_ref().and_then(|it| self.value(it));
        let site = self.site(call, receiver, result);
        let (db, called) = (self.db, contract(self.db, call.method));
        if called.built_in {
            self.show_to_callbacks(call, &site);
        }
        let is_open = call.dispatch.is_some_and(|it| class(db, it).is_some_and(|it| !it.flags.contains(Flags::FINAL)));
        let keeps_nothing = called.is_pure && result.is_none();
        self.run(targets(db, call.method, call.dispatch), &site, result, is_open && !keeps_nothing);
        for (target, _) in called.cases.iter().flat_map(ContractCase::linear_targets) {
            let object = crate::promises::operand_number(target).and_then(|it| *site.operands.get(it)?);
            object.into_iter().for_each(|it| self.write_to(it, HeapField::AllStates, false));
        }
        let is_abstract = method(db, call.method).flags & (Flags::ABSTRACT | Flags::DEFAULT) == Flags::ABSTRACT;
        if is_abstract && call.dispatch.is_some_and(|it| is_functional(db, it)) && !self.has_frame(call.method) {
            return self.apply_function(&site);
        }
        let unknown = implementations(db, call.method, call.dispatch).into_iter().find(|it| !has_code(db, *it));
        match unknown {
            Some(id) if is_in_jdk(db, id.class) && is_in_jdk(db, call.method.class) => self.model(&site),
            Some(id) => self.model(&Site { method: id, ..site }),
            None if is_abstract && call.dispatch.is_some_and(|it| is_functional(db, it)) => self.apply_function(&site),
            // Another class of the dependency may override it.
            None if is_open && !keeps_nothing && call.dispatch.is_some_and(|it| !is_source(db, it)) => {
                site.operands[1..].iter().flatten().for_each(|it| self.step(StepKind::Lose(*it)))
            }
            None => {}
        }
    }

    fn site(&mut self, call: &core::Call, receiver: Option<Node>, result: Option<Node>) -> Site {
        let arguments = call.arguments.iter().map(|it| self.value(it)).collect_vec();
        let operands = [receiver].into_iter().chain(arguments).collect();
        let site = Site { method: call.method, operands, result, position: self.graph.steps.len(), span: call.span };
        self.graph.library_calls.extend((!is_source(self.db, call.method.class)).then(|| site.clone()));
        site
    }

    fn run(&mut self, targets: Vec<Owner>, site: &Site, result: Option<Node>, is_extensible: bool) {
        let is_extensible = is_extensible && !is_in_jdk(self.db, site.method.class);
        if !targets.is_empty() || is_extensible {
            self.step(StepKind::Call(Box::new(Call {
                targets,
                operands: site.operands.clone(),
                result,
                is_extensible,
                span: site.span,
            })));
        }
    }

    pub(super) fn new_object(&mut self, new: &core::New, node: Option<Node>) {
        let object = node.unwrap_or_else(|| self.node(&Type::class(new.class)));
        self.step(StepKind::Make(object, Making::New));
        let anonymous = class(self.db, new.class).filter(|_| new.class != new.constructor.method.class);
        if let Some(outer) = anonymous.filter(|it| it.has_outer_instance).and_then(|it| it.outer) {
            let value = self.enclosing_instance(outer);
            self.step(StepKind::Store { object: Some(object), slot: Slot::Outer(new.class), value });
        }
        self.construct(&new.constructor, object);
        if anonymous.is_some() {
            self.graph.creations.push((new.class, object));
            self.initialize(new.class, object);
        }
    }

    pub(super) fn construct(&mut self, call: &core::Call, object: Node) {
        let id = call.method;
        self.graph.creations.push((id.class, object));
        let outer = match (&call.receiver, class(self.db, id.class)) {
            (Some(receiver), _) => self.value(receiver),
            (None, Some(made)) if made.has_outer_instance && id.class != self.owner.class() => {
                made.outer.map(|it| self.enclosing_instance(it))
            }
            _ => None,
        };
        outer
            .into_iter()
            .for_each(|value| self.step(StepKind::Store { object: Some(object), slot: Slot::Outer(id.class), value }));
        let site = self.site(call, Some(object), Some(object));
        if has_code(self.db, id) { self.run(vec![Owner::Method(id)], &site, None, false) } else { self.model(&site) }
    }

    pub(super) fn initialize(&mut self, class: ClassId, object: Node) {
        let members = owners(self.db, class).iter().filter(|it| !it.is_static && !matches!(it.owner, Owner::Method(_)));
        let targets = members.map(|it| it.owner).collect();
        self.step(StepKind::Call(Box::new(Call {
            targets,
            operands: vec![Some(object)],
            result: None,
            is_extensible: false,
            span: self.span,
        })));
    }

    /// Adds the steps for a call of a function, which is a lambda or a functional object. Arguments and results pass
    /// through its contents.
    fn apply_function(&mut self, site: &Site) {
        let Some(function) = site.operands[0] else { return };
        for &value in site.operands[1..].iter().flatten() {
            self.step(StepKind::Store { object: Some(function), slot: Slot::Content, value });
        }
        site.result.into_iter().for_each(|it| self.load_content(it, function));
        // The function may also be a library object with other methods and state.
        match site.result {
            _ if is_source(self.db, site.method.class) => {}
            Some(cursor) if extends(self.db, site.method.class, ClassId::named(ITERABLE)) => {
                self.step(StepKind::Make(cursor, Making::Library));
                self.step(StepKind::View { to: cursor, from: function, is_writable: true });
                let element = self.node(&Type::object());
                self.load_content(element, function);
                self.step(StepKind::Fill { object: cursor, value: element });
            }
            _ => self.write_to(function, HeapField::Hidden, false),
        }
    }

    pub(super) fn write_to(&mut self, object: Node, field: HeapField, is_own: bool) {
        self.step(StepKind::Write { object: Some(object), field, is_own });
    }

    fn has_frame(&self, id: MethodId) -> bool {
        let called = contract(self.db, id);
        let mut locations = called.cases.iter().filter_map(|it| called.frame_of(it)).flatten();
        called.has_frame() && !locations.any(|it| matches!(it.kind, LocationKind::Everything | LocationKind::Set(_)))
    }

    /// Whether its built-in contract alone says what a call does with its operands.
    pub(super) fn is_only_modelled(&self, id: MethodId) -> bool {
        let is_virtual = !method(self.db, id).is_static() && !method(self.db, id).is_constructor();
        contract(self.db, id).built_in
            && self.has_frame(id)
            && targets(self.db, id, is_virtual.then_some(id.class)).is_empty()
    }

    /// Whether a built-in method runs the functions that it is passed only before it returns.
    pub(super) fn runs_functions_at_once(&self, id: MethodId) -> bool {
        let cases = &contract(self.db, id).cases;
        let is_later = |it: &ClauseKind| matches!(it, ClauseKind::Calls(items) if items.contains(&Callable::Later));
        let calls_nothing = |case: &ContractCase| case.kinds().contains(&ClauseKind::CallsNothing);
        let defers = cases.iter().flat_map(ContractCase::kinds).any(is_later)
            || !cases.is_empty() && cases.iter().filter(|it| !it.is_exceptional()).all(calls_nothing);
        !defers && !method(self.db, id).is_constructor()
    }

    /// Adds steps that model a method whose code is not known.
    fn model(&mut self, site: &Site) {
        let (db, declared) = (self.db, method(self.db, site.method));
        let is_constructor = declared.is_constructor();
        if let (Some(from), Some(to), true) = (site.operands[0], site.result, declared.name == "clone") {
            self.step(StepKind::Clone { to, from });
            if site.method.class.0 == OBJECT {
                return self.step(StepKind::Make(to, Making::New));
            }
        }
        if contract(db, site.method).built_in && self.has_frame(site.method) {
            return self.library_call(site);
        }
        let is_implicit = is_source(db, site.method.class) && declared.flags.contains(Flags::IMPLICIT);
        let shipped = is_seen(db, site.method.class) && !is_source(db, site.method.class);
        let effects = shipped.then(|| summary(db, Code::Method(site.method)));
        let only_reads =
            is_implicit || contract(db, site.method).is_pure || effects.is_some_and(|it| it.writes_nothing());
        let has_result = site.result.is_some_and(|it| is_tracked(db, &self.graph.nodes[it].ty));
        let keeps_this = effects.is_none_or(|it| it.traits.contains(Traits::LEAKS_THIS));
        for (number, operand) in site.operands.iter().enumerate() {
            let Some(operand) = *operand else { continue };
            if only_reads && (!has_result || number == 0 && is_constructor) {
                self.step(StepKind::Lend(operand, ClassId::named(OBJECT)));
            } else if number > 0 || keeps_this || has_result && !is_constructor {
                self.step(StepKind::Lose(operand));
            } else {
                self.write_to(operand, HeapField::Hidden, false);
            }
        }
        site.result
            .filter(|_| !is_constructor)
            .into_iter()
            .for_each(|it| self.step(StepKind::Make(it, Making::Unknown)));
    }

    /// The node for an expression in the callee's `assignable` clause, and whether it is reached through a library's
    /// ghost field.
    pub(super) fn framed_object(&mut self, site: &Site, expr: &jvouch_semantics::tree::Expr) -> Option<(Node, bool)> {
        match &unconverted(expr).kind {
            ExprKind::Field { receiver, .. } => Some((self.framed_object(site, receiver.as_deref()?)?.0, true)),
            _ => Some(((*site.operands.get(crate::promises::operand_number(unconverted(expr))?)?)?, false)),
        }
    }
}
