//! From a symbolic run and a method's effects to clauses that may hold.

use itertools::Itertools;
use jvouch_contracts::{Slot, assigns_local, code_of, is_non_null_field};
use jvouch_effects::{Node, Object, Root, Summary, Traits, summary};
use jvouch_semantics::model::{Class, ClassId, Code, FieldId, Flags, Method, MethodId, Name, Primitive, Span, Type};
use jvouch_semantics::tree::BinaryOp::*;
use jvouch_semantics::tree::{ExprKind, LocalId, MemberCode, Owner, Part, StmtKind};
use jvouch_semantics::{Db, field, locate, method};

use crate::execute::{Jump, LoopGuess, Reason, Run, State};
use crate::print::Printer;
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

/// A value that takes more characters than this is split into cases.
const COMFORTABLE_LENGTH: usize = 90;
/// No clause is longer than this.
const LONGEST_CLAUSE: usize = 200;
const MOST_POSTCONDITIONS: usize = 16;

pub(crate) struct Candidates<'db> {
    db: &'db dyn Db,
    declared: &'db Method,
    code: &'db MemberCode,
    run: Run<'db>,
    locals: Vec<(LocalId, Name)>,
    names: Vec<Name>,
}

fn result() -> Term {
    Term::leaf(Kind::Result)
}

impl<'db> Candidates<'db> {
    pub fn of(db: &'db dyn Db, id: MethodId) -> Option<Candidates<'db>> {
        let code = code_of(db, Owner::Method(id))?;
        let mut locals: Vec<_> = code.parameters.iter().map(|it| (it.id, it.name)).collect();
        code.block.walk(&mut |part| {
            if let Part::Stmt(stmt) = part
                && let StmtKind::Local(variable, _) = &stmt.kind
            {
                locals.push((variable.id, variable.name));
            }
            true
        });
        let names = locals.iter().map(|(_, name)| *name).collect();
        Some(Candidates { db, declared: method(db, id), code, run: Run::of(db, id, code), locals, names })
    }

    fn effects(&self) -> &Summary {
        summary(self.db, Node::Method(self.declared.id))
    }

    fn printer(&self) -> Printer<'_> {
        Printer { variables: &self.names, reassigned: &[], heap_changes: false, wraps: false }
    }

    /// The clause as it reads best, then with the casts that make its arithmetic the code's.
    fn clause(&self, role: Role, word: &str, forms: &[Term], printer: Printer) -> Clause {
        let forms = forms.iter().filter(|term| term.is_closed() && term.literal::<bool>().is_none());
        let texts = forms.flat_map(|term| {
            [false, true].map(|wraps| format!("{word} {};", Printer { wraps, ..printer }.print(term)))
        });
        Clause::new(role, texts.filter(|text| text.len() <= LONGEST_CLAUSE))
    }

    /// The preconditions that would rule out a fault, as weak as can be said briefly.
    pub fn preventing(&self, code: Code, blame: Span) -> Vec<Clause> {
        let covers = |span: Span| span.anchor == blame.anchor && span.start <= blame.start && blame.start < span.end;
        let sites =
            self.run.sites.iter().filter(|site| site.code == code && covers(site.span) && !site.needs.is_empty());
        let innermost = sites.min_set_by_key(|site| (site.span.end < blame.end, site.span.end - site.span.start));
        let of_site = |site: &&crate::execute::Site| {
            let need = Term::all(site.needs.iter().filter(|need| need.is_closed() && !reads_statics(need)).cloned());
            let guards = site.path.iter().flat_map(Term::conjuncts).filter(|guard| guard.is_closed());
            let guarded = Term::all(guards.filter(|it| !it.has(&|kind| matches!(kind, Kind::Quantified(_)))))
                .binary(Implies, &need);
            let is_brief = guarded.is_known() && self.printer().print(&guarded).len() <= COMFORTABLE_LENGTH;
            self.clause(Role::Requires, "requires", &[if is_brief { guarded } else { need }], self.printer())
        };
        innermost.iter().map(of_site).filter(|clause| !clause.forms.is_empty()).collect()
    }

