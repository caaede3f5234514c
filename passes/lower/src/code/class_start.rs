//! The class initializers that code may start.

use jvouch_contracts::{initializers, is_seen, supertypes};
use jvouch_effects::{Binding, Carry, Node, Step};
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Part, Stmt, StmtKind};

use super::Callee;
use super::exceptions::Thrown;
use crate::lowerer::Lowerer;

const CLASS_FAILURES: [&str; 2] = ["java/lang/ExceptionInInitializerError", "java/lang/NoClassDefFoundError"];

impl Lowerer<'_> {
    pub fn start_class_of(&mut self, used: ClassId, span: Span) {
        if let Some(step) = jvouch_effects::class_start(self.db, self.class, used) {
            let callee = Callee { steps: vec![step], receiver: None, arguments: Vec::new() };
            self.run_implicitly(&callee, span, "the class initializer that `{}` starts");
            self.class_may_fail(used, span);
        }
    }

    /// An initializer's throw is followed where a `catch` awaits it or the initializer spells it out.
    fn class_may_fail(&mut self, used: ClassId, span: Span) {
        let blocks =
            supertypes(self.db, used).iter().flat_map(|it| initializers(self.db, *it, true)).map(|it| &it.block);
        let (mut has_code, mut has_throw) = (false, false);
        for block in blocks.filter(|_| self.throw_matters()) {
            block.walk(&mut |part| {
                has_throw |= matches!(part, Part::Stmt(Stmt { kind: StmtKind::Throw(_), .. }));
                has_code |= matches!(part, Part::Expr(it) if !matches!(it.kind, ExprKind::Constant(_) | ExprKind::Assign { .. } | ExprKind::Field { .. }));
                !matches!(part, Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }))
            });
        }
        let classes = CLASS_FAILURES.map(ClassId::named).to_vec();
        if has_throw || has_code && classes.iter().any(|it| self.is_handled(*it)) {
            self.maybe(|this| {
                let value = this.any_exception(&classes);
                this.throw(Thrown { value, classes, span, cause: "a class initializer may throw".to_owned() });
            });
        } else if has_code {
            self.trust(span, "the class initializer that this starts does not throw");
        }
    }

    /// The initializers of its supertypes run while a class still has only default values.
    pub fn start_supertypes(&mut self, span: Span) {
        for &supertype in supertypes(self.db, self.class)[1..].iter().filter(|it| is_seen(self.db, **it)) {
            let step = Step {
                node: Node::StaticInitializers(supertype),
                binding: Binding::Any,
                carry: Carry::WRITES | Carry::ASSUMES,
                obeys_frame: false,
            };
            let callee = Callee { steps: vec![step], receiver: None, arguments: Vec::new() };
            self.run_implicitly(&callee, span, "the initializer of a supertype");
        }
    }
}
