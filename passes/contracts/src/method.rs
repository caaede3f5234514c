//! The contract of a method: its own spec cases and those that it inherits.

use jvouch_semantics::model::{ClassId, Constant, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{
    Arith, Db, MethodKey, class, class_specs, field, implementation, method, method_specs, options, overridden_methods,
};

use crate::enclosing_classes;
use crate::nullness::{Nullness, method_nullness};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContractCase {
    /// The method that the case was written for.
    pub owner: MethodId,
    pub spec: SpecCase,
    /// Whether meeting this case's precondition is enough to allow a call.
    pub admits: bool,
    /// The values of its `old` clauses that run a function. See [`crate::applied_function`].
    pub applications: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contract {
    /// The method's own cases come before the inherited ones.
    pub cases: Vec<ContractCase>,
    /// Whether a user wrote any of it, here or on a method that this one overrides.
    pub by_user: bool,
    /// Whether it is the built-in contract of a JDK method.
    pub built_in: bool,
    /// Whether it is declared to write nothing. Its code must keep to that.
    pub is_pure: bool,
    pub is_helper: bool,
    /// Its result depends on its arguments alone.
    pub is_stateless: bool,
    pub is_two_state: bool,
    /// Whether some clause has an error, in which case nothing may be concluded from the contract.
    pub is_broken: bool,
    pub nullness: Nullness,
    /// The overridden methods whose callers do not see this one's precondition.
    pub unguarded: Vec<MethodId>,
    /// The overridden JDK methods whose contracts mention ghost state. This method's code cannot update that state, so
    /// it does not inherit those cases.
    pub modelled: Vec<MethodId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    pub code: Arith,
    pub spec: Arith,
}

pub fn contract(db: &dyn Db, id: MethodId) -> &Contract {
    contract_query(db, id.key(db))
}

fn has_built_in_sidecar(db: &dyn Db, id: ClassId) -> bool {
    let mut declarations = jvouch_semantics::class_declarations(db, id).iter();
    declarations.any(|it| it.source == SpecSource::BuiltIn) && !crate::is_seen(db, id)
}

#[salsa::tracked]
fn contract_query(db: &dyn Db, key: MethodKey) -> Contract {
    let id = key.id(db);
    let mut family: Vec<MethodId> = [id].into_iter().chain(overridden_methods(db, id).iter().copied()).collect();
    drop_replaced(db, &mut family);
    let by_user = family.iter().any(|it| has_user_spec(db, *it));
    // A library that has built-in specs is trusted to keep them, as the JDK is.
    let in_jdk = crate::is_in_jdk(db, id.class) || has_built_in_sidecar(db, id.class);
    let binding = || family.iter().filter(|it| in_jdk || has_user_spec(db, **it)).map(|it| method_specs(db, *it));
    let inherits = |modifier| binding().any(|specs| specs.modifiers.contains(modifier));

    let mut cases = Vec::new();
    let mut modelled = Vec::new();
    for &owner in &family {
        let specs = method_specs(db, owner);
        for spec in &specs.cases {
            let is_built_in = spec.source == SpecSource::BuiltIn;
            if is_built_in && !in_jdk && mentions_ghost_state(db, spec) {
                modelled.push(owner);
            } else {
                let (admits, applications) = (!is_built_in || (in_jdk && !by_user), crate::applications(db, spec));
                cases.push(ContractCase { owner, spec: spec.clone(), admits, applications });
            }
        }
        if let Some(span) = jvouch_semantics::name_span(db, Owner::Method(owner))
            && owner != id
            && admits_every_call(db, owner)
        {
            let spec = SpecCase { behavior: Behavior::Any, clauses: Vec::new(), source: SpecSource::Source, span };
            cases.push(ContractCase { owner, spec, admits: true, applications: Vec::new() });
        }
    }

    modelled.dedup();
    if !in_jdk && by_user {
        crate::definition::define_by_body(db, id, &mut cases);
    }
    let nullness = method_nullness(db, id, overridden_methods(db, id));
    let asks = by_user && asks_anything(&cases, &nullness);
    let is_pure = family.iter().any(|it| (in_jdk || has_user_spec(db, *it)) && is_marked_pure(db, *it));
    Contract {
        by_user,
        built_in: in_jdk && binding().any(|specs| specs.source == Some(SpecSource::BuiltIn) && says_anything(specs)),
        is_pure,
        is_helper: is_marked_helper(db, id) && (is_pure || !stands_in_for_plain_method(db, id)),
        is_stateless: inherits(SpecModifiers::NO_STATE),
        is_two_state: inherits(SpecModifiers::TWO_STATE) && method(db, id).flags.contains(Flags::MODEL),
        is_broken: family.iter().any(|it| !method_specs(db, *it).diagnostics.iter().all(|it| it.code.is_warning())),
        nullness,
        unguarded: family[1..].iter().copied().filter(|it| asks && !inherits_user_spec(db, *it)).collect(),
        modelled,
        cases,
    }
}

fn asks_anything(cases: &[ContractCase], nullness: &Nullness) -> bool {
    cases.iter().any(|case| case.admits && !case.is_built_in() && case.requires().next().is_some())
        || nullness.parameters.contains(&true)
}

/// A built-in spec replaces those of the JDK methods that its method overrides.
fn drop_replaced(db: &dyn Db, family: &mut Vec<MethodId>) {
    let is_built_in = |id: MethodId| says_anything(method_specs(db, id)) && !has_user_spec(db, id);
    let replacing: Vec<MethodId> = family.iter().copied().filter(|it| is_built_in(*it)).collect();
    family.retain(|it| !is_built_in(*it) || !replacing.iter().any(|below| overridden_methods(db, *below).contains(it)));
}

fn is_marked_pure(db: &dyn Db, id: MethodId) -> bool {
    let is_pure_class =
        || !method(db, id).is_static() && class_specs(db, id.class).modifiers.contains(SpecModifiers::PURE);
    method_specs(db, id).modifiers.contains(SpecModifiers::PURE) || is_pure_class()
}

fn is_marked_helper(db: &dyn Db, id: MethodId) -> bool {
    method_specs(db, id).modifiers.contains(SpecModifiers::HELPER)
}

/// Whether the method overrides or implements one that is not a `helper`. Callers of that one assume that the
/// invariants hold again after the call.
fn stands_in_for_plain_method(db: &dyn Db, id: MethodId) -> bool {
    let is_implemented_in = |subclass: ClassId| {
        let above = crate::supertypes(db, subclass).iter().filter_map(|it| class(db, *it));
        let mut namesakes = above.flat_map(|it| &it.methods).filter(|it| it.name == method(db, id).name);
        namesakes.any(|it| !is_marked_helper(db, it.id) && implementation(db, subclass, it.id) == Some(id))
    };
    let declared = method(db, id);
    !declared.is_constructor()
        && !declared.flags.intersects(Flags::STATIC | Flags::PRIVATE)
        && (overridden_methods(db, id).iter().any(|it| !is_marked_helper(db, *it))
            || crate::descendants(db, id.class).iter().copied().any(is_implemented_in))
}

fn says_anything(specs: &MethodSpecs) -> bool {
    !specs.cases.is_empty() || specs.modifiers.contains(SpecModifiers::PURE)
}

fn has_user_spec(db: &dyn Db, id: MethodId) -> bool {
    let specs = method_specs(db, id);
    if specs.source.is_none() && crate::is_source(db, id.class) && is_marked_pure(db, id) {
        return true;
    }
    let is_written = says_anything(specs) || !specs.diagnostics.is_empty();
    is_written
        && (specs.source != Some(SpecSource::BuiltIn) || specs.cases.iter().any(|it| it.source != SpecSource::BuiltIn))
}

fn inherits_user_spec(db: &dyn Db, id: MethodId) -> bool {
    has_user_spec(db, id) || overridden_methods(db, id).iter().any(|it| has_user_spec(db, *it))
}

/// A method that is only `pure` has the precondition `true`, which its overriders inherit.
fn admits_every_call(db: &dyn Db, id: MethodId) -> bool {
    let has_cases = |id| method_specs(db, id).cases.iter().any(|it| it.source != SpecSource::BuiltIn);
    has_user_spec(db, id) && !has_cases(id) && !overridden_methods(db, id).iter().any(|it| has_cases(*it))
}

fn mentions_ghost_state(db: &dyn Db, case: &SpecCase) -> bool {
    let is_ghost = |id| field(db, id).flags.intersects(Flags::GHOST | Flags::MODEL);
    let writes = |clause: &Clause| matches!(&clause.kind, ClauseKind::Assignable(locations) if !locations.is_empty());
    case.clauses.iter().any(writes)
        || case.clauses.iter().flat_map(Clause::expressions).any(|expr| {
            Part::Expr(expr).has_expr(&mut |it| match &it.kind {
                ExprKind::Field { field, .. } => is_ghost(*field),
                ExprKind::Call(_) => true,
                ExprKind::Spec(spec) => matches!(**spec, SpecExpr::BuiltIn(BuiltIn::Key | BuiltIn::Fresh, _)),
                _ => false,
            })
        })
}

/// The arithmetic modes of a method or, with no method, of the class's other code and clauses.
pub fn arithmetic(db: &dyn Db, class: ClassId, method: Option<MethodId>) -> Arithmetic {
    use SpecModifiers as M;
    let of_classes = enclosing_classes(db, class).map(|it| class_specs(db, it).modifiers);
    let nearest_first: Vec<M> = method.map(|it| method_specs(db, it).modifiers).into_iter().chain(of_classes).collect();
    let pick = |modes: [(M, Arith); 3]| {
        nearest_first.iter().find_map(|written| modes.iter().find(|(it, _)| written.contains(*it))).map(|it| it.1)
    };
    let code = [(M::CODE_JAVA_MATH, Arith::Java), (M::CODE_SAFE_MATH, Arith::Safe), (M::CODE_BIGINT_MATH, Arith::Math)];
    let spec = [(M::SPEC_JAVA_MATH, Arith::Java), (M::SPEC_SAFE_MATH, Arith::Safe), (M::SPEC_BIGINT_MATH, Arith::Math)];
    Arithmetic { code: pick(code).unwrap_or(options(db).arith), spec: pick(spec).unwrap_or(Arith::Math) }
}

impl ContractCase {
    pub fn is_built_in(&self) -> bool {
        self.spec.source == SpecSource::BuiltIn
    }

    pub fn is_exceptional(&self) -> bool {
        self.spec.behavior == Behavior::Exceptional
    }

    pub fn kinds(&self) -> impl Iterator<Item = &ClauseKind> {
        self.spec.clauses.iter().map(|clause| &clause.kind)
    }

    pub fn requires(&self) -> impl Iterator<Item = &Expr> {
        self.kinds().filter_map(|kind| if let ClauseKind::Requires(it) = kind { Some(it) } else { None })
    }

    pub fn ensures(&self) -> impl Iterator<Item = &Expr> {
        self.kinds().filter_map(|kind| if let ClauseKind::Ensures(it) = kind { Some(it) } else { None })
    }

    /// What all its `assignable` clauses list, if it has any.
    pub fn assignable(&self) -> Option<Vec<&Location>> {
        self.locations(|kind| if let ClauseKind::Assignable(it) = kind { Some(it) } else { None })
    }

    pub fn accessible(&self) -> Option<Vec<&Location>> {
        self.locations(|kind| if let ClauseKind::Accessible(it) = kind { Some(it) } else { None })
    }

    fn locations(&self, pick: fn(&ClauseKind) -> Option<&Vec<Location>>) -> Option<Vec<&Location>> {
        let mut lists = self.kinds().filter_map(pick).peekable();
        lists.peek().is_some().then(|| lists.flatten().collect())
    }

    pub fn measure(&self) -> Option<&[Expr]> {
        self.kinds().find_map(|kind| if let ClauseKind::MeasuredBy(it) = kind { Some(&it[..]) } else { None })
    }

    /// The exceptions that its `signals_only` and `signals` clauses name.
    pub fn named_exceptions(&self) -> impl Iterator<Item = &Type> {
        self.kinds().flat_map(|kind| match kind {
            ClauseKind::SignalsOnly(types) => &types[..],
            ClauseKind::Signals { exception, .. } => std::slice::from_ref(exception),
            _ => &[],
        })
    }

    /// The named exceptions that no `signals (E) false` forbids.
    pub fn allowed_exceptions(&self) -> impl Iterator<Item = &Type> {
        let never = ExprKind::Constant(Constant::Boolean(false));
        self.named_exceptions().filter(move |named| !self.kinds().any(|kind| matches!(kind, ClauseKind::Signals { exception, condition, .. } if exception == *named && condition.kind == never)))
    }

    /// The objects whose states its linear parts name, each with whether the part is in a postcondition.
    pub fn linear_targets(&self) -> Vec<(&Expr, bool)> {
        let conditions = self.requires().map(|it| (it, false)).chain(self.ensures().map(|it| (it, true)));
        let mut targets = Vec::new();
        for (condition, is_post) in conditions {
            let atoms = crate::as_description(condition).into_iter().flat_map(|it| &it.linear).flat_map(Formula::atoms);
            targets.extend(atoms.filter(|(it, _)| !crate::is_immutable(&it.ty)).map(|(it, _)| (it, is_post)));
        }
        targets
    }
}

impl Contract {
    /// The topmost `measured_by` clause, since callers through a supertype see no other.
    pub fn measure(&self) -> Option<(&ContractCase, &[Expr])> {
        self.cases.iter().rev().find_map(|case| Some((case, case.measure()?)))
    }

    pub fn ensures(&self) -> impl Iterator<Item = &Expr> {
        self.cases.iter().flat_map(ContractCase::ensures)
    }

    /// Whether callers must prove a `requires` that a user wrote.
    pub fn has_precondition(&self) -> bool {
        self.cases.iter().any(|case| case.admits && !case.is_built_in() && case.requires().next().is_some())
    }

    /// Whether callers reason from the contract alone. If not, they may inline the body.
    pub fn means_contract(&self) -> bool {
        let is_type_like = |case: &ContractCase| case.requires().any(|it| crate::as_description(it).is_some());
        let promises = |case: &ContractCase| case.ensures().next().is_some() || is_type_like(case);
        self.cases.iter().any(|case| !case.is_built_in() && promises(case))
    }

    /// Whether some postcondition says what the result equals.
    pub fn fixes_result(&self) -> bool {
        self.ensures().any(|it| crate::defining_value(it).is_some())
    }

    /// The expression that the result equals, if a case with no precondition gives it, or all the cases that return
    /// agree.
    pub fn sure_result(&self) -> Option<&Expr> {
        let mut values = self
            .cases
            .iter()
            .filter(|it| !it.is_exceptional())
            .map(|it| (it, it.ensures().find_map(crate::defining_value)));
        let unconditional = values.clone().find_map(|(case, value)| value.filter(|_| case.requires().next().is_none()));
        let first = values.next()?.1.filter(|first| values.all(|it| it.1.is_some_and(|it| it.kind == first.kind)));
        unconditional.or(first)
    }

    /// Whether the method is pure, or each case that allows a call says what it may write.
    pub fn has_frame(&self) -> bool {
        let mut admitting = self.cases.iter().filter(|case| case.admits).peekable();
        self.is_pure || admitting.peek().is_some() && admitting.all(|case| self.frame_of(case).is_some())
    }

    /// The locations that a case may write, if it says. A built-in case that describes misuse of the JDK writes
    /// nothing.
    pub fn frame_of<'a>(&self, case: &'a ContractCase) -> Option<Vec<&'a Location>> {
        if case.is_built_in() && !self.built_in {
            return None;
        }
        case.assignable().or_else(|| (self.is_pure || case.is_built_in() && case.is_exceptional()).then(Vec::new))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.cases.iter().flat_map(|case| &case.spec.clauses).flat_map(Clause::expressions)
    }
}
