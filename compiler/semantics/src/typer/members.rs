//! The code of methods, constructors, fields and initializers, and the classes declared inside it.

use rustc_hash::FxHashMap;

use super::environment::{EntryKind, Frame};
use super::jumps::{Exits, Returns};
use super::*;
use crate::MemberSyntax;

#[derive(Default)]
pub(super) struct LocalClasses {
    /// Each with the innermost entry of the environment that it is declared in.
    declared: indexmap::IndexMap<ClassId, Option<u32>, rustc_hash::FxBuildHasher>,
    constants: FxHashMap<FieldId, Option<Constant>>,
    surroundings: Vec<(ClassId, Variable)>,
}

pub(super) fn type_body(db: &dyn Db, owner: Owner) -> Body {
    type_body_spelled(db, owner, &mut None)
}

pub(super) fn type_body_spelled(db: &dyn Db, owner: Owner, spelling: &mut Option<Spelling>) -> Body {
    let Some(syntax) = crate::member_syntax(db, owner) else {
        return Body::default();
    };
    let mut typer = Typer::new(db, syntax.scope.clone());
    typer.spelling = spelling.take();
    let own = typer.member(owner, &syntax);
    *spelling = typer.spelling.take();
    typer.members.insert(0, own);
    typer.diagnostics.sort_by_key(|it| it.span);
    let classes = typer.local_classes.declared.keys().copied().collect();
    Body {
        members: typer.members,
        classes,
        surroundings: typer.local_classes.surroundings,
        diagnostics: typer.diagnostics,
    }
}

