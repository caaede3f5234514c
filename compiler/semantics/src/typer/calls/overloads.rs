//! Overload resolution: which candidates apply, in three phases.

use smallvec::SmallVec;

use super::*;

/// What a call gives to choose a method by.
pub(in crate::typer) struct Invocation<'a> {
    /// The type whose members the candidates are.
    pub site: &'a Type,
    pub type_arguments: &'a [Type],
    pub arguments: &'a [Operand],
    /// The class's own arguments in `site` are its variables, and are to be inferred.
    pub is_diamond: bool,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Strict,
    Loose,
    VariableArity,
}

/// A method that takes the arguments, whose bounds are in force.
pub(in crate::typer) struct Applicable {
    pub method: MethodId,
    pub view: Substitution,
    pub variables: Arc<[Type]>,
    pub diamond: Option<ClassType>,
    pub is_variable_arity: bool,
    pub is_unchecked: bool,
    /// What it throws where it stands for several abstract methods.
    pub merged_throws: Option<Vec<Type>>,
    pub deferred: Vec<Deferred>,
}

pub(in crate::typer) enum Failure {
    Inapplicable,
    Ambiguous(MethodId, MethodId),
}

impl Phase {
    fn admits(self, method: &Method, count: usize) -> bool {
        match self {
            Phase::VariableArity => method.flags.contains(Flags::VARARGS) && count + 1 >= method.parameters.len(),
            _ => method.parameters.len() == count,
        }
    }

    /// The declared type that the argument at `index` is passed as.
    pub(super) fn parameter(self, method: &Method, index: usize) -> &Type {
        match method.parameters.last().filter(|_| self == Phase::VariableArity && index + 1 >= method.parameters.len())
        {
            Some(last) => last.ty.element().unwrap_or(&Type::Error),
            None => method.parameters.get(index).map_or(&Type::Error, |it| &it.ty),
        }
    }
}

