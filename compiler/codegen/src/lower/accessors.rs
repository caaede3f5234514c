//! Synthetic methods through which a class uses what the JVM would keep from it: a protected member that only a class
//! around it inherits, and before Java 11 a private member of another class of its nest.

use jvouch_semantics::tree::BinaryOp;

use super::classes::generated_method;
use super::*;
use crate::emit::opcodes;

#[derive(Default)]
pub(super) struct Accessors {
    numbers: FxHashMap<Owner, u32>,
    count: u32,
    /// The private constructors of local classes that other classes call. They lose their `private` instead.
    opened: Vec<Member>,
}

/// A use of a member that has to go through a method of `host`.
#[derive(Clone, Copy)]
pub(super) struct Detour {
    pub member: Owner,
    pub host: ClassId,
    /// It is `Host.super.member`.
    pub is_super: bool,
}

/// What an accessor does to a field.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Read,
    Write,
    Increment {
        by: i32,
        is_postfix: bool,
    },
    /// With the types that its operands are promoted to.
    Compound(BinaryOp, Ty, Ty),
    /// `+=` on a string.
    Append,
}

impl Accessors {
    pub fn open_constructors(&self, plans: &mut IndexMap<Name, ClassPlan>) {
        for opened in &self.opened {
            let methods = plans.get_mut(&opened.owner).into_iter().flat_map(|it| &mut it.methods);
            methods
                .filter(|it| (it.name, it.descriptor) == (opened.name, opened.descriptor))
                .for_each(|it| it.flags &= !access::PRIVATE);
        }
    }

    fn number(&mut self, member: Owner, is_shared: bool) -> u32 {
        let number = if is_shared { *self.numbers.entry(member).or_insert(self.count) } else { self.count };
        self.count = self.count.max(number + 1);
        number
    }
}

impl Operation {
    /// The last two digits of the accessor's name.
    fn code(self) -> u32 {
        let of_opcode = |opcode: u8| 12 + 2 * u32::from(opcode - opcodes::IADD);
        match self {
            Operation::Read => 0,
            Operation::Write => 2,
            Operation::Increment { by, is_postfix } => 4 + 4 * u32::from(is_postfix) + 2 * u32::from(by < 0),
            Operation::Compound(op, ty, _) => of_opcode(opcodes::arithmetic(op).unwrap_or(opcodes::IADD) + ty.family()),
            Operation::Append => of_opcode(opcodes::IXOR + 2),
        }
    }
}

