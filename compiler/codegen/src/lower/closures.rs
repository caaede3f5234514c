//! Turns the body of each lambda into a method, and the lambda into a call of the metafactory.

use std::cmp::Reverse;
use std::sync::Arc;

use super::*;
use crate::jvm::{CallSite, bootstrap};
use crate::walk::{Visitor, walk_expr};

/// Those of one class.
#[derive(Default)]
pub(super) struct Lambdas {
    /// How many methods have a name that starts with each prefix.
    counts: FxHashMap<String, u32>,
    made: u32,
    pub serializable: Vec<serialization::Serializable>,
}

struct Extractor<'l, 'a> {
    lowerer: &'l mut Lowerer<'a>,
    member: &'l str,
}

/// What a lambda uses of the code around it, in the order of first use.
#[derive(Default)]
struct Free {
    declared: Vec<Var>,
    variables: Vec<Var>,
    uses_this: bool,
}

impl Visitor for Free {
    fn expr(&mut self, expr: &mut Expr) {
        match expr.kind {
            Kind::This => self.uses_this = true,
            Kind::Local(it) if !self.declared.contains(&it) && !self.variables.contains(&it) => self.variables.push(it),
            _ => walk_expr(self, expr),
        }
    }

    fn declared(&mut self, variable: Var) {
        self.declared.push(variable);
    }
}

impl Visitor for Extractor<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        if !matches!(expr.kind, Kind::Lambda(_)) {
            walk_expr(self, expr);
            if let Kind::Dynamic(site, _) = &expr.kind {
                self.lowerer.note_if_serializable(site);
            }
            return;
        }
        let mut free = Free::default();
        free.expr(expr);
        let Kind::Lambda(mut lambda) = std::mem::replace(&mut expr.kind, Kind::Null) else { return };
        let name = self.lowerer.lambda_name(self.member, &lambda, &free.variables);
        let is_nested = std::mem::replace(&mut self.lowerer.member.is_in_lambda, true);
        self.block(&mut lambda.body);
        self.lowerer.member.is_in_lambda = is_nested;
        *expr = self.lowerer.add_lambda(name, *lambda, free);
        if let Kind::Dynamic(site, _) = &expr.kind {
            self.lowerer.note_if_serializable(site);
        }
    }
}

impl Lowerer<'_> {
    /// `member` is what the names of the methods call the member that has these statements.
    pub(super) fn extract_lambdas(&mut self, statements: &mut [Stmt], member: &str) {
        if self.member.has_lambda {
            Extractor { lowerer: self, member }.statements(statements);
        }
    }

    fn lambda_name(&mut self, member: &str, lambda: &Lambda, captured: &[Var]) -> Name {
        let is_serializable = lambda.function.is_serializable;
        let hash = if is_serializable { format!("{:x}$", self.serial_hash(lambda, captured)) } else { String::new() };
        let prefix = format!("lambda${}${hash}", lambda.field.as_deref().unwrap_or(member));
        let count = self.here_mut().lambdas.counts.entry(prefix.clone()).or_insert(is_serializable.into());
        *count += 1;
        Name::from(&format!("{prefix}{}", *count - 1))
    }

    fn add_lambda(&mut self, name: Name, lambda: Lambda, free: Free) -> Expr {
        let Lambda { parameters, result, body, throws, annotations, function, .. } = lambda;
        let parameters: Vec<_> = free.variables.iter().copied().chain(parameters).collect();
        if parameters.iter().map(|it| self.local(*it).ty.width()).sum::<u32>() >= 255 {
            self.error(body.first_line(), "too many parameters");
        }
        let descriptor = method_descriptor(parameters.iter().map(|it| self.local(*it).ty), result);
        let member = Member {
            owner: self.here().plan.name,
            name,
            descriptor,
            is_of_interface: self.types.is_interface(self.here().id),
        };
        let flags = access::PRIVATE
            | access::SYNTHETIC
            | self.strictness(Flags::empty())
            | if free.uses_this { 0 } else { access::STATIC };
        if !self.settings.debug.lines && !self.settings.debug.variables && self.here().lambdas.made > 0 {
            self.refuse("several lambdas with no debugging information, of which it merges those that are alike");
        }
        let class = self.here_mut();
        class.lambdas.made += 1;
        let mut plan = MethodPlan {
            flags,
            name,
            descriptor,
            rank: Rank::Lambda(Reverse(class.lambdas.made)),
            throws,
            ..MethodPlan::default()
        };
        (plan.line, plan.metadata.type_annotations) = (body.first_line(), annotations);
        plan.code = Some(Code { parameters, result, body });
        class.plan.methods.push(plan);
        let value = |variable: &Var| {
            let copied = self.member.copies.iter().find(|it| it.1 == *variable && !self.member.is_in_lambda);
            copied.map_or_else(|| self.read(*variable), |it| it.2.clone())
        };
        let captured =
            free.uses_this.then(|| self.this()).into_iter().chain(free.variables.iter().map(value)).collect();
        self.link(function, (self.handle_kind(true, !free.uses_this, member), member), captured)
    }

    pub(super) fn link(
        &mut self,
        function: Function,
        (dispatch, method): (Dispatch, Member),
        captured: Vec<Expr>,
    ) -> Expr {
        const SERIALIZABLE: i32 = 1;
        const MARKERS: i32 = 2;
        const BRIDGES: i32 = 4;
        let Function { interface, name, erased, instantiated, is_serializable, markers, bridges, .. } = function;
        let mut arguments =
            vec![Entry::MethodType(erased), Entry::Handle(dispatch, method), Entry::MethodType(instantiated)];
        let (factory, rest) = if is_serializable || !markers.is_empty() || !bridges.is_empty() {
            arguments.push(Entry::Int(
                BRIDGES | if is_serializable { SERIALIZABLE } else { 0 } | if markers.is_empty() { 0 } else { MARKERS },
            ));
            for list in Some(markers).filter(|it| !it.is_empty()).into_iter().chain([bridges]) {
                arguments.push(Entry::Int(list.len() as i32));
                arguments.extend(list);
            }
            ("altMetafactory", "[Ljava/lang/Object;")
        } else {
            ("metafactory", "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;")
        };
        let rest = format!("Ljava/lang/invoke/MethodType;{rest})Ljava/lang/invoke/CallSite;");
        let site = Arc::new(CallSite {
            bootstrap: bootstrap("java/lang/invoke/LambdaMetafactory", factory, &rest),
            arguments,
            name,
            descriptor: method_descriptor(captured.iter().map(|it| it.ty), interface),
        });
        if is_serializable {
            self.member.has_lambda = true;
            let captured = captured.iter().map(|it| it.ty).collect();
            let linked = serialization::Serializable {
                site: site.clone(),
                interface,
                erased,
                dispatch,
                method,
                captured,
                turn: None,
            };
            self.here_mut().lambdas.serializable.push(linked);
        }
        Kind::Dynamic(site, captured).of(interface)
    }
}
