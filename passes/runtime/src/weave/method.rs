//! The code around the body of a method, constructor or lambda.
//!
//! A body stays where it is, so stack traces do not change:
//! `entry; $body: try { if (true) { ... } } catch (Exception e) { on throw; throw e; } on return; return $result;`
//! Each `return` in it stores its value and leaves `$body`.

use jvouch_contracts::{self as contracts, assigns_local, contract};
use jvouch_semantics::model::{ClassId, Flags, MethodId, Origin, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, method, name_span};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextSize};

use super::Weaver;
use super::contract::{Callable, Exits, at_entry};
use crate::edits::Slot;
use crate::java::default_value;
use crate::translate::{Translator, Value};

/// The state of the rewrite within one method or lambda.
pub(super) struct Body<'a> {
    pub translator: Translator<'a>,
    /// The label that a `return` leaves by, if there is anything to do after it.
    pub exit: Option<String>,
    pub result: Option<String>,
}

/// The text before and after a body. Translating its statements may still add to what runs on entry.
struct Wrapping {
    opening: String,
    closing: String,
}

impl<'a> Weaver<'a> {
    /// Binds the parameters, with a copy of each that the body assigns to.
    fn callable(
        &mut self,
        translator: &mut Translator,
        parameters: &[Variable],
        block: &Block,
        result: &Type,
    ) -> Callable {
        translator.entry = Some(String::new());
        let mut bound = Vec::new();
        for parameter in parameters {
            let mut value = Value::of(parameter.name.as_str(), &parameter.ty);
            if block.statements.iter().any(|it| assigns_local(Part::Stmt(it), parameter.id)) {
                value.text = translator.fresh("argument");
                let holder = translator.holder(&parameter.ty).unwrap_or_default();
                at_entry(translator, &format!("final {holder} {} = {}; ", value.text, parameter.name));
            }
            translator.scope.at_entry.insert(parameter.id, value.clone());
            bound.push((parameter.name.to_string(), value));
        }
        let result = (!result.is_void()).then(|| Value::of(translator.fresh("result"), result));
        Callable { parameters: bound, result, thrown: translator.fresh("thrown"), has_this: true, name_span: block.end }
    }

    fn wrapping(&mut self, body: &mut Body, callable: &Callable, result: &Type, exits: Exits) -> Wrapping {
        let (mut opening, mut closing) = (String::new(), String::new());
        if !exits.on_throw.is_empty() {
            let Callable { thrown, .. } = callable;
            opening += "try { ";
            closing += &format!("}} catch (java.lang.Exception {thrown}) {{ {}throw {thrown}; }} ", exits.on_throw);
        }
        if exits.on_return.is_empty() {
            return Wrapping { opening, closing };
        }
        let Some(result_type) = body.translator.view.generic(result) else {
            self.skip(callable.name_span, "the postconditions of a result whose type has no name");
            return Wrapping { opening, closing };
        };
        let label = body.translator.fresh("body");
        opening = format!("{label}: if (true) {{ {opening}");
        closing += &format!("}} {}", exits.on_return);
        if let Some(Value { text, .. }) = &callable.result {
            opening = format!("{result_type} {text} = {}; {opening}", default_value(&result_type));
            closing += &format!("return {text}; ");
        }
        (body.exit, body.result) = (Some(label), callable.result.as_ref().map(|it| it.text.clone()));
        Wrapping { opening, closing }
    }

    /// Fills in what runs on entry, if a check needs it.
    fn open(&mut self, slot: Slot, body: &Body, opening: &str, is_needed: bool) {
        let entry = body.translator.entry.as_deref().unwrap_or_default();
        if is_needed {
            self.edits.fill(slot, format!(" {entry}{opening}"));
        }
    }

    pub(super) fn method(&mut self, id: MethodId, code: &MemberCode) {
        let (declared, contract) = (method(self.db, id), contract(self.db, id));
        let Some(block) = self.node(code.block.end, |kind| kind == SyntaxKind::Block) else { return };
        let mut translator = self.translator(id.class, Some(id));
        let mut callable = self.callable(&mut translator, &code.parameters, &code.block, &declared.result);
        callable.name_span = name_span(self.db, Owner::Method(id)).unwrap_or(code.block.end);
        let copies = translator.entry.clone();
        translator.scope.fields_are_parameters = declared.flags.contains(Flags::COMPACT_CONSTRUCTOR);
        translator.entry_is_late = declared.is_constructor() && self.may_write_before_body(id, code);

        let mut exits = Exits::default();
        self.class_contract(&mut translator, id, &mut exits);
        if !self.contract(&mut translator, contract, &callable, &mut exits) {
            self.unguarded.push(id);
        }
        let mut body = Body { translator, exit: None, result: None };
        body.translator.scope.fields_are_parameters = false;
        let Wrapping { opening, closing } = self.wrapping(&mut body, &callable, &declared.result, exits);

        let is_delegation = |it: &SyntaxNode| it.has(SyntaxKind::ConstructorCall);
        let start = block
            .stmts()
            .find(is_delegation)
            .map_or(block.text_range().start() + TextSize::new(1), |it| it.text_range().end());
        let (before, slot) = (self.edits.count(), self.edits.insert(start, ""));
        let is_early = |it: &&Stmt| {
            self.range(it.span).is_some_and(|range| range.start() < start) && matches!(it.kind, StmtKind::Spec(_))
        };
        let (early, statements): (Vec<&Stmt>, Vec<&Stmt>) = code.block.statements.iter().partition(is_early);
        early.iter().for_each(|it| self.skip(it.span, "a statement before the call of another constructor"));
        self.statements(&mut body, statements);
        self.edits.insert(block.text_range().end() - TextSize::new(1), closing);
        let is_needed = body.translator.entry != copies || !self.edits.inserted_since(before).is_empty();
        self.open(slot, &body, &opening, is_needed);
    }