    /// Everything but preconditions.
    pub fn promises(&self, with_loops: bool) -> Vec<Clause> {
        let printer = Printer {
            heap_changes: !self.effects().writes_nothing() && !self.declared.is_constructor(),
            ..self.printer()
        };
        let ensures = |term: Term| self.clause(Role::Ensures, "ensures", &[term], printer);
        let mut clauses: Vec<_> =
            self.postconditions(printer).into_iter().filter(|it| it.literal::<bool>().is_none()).map(ensures).collect();
        clauses.dedup();
        // A clause with no forms marks what could not be said.
        clauses.iter_mut().skip(MOST_POSTCONDITIONS).for_each(|clause| clause.forms.clear());
        clauses.extend(
            self.ranges()
                .iter()
                .map(|forms| Clause { is_weak: true, ..self.clause(Role::Ensures, "ensures", forms, printer) }),
        );
        clauses.extend(self.throws(printer));
        clauses.extend(self.frame());
        clauses.extend(self.measure());
        clauses
            .extend(self.run.loops.iter().filter(|_| with_loops).flat_map(|guess| self.loop_clauses(guess, printer)));
        clauses
    }

    fn postconditions(&self, printer: Printer) -> Vec<Term> {
        let mut found = Vec::new();
        let is_floating = matches!(self.declared.result.as_primitive(), Some(Primitive::Float | Primitive::Double));
        if !self.declared.result.is_void() && !self.declared.is_constructor() && !is_floating {
            found.extend(self.describe(&result(), |value, _| value.clone(), printer));
        }
        let written = self.run.returns().flat_map(|(_, state)| &state.writes).map(|(location, _)| location);
        let mut locations: Vec<&Term> = Vec::new();
        for location in written.filter(|location| location.is_closed()) {
            if !locations.contains(&location) {
                locations.push(location);
                found.extend(self.describe(
                    &Term::new(Kind::Now, [location.clone()]),
                    |_, state| state.read(location),
                    printer,
                ));
            }
        }
        for (guard, value, state) in self.run.returns().flat_map(|(value, state)| {
            choices(guard(state), value).into_iter().map(move |(guard, value)| (guard, value, state))
        }) {
            let is_fresh = matches!(value.kind(), Kind::Fresh(_));
            let named = |fact: &Term| if is_fresh { fact.replace(&value, &result()) } else { fact.clone() };
            let parts =
                state.writes.iter().filter(|(location, _)| is_fresh && location.parts().1.first() == Some(&value));
            let parts = parts.map(|(location, held)| Term::new(Kind::Now, [location.clone()]).binary(Equal, held));
            let facts = state.facts.iter().cloned().chain(parts).map(|fact| implication(&guard, &named(&fact)));
            found.extend(facts);
        }
        found
    }

