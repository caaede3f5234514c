//! `instanceof`, patterns, and the scopes of the variables that they declare.

use super::*;

impl Typer<'_> {
    pub(super) fn instance_of(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let mut operand = self.child_expr(node);
        if operand.ty == Type::Spec(SpecType::Element) {
            operand = self.coerce(operand, &Type::class(KNOWN.object));
        } else if !operand.ty.is_reference() {
            operand = self.error_in(
                operand.span,
                format!("instanceof needs a reference, but {} was found", self.show(&operand.ty)),
            );
        }
        let mut pattern = match node.pattern() {
            Some(pattern) => self.pattern(&pattern, &operand.ty, operand.span),
            None => {
                let (ty, span) = (self.child_type(node), node.ty().map_or(span, |it| self.span(&it)));
                self.check_test(&operand.ty, &ty, span, operand.span);
                if !ty.has_error() && !self.types.is_reifiable(&ty) {
                    self.require_level(16, span, "tests for types with arguments");
                }
                Pattern { kind: PatternKind::Type { binding: None, total: false }, ty, span }
            }
        };
        if let PatternKind::Type { total, binding } = &mut pattern.kind {
            if *total
                && binding.is_some()
                && !pattern.ty.is_error()
                && !operand.ty.is_error()
                && operand.ty != Type::Null
            {
                self.require_level(21, span, "patterns that every value matches");
            }
            *total = false;
        }
        Expr::new(ExprKind::InstanceOf { operand: Box::new(operand), pattern: Box::new(pattern) }, Type::BOOLEAN, span)
    }

    /// Checks that a value of type `from` can be tested for `ty`, which is written at `span`.
    fn check_test(&mut self, from: &Type, ty: &Type, span: Span, blamed: Span) {
        if from.is_error() || ty.is_error() || from == ty {
            return;
        }
        if let Err(mismatch) = self.castable(from, ty, blamed) {
            self.report(mismatch);
        } else if !from.is_reference() || !ty.is_reference() {
            self.error(
                span,
                "patterns that convert to or from a primitive type are a preview feature, which is not supported",
            );
        } else if !self.types.is_checked_cast(from, ty) && !self.is_in_spec() {
            self.error_in(blamed, format!("{} cannot be safely cast to {}", self.show(from), self.show(ty)));
        }
    }

    /// Types a pattern for values of type `from`. Its variables are not in scope yet.
    pub(super) fn pattern(&mut self, node: &SyntaxNode, from: &Type, blamed: Span) -> Pattern {
        if let Some(inferred) = node.child(Kind::VarType) {
            self.error(self.span(&inferred), "'var' is allowed only inside a record pattern");
        }
        let pattern = self.nested_pattern(node, from, blamed);
        let mut variables = Vec::new();
        pattern_bindings(&pattern, &mut variables);
        self.report_repeated(&variables);
        pattern
    }

    fn nested_pattern(&mut self, node: &SyntaxNode, from: &Type, blamed: Span) -> Pattern {
        let span = self.span(node);
        if node.kind() == Kind::RecordPattern {
            return self.record_pattern(node, from, blamed);
        }
        if node.kind() == Kind::AnyPattern {
            return Pattern { kind: PatternKind::Type { binding: None, total: true }, ty: from.clone(), span };
        }
        self.check_modifiers(node);
        let ty = self.declared_type(node).unwrap_or_else(|| self.types.project_upward(from));
        self.check_test(from, &ty, span, blamed);
        let variable = self.variable_of(node, node, ty.clone());
        self.check_unique(&variable);
        self.has_bindings = true;
        let total = self.types.is_subtype(&self.types.erasure(from), &self.types.erasure(&ty))
            || from.parts().iter().any(|it| ty.class_id().is_some_and(|class| self.types.inherits(it, class)));
        Pattern { kind: PatternKind::Type { binding: Some(variable).filter(|it| it.name != "_"), total }, ty, span }
    }

    fn record_pattern(&mut self, node: &SyntaxNode, from: &Type, blamed: Span) -> Pattern {
        let span = self.span(node);
        let ty = match self.child_type(node) {
            Type::Class(class) if self.types.class(class.class).kind == ClassKind::Record => {
                Type::Class(if self.types.is_raw(&class) { self.types.narrowed(from, class.class) } else { class })
            }
            Type::Error => Type::Error,
            other => {
                self.error(span, format!("{} is not a record, so a pattern cannot take it apart", self.show(&other))).ty
            }
        };
        self.check_test(from, &ty, span, blamed);
        let accessors = self.accessors(&ty);
        let nodes: Vec<SyntaxNode> = node.children_where(Kind::is_pattern).collect();
        let has_all = nodes.len() == accessors.len();
        let mut components = Vec::new();
        for (index, nested) in nodes.iter().enumerate() {
            let accessor = accessors.get(index);
            let pattern = self.nested_pattern(
                nested,
                accessor.filter(|_| has_all).map_or(&Type::Error, |it| &it.1),
                self.span(nested),
            );
            components.push((accessor.map_or(MethodId { class: KNOWN.object, index: 0 }, |it| it.0), pattern));
        }
        if !has_all && !ty.is_error() {
            self.error(
                span,
                format!("{} has {} components, and the pattern {}", self.show(&ty), accessors.len(), nodes.len()),
            );
        }
        Pattern { kind: PatternKind::Record(components), ty, span }
    }

    /// The accessors of a record's components, with their types.
    fn accessors(&self, record: &Type) -> Vec<(MethodId, Type)> {
        let Some(class) = record.class_id().map(|it| self.types.class(it)) else { return Vec::new() };
        let site = self.types.capture(record.clone());
        let accessor = |index: &u32| {
            let name = class.fields[*index as usize].name;
            let method = class.methods.iter().find(|it| it.name == name && it.parameters.is_empty())?;
            let ty = self.types.field_type(&site, FieldId { class: class.id, index: *index });
            Some((method.id, self.types.project_upward(&ty)))
        };
        class.components.iter().filter_map(accessor).collect()
    }

    /// Runs `run` with the variables in scope that are matched where the condition has this value.
    pub fn assuming<T>(&mut self, condition: &Expr, value: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let innermost = self.env.innermost;
        self.introduce_bindings(condition, value);
        let result = run(self);
        self.env.innermost = innermost;
        result
    }

    pub(super) fn introduce_bindings(&mut self, condition: &Expr, value: bool) {
        if self.has_bindings {
            let mut variables = Vec::new();
            bindings(condition, value, &mut variables);
            variables.into_iter().for_each(|it| self.bring_into_scope(it));
        }
    }

    /// Like [`Typer::introduce_bindings`], for the statements that follow the one with this condition.
    pub(super) fn introduce_bindings_after(&mut self, condition: &Expr, value: bool) {
        self.introduce_bindings(condition, value);
        self.spell(|spelling| {
            let mut variables = Vec::new();
            bindings(condition, value, &mut variables);
            spelling.outliving.extend(variables.iter().map(|it| it.id));
        });
    }

    pub(super) fn introduce_pattern(&mut self, pattern: &Pattern) {
        let mut variables = Vec::new();
        pattern_bindings(pattern, &mut variables);
        variables.into_iter().for_each(|it| self.bring_into_scope(it));
    }

    /// Two operands may not match variables of one name for the same outcome.
    pub(super) fn check_disjoint_bindings(&mut self, left: &Expr, right: &Expr, value: bool) {
        let mut variables = Vec::new();
        bindings(right, value, &mut variables);
        if !variables.is_empty() {
            bindings(left, value, &mut variables);
            variables.sort_by_key(|it| it.span);
            self.report_repeated(&variables);
        }
    }

    fn report_repeated(&mut self, variables: &[&Variable]) {
        for (index, variable) in variables.iter().enumerate() {
            if variables[..index].iter().any(|it| it.name == variable.name) {
                self.error(variable.span, format!("variable {} is already defined", variable.name));
            }
        }
    }
}

fn bindings<'a>(condition: &'a Expr, value: bool, found: &mut Vec<&'a Variable>) {
    match (&condition.kind, value) {
        (ExprKind::InstanceOf { pattern, .. }, true) => pattern_bindings(pattern, found),
        (ExprKind::Unary(UnaryOp::Not, operand), _) => bindings(operand, !value, found),
        (ExprKind::Binary(BinaryOp::And, left, right), true) | (ExprKind::Binary(BinaryOp::Or, left, right), false) => {
            bindings(left, value, found);
            bindings(right, value, found);
        }
        _ => {}
    }
}

fn pattern_bindings<'a>(pattern: &'a Pattern, found: &mut Vec<&'a Variable>) {
    match &pattern.kind {
        PatternKind::Type { binding, .. } => found.extend(binding),
        PatternKind::Record(components) => components.iter().for_each(|(_, it)| pattern_bindings(it, found)),
    }
}
