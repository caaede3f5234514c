//! The fields, methods and initializers that a class declares.

use super::descriptors::access_flags;
use super::*;

impl<'a> Lowerer<'a> {
    pub(super) fn declared_fields(&mut self, class: &Class) {
        for (field, index) in class.fields.iter().zip(0..) {
            let id = FieldId { class: class.id, index };
            let mut plan = FieldPlan::new(access_flags(field.flags), field.name, self.erase(&field.ty));
            plan.constant = self.initial_constant(id).map(|it| Entry::of(it, plan.ty));
            plan.metadata = self.field_metadata(id);
            plan.metadata.signature = self.type_signature(&field.ty);
            self.here_mut().plan.fields.push(plan);
        }
    }

    fn initial_value(&self, field: FieldId) -> Option<&'a typed::Expr> {
        match &self.unit.code(Owner::Field(field))?.0.block.statements.first()?.kind {
            typed::StmtKind::Expr(typed::Expr { kind: typed::ExprKind::Assign { value, .. }, .. }) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant variable of this top-level class.
    pub(super) fn initial_constant(&self, id: FieldId) -> Option<&'a Constant> {
        let field = self.types.field(id);
        self.initial_value(id).filter(|_| is_constant_variable(field.flags, &field.ty))?.constant()
    }

    pub(super) fn member_with_code(&mut self, owner: Owner, is_static: bool) {
        let Some((code, spelling)) = self.unit.code(owner) else { return };
        if !self.unit.names.contains_key(&owner.class()) {
            self.variables.declared.clear();
        }
        let line = self.source.start(code.block.end);
        self.member = OpenMember { owner: Some(owner), spelling: Some(spelling), line, ..OpenMember::default() };
        self.member.annotations = self.annotations_in_code(owner, code);
        let mut statement = match owner {
            Owner::Method(id) => return self.method(self.types.method(id), code),
            Owner::Field(id) if is_static && self.initial_constant(id).is_some() => {
                let owners = self.initial_value(id).map(|it| self.owners_of_constants(it.span)).unwrap_or_default();
                return self.here_mut().plan.mentioned.extend(owners);
            }
            Owner::Field(id) => self.field_initializer(id),
            Owner::Initializer(..) => {
                StmtKind::Block(self.body(&code.block)).at(self.source.line(code.block.end.anchor, 0u32))
            }
        };
        self.extract_lambdas(std::slice::from_mut(&mut statement), if is_static { "static" } else { "new" });
        let class = self.here_mut();
        if is_static { &mut class.statics } else { &mut class.plan.initializers }.push(statement);
        if let Owner::Field(id) = owner {
            self.after_enum_constant(id);
        }
    }

    fn field_initializer(&mut self, id: FieldId) -> Stmt {
        let field = self.types.field(id);
        let start = |name: Span| {
            if field.flags & (Flags::STATIC | Flags::ENUM_CONSTANT) == Flags::STATIC { name.start } else { 0 }
        };
        let line = semantics::name_span(self.db, Owner::Field(id))
            .map_or(NO_LINE, |name| self.source.line(name.anchor, start(name)));
        (self.member.line, self.member.assigned_to) = (line, Some(field.name));
        self.here_mut().last_field_line = line;
        let (ty, object) = (self.erase(&field.ty), (!field.flags.contains(Flags::STATIC)).then(|| self.this()));
        let value = self.initial_value(id).map_or_else(Expr::null, |it| self.value(it, ty));
        if self.member.bindings.calls_accessors {
            self.refuse("a record pattern in a field's initializer");
        }
        Expr::field(object, self.here().plan.name, field.name, ty).assign(value).statement(line)
    }

