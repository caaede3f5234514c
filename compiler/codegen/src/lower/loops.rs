//! Loops.

use jvouch_semantics::tree::LoopKind;

use super::*;

impl Lowerer<'_> {
    pub(super) fn repeat(&mut self, repeated: &typed::Loop, line: Line) -> Stmt {
        match &repeated.kind {
            LoopKind::ForEach(each) => self.for_each(each, repeated, line),
            LoopKind::For { start, condition, update } => self.hoisting(line, |lowerer| {
                let start = start.iter().map(|it| lowerer.statement(it)).collect();
                let condition = condition.as_ref().map(|it| lowerer.loop_condition(it));
                let step =
                    update.iter().map(|it| lowerer.effect(it).statement(lowerer.source.start(it.span))).collect();
                let body = lowerer.statement(&repeated.body);
                StmtKind::Loop(Box::new(Loop {
                    label: Label(repeated.target.0),
                    start,
                    condition,
                    step,
                    body,
                    tests_first: true,
                }))
                .at(line)
            }),
            LoopKind::DoWhile(condition) => self.hoisting(line, |lowerer| {
                let (body, condition) = (lowerer.statement(&repeated.body), Some(lowerer.loop_condition(condition)));
                let (label, start, step) = (Label(repeated.target.0), Vec::new(), Vec::new());
                StmtKind::Loop(Box::new(Loop { label, start, condition, step, body, tests_first: false })).at(line)
            }),
        }
    }

    /// That of a `while` stands on the line of its parenthesis.
    fn loop_condition(&mut self, condition: &typed::Expr) -> (Expr, Line) {
        let span = condition.span;
        let is_in_parentheses = self.source.text(Span { start: 0, end: span.start, ..span }).trim_end().ends_with('(');
        (
            self.expr(condition),
            if is_in_parentheses { self.source.parenthesis_before(span) } else { self.source.focus(span) },
        )
    }

    fn for_each(&mut self, each: &typed::ForEach, repeated: &typed::Loop, line: Line) -> Stmt {
        let source_line = self.source.start(each.source.span);
        let (source, mut start, mut step) = (self.typed_value(&each.source), Vec::new(), Vec::new());
        let is_array = source.ty.dimensions > 0;
        let (condition, element) = if is_array {
            let array = self.keep_as("arr$", source, source_line, &mut start);
            let length = self.keep_as("len$", array.clone().length(), source_line, &mut start);
            let index = self.keep_as("i$", Expr::int(0), source_line, &mut start);
            step.push(
                Kind::Increment { place: Box::new(index.clone()), by: 1, is_postfix: false }
                    .of(Ty::INT)
                    .statement(source_line),
            );
            (index.clone().test(typed::BinaryOp::Less, length), array.element(index))
        } else {
            let iterator = self.iterator(source, source_line);
            let iterator = self.keep_as("i$", iterator, source_line, &mut start);
            let method = |name, descriptor| Member {
                is_of_interface: true,
                ..Member::new("java/util/Iterator", name, descriptor)
            };
            let has_next = iterator.clone().invoke(method("hasNext", "()Z"), Vec::new(), Ty::BOOLEAN, source_line);
            (has_next, iterator.invoke(method("next", "()Ljava/lang/Object;"), Vec::new(), Ty::object(), source_line))
        };
        let variable = self.declare(&each.variable);
        self.member.current = Some(element);
        let value = if is_array { self.expr(&each.value) } else { self.value(&each.value, self.local(variable).ty) };
        let first = Stmt::declare(variable, value, source_line);
        let written = self.statement(&repeated.body);
        let end = if is_array { NO_LINE } else { written.end() };
        let body =
            StmtKind::Block(Block { statements: vec![first, written], end, on_failed_match: None }).at(source_line);
        let (label, condition) = (Label(repeated.target.0), Some((condition, source_line)));
        StmtKind::Loop(Box::new(Loop { label, start, condition, step, body, tests_first: true })).at(line)
    }

    fn iterator(&mut self, source: Expr, line: Line) -> Expr {
        let source = self.coerce(source, self.class_type(KNOWN.iterable));
        let call = self.call_without_arguments(source, "iterator", line);
        call.convert(Ty::named("java/util/Iterator"))
    }

    /// Calls the method that the erased type of `object` has by this name.
    pub(super) fn call_without_arguments(&self, object: Expr, name: &str, line: Line) -> Expr {
        let class = self.class_of(object.ty).unwrap_or(KNOWN.object);
        let found = self.types.member_methods(class, name.into()).iter().map(|it| self.types.method(*it));
        let narrower = |best: &'_ Method, other: &'_ Method| {
            let (best, other) = (self.erase(&best.result), self.erase(&other.result));
            best != other && self.is_subtype(other, best)
        };
        let candidates = found.filter(|it| it.parameters.is_empty());
        let Some(method) = candidates.reduce(|best, other| if narrower(best, other) { other } else { best }) else {
            return self.refuse("code whose library lacks a method that the language needs");
        };
        let member = self.method_in(method, object.ty);
        object.invoke(member, Vec::new(), self.erase(&method.result), line)
    }
}
