//! `new`, and the constructors of anonymous classes.

use super::*;

/// What the constructor of an anonymous class is made from.
pub(super) struct Anonymous<'e> {
    new: &'e typed::New,
    /// The type of the superclass's enclosing instance, if the source names that.
    written_outer: Option<Ty>,
    parameters: Vec<Type>,
    line: Line,
    span: Span,
}

impl Lowerer<'_> {
    pub(super) fn creation(&mut self, new: &typed::New, span: Span) -> Expr {
        let constructor = self.types.method(new.constructor);
        let class = new.anonymous.unwrap_or(constructor.id.class);
        let mut arguments = self.constant_arguments(class);
        let written_outer = new.outer.as_ref().filter(|it| it.span.end < span.end);
        let member = match new.anonymous {
            Some(_) => self.anonymous_creation(new, written_outer, span, &mut arguments),
            None => {
                let written = self.arguments(constructor, &new.arguments, span);
                arguments.extend(match written_outer {
                    Some(outer) => Some(self.written_outer(outer)),
                    None => self.implied_outer(class, new.outer.as_ref()),
                });
                arguments.extend(written);
                self.reach_constructor(constructor, &mut arguments)
            }
        };
        let mut annotations = self.member.annotations.take(span);
        annotations.retain(|it| {
            new.anonymous.is_none() || it.path.iter().step_by(2).all(|step| *step == type_annotations::INTO_INNER[0])
        });
        type_annotations::annotated(Kind::New(member, arguments).of(self.class_type(class)), annotations, false)
    }

    /// The `outer` of `outer.new Inner()` or `outer.super()`.
    pub(super) fn written_outer(&mut self, outer: &typed::Expr) -> Expr {
        let value = self.typed_value(outer);
        self.checked_for_null(value, outer)
    }

    pub(super) fn checked_for_null(&self, value: Expr, written: &typed::Expr) -> Expr {
        match written.kind {
            _ if self.source.is_parenthesized(written.span) => {
                value.null_checked(self.source.parenthesis_before(written.span))
            }
            typed::ExprKind::This(_) if matches!(value.kind, Kind::This) => value,
            typed::ExprKind::New(_) => value,
            _ => value.null_checked(self.source.focus(written.span)),
        }
    }

    pub(super) fn implied_outer(&mut self, class: ClassId, implied: Option<&typed::Expr>) -> Option<Expr> {
        let outer = match implied {
            Some(typed::Expr { kind: typed::ExprKind::This(outer), .. }) => *outer,
            _ => self.outer_class(class)?,
        };
        Some(self.instance(outer))
    }

    pub(super) fn captured_arguments(&mut self, class: ClassId) -> Vec<Expr> {
        self.find_captures(class);
        self.captured_by(class).to_vec().iter().map(|it| self.variable(it.id)).collect()
    }

    fn anonymous_creation(
        &mut self,
        new: &typed::New,
        written_outer: Option<&typed::Expr>,
        span: Span,
        arguments: &mut Vec<Expr>,
    ) -> Member {
        let (class, parent) =
            (self.types.class(new.anonymous.unwrap_or(KNOWN.object)), self.types.method(new.constructor));
        let view = self.types.method_view(&Type::Class(self.types.this_type(class.id)), parent);
        let parameters: Vec<_> = parent.parameters.iter().map(|it| self.types.substitute(&view, &it.ty)).collect();
        let is_constant = self.is_enum(class);
        let line = class.anchor.filter(|_| !is_constant).map(|body| self.source.line(body, 0u32));
        let name =
            || self.member.owner.and_then(|it| semantics::name_span(self.db, it)).map(|it| self.source.start(it));
        let line = line.or_else(name).unwrap_or_default();
        let outer = written_outer
            .map(|it| if matches!(it.kind, typed::ExprKind::This(_)) { self.expr(it) } else { self.written_outer(it) });
        let creation = Anonymous { new, written_outer: outer.as_ref().map(|it| it.ty), parameters, line, span };
        let written: Vec<_> =
            creation.written_outer.into_iter().chain(creation.parameters.iter().map(|it| self.erase(it))).collect();
        let values: Vec<_> =
            new.arguments.iter().zip(&creation.parameters).map(|(it, ty)| self.value(it, self.erase(ty))).collect();
        self.find_captures(class.id);
        arguments.extend(self.implied_outer(class.id, None).into_iter().chain(outer).chain(values));
        arguments.extend(self.captured_arguments(class.id));
        let annotations = self.supertype_annotations(class, span);
        self.class(class.id, Some(&creation));
        self.nest
            .plans
            .last_mut()
            .into_iter()
            .zip([annotations])
            .for_each(|((_, plan), all)| plan.metadata.type_annotations = all);
        self.constructor_of(class.id, written)
    }

    fn supertype_annotations(&self, class: &Class, span: Span) -> Vec<crate::plan::TypeAnnotation> {
        let member = self
            .member
            .owner
            .filter(|_| self.member.annotations.has(span))
            .and_then(|it| semantics::member_syntax(self.db, it));
        let Some((member, new)) = member.and_then(|it| Some((it, self.source.node(span)?))) else { return Vec::new() };
        let mut found = type_annotations::Found::new(self, &member.scope);
        found.anonymous_supertype(&new, !class.interfaces.is_empty());
        found.all
    }

    /// What the superclass's constructor throws, and before that what only the initializers do.
    fn thrown_in_creating(&self, class: ClassId, new: &typed::New) -> Vec<Name> {
        let include = |mut all: Vec<Type>, ty: Type| {
            if !all.iter().any(|it| self.types.is_subtype(&ty, it)) {
                all.retain(|it| !self.types.is_subtype(it, &ty));
                all.insert(0, ty);
            }
            all
        };
        let own = self.unit.body_around(class).map(|it| semantics::thrown_by_initializers(&self.types, it, class));
        let own = own.into_iter().flatten().fold(Vec::new(), include);
        let inherited = new.throws.iter().filter(|it| self.types.is_checked_exception(it)).cloned().collect();
        own.into_iter().rev().fold(inherited, include).iter().map(|it| self.erase(it).class_name()).collect()
    }

    pub(super) fn anonymous_constructor(&mut self, class: &Class, creation: &Anonymous) {
        let (parent, line) = (self.types.method(creation.new.constructor), creation.line);
        self.declare_hidden_parameters(class, line);
        let outer = creation.written_outer.map(|ty| self.add_variable("x0", ty, false));
        let mut parameters = Vec::from_iter(outer);
        let mut arguments = Vec::new();
        for (declared, ty) in parent.parameters.iter().zip(&creation.parameters) {
            let name = if parent.anchor.is_some() || self.settings.parameter_names {
                declared.name.to_string()
            } else {
                format!("arg{}", arguments.len())
            };
            let parameter = self.add_variable(&name, self.erase(ty), false);
            self.local_mut(parameter).signature = self.variable_signature(ty);
            arguments.push(self.read(parameter));
            parameters.push(parameter);
        }
        let outer = match outer {
            Some(written) => Some(self.read(written).null_checked(NO_LINE)),
            None => self.implied_outer(parent.id.class, creation.new.outer.as_ref()),
        };
        let mut statements = Vec::new();
        self.delegate(parent, outer, arguments, [line; 2], &mut statements);
        let is_private = self.is_enum(class) && self.has_nestmates();
        let mut plan = MethodPlan {
            flags: descriptors::access_flags(parent.flags & Flags::VARARGS)
                | self.strictness(Flags::empty())
                | if is_private { access::PRIVATE } else { 0 },
            name: KNOWN.constructor,
            rank: Rank::ImplicitConstructor,
            line,
            throws: self.thrown_in_creating(class.id, creation.new),
            ..MethodPlan::default()
        };
        plan.parameters = parameters.iter().map(|it| self.described_parameter(*it, 0)).collect();
        plan.parameters
            .iter_mut()
            .rev()
            .zip(self.written_parameters(parent, 0).iter().rev())
            .for_each(|(own, theirs)| own.1 = theirs.1);
        if !class.interfaces.is_empty()
            && !self.captured_by(class.id).is_empty()
            && !self.source.is_diamond(creation.span)
        {
            plan.metadata.signature = Some(self.method_signature(parent));
        }
        self.annotate_like(parent, &mut plan, false);
        self.add_constructor(plan, parameters, Block::of(statements), false);
    }
}
