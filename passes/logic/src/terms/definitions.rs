//! Pure methods and recursive predicates as functions of the state that they read.

use crate::Emit;
use std::rc::Rc;

use jvouch_contracts::{HeapField, contract, is_source};
use jvouch_effects::{CallSite, standing};
use jvouch_ir::{Bound, Definition, Sort, Term};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, StateId, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{erasure, method, overridden_methods};

use super::Translator;
use super::{PureCall, Scope};
use crate::emitter::{is_null, mentions, non_null, null};
use crate::memory::{HeapVariable, Region, SEQUENCE, Snapshot, sort_of};
use crate::vocabulary::{Map, Set};

const COMPARED_SEQUENCES: usize = 3;

/// Something whose definition a spec makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Method(MethodId),
    /// Exactly this method, without virtual dispatch.
    Super(MethodId),
    State(StateId),
    /// The objects that a state reads.
    Footprint(StateId),
    Invariant(ClassId),
    BuiltInInvariant(ClassId),
    Model(FieldId),
    /// A trial value for a model field, used to prove that some value meets its `\such_that`.
    Witness(FieldId),
    Group(FieldId),
    /// The object that is reached by following the field a given number of times.
    Steps(FieldId),
}

/// A declaration that describes a function. Its frame is always used, and its contract only if the method is known to
/// return (`is_total`).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Description {
    method: MethodId,
    is_total: bool,
}

#[derive(Default)]
pub(crate) struct Symbols {
    expanding: Vec<Symbol>,
    /// The functions that were applied, each with the overriders whose contracts describe it.
    wanted: Set<(Symbol, Option<Description>)>,
    /// The names of the functions whose pure methods may return a newly allocated object.
    pub(super) makers: Set<String>,
    /// The sequences that pure methods were given.
    sequences: Set<Term>,
    numbered: usize,
}

impl Symbols {
    pub(crate) fn is_expanding(&self, symbol: Symbol) -> bool {
        self.expanding.contains(&symbol)
    }

    pub(crate) fn next_number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    pub(crate) fn depth(&self) -> usize {
        self.expanding.len()
    }
}

