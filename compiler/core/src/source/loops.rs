//! `for`, `while`, `do` and for-each (JLS 14.12 to 14.14).

use jvouch_semantics::model::SpecType;
use jvouch_semantics::tree::{BinaryOp, ForEach, LoopKind as Source, SpecExpr};

use super::*;

fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Binary(BinaryOp::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![condition],
    }
}

fn comparisons(condition: Option<&Expr>) -> LoopKind {
    let sides = condition.into_iter().flat_map(conjuncts).filter_map(|it| match &it.kind {
        ExprKind::Binary(BinaryOp::Less | BinaryOp::LessOrEqual, lower, upper)
        | ExprKind::Binary(BinaryOp::Greater | BinaryOp::GreaterOrEqual, upper, lower) => {
            Some(((**lower).clone(), (**upper).clone()))
        }
        _ => None,
    });
    LoopKind::While(sides.collect())
}

fn mentions_count(source: &tree::Loop) -> bool {
    let clauses = source.specs.invariants.iter().chain(&source.specs.decreases).map(Part::Expr);
    let is_count = |it: &Expr| matches!(&it.kind, ExprKind::Spec(spec) if **spec == SpecExpr::LoopCount);
    clauses.chain([Part::Stmt(&source.body)]).any(|part| part.has_expr(&mut |it| is_count(it)))
}

impl Builder<'_> {
    pub(super) fn loop_statement(&mut self, source: &tree::Loop, span: Span) {
        self.labelled(span, |this, end| {
            let count = this.hidden("\\count", &Type::Spec(SpecType::BigInt), span);
            let (body, kind) = match &source.kind {
                Source::For { start, condition, update } => {
                    this.statements(start);
                    this.nested(|this| {
                        condition.iter().for_each(|it| this.leave_unless(it, end));
                        this.loop_body(source, end);
                        update.iter().for_each(|it| this.discard(it));
                        comparisons(condition.as_ref())
                    })
                }
                Source::DoWhile(condition) => this.nested(|this| {
                    this.loop_body(source, end);
                    this.leave_unless(condition, end);
                    comparisons(Some(condition))
                }),
                Source::ForEach(each) => {
                    let (mut body, kind) = this.for_each(each, &count, end);
                    body.extend(this.nested(|this| this.loop_body(source, end)).0);
                    (body, kind)
                }
            };
            let count = (matches!(source.kind, Source::ForEach(_)) || mentions_count(source)).then_some(count);
            this.emit(StmtKind::Loop(Box::new(Loop { specs: source.specs.clone(), count, kind, body })), span);
        });
    }

    fn loop_body(&mut self, source: &tree::Loop, end: Label) {
        self.labelled(source.body.span, |this, next| {
            this.within(Target { id: source.target, end, next: Some(next), result: None }, |this| {
                let body = this.arm(Some(&source.body));
                this.out.extend(body);
            })
        });
    }

    fn leave_unless(&mut self, condition: &Expr, end: Label) {
        for conjunct in conjuncts(condition) {
            let holds = Expr { span: conjunct.span, ..self.expr(conjunct) };
            self.exit_unless(holds, end, Branch::LoopCondition);
        }
    }

    fn exit_unless(&mut self, condition: Expr, end: Label, origin: Branch) {
        let span = condition.span;
        let otherwise = vec![Stmt { kind: StmtKind::Exit(end), span }];
        self.emit(StmtKind::If { condition, then: Vec::new(), otherwise, origin }, span);
    }

    /// Emits what runs before the loop, and returns the start of each round.
    fn for_each(&mut self, each: &ForEach, count: &Variable, end: Label) -> (Block, LoopKind) {
        let (source, span) = (self.object(&each.source), each.source.span);
        let ((mut round, element), kind) = match iteration_methods(self.db, &each.source.ty) {
            None => {
                let array = self.saved(source);
                (self.nested(|this| this.next_of_array(&array, count, &each.element, end)), LoopKind::Array(array))
            }
            Some([iterator, has_next, next]) => {
                let cursor = self.hidden("iterator#", &Type::class(next.class), span);
                self.emit(StmtKind::Let(cursor.clone(), Value::Call(self.implicit_call(iterator, &source))), span);
                self.emit(StmtKind::Check(Check::NonNull(local(&cursor))), span);
                let origin = class_of(self.db, &each.source.ty).unwrap_or(next.class);
                let round = self.nested(|this| {
                    let goes_on =
                        this.bind(Value::Call(this.implicit_call(has_next, &local(&cursor))), &Type::BOOLEAN, span);
                    this.exit_unless(goes_on, end, Branch::Implicit);
                    let element =
                        this.bind(Value::Call(this.implicit_call(next, &local(&cursor))), &each.element, span);
                    this.after_erasure(element, &Type::object(), origin)
                });
                (round, LoopKind::Iterable { source: each.source.clone(), cursor: cursor.id })
            }
        };
        let outer = self.current.replace(element);
        let (conversion, value) = self.nested(|this| this.expr(&each.value));
        self.current = outer;
        round.extend(conversion);
        round.push(Stmt { kind: StmtKind::Let(each.variable.clone(), Value::Operand(value)), span });
        (round, kind)
    }

    fn next_of_array(&mut self, array: &Expr, count: &Variable, element: &Type, end: Label) -> Expr {
        let length = Expr::new(ExprKind::Length(Box::new(array.clone())), Type::INT, array.span);
        self.exit_unless(test(BinaryOp::Less, &local(count), &length), end, Branch::Implicit);
        let [array, index] = [array.clone(), local(count)].map(Box::new);
        let span = array.span;
        Expr::new(ExprKind::Element { array, index }, element.clone(), span)
    }
}
