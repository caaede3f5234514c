//! The plan that the tester reads: what it cannot learn from class files, and then its jobs.

use itertools::Itertools;
use jvouch_contracts::{self as contracts, contract};
use jvouch_runtime::java::runtime_name;
use jvouch_semantics::model::{Class, ClassId, ClassKind, Constant, FieldId, Flags, MethodId, Nesting, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};
use jvouch_semantics::{Database, class, method};

use super::models::Model;
use crate::Converter;
use crate::compile::Checked;

const MOST_CONSTANTS: usize = 32;

pub(super) struct Plan<'a> {
    db: &'a Database,
    converter: Converter,
    pub text: String,
}

fn binary_name(class: ClassId) -> String {
    class.0.replace('/', ".")
}

fn is_named(db: &Database, id: ClassId) -> bool {
    let is_member = |it| class(db, it).is_some_and(|it| matches!(it.nesting, Nesting::TopLevel | Nesting::Member));
    contracts::enclosing_classes(db, id).all(is_member)
}

/// Why the tester cannot call a method, if it cannot.
pub(super) fn obstacle(db: &Database, checked: &Checked, id: MethodId) -> Option<&'static str> {
    let (declared, owner) = (method(db, id), class(db, id.class)?);
    if !is_named(db, id.class) {
        Some("its class is local")
    } else if declared.flags.contains(Flags::MODEL) {
        Some("it is a model method")
    } else if declared.is_constructor() && (owner.kind == ClassKind::Enum || owner.flags.contains(Flags::ABSTRACT)) {
        Some("only its class or a subclass can call it")
    } else {
        (!checked.guards(id)).then_some("its precondition cannot run")
    }
}

impl<'a> Plan<'a> {
    pub fn new(db: &'a Database, checked: &Checked) -> Plan<'a> {
        let mut plan = Plan { db, converter: Converter::default(), text: String::new() };
        for declared in
            contracts::source_classes(db).iter().filter(|it| is_named(db, **it)).filter_map(|it| class(db, *it))
        {
            plan.class(declared);
            for it in &declared.methods {
                let name = format!("{}.{}", binary_name(declared.id), it.name);
                if contracts::is_specified(db, it.id) {
                    let cases = contract(db, it.id).cases.iter().filter(|case| !case.is_built_in());
                    plan.line(
                        "specified",
                        &name,
                        cases.flat_map(|case| case.named_exceptions()).map(|it| runtime_name(db, it)),
                    );
                }
                if !checked.guards(it.id) {
                    plan.line("unguarded", &name, []);
                }
            }
        }
        plan
    }

    /// Lets models set private fields too, as the prover may.
    pub fn for_replay(mut self) -> Self {
        self.line("replay", "", []);
        self
    }

    fn line(&mut self, word: &str, subject: &str, fields: impl IntoIterator<Item = String>) {
        self.text += &[word.to_owned(), subject.to_owned()].into_iter().chain(fields).join("\t");
        self.text.push('\n');
    }

    fn lines_of(&self, span: Span) -> std::ops::RangeInclusive<usize> {
        let location = self.converter.location(self.db, span);
        location.start().line..=location.end().line
    }

    fn class(&mut self, declared: &Class) {
        let (db, id, name) = (self.db, declared.id, binary_name(declared.id));
        let family = [id].into_iter().chain(contracts::descendants(db, id).iter().copied()).collect_vec();
        self.line("subclasses", &name, family.iter().copied().filter(|it| is_named(db, *it)).map(binary_name));
        // Only its own methods may write an object that has an invariant, which may not be one that can run.
        let is_guarded = family.iter().any(|it| contracts::has_class_contract(db, *it));
        for (field, index) in declared.fields.iter().zip(0..) {
            if !is_guarded && !field.flags.intersects(Flags::PRIVATE | Flags::FINAL | Flags::GHOST | Flags::MODEL) {
                let may_be_null = !contracts::is_non_null_field(db, FieldId { class: id, index });
                self.line("field", &format!("{name}.{}", field.name), [may_be_null.to_string()]);
            }
        }
        let is_throwable = |ty: &Type| {
            ty.class_id().is_some_and(|it| contracts::extends(db, it, ClassId::named(contracts::THROWABLE)))
        };
        for code in jvouch_semantics::owners(db, id).iter().filter_map(|it| contracts::code_of(db, it.owner)) {
            code.block.walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::New(_), ty, span }) = part
                    && is_throwable(ty)
                {
                    self.lines_of(*span).for_each(|line| self.line("throwing", &format!("{name}:{line}"), []));
                }
                true
            });
        }
    }

    pub fn job(&mut self, id: MethodId, models: impl IntoIterator<Item = Model>) {
        let (db, declared, contract) = (self.db, method(self.db, id), contract(self.db, id));
        let block = contracts::code_of(db, Owner::Method(id)).map(|it| &it.block);
        let asks = contract.cases.iter().any(|it| it.requires().next().is_some())
            || contract.nullness.parameters.contains(&true);
        let lines = block.zip(jvouch_semantics::name_span(db, Owner::Method(id))).filter(|_| asks);
        let (first, last) =
            lines.map_or((0, 0), |(block, name)| (*self.lines_of(name).start(), *self.lines_of(block.end).end()));
        let types = declared.parameters.iter().map(|it| runtime_name(db, &it.ty));
        let names = declared.parameters.iter().map(|it| it.name.to_string());
        self.line(
            "job",
            &binary_name(id.class),
            [declared.name.to_string(), first.to_string(), last.to_string()].into_iter().chain(types).chain(names),
        );

        let mut constants = Vec::new();
        let statements = block.into_iter().flat_map(|it| &it.statements);
        for part in contract.expressions().map(Part::Expr).chain(statements.map(Part::Stmt)) {
            part.has_expr(&mut |expr| {
                if let ExprKind::Constant(Constant::Integer(value)) = expr.kind {
                    constants.extend([value, value.wrapping_neg()]);
                }
                false
            });
        }
        constants.into_iter().unique().take(MOST_CONSTANTS).for_each(|it| self.line("constant", &it.to_string(), []));
        for model in models {
            self.line("model", "", model.into_iter().flat_map(|(key, value)| [key, value]));
        }
    }
}