impl Translator<'_> {
    pub(crate) fn expanding<T>(&mut self, symbol: Symbol, expand: impl FnOnce(&mut Self) -> T) -> T {
        self.symbols.expanding.push(symbol);
        let value = expand(self);
        self.symbols.expanding.pop();
        value
    }

    /// Translates a side fact. It is not part of the model fields being expanded, so using them is not recursion.
    pub(crate) fn aside<T>(&mut self, state: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.symbols.expanding.clone();
        self.symbols.expanding.retain(|it| !matches!(it, Symbol::Model(_)));
        let value = state(self);
        self.symbols.expanding = outer;
        value
    }

    /// The topmost pure method that this one overrides, or itself. A method and its overriders share one function.
    fn root(&self, id: MethodId) -> MethodId {
        let is_pure = |it: &&MethodId| contract(self.db, **it).is_pure && contract(self.db, id).is_pure;
        *overridden_methods(self.db, id)
            .iter()
            .filter(is_pure)
            .find(|it| !overridden_methods(self.db, **it).iter().any(|it| is_pure(&it)))
            .unwrap_or(&id)
    }

    pub(crate) fn pure_function(&mut self, scope: &Scope, applied: &PureCall, is_total: bool) -> Term {
        let method = applied.method;
        let symbol = if applied.is_super { Symbol::Super(method) } else { Symbol::Method(self.root(method)) };
        self.symbols.wanted.insert((symbol, Some(Description { method, is_total })));
        if jvouch_semantics::method(self.db, method).flags.contains(Flags::MODEL) && !applied.is_super && is_total {
            let is_named = |it: &MethodId| self.vocabulary.types.contains(&Type::class(it.class));
            let named: Vec<MethodId> =
                jvouch_contracts::overriders_in_build(self.db, method).into_iter().filter(is_named).collect();
            self.symbols
                .wanted
                .extend(named.into_iter().map(|method| (symbol, Some(Description { method, is_total }))));
        }
        let mut operands: Vec<Term> = applied.this().into_iter().chain(&applied.arguments).cloned().collect();
        if scope.binders.is_empty() {
            operands = operands.into_iter().map(|it| self.storable(it)).collect();
            operands.iter().filter(|it| *it.sort() == SEQUENCE).for_each(|it| self.compare_with_earlier_arguments(it));
        }
        self.describe_state(scope, symbol);
        self.function_of(symbol, &scope.now, operands)
    }

    /// Assumes that this sequence equals each recent argument with the same contents, so that a function gives both the
    /// same result.
    fn compare_with_earlier_arguments(&mut self, sequence: &Term) {
        if !self.symbols.sequences.insert(sequence.clone()) {
            return;
        }
        let earlier: Vec<Term> =
            self.symbols.sequences.iter().rev().skip(1).take(COMPARED_SEQUENCES).cloned().collect();
        for other in earlier {
            let fact = self.has_same_contents(&other, sequence).implies(&other.equals(sequence));
            self.assume(fact);
        }
    }

    pub(crate) fn recursive_predicate(&mut self, scope: &Scope, symbol: Symbol, object: &Term) -> Term {
        self.symbols.wanted.insert((symbol, None));
        self.describe_state(scope, symbol);
        self.function_of(symbol, &scope.now, vec![object.clone()])
    }

    pub(crate) fn steps_along(&mut self, scope: &Scope, link: FieldId, start: &Term, count: &Term) -> Term {
        self.symbols.wanted.insert((Symbol::Steps(link), None));
        self.describe_state(scope, Symbol::Steps(link));
        self.function_of(Symbol::Steps(link), &scope.now, vec![start.clone(), count.clone()])
    }

    /// Defines `count` steps as one more step after `count - 1`, which matches how a loop walks a linked list.
    fn define_steps(
        &mut self,
        scope: &Scope,
        link: FieldId,
        [start, count]: [&Term; 2],
        value: &Term,
    ) -> (Term, Region) {
        let before = self.steps_along(scope, link, start, &count.minus(&Term::int(1)));
        let next = is_null(&before).choose(&null(), &self.load(HeapField::Declared(link), &before, &scope.now));
        let (bound, earlier) = self.bound(Sort::Int);
        let passed = Region::Location(HeapField::Declared(link), self.steps_along(scope, link, start, &earlier));
        let read = Region::Over(vec![bound], Box::new(passed.guarded(&earlier.within(&null(), count))));
        (value.equals(&count.at_most(&null()).choose(start, &next)), read)
    }

    /// Whether the recursive state of `start` reads a field of `object`.
    pub(crate) fn reaches(&mut self, scope: &Scope, state: StateId, start: &Term, object: &Term) -> Term {
        self.symbols.wanted.insert((Symbol::Footprint(state), None));
        self.function_of(Symbol::Footprint(state), &scope.now, vec![start.clone(), object.clone()])
    }

    /// Assumes the types of the fields that the function reads. Its definition cannot, since that holds for any state.
    fn describe_state(&mut self, scope: &Scope, symbol: Symbol) {
        for component in self.vocabulary.symbol_state.get(&symbol).cloned().unwrap_or_default() {
            if let HeapVariable::Field(heap_field @ HeapField::Declared(id)) = component
                && !heap_field.is_static(self.db)
                && !scope.is_symbolic()
            {
                self.describe_field(scope, id);
            }
        }
    }

    fn function_of(&mut self, symbol: Symbol, snapshot: &Snapshot, operands: Vec<Term>) -> Term {
        let components = self.vocabulary.symbol_state.entry(symbol).or_default().clone();
        let arguments: Vec<Term> =
            components.into_iter().map(|it| self.heap_value(it, snapshot)).chain(operands).collect();
        let (name, result) = match symbol {
            Symbol::Method(id) => (
                format!("{}.{}#{}", id.class.0, method(self.db, id).name, id.index),
                sort_of(&method(self.db, id).result),
            ),
            Symbol::Super(id) => (format!("super {}#{}", id.class.0, id.index), sort_of(&method(self.db, id).result)),
            Symbol::State(state) => (format!("{}:{}", state.class.0, state.name), Sort::Bool),
            Symbol::Footprint(state) => (format!("{}:{} reads", state.class.0, state.name), Sort::Bool),
            Symbol::Steps(link) => (format!("steps along {}#{}", link.class.0, link.index), Sort::Int),
            other => (format!("{other:?}"), Sort::Bool),
        };
        // The name includes the number of arguments, which may grow during a pass that is later discarded.
        self.apply(&format!("{name}/{}", arguments.len()), &arguments.iter().collect::<Vec<_>>(), result)
    }

    /// Defines every function that was applied, and those that the definitions apply.
    pub(crate) fn define_symbols(&mut self) {
        self.is_defining = true;
        let mut definitions: Map<Symbol, Definition> = Map::default();
        let mut next = 0;
        while let Some(&(symbol, described_by)) = self.symbols.wanted.get_index(next) {
            next += 1;
            let (facts, definition) = self.capture(|this| this.define(symbol, described_by, definitions.get(&symbol)));
            self.keep_constant_facts(facts.0);
            definitions.insert(symbol, definition);
        }
        self.procedure.definitions = definitions.into_values().collect();
    }

    /// Turns the facts that mention no variable, such as those about literals in a definition, into axioms.
    fn keep_constant_facts(&mut self, facts: Vec<jvouch_ir::Statement>) {
        let has_variable = |it: &Term| mentions(it, &|it| matches!(it, jvouch_ir::Node::Variable(_)));
        for statement in facts {
            let jvouch_ir::Statement::Assume(fact) = statement else { continue };
            let conjuncts = match fact.node() {
                jvouch_ir::Node::Op(jvouch_ir::Op::And, conjuncts) => conjuncts.clone(),
                _ => vec![fact],
            };
            self.procedure.axioms.extend(conjuncts.into_iter().filter(|it| !has_variable(it)));
        }
    }

    pub(crate) fn symbolic_state(&mut self, symbol: Symbol, reused: Option<&[Bound]>) -> (Vec<Bound>, Snapshot) {
        let components = self.vocabulary.symbol_state.entry(symbol).or_default().clone();
        let bound: Vec<Bound> = match reused {
            Some(bound) if bound.len() == components.len() => bound.to_vec(),
            _ => components
                .iter()
                .map(|it| {
                    let sort = self.heap_sort(*it);
                    self.bound(sort).0
                })
                .collect(),
        };
        let snapshot =
            Snapshot::Symbolic(symbol, Rc::new(components.into_iter().zip(bound.iter().map(Term::from)).collect()));
        (bound, snapshot)
    }

    /// Adds what one declaration says to the definition so far.
    fn define(
        &mut self,
        symbol: Symbol,
        described_by: Option<Description>,
        earlier: Option<&Definition>,
    ) -> Definition {
        let (state, snapshot) = self.symbolic_state(symbol, earlier.map(|it| &it.state[..]));
        let sorts: Vec<Sort> = match symbol {
            Symbol::Method(id) | Symbol::Super(id) => {
                let declared = method(self.db, id);
                let parameters = declared.parameters.iter().map(|it| sort_of(&erasure(self.db, &it.ty)));
                (!declared.is_static()).then_some(Sort::Int).into_iter().chain(parameters).collect()
            }
            Symbol::Footprint(_) | Symbol::Steps(_) => vec![Sort::Int, Sort::Int],
            _ => vec![Sort::Int],
        };
        let parameters =
            earlier.map_or_else(|| sorts.into_iter().map(|it| self.bound(it).0).collect(), |it| it.parameters.clone());
        let operands: Vec<Term> = parameters.iter().map(Term::from).collect();
        let value = self.function_of(symbol, &snapshot, operands.clone());
        let binders = state.iter().chain(&parameters).cloned().collect();
        let scope = Scope {
            now: snapshot.clone(),
            old: snapshot,
            binders,
            assumes_invariants: false,
            ..self.class_scope(self.class, None)
        };
        let (fact, reads) = match (symbol, described_by) {
            (Symbol::Method(root) | Symbol::Super(root), Some(by)) => {
                self.define_method(&scope, root, by, &operands, &value)
            }
            (Symbol::Steps(link), _) => {
                let (fact, read) = self.define_steps(&scope, link, [&operands[0], &operands[1]], &value);
                (fact, Some((Term::bool(true), read)))
            }
            _ => self.define_predicate(&scope, symbol, &operands, &value),
        };
        let frame = earlier
            .and_then(|it| it.frame.clone())
            .or_else(|| reads.map(|(domain, region)| self.frame(symbol, &scope, &domain, &region)));
        let jvouch_ir::Node::Op(jvouch_ir::Op::Apply(function), _) = value.node() else {
            unreachable!("a function was applied")
        };
        let fact = earlier.map_or(fact.clone(), |it| it.fact.and(&fact));
        Definition { function: function.clone(), state, parameters, fact, frame }
    }

    /// Returns the fact about the method's result, and the region that it reads with the condition under which that
    /// holds.
    fn define_method(
        &mut self,
        outer: &Scope,
        root: MethodId,
        Description { method: id, is_total }: Description,
        operands: &[Term],
        value: &Term,
    ) -> (Term, Option<(Term, Region)>) {
        let receiver = (!method(self.db, id).is_static()).then(|| (operands[0].clone(), id.class));
        let arguments = operands[usize::from(receiver.is_some())..].to_vec();
        let applied = PureCall { method: id, receiver, arguments, is_super: false };
        let scope = self.pure_scope(outer, &applied);

        let everywhere = CallSite {
            place: None,
            method: root,
            dispatch: applied.receiver.as_ref().map(|_| root.class),
            arguments: Vec::new(),
        };
        let written = self.written_reads(&scope, id);
        let is_unseen =
            jvouch_contracts::code_of(self.db, Owner::Method(id)).is_none() && !contract(self.db, id).fixes_result();
        // For a method with no code, the `accessible` clause replaces what its overriders are inferred to read.
        let is_built_in = contract(self.db, id).built_in;
        let is_hidden = is_unseen && written.is_some() && (is_built_in || is_source(self.db, id.class));
        let inferred = if is_hidden { Region::EMPTY } else { self.inferred_reads(&scope, &everywhere) };
        let names_its_field = |part: &Region| is_built_in && matches!(part, Region::Location(..) | Region::Field(_));

        let mut reads_anything =
            is_unseen && written.iter().flat_map(Region::parts).any(|(_, part)| !names_its_field(part));
        let is_limited =
            written.as_ref().is_some_and(|it| !it.parts().iter().any(|it| matches!(it.1, Region::Everything)));
        for (_, part) in inferred.parts().into_iter().chain(written.iter().flat_map(Region::parts)) {
            match part {
                Region::Location(heap_field, _) | Region::Field(heap_field) if *heap_field != HeapField::AllStates => {
                    _ = self.heap_value(HeapVariable::Field(*heap_field), &scope.now)
                }
                Region::Everything => reads_anything = true,
                _ => {}
            }
        }
        if reads_anything {
            // Within an `accessible` region, `Hidden` stands for the fields that this unit does not mention.
            let heap_fields =
                self.known_fields().into_iter().filter(|it| !it.is_final(self.db)).chain([HeapField::Hidden]);
            let components =
                if is_limited { heap_fields.map(HeapVariable::Field).collect() } else { vec![HeapVariable::Version] };
            components.into_iter().for_each(|component| _ = self.heap_value(component, &scope.now));
        }
        let is_usable = if self.is_circular(id) {
            self.smaller_than_own(&scope, id).unwrap_or(Term::bool(false))
        } else {
            Term::bool(true)
        };
        let fact = self.expanding(Symbol::Method(id), |this| this.pure_contract(&scope, id, value, None));
        let reads = match written {
            Some(region) => (is_usable.and(&self.pure_domain(&scope, id)), region),
            None => (Term::bool(true), inferred),
        };
        (is_usable.and(&Term::bool(is_total)).implies(&fact), Some(reads))
    }

    fn define_predicate(
        &mut self,
        scope: &Scope,
        symbol: Symbol,
        operands: &[Term],
        value: &Term,
    ) -> (Term, Option<(Term, Region)>) {
        let object = &operands[0];
        let (class, meaning, reads) = match symbol {
            Symbol::State(state) => {
                let (bound, read) = self.bound(Sort::Int);
                let reached = Region::Object(read.clone()).guarded(&self.reaches(scope, state, object, &read));
                (
                    state.class,
                    self.state(scope, state, object, state.class),
                    Some(Region::Over(vec![bound], Box::new(reached))),
                )
            }
            Symbol::Footprint(state) => {
                let (bound, read) = self.bound(Sort::Int);
                let reached = Region::Object(read.clone()).guarded(&self.reaches(scope, state, object, &read));
                (
                    state.class,
                    self.reads_object(scope, state, object, &operands[1]),
                    Some(Region::Over(vec![bound], Box::new(reached))),
                )
            }
            Symbol::Invariant(class) => {
                (class, self.invariant(scope, class, false, object), self.invariant_reads(scope, class, object))
            }
            _ => return (Term::bool(true), None),
        };
        let is_such = non_null(object).and(&self.has_type(object, &Type::class(class)));
        let domain = if matches!(symbol, Symbol::Invariant(_)) { value.clone() } else { Term::bool(true) };
        (is_such.implies(&value.equals(&meaning)), reads.map(|it| (domain, it)))
    }

    /// Whether the proof of this pure method may depend on the current proof, so that assuming its contract is
    /// circular.
    pub(crate) fn is_circular(&self, id: MethodId) -> bool {
        let Some(own) = self.activation.method.filter(|_| is_source(self.db, id.class)) else { return false };
        let circle = &standing(self.db, own).proof_component;
        own == id || circle.iter().any(|it| *it == id || overridden_methods(self.db, *it).contains(&id))
    }
}