    /// Says what `subject` is at the end: in one clause if that is short, and else in one for each case.
    fn describe(&self, subject: &Term, pick: impl Fn(&Term, &State) -> Term, printer: Printer) -> Vec<Term> {
        let is_brief = |term: &Term| term.is_closed() && printer.print(term).len() <= COMFORTABLE_LENGTH;
        let is_text = *subject == result() && self.declared.result.is_class(ClassId::named(jvouch_contracts::STRING));
        // A string that is computed again is equal, but not the same.
        let is_computed =
            |it: &Term| is_text && matches!(it.kind(), Kind::Call { reads_heap: false, .. } | Kind::Binary(Add, _));
        let has_computed = |value: &Term| choices(Term::atom(true), value).iter().any(|(_, it)| is_computed(it));
        let merged = self.run.merged(&pick);
        let whole = subject.binary(Equal, &merged);
        if is_brief(&whole) && !has_computed(&merged) {
            return vec![whole];
        }
        let mut pending: Vec<_> =
            self.run.returns().rev().map(|(value, state)| (guard(state), pick(value, state))).collect();
        let mut cases = Vec::new();
        while let Some((guard, value)) = pending.pop() {
            let case = implication(&guard, &subject.binary(Equal, &value));
            match value.parts() {
                (Kind::Conditional, [condition, then, otherwise]) if !is_brief(&case) || has_computed(&value) => {
                    pending.push((guard.binary(And, &condition.not()), otherwise.clone()));
                    pending.push((guard.binary(And, condition), then.clone()));
                }
                (Kind::Satisfying, [facts]) => {
                    let facts = facts.replace(&result(), subject).conjuncts();
                    let (quantified, plain): (Vec<_>, Vec<_>) =
                        facts.into_iter().partition(|it| it.has(&|kind| matches!(kind, Kind::Quantified(_))));
                    cases.extend([Term::all(plain)].iter().chain(&quantified).map(|fact| guard.binary(Implies, fact)));
                }
                (Kind::Fresh(_), length) => {
                    let is_fresh = Term::atom(format!("\\fresh({})", printer.print(subject)));
                    let facts =
                        length.iter().filter(|it| it.is_closed()).map(|length| subject.length().binary(Equal, length));
                    cases.push(implication(&guard, &Term::all([is_fresh].into_iter().chain(facts))));
                }
                _ if is_computed(&value) => {
                    let equals = Kind::Call { name: "equals".into(), reads_heap: false };
                    cases.push(implication(&guard, &Term::new(equals, [subject.clone(), value.clone()])));
                }
                _ => cases.push(case),
            }
        }
        cases
    }

    /// Bounds on the result, each from the tightest to the loosest.
    fn ranges(&self) -> Vec<Vec<Term>> {
        let whole = self.run.merged(|value, _| value.clone());
        let parameters = || self.code.parameters.iter().map(|it| (&it.ty, Term::leaf(Kind::Parameter(it.name))));
        match &self.declared.result {
            _ if whole.is_closed()
                && self.run.loops.is_empty()
                && self.printer().print(&whole).len() < COMFORTABLE_LENGTH / 2 =>
            {
                Vec::new()
            }
            Type::Primitive(Primitive::Int | Primitive::Long) => {
                let lower = [0, -1].map(|least| result().binary(GreaterOrEqual, &Term::atom(least)));
                let arrays = parameters().filter(|(ty, _)| matches!(ty, Type::Array(_))).map(|(_, array)| {
                    let is_set = array.binary(NotEqual, &Term::atom("null"));
                    [Less, LessOrEqual].map(|op| is_set.binary(Implies, &result().binary(op, &array.length()))).to_vec()
                });
                [lower.to_vec()].into_iter().chain(arrays.take(1)).collect()
            }
            ty if ty.is_reference() => {
                let is_set = result().binary(NotEqual, &Term::atom("null"));
                let given =
                    parameters().find(|(own, _)| *own == ty).map(|(_, it)| it.binary(NotEqual, &Term::atom("null")));
                vec![[is_set.clone()].into_iter().chain(given.map(|given| given.binary(Implies, &is_set))).collect()]
            }
            _ => Vec::new(),
        }
    }

    /// That the method returns only where it does not throw, and throws only where it says.
    fn throws(&self, printer: Printer) -> Vec<Clause> {
        let thrown = self.run.exits.iter().filter_map(|(jump, state)| match jump {
            Jump::Throw(Some(exception)) => Some((exception, guard(state))),
            _ => None,
        });
        let thrown: Vec<_> = thrown.collect();
        let mut clauses: Vec<_> =
            thrown.iter().map(|(_, when)| self.clause(Role::Ensures, "ensures", &[when.not()], printer)).collect();
        for exception in thrown.iter().map(|(exception, _)| *exception).unique() {
            let when = Term::any(thrown.iter().filter(|(it, _)| *it == exception).map(|(_, when)| when.clone()));
            clauses.push(self.clause(Role::Signals, &format!("signals ({exception})"), &[when], printer));
        }
        clauses
    }

