//! Spec statements, ghost variables, and the `return`s that must pass the postconditions.

use jvouch_contracts::state_settings;
use jvouch_semantics::model::{Constant, Flags, Span, StateId};
use jvouch_semantics::tree::*;
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::Weaver;
use super::method::Body;
use crate::Ghost;
use crate::translate::formulas::state_variable;
use crate::translate::{Outcome, Translator, Value};

impl<'a> Weaver<'a> {
    pub(super) fn statements<'s>(&mut self, body: &mut Body<'a>, statements: impl IntoIterator<Item = &'s Stmt>) {
        for stmt in statements {
            self.statement(body, stmt);
            // Only specs can follow, and Java would reject their checks as unreachable.
            if !completes(stmt) {
                break;
            }
        }
    }

    pub(super) fn children(&mut self, body: &mut Body<'a>, part: Part) {
        let mut is_reached = true;
        let mut last_block = None;
        part.for_each_child(&mut |child| match child {
            Part::Expr(expr @ Expr { kind: ExprKind::Lambda(lambda), .. }) => self.lambda(body, expr, lambda),
            Part::Expr(_) => self.children(body, child),
            Part::Stmt(stmt) => {
                let block = self.node(stmt.span, SyntaxKind::is_stmt).and_then(|it| it.parent());
                let is_sequence =
                    block.as_ref().is_some_and(|it| matches!(it.kind(), SyntaxKind::Block | SyntaxKind::SwitchCase));
                is_reached |= !is_sequence || block != last_block;
                if is_reached {
                    self.statement(body, stmt);
                    is_reached = completes(stmt);
                }
                last_block = block;
            }
        });
    }

    pub(super) fn statement(&mut self, body: &mut Body<'a>, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Spec(spec) => {
                let code = self.spec_statement(&mut body.translator, spec, stmt.span);
                if let Some(node) = self.node(stmt.span, |kind| kind == SyntaxKind::SpecStmt) {
                    self.edits.replace(node.text_range(), format!("{{ {code}}}"));
                }
            }
            StmtKind::Local(variable, value) if variable.flags.contains(Flags::GHOST) => {
                let code = self.ghost_local(&mut body.translator, variable, value.as_ref());
                self.range(stmt.span).map(|range| self.edits.insert(range.start(), code));
            }
            StmtKind::Loop(repeated) => self.repetition(body, stmt, repeated),
            StmtKind::Return(value) if body.exit.is_some() => self.leave(body, stmt, value.is_some()),
            StmtKind::Block(block) => {
                let unbraced =
                    self.node(stmt.span, |kind| kind == SyntaxKind::Block).filter(|it| !it.has(SyntaxKind::LBrace));
                unbraced.as_ref().map(|it| self.edits.insert(it.text_range().start(), "{ "));
                self.statements(body, &block.statements);
                unbraced.map(|it| self.edits.insert(it.text_range().end(), " }"));
            }
            _ => self.children(body, Part::Stmt(stmt)),
        }
    }

    fn leave(&mut self, body: &mut Body<'a>, stmt: &Stmt, has_value: bool) {
        let Some(node) = self.node(stmt.span, |kind| kind == SyntaxKind::ReturnStmt) else { return };
        let Some(keyword) = node.first_token() else { return };
        let opening = body.result.as_ref().filter(|_| has_value).map_or("{".into(), |result| format!("{{ {result} ="));
        self.edits.replace(keyword.text_range(), opening);
        self.children(body, Part::Stmt(stmt));
        self.edits.insert(node.text_range().end(), format!(" break {}; }}", body.exit.as_deref().unwrap_or_default()));
    }

    fn spec_statement(&mut self, translator: &mut Translator, spec: &SpecStatement, span: Span) -> String {
        match spec {
            SpecStatement::Assert(condition) | SpecStatement::Check(condition) => {
                return self.check(translator, "assertion", condition);
            }
            SpecStatement::Assume(condition) => {
                let class = translator.view.class;
                let Some(settings) = state_settings(self.db, condition, class) else {
                    return self.check(translator, "assumption", condition);
                };
                let set = |(state, value): (StateId, bool)| {
                    let variable = translator.ghost_variable(Some("this"), state.class, &state_variable(state))?;
                    Ok(format!("{variable} = {value}; "))
                };
                match settings.into_iter().map(set).collect::<Outcome<String>>() {
                    Ok(code) => return code,
                    Err(reason) => self.skip(span, reason),
                }
            }
            SpecStatement::Set(effect) => return self.ghost_effect(translator, effect),
            SpecStatement::Unsupported(name) => self.skip(span, name.as_str()),
            SpecStatement::Havoc(_) | SpecStatement::Reachable | SpecStatement::Show(_) => {}
        }
        String::new()
    }

    /// Runs an assignment to ghost state. The call of a lemma changes nothing, so it is left out.
    pub(super) fn ghost_effect(&mut self, translator: &mut Translator, effect: &Expr) -> String {
        let (ExprKind::Assign { target, .. } | ExprKind::Update { target, .. }) = &effect.kind else {
            return String::new();
        };
        match translator.fragment(|it| it.effect(effect)) {
            Ok((mut fragment, ())) => {
                // Ghost state must be kept up to date even while another clause is evaluated.
                fragment.makes_calls = false;
                self.attempt(translator, effect.span, &fragment, "", "")
            }
            Err(reason) => {
                self.skip(effect.span, reason);
                let mut variable = &**target;
                while let ExprKind::Element { array, .. } = &variable.kind {
                    variable = array;
                }
                self.shared.lost.borrow_mut().extend(match variable.kind {
                    ExprKind::Field { field, .. } => Some(Ghost::Field(field)),
                    ExprKind::Local(id) => translator.scope.ghosts.get(&id).copied().map(Ghost::Local),
                    _ => None,
                });
                String::new()
            }
        }
    }

    pub(super) fn lose_local(&mut self, translator: &mut Translator, variable: &Variable) {
        translator.scope.ghosts.insert(variable.id, variable.span);
        self.shared.lost.borrow_mut().push(Ghost::Local(variable.span));
    }

    /// A ghost local is a one-element array, so that a lambda may use it whatever is assigned to it.
    fn ghost_local(&mut self, translator: &mut Translator, variable: &Variable, value: Option<&Expr>) -> String {
        let holder = match translator.holder(&variable.ty) {
            Ok(holder) => holder,
            Err(reason) => {
                self.skip(variable.span, reason);
                self.lose_local(translator, variable);
                return String::new();
            }
        };
        let name = translator.fresh("ghost");
        translator.scope.ghosts.insert(variable.id, variable.span);
        translator.scope.locals.insert(variable.id, Value::of(format!("{name}[0]"), &variable.ty));
        let declaration = format!("final {holder}[] {name} = {{{}}}; ", translator.initial_value(&variable.ty));
        let Some(value) = value else { return declaration };
        let target = Expr { kind: ExprKind::Local(variable.id), ty: variable.ty.clone(), span: variable.span };
        let kind = ExprKind::Assign { target: target.into(), value: value.clone().into() };
        declaration + &self.ghost_effect(translator, &Expr { kind, ty: variable.ty.clone(), span: value.span })
    }
}