impl<'db> Typer<'db> {
    /// Chooses among candidates that are all accessible.
    pub(in crate::typer) fn choose(
        &self,
        candidates: &[&'db Method],
        invocation: &Invocation,
    ) -> Result<Applicable, Failure> {
        let was_probing = self.is_probing.replace(true);
        let chosen = self.choose_by_phase(candidates, invocation);
        self.is_probing.set(was_probing);
        chosen
    }

    /// The body of an implicit lambda takes no part in choosing: `f(g(x -> e))` chooses `f` without looking at `e`.
    /// It does count for inference, so it is checked between the choice and the bounds of what was chosen.
    /// None if it does not fit after all, which is reported.
    fn choose_then_settle(
        &mut self,
        candidates: &[&'db Method],
        invocation: &Invocation,
    ) -> Result<Option<Applicable>, Failure> {
        let snapshot = self.types.snapshot();
        let chosen = self.choose(candidates, invocation);
        self.types.rollback(snapshot);
        let Applicable { method, is_variable_arity, merged_throws, .. } = chosen?;
        let method = self.types.method(method);
        let phase = if is_variable_arity { Phase::VariableArity } else { Phase::Loose };
        for (index, argument) in invocation.arguments.iter().enumerate() {
            // In `f(same(g(x -> e)))` the lambda waits until `f` is chosen too.
            let is_passed_on = invocation.type_arguments.is_empty()
                && matches!(phase.parameter(method, index), Type::Variable(it) if it.owner == GenericOwner::Method(method.id));
            if !is_passed_on {
                self.settle(argument);
            }
        }
        let applicable = self.committing(invocation.span, || self.attempt(method, invocation, phase));
        Ok(applicable.map(|it| Applicable { merged_throws, ..it }).map_err(|mismatch| self.report(mismatch)).ok())
    }

    fn choose_by_phase(&self, candidates: &[&'db Method], invocation: &Invocation) -> Result<Applicable, Failure> {
        for phase in [Phase::Strict, Phase::Loose, Phase::VariableArity] {
            let mut admitted: SmallVec<[&Method; 8]> =
                candidates.iter().copied().filter(|it| phase.admits(it, invocation.arguments.len())).collect();
            if admitted.len() > 1 {
                admitted.retain(|method| self.probe(method, invocation, phase));
            } else if phase == Phase::Strict {
                continue;
            }
            let (method, equivalents) = match admitted[..] {
                [] => continue,
                [only] => (only, Vec::new()),
                _ => self.most_specific(&admitted, invocation, phase)?,
            };
            if let Ok(mut applicable) = self.committing(invocation.span, || self.attempt(method, invocation, phase)) {
                if !equivalents.is_empty() {
                    applicable.merged_throws = self.merged_throws(&applicable, equivalents, invocation.site);
                }
                return Ok(applicable);
            }
        }
        Err(Failure::Inapplicable)
    }

    fn merged_throws(&self, applicable: &Applicable, mut methods: Vec<MethodId>, site: &Type) -> Option<Vec<Type>> {
        methods.insert(0, applicable.method);
        applicable.variables.is_empty().then(|| self.types.common_throws(site, &methods, &applicable.view))
    }

    fn probe(&self, method: &Method, invocation: &Invocation, phase: Phase) -> bool {
        let snapshot = self.types.snapshot();
        let applies = self.attempt(method, invocation, phase).is_ok();
        self.types.rollback(snapshot);
        applies
    }

    /// The method's types as a member of the site, with fresh variables for what is to be inferred.
    pub(super) fn instantiate(&self, method: &Method, invocation: &Invocation) -> Applicable {
        let mut view = self.types.method_view(invocation.site, method);
        let mut variables = no_variables();
        let diamond = invocation.site.as_class().filter(|_| invocation.is_diamond).map(|class| {
            let own = self.types.class(class.class).type_parameters.len();
            variables = self.types.fresh_variables(self.types.class_variables(class.class).take(own));
            let inferred =
                ClassType::new(class.class, variables.iter().chain(class.arguments().iter().skip(own)).cloned());
            view = Substitution::of_class(inferred.clone());
            inferred
        });
        if !method.type_parameters.is_empty() && !view.erases {
            let mut arguments: Arc<[Type]> = invocation.type_arguments.into();
            if arguments.is_empty() {
                let owner = GenericOwner::Method(method.id);
                arguments = self.types.fresh_variables(
                    (0..method.type_parameters.len() as u32).map(|index| TypeVariable { owner, index }),
                );
                variables = if variables.is_empty() {
                    arguments.clone()
                } else {
                    variables.iter().chain(arguments.iter()).cloned().collect()
                };
            }
            view.method = Some((method.id, arguments));
        }
        self.types.declare_bounds(&variables, &view);
        let (is_variable_arity, is_unchecked, merged_throws, deferred) = (false, false, None, Vec::new());
        Applicable {
            method: method.id,
            view,
            variables,
            diamond,
            is_variable_arity,
            is_unchecked,
            merged_throws,
            deferred,
        }
    }

    /// Leaves bounds behind whether it succeeds or not.
    fn attempt(&self, method: &Method, invocation: &Invocation, phase: Phase) -> Result<Applicable, Mismatch> {
        let mut applicable = self.instantiate(method, invocation);
        let context = if phase == Phase::Strict { Context::Strict } else { Context::Loose };
        let (fit, is_unchecked) = self.types.watch_unchecked(|| {
            self.check_type_arguments(method, &applicable.view, invocation)?;
            for (index, argument) in invocation.arguments.iter().enumerate() {
                let target = self.types.substitute(&applicable.view, phase.parameter(method, index));
                self.fits(argument, &target, context, &mut applicable.deferred)?;
            }
            self.incorporated(invocation.span)
        });
        fit?;
        if !applicable.variables.is_empty() {
            method.throws.iter().for_each(|it| self.types.mark_thrown(&self.types.substitute(&applicable.view, it)));
        }
        Ok(Applicable { is_variable_arity: phase == Phase::VariableArity, is_unchecked, ..applicable })
    }

    fn check_type_arguments(&self, method: &Method, view: &Substitution, invocation: &Invocation) -> Fit {
        if invocation.type_arguments.is_empty() || view.method.is_none() {
            return Ok(());
        }
        let whole_call = |mismatch| Mismatch { blames_call: true, ..mismatch };
        if invocation.type_arguments.len() != method.type_parameters.len() {
            let reason = || format!("it takes {} type arguments", method.type_parameters.len());
            return self.mismatch(invocation.span, reason).map_err(whole_call);
        }
        for (argument, parameter) in invocation.type_arguments.iter().zip(&method.type_parameters) {
            if !parameter
                .bounds
                .iter()
                .all(|it| self.types.is_subtype_unchecked(argument, &self.types.substitute(view, it)))
            {
                let reason = || format!("{} is not within the bounds of {}", self.show(argument), parameter.name);
                return self.mismatch(invocation.span, reason).map_err(whole_call);
            }
        }
        Ok(())
    }

    /// Why the method does not apply, if it takes as many arguments.
    pub(in crate::typer) fn explain(&self, method: &Method, invocation: &Invocation) -> Option<Mismatch> {
        let phase = [Phase::VariableArity, Phase::Loose]
            .into_iter()
            .find(|it| it.admits(method, invocation.arguments.len()))?;
        let snapshot = self.types.snapshot();
        let mismatch = self.attempt(method, invocation, phase).err();
        self.types.rollback(snapshot);
        mismatch
    }

    /// Chooses a method, or reports at `name_span` why none can be chosen. The candidates must not be empty.
    pub(super) fn resolve(
        &mut self,
        candidates: &[&'db Method],
        is_accessible: impl Fn(&Self, &Method) -> bool,
        invocation: &Invocation,
        name_span: Span,
    ) -> Option<Applicable> {
        let accessible: SmallVec<[&Method; 8]> =
            candidates.iter().copied().filter(|it| is_accessible(self, it)).collect();
        let chosen = match invocation.arguments.iter().any(|it| self.is_unsettled(it)) {
            true => self.choose_then_settle(&accessible, invocation),
            false => self.choose(&accessible, invocation).map(Some),
        };
        let is_in_doubt =
            |it: &Operand| it.has_error() || matches!(it, Operand::Typed(it) if self.types.is_partly_unknown(&it.ty));
        let takes_error = |id: MethodId| self.types.method(id).parameters.iter().any(|it| it.ty.has_error());
        let failure = match chosen {
            Ok(applicable) => return applicable,
            Err(_) if invocation.arguments.iter().any(is_in_doubt) => return None,
            Err(Failure::Ambiguous(one, other)) if takes_error(one) || takes_error(other) => return None,
            Err(failure) => failure,
        };
        let show = |id: MethodId| self.types.display_method(self.types.method(id));
        if let Failure::Ambiguous(one, other) = failure {
            let message = format!("the call is ambiguous: both {} and {} match", show(one), show(other));
            self.error(name_span, message);
        } else if let Ok(Applicable { method, .. }) = self.choose(candidates, invocation) {
            self.error(name_span, self.denied(&show(method), method.class, self.types.method(method).flags));
        } else if !self.types.is_partly_unknown(invocation.site) {
            self.report_inapplicable(candidates, invocation, name_span);
        }
        None
    }

    fn report_inapplicable(&mut self, candidates: &[&Method], invocation: &Invocation, name_span: Span) {
        let given = invocation.arguments.iter().map(|it| self.show_operand(it)).collect::<Vec<_>>().join(", ");
        let kind = if candidates[0].is_constructor() { "constructor" } else { "method" };
        let mut near: Vec<_> = candidates.iter().filter_map(|it| Some((*it, self.explain(it, invocation)?))).collect();
        let cannot_apply =
            |method| format!("{kind} {} cannot be applied to ({given})", self.types.display_method(method));
        let message = match (near.pop(), candidates) {
            (Some((_, mismatch)), _) if near.is_empty() && !mismatch.blames_call => return drop(self.report(mismatch)),
            (Some((method, mismatch)), _) if near.is_empty() => {
                format!("{}: {}", cannot_apply(method), mismatch.reason)
            }
            (None, [only]) => format!("{}: the number of arguments differs", cannot_apply(only)),
            _ if candidates[0].is_constructor() => {
                format!(
                    "no suitable constructor found for {}({given})",
                    self.types.display_class(candidates[0].id.class)
                )
            }
            _ => format!("no suitable method found for {}({given})", candidates[0].name),
        };
        let notes = candidates.iter().filter(|_| candidates.len() > 1).take(12).map(|method| {
            let reason =
                self.explain(method, invocation).map_or("the number of arguments differs".into(), |it| it.reason);
            format!("{} does not apply: {reason}", self.types.display_method(method))
        });
        let notes = notes.collect();
        self.error(name_span, message);
        if let Some(diagnostic) = self.diagnostics.last_mut().filter(|it| it.span == name_span) {
            diagnostic.notes = notes;
        }
    }
}