    fn frame(&self) -> Option<Clause> {
        let effects = self.effects();
        if self.declared.is_constructor() || effects.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST) {
            return None;
        }
        if effects.writes.is_empty() && !self.declared.result.is_void() {
            return Some(Clause::new(Role::Pure, ["pure".to_owned()]));
        }
        let written = effects
            .writes
            .iter()
            .flat_map(|(slot, objects)| objects.iter().map(move |object| self.location(*slot, object)));
        let locations: Vec<_> = written.collect::<Option<_>>()?;
        let list = if locations.is_empty() { "\\nothing".into() } else { locations.join(", ") };
        Some(Clause::new(Role::Frame, Some(format!("assignable {list};")).filter(|text| text.len() <= LONGEST_CLAUSE)))
    }

    fn location(&self, slot: Slot, object: &Object) -> Option<String> {
        let Object::Path(root, fields) = object else { return None };
        let select = |receiver, id: &FieldId| {
            Term::new(Kind::Field { name: field(self.db, *id).name, is_final: true }, [receiver])
        };
        let start = match root {
            Root::This => Term::leaf(Kind::This),
            Root::Parameter(index) => Term::leaf(Kind::Parameter(self.code.parameters.get(*index as usize)?.name)),
            Root::Statics => Term::atom(""),
        };
        let object = fields.iter().fold(start, select);
        match slot {
            Slot::Field(id) if !field(self.db, id).flags.intersects(Flags::GHOST | Flags::MODEL) => {
                Some(self.printer().print(&select(object, &id)))
            }
            Slot::Elements(_) => Some(self.printer().print(&object) + "[*]"),
            _ => None,
        }
    }

    fn measure(&self) -> Option<Clause> {
        let is_own_call = |expr: &jvouch_semantics::tree::Expr| matches!(&expr.kind, ExprKind::Call(call) if call.method == self.declared.id);
        let recurs = self.code.block.statements.iter().any(|it| Part::Stmt(it).has_expr(&mut |expr| is_own_call(expr)));
        let integers = || self.code.parameters.iter().filter(|it| it.ty.is_integral()).map(|it| it.name);
        let differences = integers().tuple_combinations().map(|(low, high)| format!("{high} - {low}"));
        let measures = integers().map(|name| name.to_string()).chain(differences).take(3);
        recurs.then(|| Clause::new(Role::Measure, measures.map(|measure| format!("measured_by {measure};"))))
    }

    fn loop_clauses(&self, guess: &LoopGuess, printer: Printer) -> Vec<Clause> {
        let is_assigned = |local| self.code.block.statements.iter().any(|it| assigns_local(Part::Stmt(it), local));
        let reassigned: Vec<_> =
            self.code.parameters.iter().filter(|it| is_assigned(it.id)).map(|it| it.name).collect();
        let (printer, offset) =
            (Printer { reassigned: &reassigned, ..printer }, locate(self.db, guess.span).1.start().into());
        let clause = |role, word, forms: &[Term]| {
            self.clause(
                role,
                word,
                &forms.iter().map(|form| LoopGuess::named(form, &self.locals)).collect_vec(),
                printer,
            )
        };
        let invariants =
            guess.invariants.iter().map(|forms| clause(Role::LoopInvariant(offset), "loop_invariant", forms));
        invariants
            .chain([clause(Role::LoopMeasure(offset), "decreases", std::slice::from_ref(&guess.measure))])
            .collect()
    }
}

/// No caller could prove a precondition about a class's own tables.
fn reads_statics(term: &Term) -> bool {
    match term.parts() {
        (Kind::Field { .. }, [receiver]) if matches!(receiver.kind(), Kind::Atom(_)) => true,
        (_, operands) => operands.iter().any(reads_statics),
    }
}

