//! What the methods that an invariant calls read: by their bodies and contracts, or else by their signatures.

use jvouch_semantics::{method, overridden_methods};

use super::*;
use crate::promises::promises;

impl<'db> Reader<'db> {
    pub(super) fn call(&mut self, call: &Call, receiver: Objects, arguments: Vec<Objects>, ty: &Type) -> Objects {
        let db = self.db;
        let dispatch = call.receiver.as_ref().filter(|_| is_virtual(db, call)).and_then(|it| class_of(db, &it.ty));
        let dispatch = dispatch.map(|it| if extends(db, it, call.method.class) { it } else { call.method.class });
        let bodies = targets(db, call.method, dispatch);
        let known = bodies.iter().filter_map(|it| if let Owner::Method(id) = it { Some(*id) } else { None });
        let own = known.chain([call.method]).unique().filter(|it| is_source(db, it.class) || contract(db, *it).by_user);
        let mut results: Objects =
            own.collect_vec().into_iter().flat_map(|it| self.enter_method(it, &receiver, &arguments)).collect();
        let runs = dispatch.map_or(Some(call.method), |it| jvouch_semantics::implementation(db, it, call.method));
        let runs = runs.unwrap_or(call.method);
        let is_defined = !is_in_jdk(db, runs.class) && contract(db, runs).fixes_result();
        if !is_source(db, runs.class) && !is_defined {
            results.extend(self.library_call(call, receiver, arguments, ty));
        } else if method(db, runs).flags.contains(Flags::IMPLICIT) && accessed_component(db, runs).is_none() {
            let ty = Type::class(runs.class);
            [receiver].iter().chain(&arguments).for_each(|it| self.compare(it, &ty, 0));
        }
        results
    }

    /// Visits the method's body and postconditions, and returns the objects that it may return.
    pub(super) fn enter_method(&mut self, id: MethodId, receivers: &Objects, arguments: &[Objects]) -> Objects {
        let db = self.db;
        if let Some(component) = accessed_component(db, id) {
            return self.field(Some(receivers.clone()), component, &field(db, component).ty);
        }
        let mut results = Objects::new();
        for this in if method(db, id).is_static() { [None].into() } else { receivers.clone() } {
            let class = this.map_or(Type::class(self.holder), |it| self.found.regions.all[it].ty.clone());
            if !method(db, id).is_static() && !may_be(db, &class, &Type::class(id.class)) {
                continue;
            }
            if let Some(code) = code_of(db, Owner::Method(id)) {
                let context = Context { text: Text::Body(id), class: id.class, this };
                code.parameters
                    .iter()
                    .zip(arguments)
                    .for_each(|(it, given)| _ = self.variable(context, Some(it.id), given.clone()));
                if self.entered.insert(context) {
                    code.block.statements.iter().for_each(|it| self.statement(context, it));
                }
                results.extend(self.variable(context, None, Objects::new()));
            }
            for case in contract(db, id).cases.iter().filter(|it| !it.is_built_in()) {
                let context = Context { text: Text::Contract(case.spec.span), class: case.owner.class, this };
                arguments
                    .iter()
                    .zip(0..)
                    .for_each(|(given, index)| _ = self.variable(context, Some(LocalId(index)), given.clone()));
                self.variable(context, None, results.clone());
                if self.entered.insert(context) {
                    self.postconditions(context, case);
                }
                results.extend(self.variable(context, None, Objects::new()));
            }
        }
        results
    }

    fn postconditions(&mut self, context: Context, case: &'db ContractCase) {
        for kind in case.kinds() {
            match kind {
                ClauseKind::Old(variable, value) => {
                    let objects = self.value(context, value);
                    self.variable(context, Some(variable.id), objects);
                }
                ClauseKind::Ensures(condition) => {
                    let objects = defining_value(condition).map(|it| self.value(context, it)).unwrap_or_default();
                    self.variable(context, None, objects);
                    self.value(context, condition);
                }
                _ => {}
            }
        }
    }

