//! The contract of a method, gathered from its source and sidecars.

use std::sync::LazyLock;

use jvouch_syntax::{ClauseKind as Word, NodeExt, SyntaxKind, SyntaxNode};

use super::quantifiers::conjunction;
use super::{SpecContext, clause_kind, is_malformed, method_modifiers, modifiers};
use crate::model::{Flags, Method, MethodId, Name, Span, Type};
use crate::tree::{
    Behavior, Clause, ClauseKind, Expr, ExprKind, MethodSpecs, Part, SpecCase, SpecExpr, SpecModifiers, SpecSource,
    UnaryOp,
};
use crate::typer::Typer;
use crate::types::KNOWN;
use crate::{Db, MethodKey, Scope};

/// Nested and joined cases multiply.
const MAX_CASES: usize = 256;

pub fn method_specs(db: &dyn Db, method: MethodId) -> &MethodSpecs {
    static NONE: LazyLock<MethodSpecs> = LazyLock::new(MethodSpecs::default);
    typed_specs(db, method.key(db)).as_deref().unwrap_or(&NONE)
}

#[salsa::tracked]
fn typed_specs(db: &dyn Db, key: MethodKey) -> Option<Box<MethodSpecs>> {
    let method = crate::method(db, key.id(db));
    let mut specs = MethodSpecs { modifiers: method_modifiers(db, method.id), ..MethodSpecs::default() };
    specs.parameter_modifiers = method.parameters.iter().map(|it| modifiers::of_annotations(&it.annotations)).collect();
    let (mut first_local, mut joining) = (0, Vec::new());
    for declaration in crate::method_declarations(db, method.id) {
        let node = crate::syntax(db, declaration.anchor);
        if declaration.source == SpecSource::Source && !has_header_specs(&node) {
            continue;
        }
        let mut typer = Typer::for_spec(db, Scope::in_method(db, method.id, declaration.anchor));
        typer.declare_spec_parameters(method, &node, &mut specs.parameter_modifiers);
        typer.next_local = typer.next_local.max(first_local);
        typer.check_spec_modifiers(&node);
        let mut reader = Reader { typer: &mut typer, method, source: declaration.source };
        let (cases, type_like) = reader.declaration(&node);
        joining.extend(type_like);
        specs.cases = join(std::mem::take(&mut specs.cases), cases);
        specs.source = specs.source.or(has_header_specs(&node).then_some(declaration.source));
        first_local = typer.next_local;
        specs.diagnostics.append(&mut typer.diagnostics);
    }
    specs.cases = joining.into_iter().rev().fold(specs.cases, |cases, type_like| join(vec![type_like], cases));
    if specs.modifiers.intersects(SpecModifiers::PURE | SpecModifiers::HELPER) {
        specs.source = specs.source.or(Some(SpecSource::Source));
    }
    if specs.parameter_modifiers.iter().all(SpecModifiers::is_empty) {
        specs.parameter_modifiers.clear();
    }
    crate::processors::refuse_method_specs(db, &mut specs);
    (specs != MethodSpecs::default()).then(|| Box::new(specs))
}

fn has_header_specs(method: &SyntaxNode) -> bool {
    let mut header = method.children().filter(|it| it.kind() != SyntaxKind::Block).flat_map(|it| it.descendants());
    header.any(|it| matches!(it.kind(), SyntaxKind::SpecModifier | SyntaxKind::Contract | SyntaxKind::StateClause))
}

/// The cases in which one of `first` and one of `second` both hold.
fn join(first: Vec<SpecCase>, second: Vec<SpecCase>) -> Vec<SpecCase> {
    if first.is_empty() || second.is_empty() {
        return [first, second].concat();
    }
    let both = |one: &SpecCase, other: &SpecCase| {
        let mut clauses = [&one.clauses[..], &other.clauses].concat();
        let behavior = if one.behavior == Behavior::Any { other.behavior } else { one.behavior };
        if ![behavior, Behavior::Any].contains(&other.behavior) {
            let forbidden = match behavior {
                Behavior::Normal => ClauseKind::Ensures(super::constant(false, other.span)),
                _ => ClauseKind::SignalsOnly(Vec::new()),
            };
            clauses.push(Clause { kind: forbidden, span: other.span });
        }
        SpecCase { behavior, clauses, source: one.source, span: one.span }
    };
    if first.len() * second.len() > MAX_CASES.max(first.len()).max(second.len()) {
        let kind = ClauseKind::Unsupported(format!("more than {MAX_CASES} spec cases"));
        return vec![SpecCase { clauses: vec![Clause { kind, span: first[0].span }], ..first[0].clone() }];
    }
    first.iter().flat_map(|one| second.iter().map(|other| both(one, other))).collect()
}

