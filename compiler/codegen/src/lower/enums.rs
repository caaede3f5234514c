//! What the compiler adds to an enum.

use super::classes::generated_method;
use super::*;

fn constants(class: &Class) -> impl Iterator<Item = (&Field, u32)> {
    class.fields.iter().zip(0..).filter(|(field, _)| field.flags.contains(Flags::ENUM_CONSTANT))
}

pub(super) fn ordinal(class: &Class, constant: FieldId) -> i32 {
    constants(class).take_while(|(_, index)| *index != constant.index).count() as i32
}

impl Lowerer<'_> {
    pub(super) fn enum_members(&mut self, class: &Class) {
        if class.fields.iter().any(|it| it.name == "$VALUES") || class.methods.iter().any(|it| it.name == "$values") {
            self.refuse("an enum that declares $VALUES or $values");
        }
        let (name, line) = (self.here().plan.name, self.here().first_line);
        let (own, strict) = (Ty::class(name), self.strictness(Flags::empty()));
        let public = access::PUBLIC | access::STATIC | strict;
        let clone = Member::new(&own.array().class_name(), "clone", "()Ljava/lang/Object;");
        let copy = all_values(name).invoke(clone, Vec::new(), Ty::object(), NO_LINE).cast(own.array());
        let values =
            generated_method(public, values_method(name, "values"), Vec::new(), own.array(), copy.returned(line));
        self.add_method(MethodPlan { rank: Rank::Foremost, ..values }, false);

        let parameter = self.add_variable("name", Ty::string(), false);
        let search =
            Member::new(&KNOWN.enumeration.0, "valueOf", "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;");
        let arguments = vec![Kind::Class(own).of(self.class_type(KNOWN.class)), self.read(parameter)];
        let found =
            Expr::call(Dispatch::Static, search, arguments, self.class_type(KNOWN.enumeration), NO_LINE).cast(own);
        let member = Member::new(&name, "valueOf", &method_descriptor([Ty::string()], own));
        let value_of = generated_method(public, member, vec![parameter], own, found.returned(line));
        let parameters = vec![self.described_parameter(parameter, access::MANDATED)];
        self.add_method(MethodPlan { rank: Rank::Foremost, parameters, ..value_of }, false);

        let hidden = access::PRIVATE | access::STATIC | access::SYNTHETIC;
        let array = Kind::ArrayOf(constants(class).map(|(it, _)| Expr::field(None, name, it.name, own)).collect())
            .of(own.array());
        self.nest.helpers.push((
            name,
            generated_method(hidden, values_method(name, "$values"), Vec::new(), own.array(), array.returned(line)),
        ));
        self.here_mut().plan.fields.push(FieldPlan::new(hidden | access::FINAL, "$VALUES".into(), own.array()));
        if constants(class).next().is_none() {
            self.fill_values();
        }
    }

    /// The list of the constants is made once the last of them has been.
    pub(super) fn after_enum_constant(&mut self, field: FieldId) {
        let class = self.types.class(field.class);
        if class.kind == ClassKind::Enum && constants(class).last().is_some_and(|(_, last)| last == field.index) {
            self.fill_values();
        }
    }

    fn fill_values(&mut self) {
        let class = self.here_mut();
        let name = class.plan.name;
        let values =
            Expr::call(Dispatch::Static, values_method(name, "$values"), Vec::new(), Ty::class(name).array(), NO_LINE);
        class.statics.push(all_values(name).assign(values).statement(class.first_line));
    }

    /// The name and ordinal, if an object of this class is the enum constant whose initializer is being lowered.
    pub(super) fn constant_arguments(&self, class: ClassId) -> Vec<Expr> {
        match self.member.owner {
            Some(Owner::Field(id)) if self.is_enum(self.types.class(class)) => {
                vec![Expr::string(&self.types.field(id).name), Expr::int(ordinal(self.types.class(id.class), id))]
            }
            _ => Vec::new(),
        }
    }
}

fn all_values(class: Name) -> Expr {
    Expr::field(None, class, "$VALUES".into(), Ty::class(class).array())
}

pub(super) fn values_method(class: Name, name: &str) -> Member {
    Member::new(&class, name, &method_descriptor([], Ty::class(class).array()))
}
