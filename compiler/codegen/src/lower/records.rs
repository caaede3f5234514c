//! What the compiler adds to a record.

use std::sync::Arc;

use itertools::Itertools;

use super::classes::generated_method;
use super::*;
use crate::jvm::{CallSite, bootstrap};

fn components(class: &Class) -> impl Iterator<Item = &Field> {
    class.components.iter().map(|index| &class.fields[*index as usize])
}

impl Lowerer<'_> {
    pub(super) fn record_members(&mut self, class: &Class) {
        let component = |(index, field): (usize, &Field)| {
            let mut plan = FieldPlan::new(0, field.name, self.erase(&field.ty));
            plan.metadata = self.component_metadata(class, index, "RECORD_COMPONENT", &[type_annotations::FIELD]);
            plan.metadata.signature = self.type_signature(&field.ty);
            plan
        };
        let plans = components(class).enumerate().map(component).collect();
        self.here_mut().plan.components = Some(plans);
        let implicit = || class.methods.iter().filter(|it| it.flags.contains(Flags::IMPLICIT) && !it.is_constructor());
        for name in ["toString", "hashCode", "equals"] {
            implicit()
                .filter(|it| it.name == name && it.flags.contains(Flags::FINAL))
                .for_each(|it| self.object_method(class, it));
        }
        for accessor in implicit().filter(|it| !it.flags.contains(Flags::FINAL)) {
            let mut plan = self.method_header(accessor);
            let result = self.erase(&accessor.result);
            let value = Expr::field(Some(self.this()), self.here().plan.name, accessor.name, result);
            plan.code = Some(Code {
                parameters: Vec::new(),
                result,
                body: Block::of(vec![value.returned(self.here().first_line)]),
            });
            self.add_method(MethodPlan { rank: Rank::ImplicitAccessor, ..plan }, false);
        }
    }

    fn object_method(&mut self, class: &Class, method: &Method) {
        let (name, result) = (self.here().plan.name, self.erase(&method.result));
        let parameters: Vec<_> =
            method.parameters.iter().map(|_| self.add_variable("o", Ty::object(), false)).collect();
        let arguments: Vec<_> = [self.this()].into_iter().chain(parameters.iter().map(|it| self.read(*it))).collect();
        let getter =
            |field: &Field| Entry::Handle(Dispatch::GetField, Member::field(name, field.name, self.erase(&field.ty)));
        let description = [Entry::Class(name), Entry::string(&components(class).map(|it| it.name).join(";"))];
        let site = CallSite {
            bootstrap: bootstrap(
                "java/lang/runtime/ObjectMethods",
                "bootstrap",
                "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
            ),
            arguments: description.into_iter().chain(components(class).map(getter)).collect(),
            name: method.name,
            descriptor: method_descriptor(arguments.iter().map(|it| it.ty), result),
        };
        let body = Kind::Dynamic(Arc::new(site), arguments).of(result).returned(self.here().first_line);
        let described = parameters.iter().map(|it| self.described_parameter(*it, 0)).collect();
        let plan = generated_method(
            access::PUBLIC | access::FINAL,
            self.method_in(method, Ty::class(name)),
            parameters,
            result,
            body,
        );
        self.add_method(MethodPlan { rank: Rank::RecordSupport, parameters: described, ..plan }, false);
    }

    pub(super) fn component_assignments(&self, class: &Class, parameters: &[Var], line: Line) -> Vec<Stmt> {
        let assign = |(field, parameter): (&Field, &Var)| {
            let place = Expr::field(Some(self.this()), self.here().plan.name, field.name, self.erase(&field.ty));
            place.assign(self.read(*parameter)).statement(line)
        };
        components(class).zip(parameters).map(assign).collect()
    }

    pub(super) fn is_canonical(&self, class: &Class, constructor: &Method) -> bool {
        components(class).map(|it| self.erase(&it.ty)).eq(self.parameter_types(constructor))
    }
}
