//! Fields, calls and assignments, and the members that stand for ghost and model ones.

use itertools::Itertools;
use jvouch_contracts::is_this;
use jvouch_semantics::model::{ClassId, ClassKind, FieldId, Flags, MethodId, SpecType, Type};
use jvouch_semantics::tree::{Call, Expr, ExprKind, New};
use jvouch_semantics::{Db, FileRole, class, field, method, overridden_methods};

use super::{Outcome, Translator, Value, refuse};
use crate::Ghost;
use crate::java::{OBJECT, default_value, member_name, runtime_name, string_literal};

/// Whether instances of the class can be given more fields. If not, ghost state lies in a one-element array.
pub fn takes_fields(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_some_and(|it| matches!(it.kind, ClassKind::Class | ClassKind::Enum))
}

/// Whether the class is compiled with checks in this build, and so has the members that they add.
pub fn is_woven(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).and_then(|it| it.anchor).is_some_and(|it| it.file().role(db) == FileRole::Source)
}

/// The field that holds a ghost field, or the method that computes a model field.
pub fn field_name(db: &dyn Db, id: FieldId) -> String {
    member_name(&field(db, id).name, id.class)
}

/// The declaration that gives a model method and all its overriders their name and parameter types.
pub fn model_root(db: &dyn Db, id: MethodId) -> MethodId {
    overridden_methods(db, id).last().copied().unwrap_or(id)
}

pub fn model_method_name(db: &dyn Db, id: MethodId) -> String {
    let root = model_root(db, id);
    member_name(&format!("{}{}", method(db, root).name, root.index), root.class)
}

