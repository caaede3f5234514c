//! Jumps. A forward jump leaves a block that ends at its target, and a variable joins each operand that differs there.

use super::*;

/// A place ahead that is jumped to.
pub(super) struct Target {
    label: Label,
    /// The index in the output where its block starts.
    start: usize,
    /// The temporaries after this one lie inside the block, and are out of scope at the target.
    last_outside: u32,
    /// One for each statement that jumps there, in order.
    frames: Vec<Frame>,
}

/// What makes the frames of several paths into one.
struct Join {
    last_outside: u32,
    variables: Vec<Variable>,
    /// For each path.
    assignments: Vec<Block>,
}

fn jumps_to(stmt: &Stmt, label: Label) -> bool {
    match &stmt.kind {
        StmtKind::Exit(it) => *it == label,
        StmtKind::If { then, .. } => then.iter().any(|it| jumps_to(it, label)),
        StmtKind::Switch { arms, .. } => arms.iter().any(|it| it.1 == label),
        _ => false,
    }
}

/// Puts assignments before each jump to the label. They do no harm where the jump is not taken, since only the code
/// after the label reads their variables, and each other way there assigns them again.
fn assign_before_jumps(block: &mut Block, label: Label, assignments: &mut dyn Iterator<Item = Block>) {
    for mut stmt in std::mem::take(block) {
        if let StmtKind::Block(_, inner) = &mut stmt.kind {
            assign_before_jumps(inner, label, assignments);
        } else if jumps_to(&stmt, label) {
            block.extend(assignments.next().into_iter().flatten());
        }
        block.push(stmt);
    }
}

impl Reader<'_> {
    /// Notes that the next statement may jump ahead to the offset.
    fn label_at(&mut self, offset: u32) -> Label {
        let (start, last_outside) = (self.out.len(), self.names);
        let new = || Target { label: Label(offset), start, last_outside, frames: Vec::new() };
        let target = self.targets.entry(offset).or_insert_with(new);
        target.frames.push(self.frame.clone());
        target.label
    }

    pub(super) fn jump(&mut self, condition: Option<Expr>, from: u32, to: u32) {
        let then = if to > from {
            vec![stmt(StmtKind::Exit(self.label_at(to)))]
        } else {
            self.unknown_rest("a loop in a class file")
        };
        let Some(condition) = condition else { return self.end_path_with(then) };
        self.emit(StmtKind::If { condition, then, otherwise: Vec::new(), origin: Branch::Implicit });
    }

    /// Stands for the rest of a path, which may do anything and return any value.
    pub(super) fn unknown_rest(&mut self, what: &'static str) -> Block {
        let result = (!self.result.is_void()).then(|| self.temporary(&self.result.clone()));
        let end = StmtKind::Return(result.as_ref().map(local));
        [StmtKind::Unsupported(what)].into_iter().chain(result.map(StmtKind::Declare)).chain([end]).map(stmt).collect()
    }

    pub(super) fn end_path_with(&mut self, last: Block) {
        self.out.extend(last);
        self.is_reachable = false;
    }

    pub(super) fn switch(&mut self, cases: &[(i32, u32)], default: u32, from: u32) -> Option<()> {
        let selector = self.pop_as(&Type::INT)?;
        // The JVM searches by halves, and so refuses keys that are out of order.
        if !cases.is_sorted_by(|one, next| one.0 < next.0) || cases.iter().any(|it| it.1 <= from) {
            return None;
        }
        let mut keys: BTreeMap<u32, Vec<Expr>> = BTreeMap::new();
        cases.iter().filter(|it| it.1 != default).for_each(|(key, to)| keys.entry(*to).or_default().push(int(*key)));
        let selector = self.saved(selector.into()).expr;
        let arms = keys.into_iter().map(|(to, keys)| (keys, self.label_at(to))).collect();
        self.emit(StmtKind::Switch { selector, arms });
        self.jump(None, from, default);
        Some(())
    }

    /// Ends the block of the jumps to this offset, if there are any. `rest` is the code from here on.
    pub(super) fn arrive(&mut self, offset: u32, rest: &[(u32, Instruction)]) -> Option<()> {
        let Some(Target { label, start, last_outside, mut frames }) = self.targets.remove(&offset) else {
            return Some(());
        };
        frames.extend(self.is_reachable.then(|| self.frame.clone()));
        let mut join = Join { last_outside, variables: Vec::new(), assignments: vec![Vec::new(); frames.len()] };
        self.frame = self.join_frames(&frames, rest, &mut join)?;
        self.is_reachable = true;

        let (mut block, mut assignments) = (self.out.split_off(start), join.assignments.into_iter());
        assign_before_jumps(&mut block, label, &mut assignments);
        block.extend(assignments.flatten());
        self.out.extend(join.variables.into_iter().map(StmtKind::Declare).map(stmt));
        self.emit(StmtKind::Block(label, block));
        // Blocks nest, so that of a later target must hold all of this one if it starts inside it.
        for later in self.targets.values_mut().filter(|it| it.start > start) {
            (later.start, later.last_outside) = (start, last_outside);
        }
        Some(())
    }

    fn join_frames(&mut self, frames: &[Frame], rest: &[(u32, Instruction)], join: &mut Join) -> Option<Frame> {
        let (first, mut joined) = (frames.first()?, Frame::default());
        if frames.iter().any(|it| it.stack.len() != first.stack.len()) {
            return None;
        }
        for depth in 0..first.stack.len() {
            let entries: Vec<_> = frames.iter().map(|it| &it.stack[depth]).collect();
            joined.stack.push(self.join_entries(&entries, join)?);
        }
        let is_read = |index: &&u16| {
            rest.iter()
                .any(|(_, it)| matches!(it, Instruction::Load(_, i) | Instruction::Increment(i, _) if i == *index))
        };
        // A local that some path leaves unset, or of another kind, cannot be loaded until it is stored again.
        for index in first.locals.keys().filter(is_read) {
            let entries: Option<Vec<_>> = frames.iter().map(|it| it.locals.get(index)).collect();
            joined.locals.extend(entries.and_then(|it| self.join_entries(&it, join)).map(|it| (*index, it)));
        }
        Some(joined)
    }

    fn join_entries(&mut self, entries: &[&Entry], join: &mut Join) -> Option<Entry> {
        let is_inner = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if id.0 > FIRST_TEMPORARY + join.last_outside);
        let is_in_scope = entries[0].value().is_none_or(|it| !Part::Expr(&it.expr).has_expr(&mut |it| is_inner(it)));
        if is_in_scope && entries.iter().all(|it| *it == entries[0]) {
            return Some(entries[0].clone());
        }
        let operands: Vec<_> = entries.iter().map(|it| it.value()).collect::<Option<_>>()?;
        let (ty, known) = operands::join(self.db, &operands)?;
        let values: Vec<_> = operands.into_iter().map(|it| it.clone().to(self.db, &ty)).collect::<Option<_>>()?;
        let variable = self.temporary(&ty);
        for (path, value) in join.assignments.iter_mut().zip(values) {
            path.push(stmt(StmtKind::Assign(variable.id, value)));
        }
        let expr = local(&variable);
        join.variables.push(variable);
        Some(Entry::Value(Operand { expr, known }))
    }
}
