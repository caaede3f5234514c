//! Queries and recursive predicates as functions of the state that they read.

use std::rc::Rc;

use jvouch_contracts::{HeapField, contract, is_source};
use jvouch_effects::{CallSite, standing};
use jvouch_ir::{Bound, Definition, Sort, Term};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, StateId, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{erasure, method, overridden_methods};

use super::{Application, Scope};
use crate::builder::{is_null, mentions, non_null, null};
use crate::lowerer::{Lowerer, Map, Set};
use crate::memory::{Cell, Region, View, sort_of};

/// Something whose definition a spec makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Query {
    Method(MethodId),
    /// This very method, whatever overrides it.
    Super(MethodId),
    State(StateId),
    /// The objects that a state reads.
    Footprint(StateId),
    Invariant(ClassId),
    BuiltInInvariant(ClassId),
    Model(FieldId),
    /// A value that is tried for a model field, to show that some meets its `\such_that`.
    Witness(FieldId),
    Group(FieldId),
    /// Where a number of steps along the field lead.
    Steps(FieldId),
}

/// What a declaration adds to a function: its frame, and its contract if the method is known to return.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Description {
    method: MethodId,
    is_total: bool,
}

#[derive(Default)]
pub(crate) struct Queries {
    expanding: Vec<Query>,
    /// The functions that were applied, each with the overriders whose contracts describe it.
    wanted: Set<(Query, Option<Description>)>,
    /// The names of the functions whose queries may make their results.
    pub(super) makers: Set<String>,
    numbered: usize,
    is_defining: bool,
}

impl Queries {
    pub fn is_expanding(&self, query: Query) -> bool {
        self.expanding.contains(&query)
    }

    pub fn next_number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    pub fn depth(&self) -> usize {
        self.expanding.len()
    }

    pub fn is_defining(&self) -> bool {
        self.is_defining
    }
}

