//! Generic signatures (JVMS 4.7.9.1).

use super::*;
use crate::plan::Signature;

struct Spelled<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    text: String,
    nested: Vec<Name>,
}

/// Whether erasure changes the type.
fn is_generic(ty: &Type) -> bool {
    match ty.innermost() {
        Type::Class(class) => class.arguments.is_some(),
        other => other.is_reference(),
    }
}

impl<'a> Lowerer<'a> {
    fn spell(&self, write: impl FnOnce(&mut Spelled<'_, 'a>)) -> Signature {
        let mut spelled = Spelled { lowerer: self, text: String::with_capacity(96), nested: Vec::new() };
        write(&mut spelled);
        Signature { text: Name::from(&spelled.text), nested: spelled.nested }
    }

    pub(super) fn type_signature(&self, ty: &Type) -> Option<Signature> {
        is_generic(ty).then(|| self.spell(|it| it.ty(ty)))
    }

    /// None too for an inferred type that could not be written.
    pub(super) fn variable_signature(&self, ty: &Type) -> Option<Signature> {
        let is_unwritable = &mut |part: &Type| match part {
            Type::Class(class) => self.types.class(class.class).nesting == Nesting::Anonymous,
            _ => matches!(part, Type::Captured(_) | Type::Intersection(_) | Type::Null),
        };
        (is_generic(ty) && !ty.any(is_unwritable)).then(|| self.spell(|it| it.ty(ty)))
    }

    pub(super) fn class_signature(&self, class: &Class) -> Option<Signature> {
        let supertypes = || class.superclass.iter().chain(&class.interfaces);
        (!class.type_parameters.is_empty() || supertypes().any(|it| it.arguments.is_some())).then(|| {
            self.spell(|spelled| {
                spelled.parameters(&class.type_parameters);
                supertypes().for_each(|it| spelled.class(it));
            })
        })
    }

    pub(super) fn has_generic_signature(&self, method: &Method) -> bool {
        let mut types = method.parameters.iter().map(|it| &it.ty).chain([&method.result]).chain(&method.throws);
        !method.type_parameters.is_empty() || types.any(is_generic)
    }

    pub(super) fn method_signature(&self, method: &Method) -> Signature {
        self.spell(|spelled| {
            spelled.parameters(&method.type_parameters);
            spelled.text.push('(');
            method.parameters.iter().for_each(|it| spelled.ty(&it.ty));
            spelled.text.push(')');
            spelled.ty(&method.result);
            for thrown in method.throws.iter().filter(|_| method.throws.iter().any(Type::is_variable)) {
                spelled.text.push('^');
                spelled.ty(thrown);
            }
        })
    }
}

impl Spelled<'_, '_> {
    fn parameters(&mut self, parameters: &[TypeParameter]) {
        if parameters.is_empty() {
            return;
        }
        self.text.push('<');
        for parameter in parameters {
            self.text.push_str(&parameter.name);
            self.text.extend(self.lowerer.types.is_interface_type(&parameter.bounds[0]).then_some(':'));
            for bound in &parameter.bounds {
                self.text.push(':');
                self.ty(bound);
            }
        }
        self.text.push('>');
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Class(class) => self.class(class),
            Type::Array(element) => {
                self.text.push('[');
                self.ty(element);
            }
            Type::Variable(variable) if let Some(parameter) = self.lowerer.types.type_parameter(*variable) => {
                self.text.extend(["T", &parameter.name, ";"]);
            }
            Type::Wildcard(wildcard) => {
                self.text.push(match **wildcard {
                    Wildcard::Unbounded => '*',
                    Wildcard::Extends(_) => '+',
                    Wildcard::Super(_) => '-',
                });
                wildcard.bound().into_iter().for_each(|bound| self.ty(bound));
            }
            Type::Primitive(_) | Type::Void => self.lowerer.erase(ty).write(&mut self.text),
            _ => _ = self.lowerer.refuse("a signature with a type that cannot be written"),
        }
    }

    fn class(&mut self, class: &ClassType) {
        self.text.push('L');
        self.class_path(class.class, class.arguments());
        self.text.push(';');
    }

    fn class_path(&mut self, id: ClassId, arguments: &[Type]) {
        let name = self.lowerer.name(id);
        let mut own = arguments;
        self.nested.extend(name.contains('$').then_some(name));
        match Some(arguments).filter(|it| !it.is_empty()).map(|_| self.lowerer.types.class(id)) {
            Some(class @ Class { outer: Some(outer), .. }) if class.type_parameters.len() < arguments.len() => {
                let around;
                (own, around) = arguments.split_at(class.type_parameters.len());
                if class.nesting == Nesting::Member {
                    self.class_path(*outer, around);
                    self.text.extend([".", &class.name]);
                } else {
                    self.text.push_str(&name);
                }
            }
            _ => self.text.push_str(&name),
        }
        if !own.is_empty() {
            self.text.push('<');
            own.iter().for_each(|it| self.ty(it));
            self.text.push('>');
        }
    }
}