    fn library_call(&mut self, call: &Call, receiver: Objects, arguments: Vec<Objects>, ty: &Type) -> Objects {
        let (db, declared) = (self.db, method(self.db, call.method));
        let operands = [(receiver, call.receiver.as_ref())]
            .into_iter()
            .chain(arguments.into_iter().zip(call.arguments.iter().map(Some)));
        let operands = operands.filter_map(|(objects, source)| Some((objects, &source?.ty))).collect_vec();
        let is_of_object =
            call.method.class.0 == OBJECT || overridden_methods(db, call.method).iter().any(|it| it.class.0 == OBJECT);
        let has_receiver = usize::from(call.receiver.is_some());
        for (number, (objects, given)) in
            operands.iter().enumerate().filter(|_| !contract(db, call.method).is_stateless)
        {
            if number >= has_receiver || is_of_object {
                self.compare(objects, given, 0);
            } else if is_mutable(db, given) {
                self.note(objects, HeapField::Hidden);
            }
            // The receiver may compare an argument with its content.
            let sought =
                contained_types(db, operands[0].1).into_iter().filter(|it| number >= 1 && may_be(db, it, given));
            for inner in sought.filter(|_| has_receiver == 1).collect_vec() {
                let content = self.inside(&operands[0].0, Slot::Content, &inner);
                self.compare(&content, &inner, 0);
            }
        }
        let mut results = Objects::new();
        for (objects, given) in operands.iter().filter(|_| is_tracked(db, ty)) {
            let is_element = declared.result.is_variable() || declared.result == Type::object();
            if !is_element || may_be(db, given, ty) && promises(db, call.method).returned.is_some() {
                results.extend(objects);
            } else if contains(db, given, &|it| may_be(db, it, ty)) {
                results.extend(self.inside(objects, Slot::Content, ty));
            } else if may_be(db, given, ty) {
                results.extend(objects);
            }
        }
        results
    }

    /// Reads every field that the objects may have.
    pub fn read_all(&mut self, objects: &Objects, ty: &Type) {
        heap_fields_of(self.db, ty).into_iter().for_each(|it| self.note(objects, it));
    }

    /// Records what `equals`, `hashCode`, `toString` and `compareTo` read of the objects.
    pub fn compare(&mut self, objects: &Objects, ty: &Type, depth: usize) {
        const DEEPEST: usize = 4;
        let db = self.db;
        if objects.is_empty() || depth > DEEPEST {
            return;
        }
        let own = class_of(db, ty).into_iter().filter(|it| it.0 != OBJECT).flat_map(|it| own_subtypes(db, it));
        let classes = own
            .flat_map(|it| supertypes(db, it))
            .filter(|it| is_source(db, **it))
            .unique()
            .filter_map(|it| class(db, *it));
        for declared in classes.collect_vec() {
            for it in &declared.methods {
                if overridden_methods(db, it.id).iter().any(|it| it.class.0 == OBJECT || it.class.0 == COMPARABLE) {
                    self.enter_method(it.id, objects, std::slice::from_ref(objects));
                }
            }
            for id in declared.components.iter().map(|index| FieldId { class: declared.id, index: *index }) {
                let held = self.field(Some(objects.clone()), id, &field(db, id).ty);
                self.compare(&held, &field(db, id).ty, depth + 1);
            }
        }
        if *ty == Type::object() {
            self.note(objects, HeapField::Hidden);
        }
        if class_of(db, ty).is_none_or(|it| it.0 != OBJECT && !is_source(db, it)) && !matches!(ty, Type::Spec(_)) {
            if is_mutable(db, ty) {
                self.note(objects, HeapField::Hidden);
            }
            for inner in contained_types(db, ty) {
                let content = self.inside(objects, Slot::Content, &inner);
                self.compare(&content, &inner, depth + 1);
            }
        }
    }
}