impl Lowerer<'_> {
    pub fn expanding<T>(&mut self, query: Query, expand: impl FnOnce(&mut Self) -> T) -> T {
        self.queries.expanding.push(query);
        let value = expand(self);
        self.queries.expanding.pop();
        value
    }

    /// For a fact that is learnt on the way, and so is no part of the model fields being expanded.
    pub fn aside<T>(&mut self, state: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.queries.expanding.clone();
        self.queries.expanding.retain(|it| !matches!(it, Query::Model(_)));
        let value = state(self);
        self.queries.expanding = outer;
        value
    }

    /// A method and its overriders are one function.
    fn root(&self, id: MethodId) -> MethodId {
        let is_pure = |it: &&MethodId| contract(self.db, **it).is_pure;
        *overridden_methods(self.db, id)
            .iter()
            .filter(is_pure)
            .find(|it| !overridden_methods(self.db, **it).iter().any(|it| is_pure(&it)))
            .unwrap_or(&id)
    }

    pub(super) fn query_function(&mut self, scope: &Scope, application: &Application, is_total: bool) -> Term {
        let method = application.method;
        let query = if application.is_super { Query::Super(method) } else { Query::Method(self.root(method)) };
        self.queries.wanted.insert((query, Some(Description { method, is_total })));
        if jvouch_semantics::method(self.db, method).flags.contains(Flags::MODEL) && !application.is_super && is_total {
            let is_named = |it: &MethodId| self.vocabulary.types.contains(&Type::class(it.class));
            let named: Vec<MethodId> =
                jvouch_contracts::overriders_in_build(self.db, method).into_iter().filter(is_named).collect();
            self.queries.wanted.extend(named.into_iter().map(|method| (query, Some(Description { method, is_total }))));
        }
        let mut operands: Vec<Term> = application.this().into_iter().chain(&application.arguments).cloned().collect();
        if scope.binders.is_empty() {
            operands = operands.into_iter().map(|it| self.storable(it)).collect();
        }
        self.describe_state(scope, query);
        self.function_of(query, &scope.now, operands)
    }

    pub fn recursive_predicate(&mut self, scope: &Scope, query: Query, object: &Term) -> Term {
        self.queries.wanted.insert((query, None));
        self.describe_state(scope, query);
        self.function_of(query, &scope.now, vec![object.clone()])
    }

    pub(super) fn steps_along(&mut self, scope: &Scope, link: FieldId, start: &Term, count: &Term) -> Term {
        self.queries.wanted.insert((Query::Steps(link), None));
        self.describe_state(scope, Query::Steps(link));
        self.function_of(Query::Steps(link), &scope.now, vec![start.clone(), count.clone()])
    }

    /// Steps are peeled off the far end, as a walk adds them.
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
        let passed = Region::Cell(HeapField::Declared(link), self.steps_along(scope, link, start, &earlier));
        let read = Region::Over(vec![bound], Box::new(passed.guarded(&earlier.within(&null(), count))));
        (value.equals(&count.at_most(&null()).choose(start, &next)), read)
    }

    /// Whether the recursive state of `start` reads a field of `object`.
    pub(super) fn reaches(&mut self, scope: &Scope, state: StateId, start: &Term, object: &Term) -> Term {
        self.queries.wanted.insert((Query::Footprint(state), None));
        self.function_of(Query::Footprint(state), &scope.now, vec![start.clone(), object.clone()])
    }

    /// A definition holds for any state, so the types of the fields that it reads are stated where it is applied.
    fn describe_state(&mut self, scope: &Scope, query: Query) {
        for cell in self.vocabulary.query_state.get(&query).cloned().unwrap_or_default() {
            if let Cell::HeapField(slot @ HeapField::Declared(id)) = cell
                && !slot.is_static(self.db)
                && !scope.is_symbolic()
            {
                self.describe_field(scope, id);
            }
        }
    }

    fn function_of(&mut self, query: Query, view: &View, operands: Vec<Term>) -> Term {
        let cells = self.vocabulary.query_state.entry(query).or_default().clone();
        let arguments: Vec<Term> = cells.into_iter().map(|it| self.cell(it, view)).chain(operands).collect();
        let (name, result) = match query {
            Query::Method(id) => (
                format!("{}.{}#{}", id.class.0, method(self.db, id).name, id.index),
                sort_of(&method(self.db, id).result),
            ),
            Query::Super(id) => (format!("super {}#{}", id.class.0, id.index), sort_of(&method(self.db, id).result)),
            Query::State(state) => (format!("{}:{}", state.class.0, state.name), Sort::Bool),
            Query::Footprint(state) => (format!("{}:{} reads", state.class.0, state.name), Sort::Bool),
            Query::Steps(link) => (format!("steps along {}#{}", link.class.0, link.index), Sort::Int),
            other => (format!("{other:?}"), Sort::Bool),
        };
        // The state may grow during a pass that is then thrown away, so the name holds the count.
        self.apply(&format!("{name}/{}", arguments.len()), &arguments.iter().collect::<Vec<_>>(), result)
    }

    /// Defines every function that was applied, and those that the definitions apply.
    pub fn finish_queries(&mut self) {
        self.queries.is_defining = true;
        let mut definitions: Map<Query, Definition> = Map::default();
        let mut next = 0;
        while let Some(&(query, described_by)) = self.queries.wanted.get_index(next) {
            next += 1;
            let (facts, definition) = self.capture(|this| this.define(query, described_by, definitions.get(&query)));
            self.keep_constant_facts(facts);
            definitions.insert(query, definition);
        }
        self.out.procedure.definitions = definitions.into_values().collect();
    }

    /// Facts about the literals in a definition hold from the start.
    fn keep_constant_facts(&mut self, facts: Vec<jvouch_ir::Statement>) {
        let has_variable = |it: &Term| mentions(it, &|it| matches!(it, jvouch_ir::Node::Variable(_)));
        for statement in facts {
            let jvouch_ir::Statement::Assume(fact) = statement else { continue };
            let conjuncts = match fact.node() {
                jvouch_ir::Node::Op(jvouch_ir::Op::And, conjuncts) => conjuncts.clone(),
                _ => vec![fact],
            };
            self.out.procedure.axioms.extend(conjuncts.into_iter().filter(|it| !has_variable(it)));
        }
    }

    pub(super) fn symbolic_state(&mut self, query: Query, reused: Option<&[Bound]>) -> (Vec<Bound>, View) {
        let cells = self.vocabulary.query_state.entry(query).or_default().clone();
        let bound: Vec<Bound> = match reused {
            Some(bound) if bound.len() == cells.len() => bound.to_vec(),
            _ => cells.iter().map(|it| self.bound(self.cell_sort(*it)).0).collect(),
        };
        let view = View::Symbolic(query, Rc::new(cells.into_iter().zip(bound.iter().map(Term::from)).collect()));
        (bound, view)
    }

    /// Adds what one declaration says to the definition so far.
    fn define(&mut self, query: Query, described_by: Option<Description>, earlier: Option<&Definition>) -> Definition {
        let (state, view) = self.symbolic_state(query, earlier.map(|it| &it.state[..]));
        let sorts: Vec<Sort> = match query {
            Query::Method(id) | Query::Super(id) => {
                let declared = method(self.db, id);
                let parameters = declared.parameters.iter().map(|it| sort_of(&erasure(self.db, &it.ty)));
                (!declared.is_static()).then_some(Sort::Int).into_iter().chain(parameters).collect()
            }
            Query::Footprint(_) | Query::Steps(_) => vec![Sort::Int, Sort::Int],
            _ => vec![Sort::Int],
        };
        let parameters =
            earlier.map_or_else(|| sorts.into_iter().map(|it| self.bound(it).0).collect(), |it| it.parameters.clone());
        let operands: Vec<Term> = parameters.iter().map(Term::from).collect();
        let value = self.function_of(query, &view, operands.clone());
        let binders = state.iter().chain(&parameters).cloned().collect();
        let scope = Scope {
            now: view.clone(),
            old: view,
            binders,
            assumes_invariants: false,
            ..self.class_scope(self.class, None)
        };
        let (fact, reads) = match (query, described_by) {
            (Query::Method(root) | Query::Super(root), Some(by)) => {
                self.define_method(&scope, root, by, &operands, &value)
            }
            (Query::Steps(link), _) => {
                let (fact, read) = self.define_steps(&scope, link, [&operands[0], &operands[1]], &value);
                (fact, Some((Term::bool(true), read)))
            }
            _ => self.define_predicate(&scope, query, &operands, &value),
        };
        let frame = earlier
            .and_then(|it| it.frame.clone())
            .or_else(|| reads.map(|(domain, region)| self.frame(query, &scope, &domain, &region)));
        let jvouch_ir::Node::Op(jvouch_ir::Op::Apply(function), _) = value.node() else {
            unreachable!("a function was applied")
        };
        let fact = earlier.map_or(fact.clone(), |it| it.fact.and(&fact));
        Definition { function: function.clone(), state, parameters, fact, frame }
    }

    /// What is known of the result, and what the result depends on under which condition.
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
        let application = Application { method: id, receiver, arguments, is_super: false };
        let scope = self.query_scope(outer, &application);

        let everywhere = CallSite {
            written: None,
            method: root,
            dispatch: application.receiver.as_ref().map(|_| root.class),
            arguments: Vec::new(),
        };
        let written = self.written_reads(&scope, id);
        let is_unseen =
            jvouch_contracts::code_of(self.db, Owner::Method(id)).is_none() && !contract(self.db, id).fixes_result();
        // An abstract method's written frame hides what its overriders read.
        let is_built_in = contract(self.db, id).built_in;
        let is_hidden = is_unseen && written.is_some() && (is_built_in || is_source(self.db, id.class));
        let inferred = if is_hidden { Region::EMPTY } else { self.inferred_reads(&scope, &everywhere) };
        let names_its_slot = |part: &Region| is_built_in && matches!(part, Region::Cell(..) | Region::HeapField(_));

        let mut reads_anything =
            is_unseen && written.iter().flat_map(Region::parts).any(|(_, part)| !names_its_slot(part));
        let is_limited =
            written.as_ref().is_some_and(|it| !it.parts().iter().any(|it| matches!(it.1, Region::Everything)));
        for (_, part) in inferred.parts().into_iter().chain(written.iter().flat_map(Region::parts)) {
            match part {
                Region::Cell(slot, _) | Region::HeapField(slot) if *slot != HeapField::AllStates => {
                    _ = self.cell(Cell::HeapField(*slot), &scope.now)
                }
                Region::Everything => reads_anything = true,
                _ => {}
            }
        }
        if reads_anything {
            // Within a written region, `Hidden` stands for the fields that this unit does not mention.
            let slots = self.known_slots().into_iter().filter(|it| !it.is_final(self.db)).chain([HeapField::Hidden]);
            let cells = if is_limited { slots.map(Cell::HeapField).collect() } else { vec![Cell::World] };
            cells.into_iter().for_each(|cell| _ = self.cell(cell, &scope.now));
        }
        let is_usable = if self.is_circular(id) {
            self.smaller_than_own(&scope, id).unwrap_or(Term::bool(false))
        } else {
            Term::bool(true)
        };
        let fact = self.expanding(Query::Method(id), |this| this.query_contract(&scope, id, value, None));
        let reads = match written {
            Some(region) => (is_usable.and(&self.query_domain(&scope, id)), region),
            None => (Term::bool(true), inferred),
        };
        (is_usable.and(&Term::bool(is_total)).implies(&fact), Some(reads))
    }

    fn define_predicate(
        &mut self,
        scope: &Scope,
        query: Query,
        operands: &[Term],
        value: &Term,
    ) -> (Term, Option<(Term, Region)>) {
        let object = &operands[0];
        let (class, meaning, reads) = match query {
            Query::State(state) => {
                let (bound, read) = self.bound(Sort::Int);
                let reached = Region::Object(read.clone()).guarded(&self.reaches(scope, state, object, &read));
                (
                    state.class,
                    self.state(scope, state, object, state.class),
                    Some(Region::Over(vec![bound], Box::new(reached))),
                )
            }
            Query::Footprint(state) => {
                let (bound, read) = self.bound(Sort::Int);
                let reached = Region::Object(read.clone()).guarded(&self.reaches(scope, state, object, &read));
                (
                    state.class,
                    self.reads_object(scope, state, object, &operands[1]),
                    Some(Region::Over(vec![bound], Box::new(reached))),
                )
            }
            Query::Invariant(class) => {
                (class, self.invariant(scope, class, false, object), self.invariant_reads(scope, class, object))
            }
            _ => return (Term::bool(true), None),
        };
        let is_such = non_null(object).and(&self.has_type(object, &Type::class(class)));
        let domain = if matches!(query, Query::Invariant(_)) { value.clone() } else { Term::bool(true) };
        (is_such.implies(&value.equals(&meaning)), reads.map(|it| (domain, it)))
    }

    /// Whether the proof of this query may rest on the proof that is being lowered.
    pub fn is_circular(&self, id: MethodId) -> bool {
        let Some(own) = self.activation.method.filter(|_| is_source(self.db, id.class)) else { return false };
        let circle = &standing(self.db, own).proof_component;
        own == id || circle.iter().any(|it| *it == id || overridden_methods(self.db, *it).contains(&id))
    }
}
