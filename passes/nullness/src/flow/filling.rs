//! Recognises a loop that fills a new array, `for (int i = 0; i < n; i++) { ... a[i] = value; ... }`, so that it needs
//! no prover.

use jvouch_core::{Block, Body, Label, LoopKind, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::Constant;
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId};

use super::Checker;
use super::state::FILLED;

/// A number that cannot change.
#[derive(PartialEq, Eq)]
enum Extent {
    Constant(Constant),
    Variable(LocalId),
    LengthOf(LocalId),
}

fn count(block: &[Stmt], test: &dyn Fn(&StmtKind) -> bool) -> usize {
    let mut found = 0;
    walk_deep(block, &mut |stmt| found += usize::from(test(&stmt.kind)));
    found
}

fn assignments(block: &[Stmt], id: LocalId) -> usize {
    count(block, &|it| matches!(it, StmtKind::Assign(assigned, _) if *assigned == id))
}

/// The value of a variable, or `None` if it is reassigned. For a parameter it is `Some(None)`.
fn only_value(code: &Body, id: LocalId) -> Option<Option<&Value>> {
    let mut found = None;
    walk_deep(&code.block, &mut |stmt| match &stmt.kind {
        StmtKind::Let(variable, value) if variable.id == id => found = Some(value),
        _ => {}
    });
    (assignments(&code.block, id) == 0).then_some(found)
}

fn extent(code: &Body, number: &Expr) -> Option<Extent> {
    match &number.kind {
        ExprKind::Constant(value) => Some(Extent::Constant(value.clone())),
        ExprKind::Local(id) => match only_value(code, *id)? {
            Some(Value::Operand(value)) => extent(code, value).or(Some(Extent::Variable(*id))),
            _ => Some(Extent::Variable(*id)),
        },
        ExprKind::Length(array) if let ExprKind::Local(id) = array.kind => length(code, id),
        _ => None,
    }
}

fn length(code: &Body, array: LocalId) -> Option<Extent> {
    let known = match only_value(code, array)? {
        Some(Value::Operand(Expr { kind: ExprKind::Local(original), .. })) => length(code, *original),
        Some(Value::NewArray(lengths)) => extent(code, &lengths[0]),
        _ => None,
    };
    known.or(Some(Extent::LengthOf(array)))
}

fn is_integer(operand: &Expr, value: i64) -> bool {
    operand.kind == ExprKind::Constant(Constant::Integer(value))
}

/// The arrays whose elements have all been stored whenever the block completes normally.
fn filled_by(code: &Body, end: Label, block: &Block) -> Option<Vec<LocalId>> {
    let [Stmt { kind: StmtKind::Let(counter, Value::Operand(start)), .. }, Stmt { kind: StmtKind::Loop(it), .. }] =
        &block[..]
    else {
        return None;
    };
    let [.., test, Stmt { kind: StmtKind::Block(next, round), .. }, step] = &it.body[..] else { return None };
    let (StmtKind::If { condition, .. }, StmtKind::Assign(stepped, stride), LoopKind::While(_)) =
        (&test.kind, &step.kind, &it.kind)
    else {
        return None;
    };
    let (ExprKind::Binary(BinaryOp::Less, index, bound), ExprKind::Binary(BinaryOp::Add, old, one)) =
        (&condition.kind, &stride.kind)
    else {
        return None;
    };
    let is_counter = |it: &Expr| it.kind == ExprKind::Local(counter.id);
    let counts =
        is_integer(start, 0) && is_counter(index) && *stepped == counter.id && is_counter(old) && is_integer(one, 1);
    (counts && assignments(&it.body, counter.id) == 1 && count(&it.body, &|it| *it == StmtKind::Exit(end)) == 1)
        .then_some(())?;
    let certain =
        round.iter().take_while(|it| count(std::slice::from_ref(it), &|it| *it == StmtKind::Exit(*next)) == 0);
    let stored = certain.filter_map(|stmt| match &stmt.kind {
        StmtKind::Write { place: Expr { kind: ExprKind::Element { array, index }, .. }, .. } if is_counter(index) => {
            if let ExprKind::Local(id) = array.kind {
                Some(id)
            } else {
                None
            }
        }
        _ => None,
    });
    let bound = extent(code, bound)?;
    Some(stored.filter(|it| length(code, *it).as_ref() == Some(&bound)).collect())
}

impl Checker<'_> {
    /// Marks the arrays that the block has filled. The values that its loop stores have already been checked.
    pub(super) fn note_filling(&mut self, end: Label, block: &Block) {
        let may_fill = matches!(&block[..], [_, Stmt { kind: StmtKind::Loop(_), .. }])
            && self.locals.values().any(|it| it.blank == 1);
        let filled = may_fill.then(|| filled_by(jvouch_core::body(self.db, self.owner)?, end, block)).flatten();
        for id in filled
            .into_iter()
            .flatten()
            .filter(|id| self.locals.get(id).is_some_and(|it| it.blank == 1))
            .collect::<Vec<_>>()
        {
            let path = self.paths.local(id);
            self.state.iter_mut().for_each(|it| it.known.add(path, FILLED));
        }
    }
}
