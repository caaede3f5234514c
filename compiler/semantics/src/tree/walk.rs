//! A walk over everything inside a typed expression or statement, in the order of the text.

use super::*;

#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

type Visit<'a, 'v> = &'v mut dyn FnMut(Part<'a>);

impl<'a> Part<'a> {
    /// Visits this part and, wherever `visit` returns true, the parts inside. The members of local classes are not inside.
    pub fn walk(self, visit: &mut dyn FnMut(Part<'a>) -> bool) {
        if visit(self) {
            self.for_each_child(&mut |child| child.walk(visit));
        }
    }

    /// Whether some expression at or inside this part passes the test.
    pub fn has_expr(self, test: &mut dyn FnMut(&'a Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found = found || matches!(part, Part::Expr(expr) if test(expr));
            !found
        });
        found
    }

    pub fn for_each_child(self, visit: Visit<'a, '_>) {
        match self {
            Part::Expr(expr) => expr_children(expr, visit),
            Part::Stmt(stmt) => stmt_children(stmt, visit),
        }
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>) -> bool) {
        self.statements.iter().for_each(|stmt| Part::Stmt(stmt).walk(visit));
    }
}

impl Location {
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            LocationKind::Everything | LocationKind::AllStatics(_) => Vec::new(),
            LocationKind::Field { receiver, .. } => receiver.iter().collect(),
            LocationKind::Elements { array, first, last } => [array].into_iter().chain(first).chain(last).collect(),
            LocationKind::AllFields(expr) | LocationKind::Set(expr) | LocationKind::Local(expr) => vec![expr],
        }
    }
}

impl Clause {
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            ClauseKind::Requires(expr) | ClauseKind::Ensures(expr) | ClauseKind::Diverges(expr) => vec![expr],
            ClauseKind::Signals { condition: expr, .. } | ClauseKind::Old(_, expr) => vec![expr],
            ClauseKind::Assignable(locations) | ClauseKind::Accessible(locations) => {
                locations.iter().flat_map(Location::expressions).collect()
            }
            ClauseKind::MeasuredBy(measures) => measures.iter().collect(),
            ClauseKind::SignalsOnly(_)
            | ClauseKind::CallsNothing
            | ClauseKind::CallsAnything
            | ClauseKind::Calls(_)
            | ClauseKind::Unsupported(_) => Vec::new(),
        }
    }
}

impl Formula {
    pub fn atoms(&self) -> Vec<(&Expr, State)> {
        match self {
            Formula::Constant(_) => Vec::new(),
            Formula::Atom { target, state, .. } => vec![(target, *state)],
            Formula::Not(operand) => operand.atoms(),
            Formula::And(a, b) | Formula::Or(a, b) | Formula::Implies(a, b) | Formula::Iff(a, b) => {
                [a.atoms(), b.atoms()].concat()
            }
        }
    }
}

impl Description {
    pub fn atoms(&self) -> Vec<(&Expr, State)> {
        self.pure.iter().chain(&self.linear).flat_map(Formula::atoms).collect()
    }
}

fn exprs<'a>(all: impl IntoIterator<Item = &'a Expr>, visit: Visit<'a, '_>) {
    all.into_iter().for_each(|expr| visit(Part::Expr(expr)));
}

fn stmts<'a>(all: impl IntoIterator<Item = &'a Stmt>, visit: Visit<'a, '_>) {
    all.into_iter().for_each(|stmt| visit(Part::Stmt(stmt)));
}

fn expr_children<'a>(expr: &'a Expr, visit: Visit<'a, '_>) {
    use ExprKind::*;
    match &expr.kind {
        Constant(_) | Null | This(_) | Local(_) | ClassLiteral(_) | Current | Error => {}
        Field { receiver, .. } => exprs(receiver.as_deref(), visit),
        Length(operand) | ArrayClone(operand) | Unary(_, operand) => visit(Part::Expr(operand)),
        Convert { operand, .. } | InstanceOf { operand, .. } => visit(Part::Expr(operand)),
        Element { array: a, index: b } | Binary(_, a, b) | Sequence { discarded: a, value: b } => {
            exprs([&**a, b], visit)
        }
        Assign { target, value } | Update { target, value, .. } => exprs([&**target, value], visit),
        Call(call) => exprs(call.receiver.iter().chain(&call.arguments), visit),
        New(new) => exprs(new.outer.iter().chain(&new.arguments), visit),
        NewArray { dimensions: all } | ArrayLiteral(all) | Concat(all) => exprs(all, visit),
        Conditional { condition, then, otherwise } => exprs([&**condition, then, otherwise], visit),
        Switch(switch) => switch_children(switch, visit),
        Lambda(lambda) => {
            exprs(lambda.bound_receiver.as_ref().map(|(_, value)| value), visit);
            stmts(&lambda.body.statements, visit);
        }
        Spec(spec) => spec_children(spec, visit),
    }
}

