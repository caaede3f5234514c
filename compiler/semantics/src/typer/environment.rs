//! The local variables and enclosing classes at a point in code.

use super::*;

/// Cheap to keep, for a lambda or class whose body is typed later.
#[derive(Clone)]
pub(crate) struct Env {
    pub scope: Scope,
    /// Some within a spec.
    pub spec: Option<SpecContext>,
    /// The index of the innermost [`Entry`].
    pub(super) innermost: Option<u32>,
}

pub(super) struct Entry {
    outer: Option<u32>,
    kind: EntryKind,
}

pub(super) enum EntryKind {
    Local(Local),
    Class(Frame),
}

#[derive(Clone)]
pub(super) struct Local {
    pub id: LocalId,
    pub name: Name,
    /// None within the initializer of a `var`.
    pub ty: Option<Type>,
    pub is_ghost: bool,
    pub constant: Option<Constant>,
}

/// An enclosing class, as the code inside one of its members sees it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub class: ClassId,
    pub member: Option<Owner>,
    /// The member is static. In a walk outward, so is anything further in.
    pub is_static: bool,
    /// The constructor has not called `this(...)` or `super(...)` yet.
    pub is_early: bool,
}

impl Env {
    pub(super) fn new(scope: Scope) -> Env {
        Env { scope, spec: None, innermost: None }
    }
}

