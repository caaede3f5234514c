//! Access paths such as `x` and `this.next.name`, and the events that invalidate what is known of them.

use jvouch_core::hierarchy::is_in_jdk;
use jvouch_core::{Call, FIRST_TEMPORARY};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId};
use jvouch_semantics::tree::{Conversion, Expr, ExprKind, LocalId, SpecModifiers};
use jvouch_semantics::{field, method, method_modifiers};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::declared::{field_type, has_annotation, promises};
use crate::results::is_never_nulled;
use crate::types::Level;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Path(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Local(LocalId),
    This(ClassId),
    /// A field of the given path. The path is `None` for a static field.
    Field(Option<Path>, FieldId),
    /// A pure method of the JDK with no parameters, such as `getCause`.
    Query(Path, MethodId),
}

#[derive(Default)]
pub(super) struct Paths {
    by_step: FxHashMap<Step, Path>,
    steps: Vec<Step>,
    /// The paths that end in a field or a pure method.
    of_fields: Vec<Path>,
    /// The paths whose value other code may change, each with whether it may become null.
    changeable: Vec<(Path, bool)>,
}

impl Paths {
    fn of(&mut self, step: Step) -> Path {
        *self.by_step.entry(step).or_insert_with(|| {
            self.steps.push(step);
            Path(self.steps.len() - 1)
        })
    }

    /// Adds a path with one more step. `is_fixed` means that the step's value never changes, and `stays_set` that it
    /// never goes back to null.
    fn extended(&mut self, before: Option<Path>, step: Step, is_fixed: bool, stays_set: bool) -> Path {
        let (path, may_move) = (self.of(step), self.changeable.iter().any(|it| Some(it.0) == before));
        self.of_fields.push(path);
        self.changeable.extend((may_move || !is_fixed).then_some((path, may_move || !stays_set)));
        path
    }

    pub fn local(&mut self, id: LocalId) -> Path {
        self.of(Step::Local(id))
    }

    /// The steps from the end of the path to its start.
    fn steps(&self, path: Path) -> impl Iterator<Item = Step> {
        let before = |step: &Step| match step {
            Step::Field(Some(before), _) | Step::Query(before, _) => Some(self.steps[before.0]),
            _ => None,
        };
        std::iter::successors(Some(self.steps[path.0]), before)
    }
}

impl Checker<'_> {
    pub(super) fn path_of(&mut self, operand: &Expr) -> Option<Path> {
        match &operand.kind {
            ExprKind::Local(id) => Some(self.paths.local(*id)),
            ExprKind::This(class) => Some(self.paths.of(Step::This(*class))),
            ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => self.path_of(operand),
            ExprKind::Field { receiver, field } => self.field_path(receiver.as_deref(), *field),
            _ => None,
        }
    }

    /// The path of a field. The strict view tracks no fields, because the prover knows more precisely what a call may
    /// write.
    pub(super) fn field_path(&mut self, receiver: Option<&Expr>, id: FieldId) -> Option<Path> {
        if self.types.is_strict() {
            return None;
        }
        let before = match receiver {
            Some(receiver) => Some(self.path_of(receiver).map(|it| self.original(it))?),
            None => None,
        };
        if let Some(path) = self.paths.by_step.get(&Step::Field(before, id)) {
            return Some(*path);
        }
        let (db, declared) = (self.db, field(self.db, id));
        let is_final = declared.flags.contains(Flags::FINAL);
        let is_nullable = field_type(db, id, self.types.view).nullness.level == Level::Nullable;
        let stays_set = is_final
            || is_nullable && (has_annotation(&declared.annotations, "MonotonicNonNull") || is_never_nulled(db, id));
        if declared.flags.contains(Flags::VOLATILE) && !stays_set {
            return None;
        }
        Some(self.paths.extended(before, Step::Field(before, id), is_final, stays_set))
    }

    pub(super) fn query_path(&mut self, call: &Call) -> Option<Path> {
        let (db, id) = (self.db, call.method);
        let receiver = call
            .receiver
            .as_ref()
            .filter(|_| call.arguments.is_empty() && is_in_jdk(db, id.class) && !self.types.is_strict())?;
        let is_constant = promises(db, id).is_constant || method_modifiers(db, id).contains(SpecModifiers::NO_STATE);
        (is_constant || method_modifiers(db, id).contains(SpecModifiers::PURE) && !method(db, id).result.is_variable())
            .then_some(())?;
        let before = self.path_of(receiver).map(|it| self.original(it))?;
        let known = self.paths.by_step.get(&Step::Query(before, id)).copied();
        known.or_else(|| Some(self.paths.extended(Some(before), Step::Query(before, id), is_constant, is_constant)))
    }

    /// What a temporary is a copy of, or else the path itself.
    pub(super) fn original(&self, path: Path) -> Path {
        let is_temporary = matches!(self.paths.steps[path.0], Step::Local(id) if id.0 >= FIRST_TEMPORARY);
        let copies = self.state.iter().flat_map(|it| &it.copies).filter(|_| is_temporary);
        copies.filter(|it| it.0 == path).map(|it| it.1).next().unwrap_or(path)
    }

    pub(super) fn note_copy(&mut self, copy: Path, original: Path) {
        /// Keeps a long method from costing quadratic time.
        const MOST_COPIES: usize = 24;
        let original = self.original(original);
        if let Some(state) =
            self.state.as_mut().filter(|_| self.paths.steps(original).all(|it| it != self.paths.steps[copy.0]))
        {
            state.copies.drain(..state.copies.len().saturating_sub(MOST_COPIES));
            state.copies.push((copy, original));
        }
    }

    /// Drops what is known of a variable, and of the paths that start at it, because it is reassigned.
    pub(super) fn forget_local(&mut self, id: LocalId) -> Path {
        let path = self.paths.local(id);
        let below = self.paths.of_fields.iter().filter(|it| self.paths.steps(**it).last() == Some(Step::Local(id)));
        for forgotten in below.chain([&path]) {
            self.state.iter_mut().for_each(|it| it.forget(*forgotten));
        }
        path
    }

    /// Drops what a write to this field of any object may invalidate. After a non-null write, the field stays non-null
    /// wherever it was.
    pub(super) fn forget_field(&mut self, id: FieldId, is_non_null: bool) {
        let Some(state) = &mut self.state else { return };
        for path in &self.paths.of_fields {
            let is_written = |it: Step| matches!(it, Step::Field(_, field) if field == id);
            let may_read_it =
                matches!(self.paths.steps[path.0], Step::Query(..)) && self.paths.changeable.contains(&(*path, true));
            if may_read_it || self.paths.steps(*path).skip(usize::from(is_non_null)).any(is_written) {
                state.forget(*path);
            } else if is_written(self.paths.steps[path.0]) {
                state.copies.retain(|it| it.1 != *path);
            }
        }
    }

    /// Whether anything is known that other code could invalidate.
    pub(super) fn knows_changeable(&self) -> bool {
        let Some(state) = &self.state else { return false };
        let is_known = |path: Path| state.known.get(path) != 0 || state.copies.iter().any(|it| it.1 == path);
        !self.paths.changeable.is_empty()
            && (!state.outcomes.is_empty() || self.paths.changeable.iter().any(|it| is_known(it.0)))
    }

    /// Drops what is known of mutable fields, because other code runs and may write them.
    pub(super) fn forget_changeable(&mut self) {
        let Some(state) = &mut self.state else { return };
        for (path, may_be_nulled) in &self.paths.changeable {
            if *may_be_nulled { state.forget(*path) } else { state.copies.retain(|it| it.1 != *path) }
        }
    }
}