fn spec_children<'a>(spec: &'a SpecExpr, visit: Visit<'a, '_>) {
    match spec {
        SpecExpr::Result | SpecExpr::LoopCount | SpecExpr::Type(_) | SpecExpr::Unsupported(_) => {}
        SpecExpr::Old(operand) => visit(Part::Expr(operand)),
        SpecExpr::Quantified { range, body, .. } => exprs(range.iter().chain([body]), visit),
        SpecExpr::Let { value, body, .. } => exprs([value, body], visit),
        SpecExpr::Locations(locations) => exprs(locations.iter().flat_map(Location::expressions), visit),
        SpecExpr::BuiltIn(_, operands) => exprs(operands, visit),
        SpecExpr::Description(description) => exprs(description.atoms().into_iter().map(|(target, _)| target), visit),
    }
}

fn switch_children<'a>(switch: &'a Switch, visit: Visit<'a, '_>) {
    visit(Part::Expr(&switch.selector));
    for case in &switch.cases {
        exprs(case.labels.iter().filter_map(|it| if let CaseLabel::Value(it) = it { Some(it) } else { None }), visit);
        exprs(&case.guard, visit);
        stmts(&case.body, visit);
    }
}

fn stmt_children<'a>(stmt: &'a Stmt, visit: Visit<'a, '_>) {
    match &stmt.kind {
        StmtKind::Empty | StmtKind::LocalClass(_) | StmtKind::Break(_) | StmtKind::Continue(_) => {}
        StmtKind::Block(block) => stmts(&block.statements, visit),
        StmtKind::Local(_, value) | StmtKind::Return(value) => exprs(value, visit),
        StmtKind::Expr(value) | StmtKind::Yield(_, value) | StmtKind::Throw(value) => visit(Part::Expr(value)),
        StmtKind::If { condition, then, otherwise } => {
            visit(Part::Expr(condition));
            stmts([&**then].into_iter().chain(otherwise.as_deref()), visit);
        }
        StmtKind::Loop(it) => loop_children(it, visit),
        StmtKind::Labelled(_, body) => visit(Part::Stmt(body)),
        StmtKind::Switch(switch) => switch_children(switch, visit),
        StmtKind::Try(it) => {
            exprs(it.resources.iter().map(|resource| &resource.value), visit);
            let blocks = [&it.body].into_iter().chain(it.catches.iter().map(|catch| &catch.body)).chain(&it.finally);
            stmts(blocks.flat_map(|block| &block.statements), visit);
        }
        StmtKind::Synchronized(lock, block) => {
            visit(Part::Expr(lock));
            stmts(&block.statements, visit);
        }
        StmtKind::Assert { condition, message } => exprs([condition].into_iter().chain(message.as_deref()), visit),
        StmtKind::Spec(spec) => match &**spec {
            SpecStatement::Assert(it)
            | SpecStatement::Check(it)
            | SpecStatement::Assume(it)
            | SpecStatement::Set(it) => visit(Part::Expr(it)),
            SpecStatement::Havoc(locations) => exprs(locations.iter().flat_map(Location::expressions), visit),
            SpecStatement::Show(values) => exprs(values, visit),
            SpecStatement::Reachable | SpecStatement::Unsupported(_) => {}
        },
    }
}

fn loop_children<'a>(it: &'a Loop, visit: Visit<'a, '_>) {
    match &it.kind {
        LoopKind::For { start, condition, update } => {
            stmts(start, visit);
            exprs(condition.iter().chain(update), visit);
        }
        LoopKind::DoWhile(condition) => visit(Part::Expr(condition)),
        LoopKind::ForEach(each) => exprs([&each.source, &each.value], visit),
    }
    exprs(it.specs.invariants.iter().chain(&it.specs.decreases), visit);
    exprs(it.specs.assignable.iter().flatten().flat_map(Location::expressions), visit);
    visit(Part::Stmt(&it.body));
}