impl Translator<'_> {
    /// The prefix, up to and including the dot, that reaches a member of `owner`, if that class can be named.
    pub(super) fn qualifier(&self, receiver: Option<&str>, owner: ClassId) -> Option<String> {
        match (receiver, self.view.class_name(owner)) {
            (Some(receiver), Some(name)) => Some(format!("(({name}) {receiver}).")),
            (None, Some(name)) => Some(name + "."),
            (Some("this") | None, None)
                if jvouch_contracts::enclosing_classes(self.db, self.view.class).contains(&owner) =>
            {
                Some(String::new())
            }
            _ => None,
        }
    }

    /// Reaches a member that the checks themselves add to a class.
    pub fn added_member(&self, receiver: Option<&str>, owner: ClassId, name: &str) -> Outcome<String> {
        if !is_woven(self.db, owner) {
            return Err(format!("ghost state or model code of {}", jvouch_semantics::qualified_name(self.db, owner)));
        }
        let own = (receiver == Some("this")).then(|| "this.".to_owned());
        Ok(self.qualifier(receiver, owner).or(own).ok_or("a class that has no name here")? + name)
    }

    /// What a ghost variable holds before it is assigned.
    pub fn initial_value(&self, ty: &Type) -> String {
        match ty {
            Type::Spec(SpecType::BigInt) => format!("{}.big(0)", self.support),
            Type::Spec(SpecType::Seq) => format!("new {OBJECT}[0]"),
            _ => default_value(&self.holder(ty).unwrap_or_default()).into(),
        }
    }

    /// The variable that holds a piece of ghost state.
    pub fn ghost_variable(&self, receiver: Option<&str>, owner: ClassId, name: &str) -> Outcome<String> {
        let member = self.added_member(receiver, owner, name)?;
        Ok(match receiver {
            _ if takes_fields(self.db, owner) => member,
            Some(_) => member + "()[0]",
            None => member + "[0]",
        })
    }

    pub(super) fn field(&mut self, expr: &Expr, receiver: Option<&Expr>, id: FieldId) -> Outcome<Value> {
        let declared = field(self.db, id);
        if self.scope.fields_are_parameters
            && receiver.is_some_and(is_this)
            && !declared.flags.intersects(Flags::GHOST | Flags::MODEL)
        {
            return Ok(Value::of(declared.name.as_str(), &expr.ty));
        }
        if self.shared.untracked.0.contains(&Ghost::Field(id)) {
            return refuse("a ghost field that is not kept up to date");
        }
        let text = match receiver {
            Some(receiver) if self.in_old && !declared.flags.contains(Flags::FINAL) => {
                if jvouch_threads::sharing(self.db, id).is_some() {
                    return refuse("shared state in \\old, of an object that is not known when the method starts");
                }
                self.remembered_field(receiver, id)?
            }
            _ => {
                let receiver = receiver.map(|it| self.exact(it)).transpose()?;
                self.field_access(self.guarded_receiver(receiver, id)?.as_deref(), id)?
            }
        };
        Ok(Value::of(format!("(({}) {text})", self.holder(&expr.ty)?), &expr.ty))
    }

    pub fn field_access(&self, receiver: Option<&str>, id: FieldId) -> Outcome<String> {
        let declared = field(self.db, id);
        if declared.flags.contains(Flags::GHOST) {
            return self.ghost_variable(receiver, id.class, &field_name(self.db, id));
        }
        if declared.flags.contains(Flags::MODEL) {
            return Ok(self.added_member(receiver, id.class, &field_name(self.db, id))? + "()");
        }
        Ok(match self.qualifier(receiver, id.class).filter(|_| self.view.sees(id.class, declared.flags)) {
            Some(qualifier) if qualifier.is_empty() && receiver.is_some() => format!("this.{}", declared.name),
            Some(qualifier) => qualifier + &declared.name,
            None => self.reflectively("readField", receiver, id.class, &[string_literal(&declared.name)]),
        })
    }

    fn reflectively(&self, action: &str, receiver: Option<&str>, owner: ClassId, rest: &[String]) -> String {
        let owner = string_literal(&owner.0.replace('/', "."));
        format!("{}.{action}({}, {owner}, {})", self.support, receiver.unwrap_or("null"), rest.join(", "))
    }

    /// Each argument is cast to the erasure of its parameter, which leaves Java no other overload to choose.
    fn arguments(&mut self, callee: MethodId, arguments: &[Expr]) -> Outcome<Vec<String>> {
        let parameters = &method(self.db, callee).parameters;
        let translate = |(argument, parameter): (&Expr, &jvouch_semantics::model::Parameter)| {
            let value = self.value(argument)?;
            Ok(format!("({}) {}", self.holder(&parameter.ty)?, self.narrowed(value, &parameter.ty).text))
        };
        arguments.iter().zip(parameters).map(translate).collect()
    }

    pub(super) fn call(&mut self, call: &Call, ty: &Type) -> Outcome<Value> {
        if self.in_old {
            return refuse("a call in \\old whose arguments are not known when the method starts");
        }
        self.refuse_shared_call(call)?;
        let callee = method(self.db, call.method);
        let is_model = callee.flags.contains(Flags::MODEL);
        let receiver = call.receiver.as_ref().map(|it| self.exact(it)).transpose()?;
        let arguments =
            self.arguments(if is_model { model_root(self.db, call.method) } else { call.method }, &call.arguments)?;
        self.fragment.makes_calls |= !self.is_leaf(call);
        let name = if is_model { model_method_name(self.db, call.method) } else { callee.name.to_string() };
        let is_nameable = self.view.sees(call.method.class, callee.flags)
            && callee.parameters.iter().all(|it| self.view.erased(&it.ty).is_some());
        let through_subclass =
            || self.qualifier(receiver.as_deref(), jvouch_contracts::class_of(self.db, &call.receiver.as_ref()?.ty)?);
        let text = match self.qualifier(receiver.as_deref(), call.method.class).or_else(through_subclass) {
            _ if call.is_super && self.scope.this != Some(self.view.class) => {
                return refuse("`super` in an inherited clause");
            }
            _ if call.is_super => format!("super.{name}({})", arguments.join(", ")),
            _ if is_model => format!(
                "{}({})",
                self.added_member(receiver.as_deref(), call.method.class, &name)?,
                arguments.join(", ")
            ),
            Some(qualifier) if is_nameable => format!("{qualifier}{name}({})", arguments.join(", ")),
            _ => {
                let signature = [name]
                    .into_iter()
                    .chain(callee.parameters.iter().map(|it| runtime_name(self.db, &it.ty)))
                    .join(" ");
                let rest = [string_literal(&signature), format!("new {OBJECT}[] {{{}}}", arguments.join(", "))];
                self.reflectively("callMethod", receiver.as_deref(), call.method.class, &rest)
            }
        };
        if ty.is_void() {
            self.emit(text + ";");
            return Ok(Value::plain("null"));
        }
        Ok(Value::of(format!("(({}) {text})", self.holder(ty)?), ty))
    }

    pub(super) fn new_object(&mut self, new: &New, ty: &Type) -> Outcome<Value> {
        let constructor = method(self.db, new.constructor);
        if new.anonymous.is_some()
            || new.outer.is_some()
            || self.in_old
            || !self.view.sees(new.constructor.class, constructor.flags)
        {
            return refuse("this `new`");
        }
        let arguments = self.arguments(new.constructor, &new.arguments)?;
        self.fragment.makes_calls = true;
        self.stored(Value::plain(format!("new {}({})", self.named(ty)?, arguments.join(", "))), ty)
    }

    pub(super) fn assignment(&mut self, target: &Expr, value: &Expr, gives_old_value: bool) -> Outcome<Value> {
        let place = match &target.kind {
            ExprKind::Local(id) => self.local(*id, target)?.text,
            ExprKind::Element { .. } => self.value(target)?.text,
            ExprKind::Field { receiver, field: id } if field(self.db, *id).flags.contains(Flags::GHOST) => {
                let receiver = receiver.as_ref().map(|it| self.exact(it)).transpose()?;
                self.field_access(receiver.as_deref(), *id)?
            }
            _ => return refuse("this assignment"),
        };
        let typed = Value::of(format!("(({}) {place})", self.holder(&target.ty)?), &target.ty);
        let before = if gives_old_value { self.stored(typed.clone(), &target.ty)? } else { typed };
        let outer = self.current.replace(before.clone());
        let value = self.value(value);
        self.current = outer;
        let value = self.narrowed(value?, &target.ty).text;
        self.emit(format!("{place} = {value};"));
        Ok(before)
    }
}
