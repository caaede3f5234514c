//! Switches. The code of each case follows the end of a block that its test leaves.

use jvouch_semantics::tree::{CaseLabel, Switch};
use jvouch_semantics::{ClassKey, class, classes_in, owners};

use super::*;

/// The enums with initializers of their own that the code of a top-level class switches on.
#[salsa::tracked(returns(deref))]
fn switched_enums(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
    let file = class(db, key.id(db)).and_then(|it| it.anchor).map(|it| it.file());
    let nest = file.into_iter().flat_map(|it| classes_in(db, it)).filter(|it| outermost(db, **it) == key.id(db));
    let mut enums = Vec::new();
    for code in nest.flat_map(|it| owners(db, *it)).filter_map(|it| code_of(db, it.owner)) {
        code.block.walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Switch(switch), .. })
            | Part::Stmt(tree::Stmt { kind: tree::StmtKind::Switch(switch), .. }) = part
            {
                enums.extend(switch.selector.ty.class_id().filter(|_| is_enum(db, &switch.selector.ty)));
            }
            true
        });
    }
    enums.sort();
    enums.dedup();
    enums
}

impl Builder<'_> {
    /// `result` takes the value of a switch expression.
    pub(super) fn switch(&mut self, switch: &Switch, result: Option<LocalId>, span: Span) {
        let selector = self.selector(switch);
        self.labelled(span, |this, end| {
            let starts: Vec<Label> = switch.cases.iter().map(|_| this.label()).collect();
            let (mut block, ()) = this.nested(|this| this.case_tests(switch, &selector, &starts, end, span));
            this.within(Target { id: switch.target, end, next: None, result }, |this| {
                for (case, start) in switch.cases.iter().zip(starts) {
                    let tests = StmtKind::Block(start, std::mem::take(&mut block));
                    block = vec![Stmt { kind: tests, span }, Stmt { kind: StmtKind::Case, span: case.span }];
                    block.extend(this.block(&case.body));
                    block.extend(case.is_arrow.then_some(Stmt { kind: StmtKind::Exit(end), span: case.span }));
                }
            });
            this.out.extend(block);
        });
    }

    fn selector(&mut self, switch: &Switch) -> Expr {
        let source = &switch.selector;
        // javac keeps the tables of all enum switches in one class, whose initializer starts each of those enums.
        let enums = if is_enum(self.db, &source.ty) {
            switched_enums(self.db, outermost(self.db, self.class).key(self.db))
        } else {
            &[]
        };
        let start_enums = |this: &mut Self| enums.iter().for_each(|it| this.initialize(*it, source.span));
        start_enums(self);
        let (evaluation, value) = self.nested(|this| this.expr(source));
        let runs_code = !evaluation.is_empty();
        self.out.extend(evaluation);
        let value = self.saved(value);
        let mut labels = switch.cases.iter().flat_map(|it| &it.labels);
        let takes_null = labels.any(|it| matches!(it, CaseLabel::Value(Expr { kind: ExprKind::Null, .. })));
        let value = if is_reference(&source.ty) && !takes_null { self.dereference(value, source) } else { value };
        // Releases of javac differ in whether they read the table before the selector or after it.
        if runs_code {
            start_enums(self);
        }
        value
    }

    fn case_tests(&mut self, switch: &Switch, selector: &Expr, starts: &[Label], end: Label, span: Span) {
        let mut accessed = Some(Vec::new());
        let (tests, ()) = self.nested(|this| {
            for (case, &start) in switch.cases.iter().zip(starts) {
                let values =
                    case.labels.iter().filter_map(|it| if let CaseLabel::Value(it) = it { Some(it) } else { None });
                this.jump_on_values(selector, values.cloned().collect(), start, span);
                for label in &case.labels {
                    let CaseLabel::Pattern(pattern) = label else { continue };
                    let is_match = this.matches(pattern, selector, false, &mut accessed);
                    this.when(is_match, |this| {
                        let passes = case.guard.as_ref().map_or(truth(true, span), |it| this.expr(it));
                        this.when(passes, |this| this.emit(StmtKind::Exit(start), case.span));
                    });
                }
            }
        });
        accessed.into_iter().flatten().for_each(|it| self.declare_accessed(it, span));
        self.out.extend(tests);
        let otherwise = match switch.cases.iter().position(|it| it.labels.contains(&CaseLabel::Default)) {
            Some(default) => StmtKind::Exit(starts[default]),
            None if switch.exhaustive => StmtKind::Check(Check::Matched),
            None => StmtKind::Exit(end),
        };
        self.emit(otherwise, span);
    }

    fn jump_on_values(&mut self, selector: &Expr, values: Vec<Expr>, start: Label, span: Span) {
        match self.out.last_mut().map(|it| &mut it.kind) {
            _ if values.is_empty() => {}
            Some(StmtKind::Switch { arms, .. }) => arms.push((values, start)),
            _ => self.emit(StmtKind::Switch { selector: selector.clone(), arms: vec![(values, start)] }, span),
        }
    }
}
