//! The members that the typed trees of a file name, which only types can tell.

use std::collections::HashMap;

use jvouch_semantics::model::{ClassId, FieldId, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::TextSize;

use super::{Code, Symbol};

/// By where the name ends. Implicit code borrows the places of written code, so one place may have several.
pub type Names = HashMap<TextSize, Vec<Symbol>>;

pub fn collect(code: &Code) -> Names {
    let mut collector = Collector { db: code.db, file: code.file, names: Names::new() };
    for &(_, class) in &code.outline.classes {
        collector.class(class, !code.file.role(code.db).is_sidecar());
    }
    collector.names
}

struct Collector<'db> {
    db: &'db dyn Db,
    file: File,
    names: Names,
}

impl Collector<'_> {
    fn add(&mut self, span: Span, symbol: Symbol) {
        if span.anchor.file() == self.file && !semantics::is_generated(self.db, span) {
            self.names.entry(semantics::locate(self.db, span).1.end()).or_default().push(symbol);
        }
    }

    fn class(&mut self, class: ClassId, with_code: bool) {
        let db = self.db;
        semantics::class_specs(db, class).clauses.iter().for_each(|clause| self.class_clause(&clause.kind));
        for method in semantics::class(db, class).into_iter().flat_map(|it| &it.methods) {
            for clause in semantics::method_specs(db, method.id).cases.iter().flat_map(|case| &case.clauses) {
                clause.expressions().into_iter().for_each(|expr| self.part(Part::Expr(expr)));
                if let ClauseKind::Assignable(locations) | ClauseKind::Accessible(locations) = &clause.kind {
                    self.locations(locations);
                }
            }
        }
        let members = if with_code { semantics::owners(db, class) } else { &[] };
        for (_, code) in members.iter().filter_map(|member| semantics::member_code(db, member.owner)) {
            code.block.statements.iter().for_each(|statement| self.part(Part::Stmt(statement)));
        }
    }

    fn class_clause(&mut self, clause: &ClassClauseKind) {
        use ClassClauseKind::*;
        match clause {
            Invariant(value) | Constraint(value) | Initially(value) | Axiom(value) | Represents { value, .. } => {
                self.part(Part::Expr(value))
            }
            Define { definition, .. } => definition.iter().for_each(|it| self.description(it)),
            InGroup { member, .. } => self.locations(std::slice::from_ref(member)),
            Accessible { locations, .. } => self.locations(locations),
            Unsupported(_) => {}
        }
    }

    fn locations(&mut self, locations: &[Location]) {
        for location in locations {
            location.expressions().into_iter().for_each(|expr| self.part(Part::Expr(expr)));
            if let LocationKind::Field { field, .. } = location.kind {
                self.field(location.span, field);
            }
        }
    }

    fn field(&mut self, span: Span, field: FieldId) {
        self.add(span, Symbol::Field(field));
    }

    fn description(&mut self, description: &Description) {
        let mut formulas: Vec<_> = description.pure.iter().chain(&description.linear).collect();
        while let Some(formula) = formulas.pop() {
            match formula {
                Formula::Atom { state: State::Declared(state), span, .. } => self.add(*span, Symbol::State(*state)),
                Formula::Atom { .. } | Formula::Constant(_) => {}
                Formula::Not(operand) => formulas.push(operand),
                Formula::And(a, b) | Formula::Or(a, b) | Formula::Implies(a, b) | Formula::Iff(a, b) => {
                    formulas.extend([&**a, b])
                }
            }
        }
    }

    fn part(&mut self, part: Part) {
        part.walk(&mut |part| {
            match part {
                Part::Expr(expr) => self.expression(expr),
                Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => {
                    self.locations(it.specs.assignable.as_deref().unwrap_or(&[]))
                }
                Part::Stmt(_) => {}
            }
            true
        });
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Field { field, .. } => self.field(expr.span, *field),
            ExprKind::Length(_) => self.add(expr.span, Symbol::Length),
            ExprKind::Call(call) => self.add(call.name_span, Symbol::Method(call.method)),
            ExprKind::Spec(spec) => match &**spec {
                SpecExpr::Description(description) => self.description(description),
                SpecExpr::Locations(locations) => self.locations(locations),
                _ => {}
            },
            _ => {}
        }
    }
}
