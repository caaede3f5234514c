//! Switches on integers, strings and enums, which all become switches on an `int`.

use jvouch_semantics::tree::{CaseLabel, ExprKind};

use super::*;
use crate::jvm::string_hash;

/// A switch, and the statements that prepare its selector.
pub(super) struct Prepared {
    pub before: Vec<Stmt>,
    pub switch: Switch,
}

impl Prepared {
    pub fn statement(self) -> Stmt {
        let (line, end) = (self.switch.line, self.switch.end);
        let mut statements = self.before;
        statements.push(StmtKind::Switch(Box::new(self.switch)).at(line));
        match statements.len() {
            1 => statements.remove(0),
            _ => StmtKind::Block(Block { end, ..Block::of(statements) }).at(line),
        }
    }
}

impl Switch {
    pub(super) fn new(label: Label, selector: Expr, cases: Vec<Case>, line: Line) -> Switch {
        Switch { label, selector, cases, restarts: false, is_expression: false, has_handler: false, line, end: NO_LINE }
    }
}

impl Lowerer<'_> {
    pub(super) fn switch_statement(&mut self, switch: &typed::Switch, span: Span) -> Stmt {
        self.switch(switch, span, false).statement()
    }

    pub(super) fn switch_expression(&mut self, switch: &typed::Switch, span: Span, ty: Ty) -> Expr {
        let (around, handlers) = (self.member.yielded.replace(ty), self.member.handlers);
        let Prepared { before, switch: mut lowered } = self.switch(switch, span, true);
        (lowered.is_expression, lowered.has_handler) = (true, self.member.handlers != handlers);
        if lowered.end == NO_LINE {
            lowered.end = lowered.line;
        }
        self.member.yielded = around;
        let is_transparent = !lowered.restarts;
        Kind::Switch(Box::new(lowered)).of(ty).after(before, is_transparent)
    }

    fn switch(&mut self, switch: &typed::Switch, span: Span, is_expression: bool) -> Prepared {
        let (label, line) = (Label(switch.target.0), self.source.start(span));
        let selector = self.typed_value(&switch.selector);
        let class = self.class_of(selector.ty).map(|it| self.types.class(it));
        let primitive = self.types.unboxed_or_same(&switch.selector.ty).as_primitive();
        let is_classic =
            primitive.is_some() || class.is_some_and(|it| it.id == KNOWN.string || it.kind == ClassKind::Enum);
        let labels = || switch.cases.iter().flat_map(|it| &it.labels);
        if !is_classic
            || labels().any(|it| {
                matches!(it, CaseLabel::Pattern(_) | CaseLabel::Value(typed::Expr { kind: ExprKind::Null, .. }))
            })
        {
            return self.pattern_switch(switch, selector, span, is_expression);
        }
        let bodies: Vec<_> = switch.cases.iter().map(|it| self.case_body(it, label, is_expression)).collect();
        let values: Vec<_> =
            labels().map(|it| if let CaseLabel::Value(value) = it { Some(value) } else { None }).collect();
        let mut before = Vec::new();
        let (selector, keys) = match (primitive, class) {
            (None, Some(class)) if class.kind == ClassKind::Enum => self.enum_keys(selector, class, &values, line),
            (None, _) => {
                let texts: Vec<_> = values.iter().map(|it| it.and_then(|it| it.constant())).collect();
                self.string_keys(selector, &texts, line, &mut before)
            }
            (Some(primitive), _) => {
                let key = |value: &typed::Expr| {
                    if let Some(Constant::Integer(key)) = value.constant() { Some(*key as i32) } else { None }
                };
                let line = self.source.parenthesis_before(switch.selector.span);
                let selector =
                    if selector.ty.is_reference() { erasure::unboxed(selector, primitive, line) } else { selector };
                (selector, values.iter().map(|it| it.and_then(key)).collect())
            }
        };
        let mut keys = keys.into_iter();
        let case =
            |(case, body): (&typed::Case, _)| Case { keys: keys.by_ref().take(case.labels.len()).collect(), body };
        let mut cases: Vec<_> = switch.cases.iter().zip(bodies).map(case).collect();
        if switch.exhaustive && !values.contains(&None) {
            cases.insert(0, self.unmatched(line));
        }
        let end = if primitive.is_some() || !is_expression { self.source.end(span) } else { NO_LINE };
        Prepared { before, switch: Switch { end, ..Switch::new(label, selector, cases, line) } }
    }

    pub(super) fn case_body(&mut self, case: &typed::Case, label: Label, is_expression: bool) -> Vec<Stmt> {
        let mut body = self.statements(&case.body);
        if let Some(last) = case.body.last().filter(|_| case.is_arrow && !is_expression) {
            body.push(StmtKind::Break(label).at(self.end_of(last)));
        }
        body
    }

    /// Like [`Stmt::end`].
    pub(super) fn end_of(&self, statement: &typed::Stmt) -> Line {
        use typed::StmtKind::*;
        let has_brace = matches!(statement.kind, Block(_) | Synchronized(..) | Try(_) | Switch(_));
        if has_brace { self.source.end(statement.span) } else { self.source.start(statement.span) }
    }

    /// The default of a switch that was exhaustive when it was compiled.
    pub(super) fn unmatched(&self, line: Line) -> Case {
        let error = match self.settings.target {
            21.. => patterns::match_exception(Expr::null(), Expr::null()),
            _ => Expr::construct("java/lang/IncompatibleClassChangeError", "()V", Vec::new()),
        };
        Case { keys: vec![None], body: vec![StmtKind::Throw(error).at(line)] }
    }

    fn enum_keys(
        &mut self,
        selector: Expr,
        class: &Class,
        labels: &[Option<&typed::Expr>],
        line: Line,
    ) -> (Expr, Vec<Option<i32>>) {
        let field =
            |label: &&typed::Expr| if let ExprKind::Field { field, .. } = label.kind { Some(field) } else { None };
        let constants = labels.iter().flatten().filter_map(field);
        let ordinal = self.ordinal_of(selector, line);
        // An enum of another top-level class may be compiled again, with other ordinals.
        let (selector, numbers) = if self.types.top_level_class(class.id) == self.open[0].id {
            (ordinal, constants.map(|it| enums::ordinal(class, it)).collect())
        } else {
            let names: Vec<_> = constants.map(|it| self.types.field(it).name).collect();
            let (map, numbers) = self.switch_map(class.id, &names, line);
            (map.element(ordinal), numbers)
        };
        let mut numbers = numbers.into_iter();
        (selector, labels.iter().map(|label| label.and_then(|_| numbers.next())).collect())
    }

    /// Adds a switch on the hash that finds the position of the selector among the labels.
    pub(super) fn string_keys(
        &mut self,
        selector: Expr,
        labels: &[Option<&Constant>],
        line: Line,
        out: &mut Vec<Stmt>,
    ) -> (Expr, Vec<Option<i32>>) {
        if labels.is_empty() {
            return (selector.null_checked(line), Vec::new());
        }
        let [first, second] = [(); 2].map(|()| self.member.counters.for_string());
        let text = self.keep_as(&format!("s{first}$"), selector, line, out);
        let position = self.keep_as(&format!("tmp{second}$"), Expr::int(-1), line, out);
        let mut tests: IndexMap<i32, Option<Stmt>> = IndexMap::new();
        for (label, index) in labels.iter().zip(0..) {
            let Some(constant @ Constant::String(units)) = label else { continue };
            let equals = Member::new(&KNOWN.string.0, "equals", "(Ljava/lang/Object;)Z");
            let is_equal =
                text.clone().invoke(equals, vec![Expr::constant((*constant).clone(), Ty::string())], Ty::BOOLEAN, line);
            let found = position.clone().assign(Expr::int(index)).statement(line);
            let chain = tests.entry(string_hash(units.iter().copied())).or_default();
            *chain = Some(StmtKind::If(is_equal, Box::new(found), chain.take().map(Box::new)).at(line));
        }
        let label = self.new_label();
        let case = |(hash, test): (i32, Option<Stmt>)| Case {
            keys: vec![Some(hash)],
            body: test.into_iter().chain([StmtKind::Break(label).at(line)]).collect(),
        };
        let hash = text.invoke(Member::new(&KNOWN.string.0, "hashCode", "()I"), Vec::new(), Ty::INT, line);
        out.push(
            StmtKind::Switch(Box::new(Switch::new(label, hash, tests.into_iter().map(case).collect(), line))).at(line),
        );
        (position, labels.iter().zip(0..).map(|(label, index)| label.map(|_| index)).collect())
    }
}
