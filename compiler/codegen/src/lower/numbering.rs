//! The numbers in the names of local and anonymous classes.
//!
//! They follow the order in which javac checks code, which is not that of the text: in `a(new A() {}).b(new B() {})`,
//! the class of `B` gets the first number.

use jvouch_semantics::tree::{ExprKind, Part};
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::*;

pub(super) fn name_classes(source: &Source, unit: &mut Unit) {
    let mut declared = Vec::new();
    for code in unit.bodies.iter().filter(|(body, _)| !body.classes.is_empty()).flat_map(|(body, _)| &body.members) {
        let mut order = Order { source, classes: Vec::new() };
        code.block.statements.iter().for_each(|it| order.visit(Part::Stmt(it)));
        declared.extend(order.classes.into_iter().map(|class| (class, code.owner)));
    }
    let mut counts: FxHashMap<(ClassId, Name), u32> = FxHashMap::default();
    // The code of a member comes before that of the classes inside it, so an outer class has its name in time.
    for (id, owner) in declared {
        let Some(class) = semantics::class(source.db, id) else { continue };
        let count = counts.entry((owner.class(), class.name)).or_default();
        *count += 1;
        let outer = unit.names.get(&owner.class()).copied().unwrap_or(owner.class().0);
        name_class(source.db, unit, class, format!("{outer}${count}{}", class.name));
        unit.declarers.insert(id, owner);
    }
}

fn name_class(db: &dyn Db, unit: &mut Unit, class: &Class, name: String) {
    unit.names.insert(class.id, Name::from(&name));
    unit.ids.insert(Name::from(&name), class.id);
    for member in class.member_classes.iter().filter_map(|member| semantics::class(db, member.1)) {
        name_class(db, unit, member, format!("{name}${}", member.name));
    }
}

struct Order<'a> {
    source: &'a Source<'a>,
    classes: Vec<ClassId>,
}

/// When an argument is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// Before the receiver.
    First,
    /// Once the method is chosen.
    Chosen,
    /// Once the types of a lambda's parameters are inferred.
    Inferred,
}

impl Order<'_> {
    fn visit(&mut self, part: Part) {
        match part {
            Part::Stmt(typed::Stmt { kind: typed::StmtKind::LocalClass(class), .. }) => self.classes.push(*class),
            Part::Stmt(typed::Stmt { kind: typed::StmtKind::Loop(repeated), .. })
                if let typed::LoopKind::DoWhile(condition) = &repeated.kind =>
            {
                self.visit(Part::Stmt(&repeated.body));
                self.visit(Part::Expr(condition));
            }
            Part::Expr(typed::Expr { kind: ExprKind::Call(call), span, .. }) => {
                let arguments = self.turns(call.method, &call.arguments, *span);
                self.take_turn(&arguments, Turn::First);
                call.receiver.iter().for_each(|it| self.visit(Part::Expr(it)));
                self.take_turn(&arguments, Turn::Chosen);
                self.take_turn(&arguments, Turn::Inferred);
            }
            Part::Expr(expr @ typed::Expr { kind: ExprKind::New(new), .. }) => {
                let arguments = self.turns(new.constructor, &new.arguments, expr.span);
                new.outer.iter().for_each(|it| self.visit(Part::Expr(it)));
                self.take_turn(&arguments, Turn::First);
                self.classes.extend(new.anonymous);
                self.take_turn(&arguments, Turn::Chosen);
                self.take_turn(&arguments, Turn::Inferred);
            }
            _ => part.for_each_child(&mut |child| self.visit(child)),
        }
    }

    fn take_turn(&mut self, arguments: &[(&typed::Expr, Turn)], turn: Turn) {
        arguments.iter().filter(|it| it.1 == turn).for_each(|it| self.visit(Part::Expr(it.0)));
    }

    /// The arguments that declare classes.
    fn turns<'e>(&self, callee: MethodId, arguments: &'e [typed::Expr], call: Span) -> Vec<(&'e typed::Expr, Turn)> {
        let is_generic = !semantics::method(self.source.db, callee).type_parameters.is_empty();
        let written = arguments.iter().flat_map(|it| packed_arguments(it, call).unwrap_or(std::slice::from_ref(it)));
        let may_declare = |it: &&typed::Expr| self.source.text(it.span).contains('{');
        written.filter(may_declare).map(|it| (it, self.turn(unconverted(it), is_generic))).collect()
    }

    fn turn(&self, argument: &typed::Expr, is_generic: bool) -> Turn {
        let Some(node) = self.source.node(argument.span) else { return Turn::First };
        let is_implicit =
            || node.child(SyntaxKind::Params).and_then(|it| it.first_child()).is_some_and(|it| it.ty().is_none());
        match node.kind() {
            SyntaxKind::LambdaExpr if is_generic && is_implicit() => Turn::Inferred,
            SyntaxKind::LambdaExpr | SyntaxKind::MethodRef | SyntaxKind::ConditionalExpr | SyntaxKind::SwitchExpr => {
                Turn::Chosen
            }
            SyntaxKind::CallExpr if !node.has(SyntaxKind::TypeArgs) => Turn::Chosen,
            SyntaxKind::NewExpr if self.source.is_diamond(argument.span) => Turn::Chosen,
            _ if self.source.is_parenthesized(argument.span) => Turn::Chosen,
            _ => Turn::First,
        }
    }
}