    /// Whether the constructor that this one calls, or an initializer, may write what existed before.
    fn may_write_before_body(&self, id: MethodId, code: &MemberCode) -> bool {
        let is_harmless = |callee: MethodId, arguments: &[Expr]| {
            let in_jdk = class(self.db, callee.class).is_some_and(|it| it.origin == Origin::Jdk);
            in_jdk && arguments.iter().all(|it| contracts::is_immutable(&it.ty))
        };
        let mut may_write = |expr: &Expr| match &expr.kind {
            ExprKind::Call(call) => !is_harmless(call.method, &call.arguments),
            ExprKind::New(new) => !is_harmless(new.constructor, &new.arguments),
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => {
                !matches!(&target.kind, ExprKind::Field { receiver: Some(receiver), .. } if contracts::is_this(receiver))
            }
            _ => false,
        };
        let is_delegation = |it: &&Stmt| matches!(&it.kind, StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) if method(self.db, call.method).is_constructor());
        let delegation = code.block.statements.iter().position(|it| is_delegation(&it)).map_or(0, |at| at + 1);
        let initializers =
            contracts::initializers(self.db, id.class, false).into_iter().flat_map(|it| &it.block.statements);
        code.block.statements[..delegation].iter().chain(initializers).any(|it| Part::Stmt(it).has_expr(&mut may_write))
    }

    /// An initializer has no contract, but may hold spec statements and lambdas.
    pub(super) fn initializer(&mut self, class: ClassId, code: &MemberCode) {
        let mut body = Body { translator: self.translator(class, None), exit: None, result: None };
        self.statements(&mut body, &code.block.statements);
    }

    pub(super) fn lambda(&mut self, around: &Body<'a>, expr: &Expr, lambda: &Lambda) {
        let specified = lambda.implements.iter().map(|it| contract(self.db, *it)).find(|it| it.by_user);
        let node = self.node(expr.span, |kind| kind == SyntaxKind::LambdaExpr).filter(|_| !lambda.is_reference);
        let Some(written) = node.and_then(|it| it.child(SyntaxKind::Block).or_else(|| it.expr())) else {
            specified.iter().for_each(|_| self.skip(expr.span, "the contract that a method reference inherits"));
            return;
        };
        let mut translator = self.translator(around.translator.view.class, None);
        translator.scope.ghosts = around.translator.scope.ghosts.clone();
        translator.scope.locals = around.translator.scope.locals.clone();
        let callable = Callable {
            has_this: false,
            name_span: expr.span,
            ..self.callable(&mut translator, &lambda.parameters, &lambda.body, &lambda.result)
        };
        let (copies, mut exits) = (translator.entry.clone(), Exits::default());
        if let Some(contract) = specified.filter(|_| lambda.parameters.iter().all(|it| it.name != "_")) {
            self.contract(&mut translator, contract, &callable, &mut exits);
        }
        let mut body = Body { translator, exit: None, result: None };
        let Wrapping { opening, closing } = self.wrapping(&mut body, &callable, &lambda.result, exits);
        let (range, brace) = (written.text_range(), TextSize::new(1));
        let has_checks = body.translator.entry != copies || !closing.is_empty();
        if written.kind() == SyntaxKind::Block {
            let (before, slot) = (self.edits.count(), self.edits.insert(range.start() + brace, ""));
            self.statements(&mut body, &lambda.body.statements);
            self.edits.insert(range.end() - brace, closing);
            let is_needed = has_checks || !self.edits.inserted_since(before).is_empty();
            return self.open(slot, &body, &opening, is_needed);
        }
        let giving = body
            .result
            .as_ref()
            .map_or(if lambda.result.is_void() { "" } else { "return " }.into(), |it| format!("{it} = "));
        let slot = self.edits.insert(range.start(), "");
        lambda.body.statements.iter().for_each(|it| self.children(&mut body, Part::Stmt(it)));
        if has_checks {
            self.edits.fill(slot, format!("{{ {}{opening}{giving}", body.translator.entry.unwrap_or_default()));
            self.edits.insert(range.end(), format!("; {closing}}}"));
        }
    }
}
