//! Switches with patterns or `null`. A bootstrap method finds the first label from some index on that matches, and a
//! case whose further tests fail searches again from the next one.

use std::sync::Arc;

use jvouch_semantics::tree::{CaseLabel, ExprKind, StmtKind as Typed};

use super::patterns::{ComponentTest, TypeTest};
use super::switches::Prepared;
use super::*;
use crate::jvm::{CallSite, bootstrap};

enum ArmLabel<'t> {
    Null,
    Default,
    Value(&'t typed::Expr),
    Pattern(TypeTest, Vec<ComponentTest>),
}

struct Arm<'t> {
    labels: Vec<ArmLabel<'t>>,
    body: ArmBody<'t>,
    line: Line,
}

enum ArmBody<'t> {
    Written(&'t typed::Case),
    /// Cases for the same record, as one switch on the component that they all test next.
    Merged(ComponentTest, Vec<Arm<'t>>),
    /// None of the merged cases has matched.
    Resume,
}

/// How to search on from a label.
#[derive(Clone)]
struct Resumption {
    switch: Label,
    index: Expr,
    next: i32,
}

/// The switch of the source.
#[derive(Clone, Copy)]
struct Written {
    label: Label,
    is_expression: bool,
    /// The line where its last case ends, which the code for merged cases gets.
    last_line: Line,
}

impl Arm<'_> {
    /// The tests of an arm that could share them with its neighbours.
    fn shareable(&self) -> Option<(&TypeTest, &ComponentTest)> {
        let ([ArmLabel::Pattern(test, components)], ArmBody::Written(case)) = (&self.labels[..], &self.body) else {
            return None;
        };
        let first = components.first()?;
        let takes_any = first.test.is_total && first.component.is_reference();
        (!takes_any && !may_complete(&case.body)).then_some((test, first))
    }

    fn guard(&self) -> Option<&typed::Expr> {
        if let ArmBody::Written(case) = self.body { case.guard.as_ref() } else { None }
    }

    fn takes_all(&self) -> bool {
        let is_total = |it: &ArmLabel| matches!(it, ArmLabel::Pattern(test, rest) if test.is_total && rest.is_empty());
        self.guard().is_none_or(|it| it.constant().is_some()) && self.labels.iter().any(is_total)
    }
}

