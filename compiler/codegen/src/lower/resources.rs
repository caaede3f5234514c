//! `try`, with and without resources.

use super::*;

impl Lowerer<'_> {
    pub(super) fn attempt(&mut self, attempt: &typed::Try, line: Line) -> StmtKind {
        self.member.handlers += 1;
        let body = self.using(attempt, 0, line);
        let catches: Vec<_> = attempt.catches.iter().map(|it| self.catch(it)).collect();
        let finally = attempt.finally.as_ref().map(|it| self.block(it));
        let mut finally = finally.filter(|it| !it.statements.is_empty() || !attempt.resources.is_empty());
        if let Some((empty, written)) =
            finally.as_mut().filter(|it| it.statements.is_empty()).zip(attempt.finally.as_ref())
        {
            empty.statements.push(StmtKind::Empty.at(self.source.last_before('{', written.end)));
        }
        match finally {
            None if catches.is_empty() => StmtKind::Block(body),
            _ if body.statements.is_empty() => StmtKind::Block(finally.unwrap_or(body)),
            _ => StmtKind::Try(Box::new(Try { body, catches, finally, finally_catches: true })),
        }
    }

    fn catch(&mut self, catch: &typed::Catch) -> Catch {
        let types = catch
            .types
            .iter()
            .map(|(ty, span)| (self.erase(ty).class_name(), self.member.annotations.take(*span)))
            .collect();
        Catch {
            types,
            variable: self.declare(&catch.variable),
            body: self.block(&catch.body),
            line: self.source.start(catch.span),
        }
    }

    /// Runs the body with the resources from the `first` on open, and closes each on every way out.
    fn using(&mut self, attempt: &typed::Try, first: usize, line: Line) -> Block {
        let body = &attempt.body;
        let Some(resource) = attempt.resources.get(first) else { return self.body(body) };
        let mut statements = Vec::new();
        let variable = match &resource.variable {
            Some(variable) => {
                statements.push(self.local_declaration(variable, Some(&resource.value)));
                self.variable(variable.id)
            }
            None => {
                let value = self.typed_value(&resource.value);
                self.keep_as(&format!("twrVar{first}$"), value, line, &mut statements)
            }
        };
        let may_be_null = !matches!(resource.value.kind, typed::ExprKind::New(_)) || resource.variable.is_none();
        let close = |lowerer: &Self, line: Line| {
            let closeable = lowerer.coerce(variable.clone(), lowerer.class_type(KNOWN.auto_closeable));
            lowerer.call_without_arguments(closeable, "close", line).statement(line)
        };
        let unless_null = |statement: Stmt| match statement.line {
            line if may_be_null => {
                Stmt::when(variable.clone().test(typed::BinaryOp::NotEqual, Expr::null()), statement, line)
            }
            _ => statement,
        };
        let [thrown, suppressed] = ["t$", "x2"].map(|name| self.add_variable(name, Ty::throwable(), true));
        let add = Member::new(&KNOWN.throwable.0, "addSuppressed", "(Ljava/lang/Throwable;)V");
        let suppress = self.read(thrown).invoke(add, vec![self.read(suppressed)], Ty::VOID, line).statement(line);
        let close_quietly = Catch::of(Ty::throwable(), suppressed, vec![suppress], line).around(close(self, line));
        let on_failure = vec![unless_null(close_quietly), StmtKind::Throw(self.read(thrown)).at(line)];
        let attempt = Try {
            finally: Some(Block::of(vec![unless_null(close(self, self.source.start(body.end)))])),
            body: self.using(attempt, first + 1, line),
            catches: vec![Catch::of(Ty::throwable(), thrown, on_failure, line)],
            finally_catches: false,
        };
        statements.push(StmtKind::Try(Box::new(attempt)).at(line));
        Block::of(statements)
    }
}