    fn method(&mut self, method: &Method, code: &typed::MemberCode) {
        let mut plan = self.method_header(method);
        let result = self.erase(&method.result);
        let parameters: Vec<_> = code.parameters.iter().map(|it| self.declare(it)).collect();
        let origin = if method.flags.contains(Flags::COMPACT_CONSTRUCTOR) { access::MANDATED } else { 0 };
        plan.parameters = parameters.iter().map(|it| self.described_parameter(*it, origin)).collect();
        self.member.result = Some(result);
        if method.is_constructor() {
            return self.constructor(method, code, parameters, plan);
        }
        let mut body = self.body(&code.block);
        self.extract_lambdas(&mut body.statements, &method.name);
        plan.code = Some(Code { parameters, result, body });
        self.add_method(plan, false);
    }

    pub(super) fn methods_without_code(&mut self, class: &Class) {
        let has_no_code = |it: &&Method| it.flags.intersects(Flags::ABSTRACT | Flags::NATIVE);
        for method in class.methods.iter().filter(has_no_code) {
            let mut plan = self.method_header(method);
            if self.settings.parameter_names {
                plan.parameters = self.written_parameters(method, 0);
            }
            self.add_method(plan, false);
        }
    }

    /// The entries of `MethodParameters` for a method of the source.
    pub(super) fn written_parameters(&self, method: &Method, origin: u16) -> Vec<(Option<Name>, u16)> {
        let nodes =
            method.anchor.map(|it| annotations::parameter_nodes(&semantics::syntax(self.db, it))).unwrap_or_default();
        let flags = |index: usize| nodes.get(index).map_or(0, |it| access_flags(semantics::written_flags(it)));
        method.parameters.iter().enumerate().map(|(index, it)| (Some(it.name), origin | flags(index))).collect()
    }

    pub(super) fn described_parameter(&self, parameter: Var, origin: u16) -> (Option<Name>, u16) {
        let local = self.local(parameter);
        (Some(local.name), origin | if local.is_final { access::FINAL } else { 0 })
    }

    pub(super) fn method_header(&self, method: &Method) -> MethodPlan {
        let has_code = !method.flags.contains(Flags::ABSTRACT);
        let name = semantics::name_span(self.db, Owner::Method(method.id)).filter(|_| method.anchor.is_some());
        let mut plan = MethodPlan {
            flags: access_flags(method.flags) | if has_code { self.strictness(method.flags) } else { 0 },
            name: method.name,
            descriptor: self.descriptor(method),
            rank: if method.anchor.is_some() { Rank::Declared(method.id.index) } else { Rank::ImplicitConstructor },
            line: name.map_or(self.here().plan.line, |it| self.source.start(it)),
            throws: self.class_names(&method.throws),
            ..MethodPlan::default()
        };
        self.annotate_method(method, &mut plan);
        plan.metadata.signature = self.has_generic_signature(method).then(|| self.method_signature(method));
        let words =
            method.parameters.iter().map(|it| self.erase(&it.ty).width()).sum::<u32>() + u32::from(!method.is_static());
        if words > 255 {
            self.error(plan.line, "too many parameters");
        }
        plan
    }

    /// Adds a method whose plan describes all its parameters, and keeps of that what the class file needs.
    pub(super) fn add_method(&mut self, mut plan: MethodPlan, needs_names: bool) {
        if !needs_names && !self.settings.parameter_names {
            let is_added = |it: &(_, u16)| it.1 & (access::MANDATED | access::SYNTHETIC) != 0;
            let is_needed = plan.parameters.first().is_some_and(is_added) && !self.takes_only_captures(&plan);
            plan.parameters.retain(|_| is_needed);
            plan.parameters.iter_mut().for_each(|it| it.0 = None);
        }
        self.here_mut().plan.methods.push(plan);
    }

    fn takes_only_captures(&self, plan: &MethodPlan) -> bool {
        plan.name == "<init>" && plan.parameters.len() == self.captured_by(self.here().id).len()
    }
}

/// Whether a variable is a constant, given a constant initializer.
pub(super) fn is_constant_variable(flags: Flags, ty: &Type) -> bool {
    flags.contains(Flags::FINAL) && (ty.is_primitive() || ty.is_class(KNOWN.string))
}