impl Lowerer<'_> {
    pub(super) fn pattern_switch(
        &mut self,
        switch: &typed::Switch,
        selector: Expr,
        span: Span,
        is_expression: bool,
    ) -> Prepared {
        let has_pattern = |case: &typed::Case| case.labels.iter().any(|it| matches!(it, CaseLabel::Pattern(_)));
        if switch.cases.windows(2).any(|pair| !pair[0].is_arrow && may_complete(&pair[0].body) && has_pattern(&pair[1]))
        {
            self.refuse("a case that falls through to a pattern");
        }
        let arms: Vec<_> = switch.cases.iter().map(|case| self.arm(case)).collect();
        let last = switch.cases.iter().flat_map(|it| &it.body).next_back();
        let (last_line, line) = (last.map_or(NO_LINE, |it| self.end_of(it)), self.source.start(span));
        let written = Written { label: Label(switch.target.0), is_expression, last_line };
        let has_null = arms.iter().flat_map(|it| &it.labels).any(|it| matches!(it, ArmLabel::Null));
        let selector = if has_null { selector } else { selector.null_checked(line) };
        let arms = self.merged(arms, Some(last_line));
        let mut prepared = self.search(selector, &arms, written.label, written, None, line);
        if !prepared.switch.cases.iter().any(|it| it.keys.contains(&None)) {
            prepared.switch.cases.insert(0, self.unmatched(line));
        }
        if is_expression {
            prepared.switch.end = self.source.end(span);
        }
        prepared
    }

    fn arm<'t>(&mut self, case: &'t typed::Case) -> Arm<'t> {
        let label = |label: &'t CaseLabel| match label {
            CaseLabel::Default => ArmLabel::Default,
            CaseLabel::Value(typed::Expr { kind: ExprKind::Null, .. }) => ArmLabel::Null,
            CaseLabel::Value(value) => ArmLabel::Value(value),
            CaseLabel::Pattern(pattern) => {
                let mut components = Vec::new();
                ArmLabel::Pattern(self.flatten(pattern, &mut components), components)
            }
        };
        let labels = case.labels.iter().map(label).collect();
        Arm { labels, body: ArmBody::Written(case), line: self.source.start(case.span) }
    }

    fn merged<'t>(&mut self, arms: Vec<Arm<'t>>, line: Option<Line>) -> Vec<Arm<'t>> {
        let mut runs: Vec<Vec<Arm>> = Vec::new();
        for arm in arms {
            let key = |arm: &Arm| {
                arm.shareable().map(|(test, next)| {
                    (test.ty, next.accessor, (test.variable != Some(next.record)).then_some(next.record))
                })
            };
            match runs.last_mut() {
                Some(run) if key(&arm).is_some() && key(&run[0]) == key(&arm) => run.push(arm),
                _ => runs.push(vec![arm]),
            }
        }
        runs.into_iter().map(|mut run| if run.len() == 1 { run.remove(0) } else { self.merge(run, line) }).collect()
    }

    fn merge<'t>(&mut self, run: Vec<Arm<'t>>, line: Option<Line>) -> Arm<'t> {
        let (shared, subject) =
            run[0].shareable().map(|(test, next)| (test.clone(), next.clone())).expect("a run is of such arms");
        let (line, count, mut arms) = (line.unwrap_or(subject.line), run.len(), Vec::new());
        let mut takes_null = false;
        for (position, mut arm) in run.into_iter().enumerate() {
            let Some(ArmLabel::Pattern(own, mut components)) = arm.labels.pop() else { continue };
            if let Some(common) = shared.variable {
                components.iter_mut().filter(|it| Some(it.record) == own.variable).for_each(|it| it.record = common);
                self.variables.declared.extend(own.id.map(|id| (id, (common, self.open.len()))));
            } else if own.variable.is_some() {
                self.refuse("these record patterns");
            }
            let test = components.remove(0).test;
            takes_null = test.is_total && position + 1 == count;
            arm.labels =
                takes_null.then_some(ArmLabel::Null).into_iter().chain([ArmLabel::Pattern(test, components)]).collect();
            arms.push(Arm { line, ..arm });
        }
        if !arms.last().is_some_and(Arm::takes_all) {
            let labels = (!takes_null).then_some(ArmLabel::Null).into_iter().chain([ArmLabel::Default]).collect();
            arms.push(Arm { labels, body: ArmBody::Resume, line });
        }
        Arm {
            labels: vec![ArmLabel::Pattern(shared, Vec::new())],
            body: ArmBody::Merged(subject, self.merged(arms, None)),
            line,
        }
    }

    fn search(
        &mut self,
        selector: Expr,
        arms: &[Arm],
        label: Label,
        written: Written,
        around: Option<&Resumption>,
        line: Line,
    ) -> Prepared {
        let mut before = Vec::new();
        let [first, second] = [(); 2].map(|()| self.member.counters.for_pattern());
        let subject = self.keep_as(&format!("selector{first}$temp"), selector, line, &mut before);
        let index = self.keep_as(&format!("index${second}"), Expr::int(0), line, &mut before);
        let is_enum = self.class_of(subject.ty).is_some_and(|it| self.types.class(it).kind == ClassKind::Enum);
        let has_default = arms.iter().flat_map(|it| &it.labels).any(|it| matches!(it, ArmLabel::Default));
        let (mut constants, mut cases) = (Vec::new(), Vec::new());
        for (position, arm) in arms.iter().enumerate() {
            let is_default = !has_default && position + 1 == arms.len() && arm.takes_all();
            let mut keys = Vec::new();
            for (at, label) in arm.labels.iter().enumerate() {
                constants.extend(self.label_constant(label, subject.ty, is_enum));
                keys.push(match label {
                    ArmLabel::Null => Some(-1),
                    ArmLabel::Default => None,
                    _ => Some(constants.len() as i32 - 1).filter(|_| !is_default || at + 1 < arm.labels.len()),
                });
            }
            let resumption = Resumption { switch: label, index: index.clone(), next: constants.len() as i32 };
            let (body, variables) =
                self.collecting_bindings(|lowerer| lowerer.arm_body(arm, &subject, &resumption, written, around));
            cases.push(Case {
                keys,
                body: variables
                    .into_iter()
                    .filter(|it| !self.local(*it).name.is_empty())
                    .map(|it| StmtKind::Declare(it, None).at(arm.line))
                    .chain(body)
                    .collect(),
            });
        }
        let name = if is_enum { "enumSwitch" } else { "typeSwitch" };
        let passed = if is_enum || self.settings.target >= 23 { subject.ty } else { Ty::object() };
        let site = CallSite {
            bootstrap: bootstrap(
                "java/lang/runtime/SwitchBootstraps",
                name,
                "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
            ),
            arguments: constants,
            name: name.into(),
            descriptor: method_descriptor([passed, Ty::INT], Ty::INT),
        };
        let subject = if passed.is_reference() { erasure::boxed(subject, line) } else { subject };
        let selector = Kind::Dynamic(Arc::new(site), vec![subject, index]).of(Ty::INT);
        Prepared { before, switch: Switch { restarts: true, ..Switch::new(label, selector, cases, line) } }
    }

    fn arm_body(
        &mut self,
        arm: &Arm,
        subject: &Expr,
        own: &Resumption,
        written: Written,
        around: Option<&Resumption>,
    ) -> Vec<Stmt> {
        let patterns: Vec<_> = arm
            .labels
            .iter()
            .filter_map(|it| if let ArmLabel::Pattern(test, rest) = it { Some((test, rest)) } else { None })
            .collect();
        let alternative = |&(test, rest): &(&TypeTest, &Vec<ComponentTest>)| {
            let mut first = self.bind(subject.clone(), test);
            if patterns.len() > 1 {
                first = Kind::InstanceOf(Box::new(subject.clone()), test.ty).of(Ty::BOOLEAN).and(first);
            }
            self.component_tests(first, rest)
        };
        let test = patterns.iter().map(alternative).reduce(|one, other| one.test(typed::BinaryOp::Or, other));
        let test = test.map(|test| arm.guard().into_iter().fold(test, |test, guard| test.and(self.expr(guard))));
        let body = match &arm.body {
            ArmBody::Written(case) => self.case_body(case, written.label, written.is_expression),
            ArmBody::Resume => around.map(|it| resume(it, [written.last_line, arm.line])).into_iter().collect(),
            ArmBody::Merged(component, arms) => {
                let (selector, label) = (self.component(component), self.new_label());
                vec![self.search(selector, arms, label, written, Some(own), arm.line).statement()]
            }
        };
        let Some(test) = test else { return body };
        self.member.bindings.line = arm.line;
        if test.truth() == Some(true) {
            return body;
        }
        [Stmt::when(test.negated(), resume(own, [arm.line; 2]), arm.line)].into_iter().chain(body).collect()
    }

    /// What the bootstrap method compares the selector with.
    fn label_constant(&self, label: &ArmLabel, selector: Ty, is_enum: bool) -> Option<Entry> {
        Some(match label {
            ArmLabel::Null | ArmLabel::Default => return None,
            ArmLabel::Pattern(test, _) => match test.ty.primitive() {
                Some(primitive) if self.settings.target < 23 => Entry::Class(erasure::box_type(primitive).class_name()),
                Some(_) => dynamic_constant(
                    "primitiveClass",
                    ")Ljava/lang/Class;",
                    &test.ty.descriptor(),
                    self.class_type(KNOWN.class),
                    Vec::new(),
                ),
                None => Entry::Class(if self.is_subtype(selector, test.ty) { selector } else { test.ty }.class_name()),
            },
            ArmLabel::Value(value) => match &value.kind {
                ExprKind::Field { field, .. } if is_enum => Entry::string(&self.types.field(*field).name),
                ExprKind::Field { field, .. } => {
                    enum_description(self.name(field.class), &self.types.field(*field).name)
                }
                _ => Entry::of(value.constant()?, Ty::INT),
            },
        })
    }
}