fn is_else(condition: &Expr) -> bool {
    matches!(&condition.kind, ExprKind::Spec(it) if matches!(&**it, SpecExpr::Unsupported(word) if word == "\\else"))
}

/// That the precondition of none of the cases holds. None if there is no case, or one has a variable of its own.
fn none_of(cases: &[SpecCase], span: Span) -> Option<Expr> {
    let fails = |case: &SpecCase| {
        let conditions = case.clauses.iter().filter_map(|it| match &it.kind {
            ClauseKind::Requires(condition) => Some(condition.clone()),
            _ => None,
        });
        Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(conjunction(conditions, span))), Type::BOOLEAN, span)
    };
    let has_variable = cases.iter().flat_map(|case| &case.clauses).any(|it| matches!(it.kind, ClauseKind::Old(..)));
    let is_small =
        cases.iter().flat_map(|case| &case.clauses).flat_map(Clause::expressions).all(|it| size(it) < MAX_CASES * 16);
    (!cases.is_empty() && !has_variable && is_small).then(|| conjunction(cases.iter().map(fails), span))
}

/// Each `\else` holds a copy of those before it.
fn size(expr: &Expr) -> usize {
    let mut size = 0;
    Part::Expr(expr).walk(&mut |_| {
        size += 1;
        true
    });
    size
}

impl Typer<'_> {
    /// By the names that this declaration gives them, which in a sidecar need not be those of the source.
    fn declare_spec_parameters(&mut self, method: &Method, node: &SyntaxNode, modifiers: &mut [SpecModifiers]) {
        let nodes: Vec<_> =
            node.child(SyntaxKind::Params).iter().flat_map(|it| it.children_of(SyntaxKind::Param)).collect();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let written = nodes.get(index);
            let name = written.and_then(|it| it.name()).map_or(parameter.name, |name| Name::from(&name));
            let variable =
                self.new_variable(name, parameter.ty.clone(), Flags::empty(), self.span(written.unwrap_or(node)));
            self.bring_into_scope(&variable);
            if let Some(written) = written {
                self.check_spec_modifiers(written);
                modifiers[index] |= self.variable_modifiers(written) | modifiers::written(written);
            }
        }
    }
}

struct Reader<'a, 'db> {
    typer: &'a mut Typer<'db>,
    method: &'a Method,
    source: SpecSource,
}

impl Reader<'_, '_> {
    /// The JML cases, and the case that the type-like clauses make.
    fn declaration(&mut self, node: &SyntaxNode) -> (Vec<SpecCase>, Option<SpecCase>) {
        let parts: Vec<_> = node
            .children()
            .flat_map(|it| if it.kind() == SyntaxKind::Modifiers { it.children().collect() } else { vec![it] })
            .collect();
        let mut groups: Vec<Vec<SyntaxNode>> = Vec::new();
        for contract in parts.iter().filter(|it| it.kind() == SyntaxKind::Contract) {
            for (index, case) in contract.children_of(SyntaxKind::SpecCase).enumerate() {
                // A modifier in the middle of a case does not end it.
                let starts_with_also = contract
                    .token(SyntaxKind::SpecWord)
                    .is_some_and(|it| it.text_range().end() <= case.text_range().start());
                match groups.last_mut().filter(|_| index == 0 && !starts_with_also && case.spec_word().is_none()) {
                    Some(group) => group.push(case),
                    None => groups.push(vec![case]),
                }
            }
        }
        let cases = self.alternatives(&groups);
        let type_like: Vec<_> = parts.iter().filter(|it| it.kind() == SyntaxKind::StateClause).collect();
        let clauses = type_like.iter().flat_map(|it| self.clauses(it)).collect();
        (cases, type_like.first().map(|first| SpecCase { clauses, ..self.empty_case(first) }))
    }

