//! The rules that every producer of core keeps, and that every pass may rely on.

use jvouch_semantics::model::Type;
use jvouch_semantics::tree::{self, Conversion, Expr, ExprKind, LocalId, Part, PatternKind};
use rustc_hash::FxHashMap;

use crate::*;

/// Checks that operands have no effects, that each exit has its block, and that values fit where they go.
pub fn check(body: &Body) -> Result<(), String> {
    // Code with errors of Java is never proved, and has no types to check.
    let mut is_typed = true;
    walk_deep(&body.block, &mut |stmt| is_typed &= stmt.kind != StmtKind::Unsupported(crate::source::UNTYPED));
    Checker { is_typed, types: FxHashMap::default(), labels: Vec::new(), result: &body.result }.body(body)
}

struct Checker<'a> {
    is_typed: bool,
    types: FxHashMap<LocalId, &'a Type>,
    labels: Vec<Label>,
    result: &'a Type,
}

fn is_operand(expr: &Expr) -> bool {
    use ExprKind::*;
    !Part::Expr(expr).has_expr(&mut |it| match &it.kind {
        Convert { conversion, .. } => *conversion == Conversion::Box,
        InstanceOf { pattern, .. } => !matches!(pattern.kind, PatternKind::Type { binding: None, .. }),
        Constant(_) | Null | This(_) | Local(_) | Field { .. } | Length(_) | Element { .. } | ClassLiteral(_) => false,
        kind => !matches!(kind, Unary(..) | Binary(..) | Conditional { .. }),
    })
}

/// Core tells apart what the JVM's verifier does: references, and each kind of primitive.
fn fits(value: &Type, place: &Type) -> bool {
    let is_unknown = |ty: &Type| matches!(ty, Type::Error | Type::Spec(_));
    is_unknown(value)
        || is_unknown(place)
        || value.is_integral() && place.is_integral()
        || value.as_primitive() == place.as_primitive() && value.is_void() == place.is_void()
}

impl<'a> Checker<'a> {
    fn body(&mut self, body: &'a Body) -> Result<(), String> {
        body.parameters.iter().for_each(|it| self.declare(it));
        let outer = (std::mem::take(&mut self.labels), std::mem::replace(&mut self.result, &body.result));
        self.block(&body.block)?;
        (self.labels, self.result) = outer;
        Ok(())
    }

    fn declare(&mut self, variable: &'a tree::Variable) {
        self.types.insert(variable.id, &variable.ty);
    }

    fn block(&mut self, block: &'a Block) -> Result<(), String> {
        block.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn expect(&self, value: &Expr, place: &Type) -> Result<(), String> {
        let holds = !self.is_typed || fits(&value.ty, place);
        holds.then_some(()).ok_or_else(|| format!("a {:?} stands where a {place:?} must", value.ty))
    }

    fn exit(&self, label: &Label) -> Result<(), String> {
        self.labels.contains(label).then_some(()).ok_or_else(|| format!("no enclosing block has the label {}", label.0))
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<(), String> {
        if let Some(operand) = stmt.operands().into_iter().find(|it| !is_operand(it)) {
            return Err(format!("this operand may have an effect: {operand:?}"));
        }
        let enclosing = self.labels.len();
        match &stmt.kind {
            StmtKind::Declare(variable) => self.declare(variable),
            StmtKind::Let(variable, value) => {
                match value {
                    Value::Operand(operand) => self.expect(operand, &variable.ty)?,
                    Value::Lambda(lambda) => self.body(&lambda.body)?,
                    _ => {}
                }
                self.declare(variable);
            }
            StmtKind::Assign(local, value) => match self.types.get(local) {
                Some(ty) => self.expect(value, ty)?,
                None if self.is_typed => return Err(format!("the variable {} is not declared", local.0)),
                None => {}
            },
            StmtKind::Write { place, value } => {
                if !matches!(place.kind, ExprKind::Field { .. } | ExprKind::Element { .. }) {
                    return Err(format!("this is no field or element: {place:?}"));
                }
                self.expect(value, &place.ty)?;
            }
            StmtKind::If { condition, .. } => self.expect(condition, &Type::BOOLEAN)?,
            StmtKind::Assert(it) => self.expect(&it.condition, &Type::BOOLEAN)?,
            StmtKind::Switch { arms, .. } => arms.iter().try_for_each(|(_, label)| self.exit(label))?,
            StmtKind::Exit(label) => self.exit(label)?,
            StmtKind::Block(label, _) => self.labels.push(*label),
            StmtKind::Loop(it) => it.count.iter().for_each(|count| self.declare(count)),
            StmtKind::Return(Some(value)) => self.expect(value, self.result)?,
            StmtKind::Catch { handlers, .. } => handlers.iter().for_each(|it| self.declare(&it.variable)),
            StmtKind::Finally(it) => it.on_throw.iter().for_each(|(variable, _)| self.declare(variable)),
            _ => {}
        }
        stmt.blocks().into_iter().try_for_each(|inner| self.block(inner))?;
        self.labels.truncate(enclosing);
        Ok(())
    }
}
