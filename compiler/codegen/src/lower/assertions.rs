//! `assert`, and the field that says whether it is enabled.

use super::*;

const FLAG: &str = "$assertionsDisabled";

impl Lowerer<'_> {
    pub(super) fn assertion(&mut self, condition: &typed::Expr, message: Option<&typed::Expr>, line: Line) -> StmtKind {
        let condition = self.value(condition, Ty::BOOLEAN);
        if condition.truth() == Some(true) {
            return StmtKind::Empty;
        }
        let is_enabled = self.assertion_flag(line).negated();
        let fails = if condition.truth() == Some(false) { is_enabled } else { is_enabled.and(condition.negated()) };
        let message = message.map(|it| self.typed_value(it));
        let parameter = message.as_ref().map(|it| strings::printed_type(it.ty, false));
        let error = Expr::construct(
            "java/lang/AssertionError",
            &method_descriptor(parameter, Ty::VOID),
            Vec::from_iter(message),
        );
        Stmt::when(fails, StmtKind::Throw(error).at(line), line).kind
    }

    fn assertion_flag(&mut self, line: Line) -> Expr {
        let flag_of = |class: Name| Expr::field(None, class, FLAG.into(), Ty::BOOLEAN);
        let top = Kind::Class(Ty::class(self.open[0].plan.name)).of(self.class_type(KNOWN.class));
        let status =
            top.invoke(Member::new(&KNOWN.class.0, "desiredAssertionStatus", "()Z"), Vec::new(), Ty::BOOLEAN, NO_LINE);
        if !self.types.is_interface(self.here().id) {
            let class = self.here_mut();
            if class.assertion_setup.is_none() {
                class.plan.fields.push(FieldPlan::new(
                    access::STATIC | access::FINAL | access::SYNTHETIC,
                    FLAG.into(),
                    Ty::BOOLEAN,
                ));
                class.assertion_setup =
                    Some(flag_of(class.plan.name).assign(status.negated()).statement(class.first_line));
            }
            return flag_of(class.plan.name);
        }
        // An interface can have no such field. It reads a helper's, to fix the value when it is initialized itself.
        if let Some(helper) = self.nest.assertion_class {
            return flag_of(helper);
        }
        let helper = self.add_helper_class();
        let name = helper.name;
        nest::add_static(
            helper,
            FLAG.into(),
            Ty::BOOLEAN,
            vec![flag_of(name).assign(status.negated()).statement(line)],
        );
        self.nest.assertion_class = Some(name);
        let class = self.here_mut();
        class.assertion_setup = Some(Stmt::when(flag_of(name), StmtKind::Empty.at(NO_LINE), class.first_line));
        flag_of(name)
    }
}