    /// The cases that `also` joins. In each, `requires \else` says that no earlier one applies.
    fn alternatives(&mut self, groups: &[Vec<SyntaxNode>]) -> Vec<SpecCase> {
        let mut cases: Vec<SpecCase> = Vec::new();
        for group in groups {
            let mut own = self.case(group);
            for clause in own.iter_mut().flat_map(|case| &mut case.clauses) {
                if let ClauseKind::Requires(condition) = &mut clause.kind
                    && is_else(condition)
                    && let Some(otherwise) = none_of(&cases, clause.span)
                {
                    *condition = otherwise;
                }
            }
            cases.append(&mut own);
        }
        cases
    }

    fn empty_case(&self, node: &SyntaxNode) -> SpecCase {
        let behavior = match node.spec_word().and_then(|word| word.split_once('_')) {
            Some(("normal" | "model", _)) => Behavior::Normal,
            Some(("exceptional", _)) => Behavior::Exceptional,
            _ => Behavior::Any,
        };
        SpecCase { behavior, clauses: Vec::new(), source: self.source, span: self.typer.span(node) }
    }

    /// Flattens the case that these `SpecCase` nodes make together.
    fn case(&mut self, nodes: &[SyntaxNode]) -> Vec<SpecCase> {
        let mut cases = vec![self.empty_case(&nodes[0])];
        let (method, source) = (self.method, self.source);
        self.typer.scoped(|typer| {
            let mut reader = Reader { typer, method, source };
            for part in nodes.iter().flat_map(SyntaxNode::children) {
                if part.kind() == SyntaxKind::CaseGroup && !part.has(SyntaxKind::Error) {
                    let nested = reader
                        .alternatives(&part.children_of(SyntaxKind::SpecCase).map(|it| vec![it]).collect::<Vec<_>>());
                    cases = join(std::mem::take(&mut cases), nested);
                } else {
                    let clauses = reader.clauses(&part);
                    cases.iter_mut().for_each(|case| case.clauses.extend(clauses.iter().cloned()));
                }
            }
        });
        cases
    }

    fn clauses(&mut self, node: &SyntaxNode) -> Vec<Clause> {
        let (word, span) = (clause_kind(node), self.typer.span(node));
        let is_after = matches!(word, Some(Word::Ensures | Word::Signals));
        let result = (word == Some(Word::Ensures) && !self.method.is_constructor()).then(|| self.method.result.clone());
        let context = SpecContext { is_one_state: word == Some(Word::Requires), result, ..SpecContext::default() };
        let kinds = match word {
            Some(Word::Requires) if is_malformed(node) => vec![ClauseKind::Requires(Expr::error(span))],
            Some(word) if !is_malformed(node) => self.typer.in_spec(context, |typer| typer.method_clause(word, node)),
            None if !is_malformed(node) => vec![ClauseKind::Unsupported("a model program".into())],
            _ => vec![ClauseKind::Ensures(Expr::error(span))],
        };
        let mut clauses: Vec<_> = kinds.into_iter().map(|kind| Clause { kind, span }).collect();
        if self.method.is_constructor() && !is_after {
            clauses.iter_mut().for_each(|clause| self.check_before_construction(clause));
        }
        clauses
    }

    fn check_before_construction(&mut self, clause: &mut Clause) {
        let (ClauseKind::Requires(expr) | ClauseKind::Old(_, expr)) = &mut clause.kind else { return };
        let is_this = |it: Option<&Expr>| it.is_some_and(|it| it.kind == ExprKind::This(self.method.id.class));
        let mut reads_this = |it: &Expr| match &it.kind {
            ExprKind::Field { receiver, .. } => is_this(receiver.as_deref()),
            ExprKind::Call(call) => is_this(call.receiver.as_ref()),
            ExprKind::Spec(spec) => {
                matches!(&**spec, SpecExpr::Description(all) if all.atoms().iter().any(|(target, _)| is_this(Some(target))))
            }
            _ => false,
        };
        if Part::Expr(expr).has_expr(&mut reads_this) {
            *expr = self.typer.spec_error(expr.span, "before a constructor runs, its object has no state to speak of");
        }
    }
}