pub(super) fn is_always_true(condition: Option<&Expr>) -> bool {
    condition.is_none_or(|it| it.kind == ExprKind::Constant(Constant::Boolean(true)))
}

pub(super) fn has_jump(stmt: &Stmt, jump: &StmtKind) -> bool {
    let mut found = false;
    Part::Stmt(stmt).walk(&mut |part| {
        found |= matches!(part, Part::Stmt(it) if it.kind == *jump);
        !found
    });
    found
}

/// Whether Java holds that the statement can complete normally.
fn completes(stmt: &Stmt) -> bool {
    let all = |statements: &[Stmt]| statements.iter().all(completes);
    let is_left = |target| has_jump(stmt, &StmtKind::Break(target));
    match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Yield(..) => {
            false
        }
        StmtKind::Block(block) | StmtKind::Synchronized(_, block) => all(&block.statements),
        StmtKind::If { then, otherwise: Some(otherwise), .. } => completes(then) || completes(otherwise),
        StmtKind::Labelled(target, inner) => completes(inner) || is_left(*target),
        StmtKind::Loop(repeated) => {
            let ends = match &repeated.kind {
                LoopKind::For { condition, .. } => !is_always_true(condition.as_ref()),
                LoopKind::DoWhile(condition) => {
                    !is_always_true(Some(condition))
                        && (completes(&repeated.body) || has_jump(stmt, &StmtKind::Continue(repeated.target)))
                }
                LoopKind::ForEach(_) => true,
            };
            ends || is_left(repeated.target)
        }
        StmtKind::Try(it) => {
            let handled = all(&it.body.statements) || it.catches.iter().any(|catch| all(&catch.body.statements));
            handled && it.finally.as_ref().is_none_or(|block| all(&block.statements))
        }
        StmtKind::Switch(switch) => {
            let is_total = switch.exhaustive || switch.cases.iter().any(|it| it.labels.contains(&CaseLabel::Default));
            let falls_out =
                switch.cases.iter().filter(|it| it.is_arrow).chain(switch.cases.last()).any(|it| all(&it.body));
            !is_total || falls_out || is_left(switch.target)
        }
        _ => true,
    }
}
