//! Types and methods as messages show them.

use itertools::Itertools;

use super::{KNOWN, Types};
use crate::model::{CaptureBounds, ClassId, ClassType, Method, Nesting, SpecType, Type, Wildcard};

impl Types<'_> {
    pub fn display(&self, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.keyword().into(),
            Type::Void => "void".into(),
            Type::Null => "null".into(),
            Type::Class(class) => self.display_class_type(class),
            Type::Array(element) => format!("{}[]", self.display(element)),
            Type::Variable(variable) => self.type_parameter(*variable).map_or("?".into(), |it| it.name.to_string()),
            Type::Wildcard(wildcard) => match &**wildcard {
                Wildcard::Unbounded => "?".into(),
                Wildcard::Extends(bound) => format!("? extends {}", self.display(bound)),
                Wildcard::Super(bound) => format!("? super {}", self.display(bound)),
            },
            Type::Captured(capture) => match &capture.bounds {
                CaptureBounds::Known { lower: Some(lower), .. } => {
                    format!("capture of ? super {}", self.display(lower))
                }
                CaptureBounds::Known { upper, .. } if upper.is_class(KNOWN.object) => "capture of ?".into(),
                CaptureBounds::Known { upper, .. } => format!("capture of ? extends {}", self.display(upper)),
                CaptureBounds::Declared { of, index } => {
                    format!("capture of {}", self.display(&of.arguments()[*index as usize]))
                }
                CaptureBounds::Recursive { .. } => format!("some {}", self.display(&self.erasure(ty))),
            },
            Type::Intersection(parts) => parts.iter().map(|it| self.display(it)).join(" & "),
            Type::Inference(variable) => match self.instance_of(ty) {
                Some(instance) => self.display(&instance),
                None => self.inferred_parameter(*variable).map_or("?".into(), |it| self.display(&Type::Variable(it))),
            },
            Type::Spec(spec) => display_spec_type(*spec).into(),
            Type::Error => "<error>".into(),
        }
    }

    pub fn display_all<'a>(&self, types: impl IntoIterator<Item = &'a Type>) -> String {
        types.into_iter().map(|it| self.display(it)).join(", ")
    }

    /// The simple name, or what an anonymous class extends.
    pub fn display_class(&self, id: ClassId) -> String {
        let class = self.class(id);
        if class.id == KNOWN.missing.id {
            return id.0.replace('/', ".");
        }
        match class.interfaces.first().or(class.superclass.as_ref()) {
            Some(parent) if class.nesting == Nesting::Anonymous => {
                format!("<anonymous {}>", self.display_class_type(parent))
            }
            _ => class.name.to_string(),
        }
    }

    fn display_class_type(&self, class: &ClassType) -> String {
        let declared = self.class(class.class);
        let (own, outer) = class.arguments().split_at(declared.type_parameters.len().min(class.arguments().len()));
        let prefix = match declared.outer {
            Some(id) if !outer.is_empty() && declared.nesting == Nesting::Member => {
                self.display_class_type(&ClassType::new(id, outer.iter().cloned())) + "."
            }
            _ => String::new(),
        };
        let arguments = if own.is_empty() { String::new() } else { format!("<{}>", self.display_all(own)) };
        format!("{prefix}{}{arguments}", self.display_class(class.class))
    }

    /// Its name and the types of its parameters, as declared.
    pub fn display_method(&self, method: &Method) -> String {
        let name = if method.is_constructor() { self.display_class(method.id.class) } else { method.name.to_string() };
        let mut parameters = self.display_all(method.parameters.iter().map(|it| &it.ty));
        if let Some(element) =
            parameters.strip_suffix("[]").filter(|_| method.flags.contains(crate::model::Flags::VARARGS))
        {
            parameters = format!("{element}...");
        }
        format!("{name}({parameters})")
    }
}

fn display_spec_type(spec: SpecType) -> &'static str {
    match spec {
        SpecType::BigInt => "\\bigint",
        SpecType::Real => "\\real",
        SpecType::Seq => "\\seq",
        SpecType::Map => "\\map",
        SpecType::LocSet => "\\locset",
        SpecType::Type => "\\TYPE",
        SpecType::Element => "an element",
        SpecType::DataGroup => "\\datagroup",
    }
}