/// The values that a conditional chooses from, each with when it does.
fn choices(guard: Term, value: &Term) -> Vec<(Term, Term)> {
    match value.parts() {
        (Kind::Conditional, [condition, then, otherwise]) => {
            [choices(guard.binary(And, condition), then), choices(guard.binary(And, &condition.not()), otherwise)]
                .concat()
        }
        _ => vec![(guard, value.clone())],
    }
}

/// With no condition said twice, and plain `true` if two of them contradict each other.
fn implication(guard: &Term, fact: &Term) -> Term {
    if let (Kind::Binary(Implies, _), [inner, fact]) = fact.parts() {
        return implication(&guard.binary(And, inner), fact);
    }
    let mut conditions = Vec::new();
    for condition in guard.conjuncts() {
        if conditions.contains(&condition.not()) {
            return Term::atom(true);
        } else if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    Term::all(conditions).binary(Implies, fact)
}

/// The condition without those of its alternatives that no spec can say, if any is left.
fn known_alternatives(condition: &Term) -> Option<Term> {
    match condition.parts() {
        _ if condition.is_closed() => Some(condition.clone()),
        (Kind::Binary(Or, _), sides) => {
            sides.iter().filter_map(known_alternatives).reduce(|all, it| all.binary(Or, &it))
        }
        _ => None,
    }
}

/// When a normal return takes this path. What is unknown is left out, and the proof decides whether it mattered.
fn guard(state: &State) -> Term {
    let conditions = state.path.iter().filter(|(_, why)| *why != Reason::NotThrown).flat_map(|(it, _)| it.conjuncts());
    let conditions: Vec<_> = conditions.map(|it| known_alternatives(&it).unwrap_or(it)).collect();
    let is_pinned = |subject: &Term| {
        conditions.iter().any(|it| matches!(it.parts(), (Kind::Binary(Equal, _), [left, _]) if left == subject))
    };
    let is_idle = |it: &Term| matches!(it.parts(), (Kind::Binary(NotEqual, _), [left, _]) if is_pinned(left));
    let is_sure = state.branches(0).conjuncts().iter().all(|it| known_alternatives(it).is_some());
    Term::all(conditions.iter().filter(|it| !is_idle(it) && (it.is_closed() || !is_sure)).cloned())
}

/// Signs, nullness and array bounds of the fields that only the class itself can write.
pub(crate) fn class_invariants(db: &dyn Db, class: &Class) -> Vec<Clause> {
    let fields = (0..)
        .zip(&class.fields)
        .filter(|(_, it)| it.flags.contains(Flags::PRIVATE) && !it.flags.intersects(Flags::STATIC | Flags::IMPLICIT));
    let nullable = fields.clone().filter(|(index, it)| {
        it.ty.is_reference() && !is_non_null_field(db, FieldId { class: class.id, index: *index })
    });
    let integers = fields
        .clone()
        .map(|(_, it)| it)
        .filter(|it| matches!(it.ty, Type::Primitive(Primitive::Int | Primitive::Long)));
    let arrays = fields.map(|(_, it)| it).filter(|it| matches!(it.ty, Type::Array(_)));
    let mut forms: Vec<Vec<String>> = nullable.map(|(_, it)| vec![format!("{} != null", it.name)]).collect();
    forms.extend(integers.clone().map(|it| vec![format!("{} > 0", it.name), format!("{} >= 0", it.name)]));
    forms.extend(
        integers
            .cartesian_product(arrays)
            .map(|(index, array)| vec![format!("{} <= {}.length", index.name, array.name)]),
    );
    let clause = |forms: Vec<String>| {
        Clause::new(Role::ClassInvariant, forms.iter().map(|form| format!("private invariant {form};")))
    };
    forms.into_iter().take(MOST_POSTCONDITIONS).map(clause).collect()
}
