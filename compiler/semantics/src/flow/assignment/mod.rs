//! Definite assignment, final variables and effectively final ones, in a single pass.

mod expressions;
mod members;
mod statements;

use rustc_hash::FxHashSet;

use super::Errors;
use super::state::State;
use crate::model::{FieldId, Flags, Name, Span};
use crate::tree::{Body, JumpTarget, LocalId, MemberCode, Variable};
use crate::types::Types;

pub(super) use members::run_initializer;

/// Returns the variables that are not effectively final.
pub(super) fn check(types: &Types, body: &Body, member: &MemberCode, errors: &mut Errors) -> FxHashSet<LocalId> {
    let mut flow = Flow::new(types, body, errors);
    flow.outermost_member(member);
    for &(local, span, user) in &flow.captures {
        if let Some(declared) = flow.local(local).filter(|_| flow.reassigned.contains(&local)) {
            flow.errors.report(
                span,
                format!("`{}` is used in {user}, so it must be final or effectively final", declared.name),
            );
        }
    }
    flow.reassigned
}

#[derive(Clone, Copy)]
struct Local {
    name: Name,
    is_final: bool,
    /// Declared with no value.
    is_blank: bool,
    /// The number of enclosures around the declaration.
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tracked {
    Local(LocalId),
    /// By its index in `Fields::blank`.
    Field(usize),
}

impl Tracked {
    fn slot(self) -> usize {
        match self {
            Tracked::Local(local) => 2 * local.0 as usize,
            Tracked::Field(index) => field_slot(index),
        }
    }
}

pub(super) fn field_slot(index: usize) -> usize {
    2 * index + 1
}

/// The final fields that the code at hand initializes.
#[derive(Default)]
struct Fields {
    blank: Vec<FieldId>,
    /// The number of enclosures around the code that may assign them, if any may.
    assignable_at: Option<usize>,
    /// What the instance initializers do to them, which `super(...)` runs.
    initializers: Option<State>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break(JumpTarget),
    Continue(JumpTarget),
    /// With the value of a boolean switch expression.
    Yield(JumpTarget, bool),
    Return(Span),
}

struct Flow<'a, 'db> {
    types: &'a Types<'db>,
    body: &'a Body,
    errors: &'a mut Errors,
    state: State,
    locals: Vec<Option<Local>>,
    fields: Fields,
    /// The lambdas, classes and guards around the code at hand.
    enclosures: Vec<&'static str>,
    jumps: Vec<(Jump, State)>,
    /// The live assignments to blank variables, for the loops and `try` statements around them.
    assignments: Vec<(Tracked, Span)>,
    captures: Vec<(LocalId, Span, &'static str)>,
    reassigned: FxHashSet<LocalId>,
}

impl<'a, 'db> Flow<'a, 'db> {
    fn new(types: &'a Types<'db>, body: &'a Body, errors: &'a mut Errors) -> Self {
        Flow {
            types,
            body,
            errors,
            state: State::live(),
            locals: Vec::new(),
            fields: Fields::default(),
            enclosures: Vec::new(),
            jumps: Vec::new(),
            assignments: Vec::new(),
            captures: Vec::new(),
            reassigned: FxHashSet::default(),
        }
    }

    fn local(&self, id: LocalId) -> Option<Local> {
        *self.locals.get(id.0 as usize)?
    }

    fn declare(&mut self, variable: &Variable, is_blank: bool) {
        let index = variable.id.0 as usize;
        if self.locals.len() <= index {
            self.locals.resize(index + 1, None);
        }
        let is_final = variable.flags.contains(Flags::FINAL);
        self.locals[index] = Some(Local { name: variable.name, is_final, is_blank, depth: self.enclosures.len() });
        self.state.declare(Tracked::Local(variable.id).slot());
    }

    /// Declares a variable that has its value at once.
    fn bind(&mut self, variable: &Variable) {
        self.declare(variable, false);
        self.state.assign(Tracked::Local(variable.id).slot());
    }

    fn name(&self, variable: Tracked) -> Name {
        match variable {
            Tracked::Local(id) => self.local(id).map(|local| local.name).unwrap_or_default(),
            Tracked::Field(index) => self.types.field(self.fields.blank[index]).name,
        }
    }

    fn read(&mut self, variable: Tracked, span: Span) {
        if self.state.maybe_unassigned.contains(variable.slot()) {
            self.errors.report(span, format!("`{}` might not have been initialized", self.name(variable)));
            self.state.maybe_unassigned.remove(variable.slot());
        }
    }

    fn note_capture(&mut self, id: LocalId, span: Span) {
        if self.local(id).is_some_and(|local| local.depth < self.enclosures.len()) {
            self.captures.extend(self.enclosures.last().map(|&user| (id, span, user)));
        }
    }

    fn write_local(&mut self, id: LocalId, span: Span) {
        let Some(local) = self.local(id) else { return };
        if local.is_blank && local.depth == self.enclosures.len() {
            return self.initialize(Tracked::Local(id), span);
        }
        if local.is_final {
            self.errors.report(span, format!("cannot assign a value to the final variable `{}`", local.name));
        } else {
            self.note_capture(id, span);
            self.reassigned.insert(id);
        }
        self.state.assign(Tracked::Local(id).slot());
    }

    fn initialize(&mut self, variable: Tracked, span: Span) {
        if self.state.maybe_assigned.contains(variable.slot()) {
            self.assigned_twice(variable, span, "might already have been assigned");
        } else if self.state.is_live {
            self.assignments.push((variable, span));
        }
        self.state.assign(variable.slot());
    }

    fn assigned_twice(&mut self, variable: Tracked, span: Span, how: &str) {
        match variable {
            Tracked::Local(id) if self.local(id).is_some_and(|local| !local.is_final) => _ = self.reassigned.insert(id),
            _ => self.errors.report(span, format!("the final variable `{}` {how}", self.name(variable))),
        }
    }

    fn jump(&mut self, jump: Jump) {
        self.jumps.push((jump, std::mem::take(&mut self.state)));
    }

    /// Lets the jumps of one kind, among those from index `first` on, arrive here.
    fn land(&mut self, first: usize, jump: Jump) {
        for (_, state) in self.jumps.extract_if(first.., |(pending, _)| *pending == jump) {
            self.state.join(&state);
        }
    }

    /// Checks code that runs later, or never, and leaves the state as it was.
    fn enclosed(&mut self, what: &'static str, check: impl FnOnce(&mut Self)) {
        let (state, jumps, assignments) = (self.state.clone(), self.jumps.len(), self.assignments.len());
        self.enclosures.push(what);
        check(self);
        self.enclosures.pop();
        self.state = state;
        self.jumps.truncate(jumps);
        self.assignments.truncate(assignments);
    }
}