impl Typer<'_> {
    fn member(&mut self, owner: Owner, syntax: &MemberSyntax) -> MemberCode {
        self.update_frame(|frame| frame.member = Some(owner));
        let flags = match owner {
            Owner::Method(method) => self.types.method(method).flags,
            Owner::Field(field) => self.types.field(field).flags,
            Owner::Initializer(..) => Flags::empty(),
        };
        if flags.intersects(Flags::GHOST | Flags::MODEL) {
            self.env.spec = Some(self.code_in_spec(matches!(owner, Owner::Method(_))));
        }
        let outer_exits = std::mem::take(&mut self.exits);
        let node = syntax.node.as_ref();
        let (parameters, block) = match (owner, node) {
            (Owner::Method(method), _) => self.method_code(method, node, syntax.name_span),
            (Owner::Field(field), Some(node)) => (Vec::new(), self.field_code(field, node, syntax.name_span)),
            _ => (Vec::new(), self.child_block(node, syntax.name_span)),
        };
        self.exits = outer_exits;
        MemberCode { owner, parameters, block }
    }

    /// The context of ghost and model declarations.
    pub(super) fn code_in_spec(&self, allows_effects: bool) -> SpecContext {
        let mut context = self.env.spec.clone().unwrap_or_default();
        context.allows_effects = allows_effects;
        context
    }

    fn parameters(&mut self, method: MethodId, node: Option<&SyntaxNode>, name_span: Span) -> Vec<Variable> {
        let list = node.and_then(|it| it.child(Kind::Params));
        let mut written = list.iter().flat_map(|it| it.children_of(Kind::Param));
        let declared = &self.types.method(method).parameters;
        let declare = |parameter: &Parameter| {
            let variable = match written.next() {
                Some(node) => self.variable_of(&node, &node, parameter.ty.clone()),
                None => self.new_variable(parameter.name, parameter.ty.clone(), Flags::empty(), name_span),
            };
            self.bring_into_scope(&variable);
            variable
        };
        declared.iter().map(declare).collect()
    }

    fn method_code(&mut self, id: MethodId, node: Option<&SyntaxNode>, name_span: Span) -> (Vec<Variable>, Block) {
        let method = self.types.method(id);
        let parameters = self.parameters(id, node, name_span);
        if !method.flags.contains(Flags::COMPACT_CONSTRUCTOR) {
            self.exits =
                Exits::returning(Returns::To(if method.is_constructor() { Type::Void } else { method.result.clone() }));
        }
        if !method.is_constructor() {
            return (parameters, self.child_block(node, name_span));
        }
        let body = node.and_then(|it| it.child(Kind::Block));
        let is_call =
            |statement: &SyntaxNode| statement.kind() == Kind::ExprStmt && statement.has(Kind::ConstructorCall);
        let written_call = body.as_ref().and_then(|it| it.stmts().find(is_call));
        let mut statements = Vec::new();
        self.update_frame(|frame| frame.is_early = true);
        if written_call.is_none() {
            let span = body.as_ref().map_or(name_span, |it| self.token_span(it, Kind::LBrace));
            statements.extend(self.implicit_super_call(span).map(|call| Stmt { kind: StmtKind::Expr(call), span }));
            self.update_frame(|frame| frame.is_early = false);
        }
        for statement in body.iter().flat_map(|it| it.stmts()) {
            if written_call.as_ref() == Some(&statement) {
                self.written_constructor_call(id, &statement, &mut statements);
            } else {
                self.statement(&statement, &mut statements);
            }
        }
        (parameters, Block { statements, end: body.map_or(name_span, |it| self.span(&it).last_character()) })
    }

    fn written_constructor_call(&mut self, constructor: MethodId, statement: &SyntaxNode, out: &mut Vec<Stmt>) {
        let Some(node) = statement.child(Kind::ConstructorCall) else { return };
        let span = self.span(statement);
        if out.iter().any(|it| !matches!(it.kind, StmtKind::Spec(_)) && !is_ghost_local(it)) {
            self.require_level(25, span, "statements before a constructor's call");
        }
        let call = self.constructor_call(constructor, &node);
        out.push(Stmt { kind: StmtKind::Expr(call), span });
        self.update_frame(|frame| frame.is_early = false);
    }

    pub(super) fn child_block(&mut self, node: Option<&SyntaxNode>, fallback: Span) -> Block {
        match node.and_then(|it| it.child(Kind::Block)) {
            Some(block) => self.block(&block),
            None => Block { statements: Vec::new(), end: fallback },
        }
    }

    fn field_code(&mut self, id: FieldId, node: &SyntaxNode, name_span: Span) -> Block {
        let (field, span) = (self.types.field(id), self.span(node));
        let value = match node.kind() {
            Kind::EnumConstant => self.enum_constant(node),
            _ if self.is_in_spec() => self.query(|typer| typer.child_expr_to(node, &field.ty)),
            _ => self.child_expr_to(node, &field.ty),
        };
        let receiver = (!field.flags.contains(Flags::STATIC)).then(|| Box::new(self.this_of(id.class, name_span)));
        let target = Box::new(Expr::new(ExprKind::Field { receiver, field: id }, field.ty.clone(), name_span));
        let assignment = Expr::new(ExprKind::Assign { target, value: Box::new(value) }, field.ty.clone(), span);
        Block { statements: vec![Stmt { kind: StmtKind::Expr(assignment), span }], end: span.last_character() }
    }

    pub(super) fn local_class(&mut self, node: &SyntaxNode) -> StmtKind {
        let Some(name) = name_of(node) else { return StmtKind::Empty };
        let class = crate::declare_local_class(self.db, &self.env.scope, node, None);
        self.check_class_name(name, self.token_span(node, Kind::Ident));
        self.env.scope = self.env.scope.with_local_class(name, class);
        self.inner_class(class);
        StmtKind::LocalClass(class)
    }

    fn check_class_name(&mut self, name: Name, span: Span) {
        if self.env.scope.has_local_class(name) {
            self.error(span, format!("class {name} is already defined"));
        }
    }

    /// Checks a local or anonymous class, and types its members.
    pub(super) fn inner_class(&mut self, class: ClassId) {
        self.with_names(|db, _, errors| errors.extend(crate::class_diagnostics(db, class)));
        self.register_class(class);
        self.class_members(class);
    }

    /// An object of a local class holds the variables around it, which static code inside does not have.
    pub(super) fn is_out_of_reach(&self, class: &Class) -> bool {
        let declared = self.local_classes.declared.get(&class.id).filter(|_| class.nesting == Nesting::Local);
        !class.flags.contains(Flags::STATIC) && declared.is_some_and(|it| self.is_static_since(*it))
    }

    fn register_class(&mut self, class: ClassId) {
        self.local_classes.declared.insert(class, self.env.innermost);
        if crate::has_specs(self.db, self.env.scope.anchor.file()) {
            self.note_surroundings(class);
        }
        self.for_member_classes(class, Self::register_class);
    }

    fn note_surroundings(&mut self, class: ClassId) {
        let span = self.env.scope.span(jvouch_syntax::TextRange::default());
        let is_static = self.types.class(class).flags.contains(Flags::STATIC);
        let visible = self.visible().filter_map(|entry| match entry {
            (EntryKind::Local(local), false) if !is_static => {
                let (flags, modifiers) = (Flags::FINAL, SpecModifiers::empty());
                Some((
                    class,
                    Variable { id: local.id, name: local.name, ty: local.ty.clone()?, flags, modifiers, span },
                ))
            }
            _ => None,
        });
        let visible: Vec<_> = visible.collect();
        self.local_classes.surroundings.extend(visible.into_iter().rev());
    }

    fn for_member_classes(&mut self, class: ClassId, run: fn(&mut Self, ClassId)) {
        for (_, member) in &self.types.class(class).member_classes {
            self.scoped(|typer| {
                typer.push(EntryKind::Class(Frame { class, member: None, is_static: false, is_early: false }));
                run(typer, *member);
            });
        }
    }

    fn class_members(&mut self, class: ClassId) {
        for member in crate::owners(self.db, class) {
            let Some(syntax) = crate::member_syntax(self.db, member.owner) else { continue };
            let env = Env { scope: syntax.scope.clone(), ..self.env.clone() };
            let position = self.members.len();
            let code = self.in_env(env, |typer| {
                typer.push(EntryKind::Class(Frame {
                    class,
                    member: None,
                    is_static: member.is_static,
                    is_early: false,
                }));
                typer.member(member.owner, &syntax)
            });
            self.members.insert(position, code);
        }
        self.for_member_classes(class, Self::class_members);
    }

    /// Like [`constant_value`], which for a class inside this body would ask for the body again.
    pub(super) fn field_constant(&mut self, id: FieldId) -> Option<Constant> {
        let field = self.types.field(id);
        if field.constant.is_some() || !could_be_constant(field) || field.anchor.is_none() {
            return field.constant.clone();
        }
        let Some(innermost) = self.local_classes.declared.get(&id.class).copied() else {
            return initial_constant(self.db, id.key(self.db)).clone();
        };
        if let Some(known) = self.local_classes.constants.get(&id) {
            return known.clone();
        }
        self.local_classes.constants.insert(id, None);
        let (scope, initializer) = constant_initializer(self.db, id)?;
        let reported = self.diagnostics.len();
        let value = self.in_env(Env { scope, spec: None, innermost }, |typer| {
            typer.push(EntryKind::Class(Frame { class: id.class, member: None, is_static: false, is_early: false }));
            typer.expr_to(&initializer, &field.ty).constant().cloned()
        });
        self.diagnostics.truncate(reported);
        self.local_classes.constants.insert(id, value.clone());
        value
    }
}

fn is_ghost_local(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Local(variable, _) if variable.flags.contains(Flags::GHOST))
}
