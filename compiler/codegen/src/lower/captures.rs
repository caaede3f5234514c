//! The variables that a local or anonymous class keeps copies of.

use indexmap::IndexSet;
use jvouch_semantics::tree::{ExprKind, Part};

use super::unit::Item;
use super::*;

#[derive(Clone, Copy)]
pub(super) struct Captured {
    pub id: LocalId,
    /// That of its field.
    pub name: Name,
    pub ty: Ty,
}

impl Lowerer<'_> {
    pub(super) fn captured_by(&self, class: ClassId) -> &[Captured] {
        self.variables.captured.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Must run before any of the class's code is lowered, so that the variables declared so far are those around it.
    pub(super) fn find_captures(&mut self, class: ClassId) {
        if !self.unit.names.contains_key(&class) || self.variables.captured.contains_key(&class) {
            return;
        }
        self.variables.captured.insert(class, Vec::new());
        let mut used = IndexSet::new();
        self.uses_in_class(class, class, &mut used);
        let mut captured: Vec<Captured> = Vec::new();
        for (id, (variable, _)) in used.into_iter().filter_map(|id| Some((id, self.variables.declared.get(&id)?))) {
            let mut name = format!("val${}", self.local(*variable).name);
            while captured.iter().any(|it| it.name == name) {
                name.push('$');
            }
            captured.push(Captured { id, name: Name::from(&name), ty: self.local(*variable).ty });
        }
        self.variables.captured.insert(class, captured);
    }

    /// Adds the variables that `class`, which is `root` or lies inside it, uses.
    fn uses_in_class(&self, root: ClassId, class: ClassId, used: &mut IndexSet<LocalId>) {
        let declared = self.types.class(class);
        if let Some(parent) = declared.superclass.as_ref().filter(|_| declared.nesting == Nesting::Anonymous) {
            self.uses_of_constructor(root, parent.class, used);
        }
        for item in unit::items(self.db, class) {
            match item {
                Item::Class(member) => self.uses_in_class(root, member, used),
                Item::Code(owner, _) => {
                    let statements = self.unit.code(owner).into_iter().flat_map(|(code, _)| &code.block.statements);
                    statements.for_each(|it| self.uses_in(root, Part::Stmt(it), used));
                }
            }
        }
    }

    fn uses_in(&self, root: ClassId, part: Part, used: &mut IndexSet<LocalId>) {
        let mut declared = None;
        match part {
            Part::Stmt(statement) => match &statement.kind {
                typed::StmtKind::LocalClass(class) => declared = Some(*class),
                typed::StmtKind::Spec(_) => return,
                typed::StmtKind::Loop(repeated) => {
                    let mut code = Vec::new();
                    match &repeated.kind {
                        typed::LoopKind::For { start, condition, update } => {
                            code.extend(
                                start.iter().map(Part::Stmt).chain(condition.iter().chain(update).map(Part::Expr)),
                            );
                            code.push(Part::Stmt(&repeated.body));
                        }
                        typed::LoopKind::DoWhile(condition) => {
                            code.extend([Part::Stmt(&repeated.body), Part::Expr(condition)])
                        }
                        typed::LoopKind::ForEach(each) => {
                            code.extend([Part::Expr(&each.source), Part::Stmt(&repeated.body)])
                        }
                    }
                    return code.into_iter().for_each(|it| self.uses_in(root, it, used));
                }
                _ => {}
            },
            Part::Expr(expr) => match &expr.kind {
                ExprKind::Local(id) => _ = used.insert(*id),
                ExprKind::New(new) if new.anonymous.is_some() => declared = new.anonymous,
                ExprKind::New(new) => self.uses_of_constructor(root, new.constructor.class, used),
                ExprKind::Call(call) if self.types.method(call.method).is_constructor() => {
                    self.uses_of_constructor(root, call.method.class, used);
                }
                _ => {}
            },
        }
        part.for_each_child(&mut |child| self.uses_in(root, child, used));
        declared.into_iter().for_each(|class| self.uses_in_class(root, class, used));
    }

    /// Whoever constructs a local class passes on what that class captures. Where that is not known yet, the class is a
    /// member of one around this, which has the variables too.
    fn uses_of_constructor(&self, root: ClassId, class: ClassId, used: &mut IndexSet<LocalId>) {
        if self.types.enclosing_classes(class).all(|it| it != root) {
            used.extend(self.captured_by(class).iter().rev().map(|it| it.id));
        }
    }
}
