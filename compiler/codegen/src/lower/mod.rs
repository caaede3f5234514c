//! From the typed trees of a top-level class to the plans of its class files.

mod accessors;
mod annotations;
mod assertions;
mod bridges;
mod calls;
mod captures;
mod classes;
mod closures;
mod compiled_annotations;
mod constructors;
mod creation;
mod descriptors;
mod enums;
mod erasure;
mod expressions;
mod fields;
mod functions;
mod loops;
mod members;
mod nest;
mod numbering;
mod packages;
mod pattern_switches;
mod patterns;
mod records;
mod resources;
mod serialization;
mod signatures;
mod statements;
mod strings;
mod switches;
mod type_annotations;
mod unit;
mod updates;
mod variables;

use std::cell::OnceCell;

use indexmap::IndexMap;
use jvouch_semantics::model::*;
use jvouch_semantics::tree::{self as typed, LocalId, Owner};
use jvouch_semantics::types::{KNOWN, Types};
use jvouch_semantics::{self as semantics, Db, Spelling};
use rustc_hash::FxHashMap;

use crate::code::*;
use crate::jvm::{Dispatch, Entry, Member, Ty, access, method_descriptor};
use crate::plan::{ClassPlan, Code, FieldPlan, MethodPlan, Rank};
use crate::source::Source;
use crate::write::Context;
use crate::{Refusal, Settings};
pub use unit::Unit;

struct Lowerer<'a> {
    db: &'a dyn Db,
    types: Types<'a>,
    source: &'a Source<'a>,
    settings: &'a Settings,
    unit: &'a Unit,
    variables: variables::Variables,
    /// The classes around this point, outermost first.
    open: Vec<classes::OpenClass>,
    member: OpenMember<'a>,
    nest: nest::Nest,
    /// The first one. Lowering goes on after it, and its result is dropped.
    refusal: OnceCell<Refusal>,
}

/// The member whose code is being lowered.
#[derive(Default)]
struct OpenMember<'a> {
    owner: Option<Owner>,
    spelling: Option<&'a Spelling>,
    /// What `return` gives, in the member or in the innermost lambda.
    result: Option<Ty>,
    /// What `yield` gives.
    yielded: Option<Ty>,
    /// The line of the innermost statement.
    line: Line,
    /// In a constructor, the parameters that it has beyond those of the source.
    hidden: Option<constructors::HiddenParameters>,
    /// What [`typed::ExprKind::Current`] stands for.
    current: Option<Expr>,
    /// The type of the expression that needlessly qualifies the static member which comes next.
    needless_receiver: Option<Ty>,
    /// The variable whose initializer this point is in.
    assigned_to: Option<Name>,
    bindings: patterns::Bindings,
    annotations: type_annotations::InCode,
    has_lambda: bool,
    is_in_lambda: bool,
    /// What lambdas take in place of the fields that hold a local class's copies of variables, each with its field.
    copies: Vec<(LocalId, Var, Expr)>,
    /// How many `try` and `synchronized` statements have been lowered.
    handlers: u32,
    labels: u32,
    counters: variables::Counters,
}

pub type Sink<'a> = &'a mut dyn FnMut(&Context, &ClassPlan) -> Result<(), Refusal>;

/// Hands the plan of each class file of a source to `sink`.
pub fn file(source: &Source, settings: &Settings, units: &[Unit], sink: Sink) -> Result<(), Refusal> {
    for unit in units {
        let mut lowerer = Lowerer::new(source, settings, unit);
        unit.top.into_iter().for_each(|top| lowerer.class(top, None));
        let plans = lowerer.finish_nest();
        lowerer.deliver(plans, sink)?;
    }
    let unit = Unit::default();
    let mut lowerer = Lowerer::new(source, settings, &unit);
    let plans = lowerer.package_or_module();
    lowerer.deliver(plans, sink)
}

impl<'a> Lowerer<'a> {
    fn new(source: &'a Source<'a>, settings: &'a Settings, unit: &'a Unit) -> Lowerer<'a> {
        Lowerer {
            db: source.db,
            types: Types::new(source.db),
            source,
            settings,
            unit,
            variables: Default::default(),
            open: Vec::new(),
            member: OpenMember::default(),
            nest: Default::default(),
            refusal: OnceCell::new(),
        }
    }

    fn deliver(&self, plans: impl IntoIterator<Item = ClassPlan>, sink: Sink) -> Result<(), Refusal> {
        self.refusal.get().cloned().map_or(Ok(()), Err)?;
        let context = Context {
            settings: self.settings,
            source_file: self.source.file.path(self.db).file_name().unwrap_or_default(),
            locals: &self.variables.all,
            common_type: &|one, other| self.common_type(one, other),
            inner_class: &|name| self.inner_class(name),
        };
        plans.into_iter().try_for_each(|plan| sink(&context, &plan))
    }

    /// Leaves the file to javac, and gives an expression to go on with.
    fn refuse(&self, what: &str) -> Expr {
        _ = self.refusal.set(Refusal::unsupported(self.member.line, what));
        Expr::null()
    }

    fn error(&self, line: Line, message: impl Into<String>) {
        _ = self.refusal.set(Refusal::error(line, message));
    }

    fn here(&self) -> &classes::OpenClass {
        self.open.last().expect("code stands in a class")
    }

    fn here_mut(&mut self) -> &mut classes::OpenClass {
        self.open.last_mut().expect("code stands in a class")
    }

    fn new_label(&mut self) -> Label {
        self.member.labels += 1;
        Label(u32::MAX - self.member.labels)
    }
}

/// The expression without the conversions that its context has added.
fn unconverted(expr: &typed::Expr) -> &typed::Expr {
    match &expr.kind {
        typed::ExprKind::Convert { operand, written: false, .. } => unconverted(operand),
        _ => expr,
    }
}

/// The elements of the array that packs the variable arguments of the call with this span.
fn packed_arguments(argument: &typed::Expr, call: Span) -> Option<&[typed::Expr]> {
    match &argument.kind {
        typed::ExprKind::ArrayLiteral(elements) if argument.span == call => Some(elements),
        _ => None,
    }
}