impl Typer<'_> {
    pub(super) fn enter_enclosing_classes(&mut self) {
        let mut frames = Vec::new();
        let mut is_static = self.env.scope.is_static;
        for class in self.types.enclosing_classes(self.class()) {
            frames.push(Frame { class, member: None, is_static, is_early: false });
            is_static = !self.types.class(class).has_outer_instance;
        }
        // The members of a class are not in scope in its annotations.
        frames
            .into_iter()
            .skip(usize::from(self.env.scope.in_header))
            .rev()
            .for_each(|frame| self.push(EntryKind::Class(frame)));
    }

    pub(super) fn push(&mut self, kind: EntryKind) {
        let outer = self.env.innermost.replace(self.entries.len() as u32);
        self.entries.push(Entry { outer, kind });
    }

    fn visible_indices(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(self.env.innermost, |index| self.entries[*index as usize].outer)
    }

    /// Outward, each with whether a static member lies in between.
    pub(super) fn visible(&self) -> impl Iterator<Item = (&EntryKind, bool)> {
        let mut is_static = false;
        let mut inner_class: Option<ClassId> = None;
        self.visible_indices().map(move |index| {
            let kind = &self.entries[index as usize].kind;
            is_static |= inner_class.take().is_some_and(|it| self.types.class(it).flags.contains(Flags::STATIC));
            if let EntryKind::Class(frame) = kind {
                is_static |= frame.is_static;
                inner_class = Some(frame.class);
            }
            (kind, is_static)
        })
    }

    /// The enclosing classes, outward.
    pub(super) fn frames(&self) -> impl Iterator<Item = Frame> {
        self.visible().filter_map(|(kind, is_static)| match kind {
            EntryKind::Class(frame) => Some(Frame { is_static, ..*frame }),
            EntryKind::Local(_) => None,
        })
    }

    /// Whether a static member or class lies between this point and an entry further out.
    pub(super) fn is_static_since(&self, entry: Option<u32>) -> bool {
        self.visible_indices().take_while(|it| Some(*it) > entry).any(|index| {
            match &self.entries[index as usize].kind {
                EntryKind::Class(frame) => {
                    frame.is_static || self.types.class(frame.class).flags.contains(Flags::STATIC)
                }
                EntryKind::Local(_) => false,
            }
        })
    }

    pub(super) fn update_frame(&mut self, update: impl FnOnce(&mut Frame)) {
        let index = self.visible_indices().find(|it| matches!(self.entries[*it as usize].kind, EntryKind::Class(_)));
        if let Some(EntryKind::Class(frame)) = index.map(|it| &mut self.entries[it as usize].kind) {
            update(frame);
        }
    }

    /// What `run` declares goes out of scope afterwards.
    pub fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (innermost, scope) = (self.env.innermost, self.env.scope.clone());
        let result = run(self);
        (self.env.innermost, self.env.scope) = (innermost, scope);
        result
    }

    pub(super) fn in_env<T>(&mut self, env: Env, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.env, env);
        let result = run(self);
        self.env = outer;
        result
    }

    /// The locals of the current member, outward.
    fn own_locals(&self) -> impl Iterator<Item = &Local> {
        self.visible_indices().map_while(|index| match &self.entries[index as usize].kind {
            EntryKind::Local(local) => Some(local),
            EntryKind::Class(_) => None,
        })
    }

    /// The locals that came into scope after the first `count` entries were made, in order.
    pub(super) fn locals_since(&self, count: usize) -> Vec<Local> {
        let count = self.visible_indices().take_while(|it| *it as usize >= count).count();
        let mut locals: Vec<Local> = self.own_locals().take(count).cloned().collect();
        locals.reverse();
        locals
    }

    /// A variable that is not in scope yet.
    pub fn new_variable(&mut self, name: Name, ty: Type, flags: Flags, span: Span) -> Variable {
        self.next_local += 1;
        Variable { id: LocalId(self.next_local - 1), name, ty, flags, modifiers: SpecModifiers::empty(), span }
    }

    /// Declares a local variable, and reports it if one of that name is in scope.
    pub fn declare(&mut self, name: Name, ty: Type, flags: Flags, span: Span) -> Variable {
        let variable = self.new_variable(name, ty, flags, span);
        self.check_unique(&variable);
        self.bring_into_scope(&variable);
        variable
    }

    pub(super) fn check_unique(&mut self, variable: &Variable) {
        let in_spec = self.is_in_spec();
        if self.own_locals().any(|it| it.name == variable.name && (in_spec || !it.is_ghost)) {
            self.error(variable.span, format!("variable {} is already defined", variable.name));
        }
    }

    pub fn bring_into_scope(&mut self, variable: &Variable) {
        if variable.name != "_" {
            let (id, name, is_ghost) = (variable.id, variable.name, variable.flags.contains(Flags::GHOST));
            self.push(EntryKind::Local(Local { id, name, ty: Some(variable.ty.clone()), is_ghost, constant: None }));
        }
    }

    pub fn is_ghost_local(&self, id: LocalId) -> bool {
        self.visible().any(|(kind, _)| matches!(kind, EntryKind::Local(local) if local.id == id && local.is_ghost))
    }

    pub(super) fn update_local(&mut self, id: LocalId, update: impl FnOnce(&mut Local)) {
        let is_it = |index: &u32| matches!(&self.entries[*index as usize].kind, EntryKind::Local(it) if it.id == id);
        let index = self.visible_indices().find(is_it);
        if let Some(EntryKind::Local(local)) = index.map(|it| &mut self.entries[it as usize].kind) {
            update(local);
        }
    }

    /// The variable of a declaration, out of scope. `declaration` holds its modifiers, and `named` its name.
    pub(super) fn variable_of(&mut self, declaration: &SyntaxNode, named: &SyntaxNode, ty: Type) -> Variable {
        let span = self.token_span(named, Kind::Ident);
        let mut variable =
            self.new_variable(name_of(named).unwrap_or_else(|| Name::from("_")), ty, Flags::empty(), span);
        variable.flags.set(Flags::GHOST, self.is_in_spec());
        if declaration.has(Kind::Modifiers) {
            variable.flags.set(Flags::FINAL, declaration.has_modifier(Kind::FinalKw));
            variable.modifiers = self.variable_modifiers(declaration);
        }
        variable
    }

    /// Declares the variable of a `Param` that is not a method's.
    pub(super) fn declare_param(&mut self, node: &SyntaxNode, ty: Type) -> Variable {
        self.check_modifiers(node);
        let variable = self.variable_of(node, node, ty);
        self.check_unique(&variable);
        self.bring_into_scope(&variable);
        variable
    }

    pub(super) fn check_modifiers(&mut self, declaration: &SyntaxNode) {
        if declaration.has(Kind::Modifiers) {
            self.with_names(|db, scope, errors| crate::check_variable_modifiers(db, scope, declaration, errors));
        }
    }

    /// The instance of an enclosing class, where there is one to use. `what` names the use for an error.
    pub(super) fn instance_of_frame(&mut self, frame: Frame, span: Span, what: impl FnOnce() -> String) -> Expr {
        if frame.is_static {
            return self.error(span, format!("{} cannot be referenced from a static context", what()));
        }
        if frame.is_early && !self.is_in_spec() {
            return self.error(
                span,
                format!("cannot reference {} before the supertype's constructor has been called", what()),
            );
        }
        self.this_of(frame.class, span)
    }

    pub fn this_of(&self, class: ClassId, span: Span) -> Expr {
        Expr::new(ExprKind::This(class), Type::Class(self.types.this_type(class)), span)
    }
}