impl Typer<'_> {
    fn method_clause(&mut self, word: Word, node: &SyntaxNode) -> Vec<ClauseKind> {
        let only_word = node.expr().filter(|it| it.kind() == SyntaxKind::BuiltinExpr);
        let kind = match word {
            _ if only_word.is_some_and(|it| it.spec_word() == Some("\\not_specified")) => return Vec::new(),
            Word::Old | Word::Forall => return self.spec_variables(word, node),
            Word::Requires => ClauseKind::Requires(self.clause_condition(node)),
            Word::Ensures => ClauseKind::Ensures(self.clause_condition(node)),
            Word::Diverges => ClauseKind::Diverges(self.clause_condition(node)),
            Word::Signals => self.scoped(|typer| typer.signals(node)),
            Word::SignalsOnly => self.signals_only(node),
            Word::Assignable => ClauseKind::Assignable(self.frame(node.exprs(), false)),
            Word::Accessible => ClauseKind::Accessible(self.frame(node.exprs(), false)),
            Word::MeasuredBy | Word::Decreases if !node.has(SyntaxKind::IfKw) => {
                ClauseKind::MeasuredBy(self.measures(node))
            }
            Word::MeasuredBy => ClauseKind::Unsupported("measured_by ... if".into()),
            _ if is_callable(node, "\\nothing") => ClauseKind::CallsNothing,
            _ if is_callable(node, "\\everything") => ClauseKind::CallsAnything,
            _ => match self.callable_list(node, "callable") {
                Some(list) => ClauseKind::Calls(list),
                None => ClauseKind::Unsupported(node.spec_word().unwrap_or_default().into()),
            },
        };
        vec![kind]
    }

    fn spec_variables(&mut self, word: Word, node: &SyntaxNode) -> Vec<ClauseKind> {
        let Some(declaration) = node.child(SyntaxKind::LocalDecl) else { return Vec::new() };
        let variables = self.bound_variables(&declaration, word == Word::Old);
        let clause = |(variable, value)| match value {
            Some(value) => ClauseKind::Old(variable, self.query(|_| value)),
            None => ClauseKind::Unsupported("forall".into()),
        };
        variables.into_iter().map(clause).collect()
    }

    fn signals(&mut self, node: &SyntaxNode) -> ClauseKind {
        let parameter = node.child(SyntaxKind::SignalsParam);
        let exception = parameter.as_ref().and_then(NodeExt::ty).map_or(Type::Error, |ty| self.exception_type(&ty));
        let variable = parameter.and_then(|it| {
            let span = self.env.scope.span(it.name_token()?.text_range());
            Some(self.declare(Name::from(&it.name()?), exception.clone(), Flags::FINAL, span))
        });
        if exception == Type::Error {
            return ClauseKind::Ensures(Expr::error(self.span(node)));
        }
        ClauseKind::Signals { exception, variable, condition: self.clause_condition(node) }
    }

    fn signals_only(&mut self, node: &SyntaxNode) -> ClauseKind {
        let exceptions: Vec<_> = node.types().map(|ty| self.exception_type(&ty)).collect();
        match node.expr().as_ref().map(|it| it.spec_word()) {
            _ if exceptions.contains(&Type::Error) => ClauseKind::Ensures(Expr::error(self.span(node))),
            None | Some(Some("\\nothing")) => ClauseKind::SignalsOnly(exceptions),
            Some(Some("\\everything")) => ClauseKind::SignalsOnly(vec![Type::class(KNOWN.throwable)]),
            Some(_) => ClauseKind::Ensures(self.spec_error(self.span(node), "expected exception types or `\\nothing`")),
        }
    }

    fn exception_type(&mut self, node: &SyntaxNode) -> Type {
        let ty = self.resolve_type(node);
        if self.types.is_subtype(&ty, &Type::class(KNOWN.throwable)) {
            return ty;
        }
        self.spec_error(self.span(node), format!("{} is not an exception", self.types.display(&ty))).ty
    }
}

fn is_callable(clause: &SyntaxNode, what: &str) -> bool {
    clause.spec_word() == Some("callable") && clause.tokens().nth(1).is_some_and(|it| it.text() == what)
}