impl Lowerer<'_> {
    /// `receiver` is the expression before the member, if the source has one and the member is not static.
    pub(super) fn detour(
        &self,
        member: Owner,
        flags: Flags,
        receiver: Option<&typed::Expr>,
        is_super: bool,
    ) -> Option<Detour> {
        let (owner, here) = (member.class(), self.here().id);
        let host = match receiver {
            _ if flags.contains(Flags::PRIVATE) => (owner != here && !self.has_nestmates()).then_some(owner)?,
            Some(typed::Expr { kind: typed::ExprKind::This(class), .. }) if is_super => {
                (*class != here).then_some(*class)?
            }
            _ if !flags.contains(Flags::PROTECTED) || self.types.in_same_package(owner, here) => return None,
            _ => {
                let grants = |class: &ClassId| {
                    self.types.is_subclass(*class, owner)
                        && receiver.is_none_or(|it| self.types.inherits(&it.ty, *class))
                };
                self.open.iter().rev().map(|it| it.id).find(grants).filter(|host| *host != here)?
            }
        };
        Some(Detour { member, host, is_super: is_super && host != owner })
    }

    fn class_line(&self, class: ClassId) -> Line {
        self.types.class(class).anchor.map_or(NO_LINE, |anchor| self.keyword_line(anchor))
    }

    /// Calls the accessor, which is made if it is new. `body` makes its code of its parameters.
    fn through(
        &mut self,
        detour: Detour,
        code: u32,
        arguments: Vec<Expr>,
        types: Vec<Ty>,
        body: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Call {
        let number = self.nest.accessors.number(detour.member, detour.host == detour.member.class());
        let name = format!("access${number}{:02}", code + u32::from(detour.is_super));
        let parameters: Vec<_> =
            types.iter().enumerate().map(|(index, ty)| self.add_variable(&format!("x{index}"), *ty, false)).collect();
        let values = parameters.iter().map(|it| self.read(*it)).collect();
        let value = body(self, values);
        let (host, result) = (self.name(detour.host), value.ty);
        let method = Member {
            is_of_interface: self.types.is_interface(detour.host),
            ..Member::new(&host, &name, &method_descriptor(types, result))
        };
        match self.nest.helpers.iter().find(|it| it.0 == host && it.1.name == method.name) {
            Some(known) if known.1.descriptor != method.descriptor => {
                _ = self.refuse("these compound assignments to a private field")
            }
            Some(_) => {}
            None => {
                let flags =
                    access::STATIC | access::SYNTHETIC | if method.is_of_interface { access::PUBLIC } else { 0 };
                let mut plan =
                    generated_method(flags, method, parameters, result, value.returned(self.class_line(detour.host)));
                if let Owner::Method(id) = detour.member {
                    plan.throws = self.class_names(&self.types.method(id).throws);
                }
                self.nest.helpers.push((host, plan));
            }
        }
        Call { dispatch: Dispatch::Static, method, arguments, line: NO_LINE, is_of_pattern: false }
    }

    /// `arguments` start with the receiver, if there is one.
    pub(super) fn call_through(&mut self, detour: Detour, method: &Method, arguments: Vec<Expr>, line: Line) -> Expr {
        let host = self.class_type(detour.host);
        let types = (!method.is_static()).then_some(host).into_iter().chain(self.parameter_types(method)).collect();
        let result = self.erase(&method.result);
        let call = self.through(detour, 0, arguments, types, |lowerer, values| {
            let member = lowerer.method_in(method, lowerer.detour_site(detour, method.is_static()));
            let dispatch = if detour.is_super { Dispatch::Special } else { lowerer.dispatch(method, member) };
            Expr::call(dispatch, member, values, result, NO_LINE)
        });
        Kind::Call(Box::new(Call { line, ..call })).of(result)
    }

    fn detour_site(&self, detour: Detour, is_static: bool) -> Ty {
        let parent = self.types.class(detour.host).superclass.as_ref().filter(|_| detour.is_super && !is_static);
        self.class_type(parent.map_or(detour.host, |it| it.class))
    }

    pub(super) fn field_through(
        &mut self,
        detour: Detour,
        operation: Operation,
        object: Option<Expr>,
        operand: Option<Expr>,
        line: Line,
    ) -> Expr {
        let Owner::Field(id) = detour.member else { return Expr::null() };
        let (field, has_object) = (self.types.field(id), object.is_some());
        let ty = self.erase(&field.ty);
        let operand_type = match operation {
            Operation::Read | Operation::Increment { .. } => None,
            Operation::Write => Some(ty),
            Operation::Compound(_, _, operand) => Some(operand),
            Operation::Append => Some(Ty::object()),
        };
        let types = has_object.then(|| self.class_type(detour.host)).into_iter().chain(operand_type).collect();
        let arguments = object.into_iter().chain(operand).collect();
        let call = self.through(detour, operation.code(), arguments, types, |lowerer, values| {
            let mut values = values.into_iter();
            let site = lowerer.detour_site(detour, !has_object).class_name();
            let place = Expr::field(has_object.then(|| values.next()).flatten(), site, field.name, ty);
            let (current, operand) = (Kind::Current.of(ty), values.next().unwrap_or_else(Expr::null));
            let value = match operation {
                Operation::Read => return place,
                Operation::Write => return place.assign(operand),
                Operation::Increment { by, is_postfix } => {
                    return Kind::Increment { place: Box::new(place), by, is_postfix }.of(ty);
                }
                Operation::Compound(op, wide, _) => {
                    Kind::Binary(op, Box::new(current.convert(wide)), Box::new(operand)).of(wide).convert(ty)
                }
                Operation::Append => strings::as_result_for(lowerer.concatenate(vec![current, operand]), ty),
            };
            Kind::Update(Box::new(place), Box::new(value)).of(ty)
        });
        Kind::Call(Box::new(Call { line, ..call })).of(ty)
    }

    /// The constructor to call for this one. Adds the arguments that follow the written ones.
    pub(super) fn reach_constructor(&mut self, method: &Method, arguments: &mut Vec<Expr>) -> Member {
        let class = method.id.class;
        arguments.extend(self.captured_arguments(class));
        let member = self.constructor_of(class, self.parameter_types(method));
        if self.has_nestmates() || !method.flags.contains(Flags::PRIVATE) || class == self.here().id {
            return member;
        }
        if self.unit.names.contains_key(&class) {
            self.nest.accessors.opened.push(member);
            return member;
        }
        // A parameter of a class that no source can name tells the accessor from every other constructor.
        let tag = Name::from(&format!("{}$1", self.open[0].plan.name));
        if !self.unit.ids.contains_key(&tag) && self.nest.host_of_helper(tag).is_none() {
            self.add_helper_class();
        }
        let mut types = self.constructor_parameters(class, self.parameter_types(method));
        types.push(Ty::class(tag));
        let accessor = Member { descriptor: method_descriptor(types.iter().copied(), Ty::VOID), ..member };
        arguments.push(Expr::null());
        if !self.nest.accessors.numbers.contains_key(&Owner::Method(method.id)) {
            self.nest.accessors.number(Owner::Method(method.id), true);
            self.add_constructor_accessor(method, [member, accessor], types);
        }
        accessor
    }

    fn add_constructor_accessor(&mut self, method: &Method, [target, accessor]: [Member; 2], types: Vec<Ty>) {
        let parameters: Vec<_> = types
            .into_iter()
            .enumerate()
            .map(|(index, ty)| self.add_variable(&format!("x{index}"), ty, false))
            .collect();
        let passed = parameters[..parameters.len() - 1].iter().map(|it| self.read(*it));
        let arguments = [Kind::This.of(Ty::class(target.owner))].into_iter().chain(passed).collect();
        let call = Expr::call(Dispatch::Special, target, arguments, Ty::VOID, NO_LINE)
            .statement(self.class_line(method.id.class));
        let mut plan = generated_method(access::SYNTHETIC, accessor, parameters, Ty::VOID, call);
        plan.throws = self.class_names(&method.throws);
        self.nest.helpers.push((target.owner, plan));
    }
}
