//! Chooses the most specific of several applicable methods.

use super::overloads::Phase;
use super::*;
use crate::typer::branches::Choice;
use crate::typer::operands::Function;
use crate::types::FunctionType;

impl<'db> Typer<'db> {
    /// The method, and the other abstract ones with its signature that it stands for.
    pub(super) fn most_specific(
        &self,
        applicable: &[&'db Method],
        invocation: &Invocation,
        phase: Phase,
    ) -> Result<(&'db Method, Vec<MethodId>), Failure> {
        let beats = |one: &Method, other: &Method| {
            self.is_as_specific(one, other, invocation, phase) && !self.is_as_specific(other, one, invocation, phase)
        };
        let mut best: Vec<&Method> = Vec::new();
        for method in applicable {
            if !best.iter().any(|it| beats(it, method)) {
                best.retain(|it| !beats(method, it));
                best.push(method);
            }
        }
        if let [only] = best[..] {
            return Ok((only, Vec::new()));
        }
        // Any of several abstract methods will do. This order gives the one that javac names.
        best.sort_by_cached_key(|it| self.types.is_interface(it.id.class).then(|| self.types.precedence(it.id.class)));
        best.swap(0, 1);
        let chosen = self.preferred(&best, invocation.site).ok_or(Failure::Ambiguous(best[0].id, best[1].id))?;
        let others = best.iter().filter(|it| it.id != chosen.id && is_abstract(chosen));
        Ok((chosen, others.map(|it| it.id).collect()))
    }

    /// Among methods with one signature: the only concrete one, or else one whose result suits all.
    fn preferred(&self, methods: &[&'db Method], site: &Type) -> Option<&'db Method> {
        let views: Vec<Substitution> = methods.iter().map(|it| self.types.method_view(site, it)).collect();
        let all = || methods.iter().copied().zip(&views);
        let first = all().next()?;
        if !all().all(|it| self.types.is_subsignature(it, first) || self.types.is_subsignature(first, it)) {
            return None;
        }
        let erased =
            |method: &Method| method.parameters.iter().map(|it| self.types.erasure(&it.ty)).collect::<Vec<_>>();
        if let Some(twin) = methods[1..].iter().find(|it| it.id.class == first.0.id.class) {
            // Two with one erasure have had their error where they are declared.
            return (erased(twin) == erased(first.0)).then_some(first.0);
        }
        match methods.iter().filter(|it| !is_abstract(it)).collect::<Vec<_>>()[..] {
            [] => {}
            [concrete] => return Some(concrete),
            _ => return None,
        }
        let has_best_result = |one: (&Method, &Substitution), other: (&Method, &Substitution)| {
            let theirs = self.types.adapt(other, one).map(|view| self.types.substitute(&view, &other.0.result));
            theirs.is_some_and(|it| self.types.is_subtype(&self.types.substitute(one.1, &one.0.result), &it))
        };
        let stands_for_all = |strictly: bool| {
            all().find(|one| {
                all().all(|other| {
                    let suits = if strictly {
                        has_best_result(*one, other)
                    } else {
                        self.types.is_result_substitutable(*one, other)
                    };
                    suits && self.types.is_subsignature(*one, other)
                })
            })
        };
        stands_for_all(true).or_else(|| stands_for_all(false)).map(|it| it.0)
    }

    fn is_as_specific(&self, one: &Method, other: &Method, invocation: &Invocation, phase: Phase) -> bool {
        let snapshot = self.types.snapshot();
        let own_view = self.types.with_bounds_in_view(self.types.method_view(invocation.site, one), one);
        let their_view = self.instantiate(other, &Invocation { type_arguments: &[], ..*invocation }).view;
        let count = invocation.arguments.len().max(one.parameters.len()).max(other.parameters.len());
        let holds = (0..count).all(|index| {
            let own = self.types.substitute(&own_view, phase.parameter(one, index));
            let own = self.types.lower_bound(&own).unwrap_or(own);
            let theirs = self.types.substitute(&their_view, phase.parameter(other, index));
            self.is_better_target(&own, &theirs, invocation.arguments.get(index))
        });
        let holds = holds && self.types.incorporate();
        self.types.rollback(snapshot);
        holds
    }

    fn is_better_target(&self, one: &Type, other: &Type, argument: Option<&Operand>) -> bool {
        match argument.filter(|it| self.is_explicit_function(it)) {
            Some(argument) if self.are_unrelated_functions(one, other) => self.is_better_function(one, other, argument),
            _ if matches!(other, Type::Spec(_)) => self.types.is_strictly_convertible(one, other),
            _ => self.types.is_subtype_without_capture(one, other),
        }
    }

    fn are_unrelated_functions(&self, one: &Type, other: &Type) -> bool {
        one.class_id().zip(other.class_id()).is_some_and(|(one, other)| {
            let are_related = self.types.is_subclass(one, other) || self.types.is_subclass(other, one);
            !are_related && self.types.is_functional_interface(one) && self.types.is_functional_interface(other)
        })
    }

    /// Whether it is made of lambdas and references that need no parameter types from their target.
    fn is_explicit_function(&self, operand: &Operand) -> bool {
        matches!(operand, Operand::Function(_) | Operand::Branches(_)) && !operand.is_stuck()
    }

    fn is_better_function(&self, one: &Type, other: &Type, argument: &Operand) -> bool {
        let function_of = |ty: &Type| self.types.function_type(ty.as_class()?);
        let Some((own, theirs)) = function_of(one).zip(function_of(other)) else { return false };
        let Some(captured) = function_of(&self.types.capture(one.clone())) else { return false };
        let variables = |function: &FunctionType| self.types.method_variables(function.methods[0]);
        let renaming = Substitution::default().with_method(theirs.methods[0], variables(&own));
        let renamed = |ty: &Type| self.types.substitute(&renaming, ty);
        let is_generic_alike = !(own.is_generic || theirs.is_generic) || {
            let [one, other] = [&own, &theirs].map(|it| self.types.method(it.methods[0]));
            self.types.adapt((other, &Substitution::default()), (one, &Substitution::default())).is_some()
        };
        let same_parameter = |index: usize| {
            let wanted = renamed(&theirs.parameters[index]);
            let hides_variable =
                own.is_generic && !self.types.is_proper(&wanted) && own.parameters[index].any(&mut Type::is_variable);
            !hides_variable
                && self.types.is_subtype(&wanted, &captured.parameters[index])
                && self.types.is_same_type(&own.parameters[index], &wanted)
        };
        is_generic_alike
            && own.parameters.len() == theirs.parameters.len()
            && (0..own.parameters.len()).all(same_parameter)
            && self.is_better_result(&captured.result, &renamed(&theirs.result), argument)
    }

    fn is_better_result(&self, one: &Type, other: &Type, argument: &Operand) -> bool {
        let differ_in_boxing = one.is_primitive() != other.is_primitive();
        match argument {
            // javac looks into a conditional, but not into a switch.
            Operand::Branches(branches) if matches!(branches.choice, Choice::Switch(_)) => false,
            Operand::Branches(branches) => branches.results.iter().all(|it| self.is_better_result(one, other, it)),
            Operand::Typed(_) | Operand::Call(_) => false,
            _ if other.is_void() || one.is_void() => other.is_void(),
            Operand::Function(Function::Reference(reference)) if differ_in_boxing => {
                reference.gives_primitive(&self.types) == one.is_primitive()
            }
            Operand::Function(Function::Reference(_)) => self.types.is_subtype_without_capture(one, other),
            Operand::Function(Function::Lambda(lambda)) => lambda.with_results(|results| match results {
                [_, ..] if self.are_unrelated_functions(one, other) => {
                    results.iter().all(|it| self.is_better_function(one, other, it))
                }
                [_, ..] if differ_in_boxing => results
                    .iter()
                    .all(|it| matches!(it, Operand::Typed(expr) if expr.ty.is_primitive()) == one.is_primitive()),
                _ => self.types.is_subtype_without_capture(one, other),
            }),
        }
    }
}

fn is_abstract(method: &Method) -> bool {
    method.flags.intersects(Flags::ABSTRACT | Flags::DEFAULT)
}
