//! Loop invariants and measures. They are checked before the condition, which therefore moves into the loop's body.

use itertools::Itertools;
use jvouch_semantics::model::{Primitive, Type};
use jvouch_semantics::tree::*;
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::Weaver;
use super::checks::quotation;
use super::method::Body;
use super::statements::{has_jump, is_always_true};
use crate::java::{OBJECT, default_value};
use crate::translate::{Outcome, Translator, Value, Width, refuse};

/// The text of an expression on one line, or `None` if it contains something with lines or checks of its own.
fn movable_text(expr: &SyntaxNode) -> Option<String> {
    let is_fixed = |kind| {
        matches!(kind, SyntaxKind::Block | SyntaxKind::ClassBody | SyntaxKind::TextBlock | SyntaxKind::LambdaExpr)
    };
    let tokens = expr.descendants_with_tokens().filter_map(|it| it.into_token());
    let text = tokens.map(|it| if it.kind().is_trivia() { " ".into() } else { it.text().to_owned() }).collect();
    (!expr.descendants_with_tokens().any(|it| is_fixed(it.kind()))).then_some(text)
}

impl<'a> Weaver<'a> {
    pub(super) fn repetition(&mut self, body: &mut Body<'a>, stmt: &Stmt, repeated: &Loop) {
        let LoopSpecs { invariants, decreases, assignable } = &repeated.specs;
        assignable.iter().flatten().take(1).for_each(|it| self.skip(it.span, "a frame"));
        let counts = Part::Stmt(stmt).has_expr(&mut |it| jvouch_contracts::as_spec(it) == Some(&SpecExpr::LoopCount));
        let node = self
            .node(repeated.body.span, SyntaxKind::is_stmt)
            .and_then(|inner| Some((inner.ancestors().skip(1).find(|it| it.kind().is_loop())?, inner)));
        let Some((node, inner)) = node.filter(|_| counts || !invariants.is_empty() || !decreases.is_empty()) else {
            return self.header_then(body, repeated, |weaver, body| weaver.statement(body, &repeated.body));
        };
        let condition = match &repeated.kind {
            LoopKind::For { condition, .. } if !is_always_true(condition.as_ref()) => node.expr(),
            _ => None,
        };
        let Some(test) =
            condition.as_ref().map_or(Some(String::new()), |it| Some(format!("if (!({})) break; ", movable_text(it)?)))
        else {
            invariants
                .iter()
                .chain(decreases)
                .for_each(|it| self.skip(it.span, "the clauses of a loop with such a condition"));
            return self.header_then(body, repeated, |weaver, body| weaver.statement(body, &repeated.body));
        };
        let translator = &mut body.translator;
        let (count, rounds) = (translator.fresh("count"), translator.fresh("rounds"));
        let outer_count = translator.scope.loop_count.replace(Value::of(&count, &Type::Primitive(Primitive::Int)));
        let checks: String = invariants.iter().map(|it| self.check(translator, "loop-invariant", it)).collect();
        let (declarations, measure) = self.measure(translator, decreases, &count);
        let after = match &repeated.kind {
            LoopKind::ForEach(each) if !has_jump(stmt, &StmtKind::Break(repeated.target)) => {
                let lasts =
                    |it: &&Expr| !Part::Expr(it).has_expr(&mut |it| it.kind == ExprKind::Local(each.variable.id));
                let checks: String =
                    invariants.iter().filter(lasts).map(|it| self.check(translator, "loop-invariant", it)).collect();
                format!("{{ final int {count} = {rounds}; {checks}}} ")
            }
            _ => String::new(),
        };
        let labelled = node.ancestors().skip(1).take_while(|it| it.kind() == SyntaxKind::LabeledStmt).last();
        self.edits.insert(
            labelled.as_ref().unwrap_or(&node).text_range().start(),
            format!("{{ int {rounds} = 0; {declarations}"),
        );
        condition.iter().for_each(|it| self.edits.replace(it.text_range(), "true"));
        self.header_then(body, repeated, |weaver, body| {
            weaver.edits.insert(
                inner.text_range().start(),
                format!("{{ final int {count} = {rounds}++; {checks}{measure}{test}"),
            );
            weaver.statement(body, &repeated.body);
            weaver.edits.insert(inner.text_range().end(), " }");
        });
        self.edits.insert(node.text_range().end(), format!(" {after}}}"));
        body.translator.scope.loop_count = outer_count;
    }

    /// Visits the code in a loop's header, but not its specs, and then runs `rest`.
    fn header_then(&mut self, body: &mut Body<'a>, repeated: &Loop, rest: impl FnOnce(&mut Self, &mut Body<'a>)) {
        let expressions = match &repeated.kind {
            LoopKind::For { start, condition, update } => {
                self.statements(body, start);
                condition.iter().chain(update).collect_vec()
            }
            LoopKind::DoWhile(condition) => vec![condition],
            LoopKind::ForEach(each) => vec![&each.source],
        };
        expressions.into_iter().for_each(|it| self.children(body, Part::Expr(it)));
        rest(self, body);
    }

    /// The declarations that hold the previous iteration's measure, and the code that compares the current measure with
    /// it.
    fn measure(&mut self, translator: &mut Translator, measures: &[Expr], count: &str) -> (String, String) {
        let Some(first) = measures.first() else { return Default::default() };
        let evaluate = |it: &mut Translator| -> Outcome<Vec<(Value, String)>> {
            let with_type = |measure: &Expr| match it.value(measure)? {
                Value { width: Width::Other, .. } => refuse("a measure that is no integer"),
                value => Ok((value.clone(), it.type_holding(value.width, &measure.ty)?)),
            };
            measures.iter().map(with_type).collect()
        };
        let (fragment, values) = match translator.fragment(evaluate) {
            Ok(translated) => translated,
            Err(reason) => {
                self.skip(first.span, reason);
                return Default::default();
            }
        };
        let measured = translator.fresh("measured");
        let (mut declarations, mut decreased) = (format!("int {measured} = -2; "), "false".to_owned());
        let (mut updates, mut shown) = (format!("{measured} = {count}; "), String::new());
        for (value, holder) in values.into_iter().rev() {
            let last = Value { text: translator.fresh("last"), ..value };
            let compare = |symbol, right: &Value| translator.comparison(symbol, last.clone(), right.clone()).text;
            let zero = Value { text: "0".into(), width: Width::Int(1) };
            decreased = format!(
                "({} && {} || {} && {decreased})",
                compare(">", &value),
                compare(">=", &zero),
                compare("==", &value)
            );
            declarations += &format!("{holder} {} = {}; ", last.text, default_value(&holder));
            updates += &format!("{} = {}; ", last.text, value.text);
            shown = format!(", \"before\", ({OBJECT}) {}, \"after\", ({OBJECT}) {}{shown}", last.text, value.text);
        }
        let message = self.message(
            first.span,
            "termination",
            &format!("{} is negative or does not decrease", quotation(translator, first.span)),
        );
        let test = format!(
            "if ({measured} == {count} - 1 && !{decreased}) {} {updates}",
            self.violation(&message, "null", &shown)
        );
        (declarations, self.attempt(translator, first.span, &fragment, &test, ""))
    }
}