fn resume(from: &Resumption, [line, jump_line]: [Line; 2]) -> Stmt {
    let skip = from.index.clone().assign(Expr::int(from.next)).statement(line);
    Stmt::group(vec![skip, StmtKind::Restart(from.switch).at(jump_line)], line)
}

fn dynamic_constant(method: &str, rest: &str, name: &str, ty: Ty, arguments: Vec<Entry>) -> Entry {
    let bootstrap = bootstrap("java/lang/invoke/ConstantBootstraps", method, &format!("Ljava/lang/Class;{rest}"));
    Entry::Dynamic(Arc::new(CallSite { bootstrap, arguments, name: name.into(), descriptor: ty.descriptor() }))
}

fn enum_description(class: Name, constant: &str) -> Entry {
    let (of_class, of_constant) = (Ty::named("java/lang/constant/ClassDesc"), Ty::named("java/lang/Enum$EnumDesc"));
    let made = |ty: Ty, parameters: &[Ty], mut arguments: Vec<Entry>| {
        let factory = Member::new(&ty.class_name(), "of", &method_descriptor(parameters.iter().copied(), ty));
        arguments.insert(0, Entry::Handle(Dispatch::Static, Member { is_of_interface: ty == of_class, ..factory }));
        dynamic_constant(
            "invoke",
            "Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;",
            "invoke",
            ty,
            arguments,
        )
    };
    let class = made(of_class, &[Ty::string()], vec![Entry::string(&class.replace('/', "."))]);
    made(of_constant, &[of_class, Ty::string()], vec![class, Entry::string(constant)])
}

/// False only where the statements plainly end in a jump.
fn may_complete(statements: &[typed::Stmt]) -> bool {
    let Some(last) = statements.iter().rfind(|it| !matches!(it.kind, Typed::Spec(_))) else { return true };
    let one = |it: &typed::Stmt| may_complete(std::slice::from_ref(it));
    match &last.kind {
        Typed::Break(_) | Typed::Continue(_) | Typed::Yield(..) | Typed::Return(_) | Typed::Throw(_) => false,
        Typed::Block(block) | Typed::Synchronized(_, block) => may_complete(&block.statements),
        Typed::If { then, otherwise: Some(otherwise), .. } => one(then) || one(otherwise),
        Typed::Try(it) => {
            [&it.body].into_iter().chain(it.catches.iter().map(|it| &it.body)).any(|it| may_complete(&it.statements))
        }
        _ => true,
    }
}
