//! The meaning of a call of a function argument in a built-in spec, such as `predicate.test(x)`.

use jvouch_contracts::{ElementKind, HeapField, is_reference, owner_field_of};
use jvouch_ir::{Node, Sort, Term};
use jvouch_semantics::method;
use jvouch_semantics::model::MethodId;

use super::{PureCall, Scope, Translator};
use crate::emitter::mentions;
use crate::memory::{HeapVariable, Snapshot};
use crate::sort_of;

impl Translator<'_> {
    /// Whether the object's method writes nothing, and gives results that depend only on its arguments and the heap.
    pub(crate) fn is_function(&mut self, object: &Term) -> Term {
        self.vocabulary.applies_functions = true;
        self.apply("is function", &[object], Sort::Bool)
    }

    /// Whether the object meets [`Self::is_function`] and also reads no collection.
    pub(crate) fn is_detached(&mut self, object: &Term) -> Term {
        self.is_function(object).and(&self.apply("is detached", &[object], Sort::Bool))
    }

    /// Whether the term reads anything that a write to a collection may change.
    pub(crate) fn reads_collections(&self, term: &Term) -> bool {
        let is_shared = |component: &HeapVariable| match *component {
            HeapVariable::Field(it) => {
                it == HeapField::Elements(ElementKind::Reference) || owner_field_of(self.db, it).is_some()
            }
            other => other == HeapVariable::Version,
        };
        let shared: Vec<_> = self.heap.iter().filter(|it| is_shared(it.0)).map(|it| it.1).collect();
        mentions(term, &|it| matches!(it, Node::Variable(it) if shared.contains(&it)))
    }

    /// Whether each call of the function may give a new object.
    pub(crate) fn makes_results(&mut self, function: &Term) -> Term {
        self.apply("makes results", &[function], Sort::Bool)
    }

    /// The formula that calling the function in this state can return `result`. `is_typed` says that the arguments are
    /// known to have the types of the parameters.
    pub(crate) fn gives(
        &mut self,
        id: MethodId,
        snapshot: &Snapshot,
        operands: &[Term],
        is_typed: &Term,
        result: &Term,
    ) -> Term {
        let version = self.heap_value(HeapVariable::Version, snapshot);
        let operands: Vec<&Term> = [&version].into_iter().chain(operands).chain([is_typed, result]).collect();
        self.apply(&format!("{}#{} gives", id.class.0, id.index), &operands, Sort::Bool)
    }

    pub(crate) fn function_value(&mut self, scope: &Scope, call: &PureCall) -> Term {
        let (id, ty) = (call.method, &method(self.db, call.method).result);
        let operands: Vec<Term> = call.this().into_iter().chain(&call.arguments).cloned().collect();
        let version = self.heap_value(HeapVariable::Version, &scope.now);
        let all: Vec<&Term> = [&version].into_iter().chain(&operands).collect();
        let applied = self.apply(&format!("{}#{} applied", id.class.0, id.index), &all, sort_of(ty));
        let (mut value, mut triggers) = (applied.clone(), vec![applied]);
        if is_reference(ty) {
            let (made, _) = self.value_depending_on(scope, &all, "made", Sort::Int);
            value = self.makes_results(&operands[0]).choose(&made, &value);
            // Both branches need a trigger, since the solver drops the one that is not taken.
            triggers.push(made);
        }
        // A quantified variable may range over objects that the function does not accept. Any other argument comes from
        // the library, and has the right type.
        let is_typed = Term::bool(!call.arguments.iter().any(|it| matches!(it.node(), Node::Bound(_))));
        let gives = self.gives(id, &scope.now, &operands, &is_typed, &value);
        triggers.iter().for_each(|it| self.learn(scope, it, gives.clone()));
        value
    }
}
