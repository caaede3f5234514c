//! The facts of statements and patterns.

use super::*;

impl Collector<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|stmt| self.statement(stmt));
    }

    pub(super) fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Local(variable, value) => {
                let is_ghost = variable.flags.contains(Flags::GHOST);
                let value =
                    value.as_ref().map_or(Value::Inert, |it| if is_ghost { self.spec(it) } else { self.expr(it) });
                self.declare(variable, value);
            }
            StmtKind::Return(Some(value)) => {
                let value = self.expr(value);
                self.push(Fact::Return(value));
            }
            StmtKind::Throw(thrown) => {
                let outer = std::mem::replace(&mut self.in_throw, true);
                self.expr(thrown);
                self.in_throw = outer;
                self.throws(std::slice::from_ref(&thrown.ty));
            }
            StmtKind::Try(it) => self.try_statement(it),
            StmtKind::Loop(it) => self.loop_statement(it),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Spec(spec) => self.spec_statement(stmt, spec),
            _ => self.children(Part::Stmt(stmt)),
        }
    }

    fn spec_statement(&mut self, stmt: &Stmt, spec: &SpecStatement) {
        let outer = std::mem::replace(&mut self.in_spec, true);
        match spec {
            SpecStatement::Assume(assumed) => {
                for (state, _) in state_settings(self.db, assumed, self.class).unwrap_or_default() {
                    self.write(self.this, HeapField::State(state), Some(self.class), Value::Inert);
                }
            }
            SpecStatement::Havoc(locations) => locations.iter().for_each(|it| self.location(it)),
            _ => {}
        }
        self.children(Part::Stmt(stmt));
        self.in_spec = outer;
    }

    fn try_statement(&mut self, it: &Try) {
        let outer = self.caught.len();
        let caught = it.catches.iter().flat_map(|catch| &catch.types).filter_map(|(ty, _)| class_of(self.db, ty));
        self.caught.extend(caught);
        for resource in &it.resources {
            let value = self.expr(&resource.value);
            resource.variable.iter().for_each(|variable| self.declare(variable, value));
            resource.close.iter().for_each(|close| _ = self.call_on(*close, value, &resource.value.ty));
            self.throws(&resource.throws);
        }
        self.block(&it.body);
        self.caught.truncate(outer);
        if !it.catches.is_empty() {
            self.out.traits |= Traits::MAKES_OBJECTS;
        }
        it.catches.iter().map(|catch| &catch.body).chain(&it.finally).for_each(|block| self.block(block));
    }

    fn loop_statement(&mut self, it: &Loop) {
        match &it.kind {
            LoopKind::For { start, condition, update } => {
                start.iter().for_each(|stmt| self.statement(stmt));
                condition.iter().chain(update).for_each(|expr| _ = self.expr(expr));
            }
            LoopKind::DoWhile(condition) => _ = self.expr(condition),
            LoopKind::ForEach(each) => {
                let source = self.expr(&each.source);
                let element = match iteration_methods(self.db, &each.source.ty) {
                    Some([iterator, has_next, next]) => {
                        let (cursor, ty) = (self.call_on(iterator, source, &each.source.ty), Type::class(next.class));
                        self.call_on(has_next, cursor, &ty);
                        self.call_on(next, cursor, &ty)
                    }
                    None => {
                        self.read(source, HeapField::Elements(ElementKind::of_array(&each.source.ty)), &each.element)
                    }
                };
                self.declare(&each.variable, element);
            }
        }
        it.specs.invariants.iter().chain(&it.specs.decreases).for_each(|clause| _ = self.spec(clause));
        self.statement(&it.body);
    }

    pub(super) fn switch(&mut self, switch: &Switch) {
        let selector = self.expr(&switch.selector);
        for case in &switch.cases {
            for label in &case.labels {
                if let CaseLabel::Pattern(pattern) = label {
                    self.pattern(pattern, selector);
                }
            }
            case.guard.iter().for_each(|guard| _ = self.expr(guard));
            case.body.iter().for_each(|stmt| self.statement(stmt));
        }
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern, value: Value) {
        match &pattern.kind {
            PatternKind::Type { binding, .. } => binding.iter().for_each(|it| self.declare(it, value)),
            PatternKind::Record(components) => {
                for (accessor, component) in components {
                    let part = self.call_on(*accessor, value, &pattern.ty);
                    if accessed_component(self.db, *accessor).is_none() {
                        self.push(Fact::Throw(ClassId::named(MATCH_EXCEPTION)));
                    }
                    self.pattern(component, part);
                }
            }
        }
    }
}
