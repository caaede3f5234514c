//! What can be asked of a type, and made from one, without looking at any declaration.

use std::sync::Arc;

use super::{Capture, CaptureBounds, ClassId, ClassType, Primitive, SpecType, Type, Wildcard};

const FIRST_SIBLING: u32 = 1 << 31;

impl Primitive {
    pub const ALL: [Primitive; 8] =
        [Self::Boolean, Self::Byte, Self::Short, Self::Char, Self::Int, Self::Long, Self::Float, Self::Double];

    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "short", "char", "int", "long", "float", "double"][self as usize]
    }

    pub fn is_integral(self) -> bool {
        (Self::Byte..=Self::Long).contains(&self)
    }

    /// Whether the type is `other`, or widens to it.
    pub fn widens_to(self, other: Primitive) -> bool {
        self == other || (self != Self::Boolean && other != Self::Char && self < other)
    }
}

impl ClassType {
    pub fn raw(class: ClassId) -> ClassType {
        ClassType { class, arguments: None }
    }

    pub fn new(class: ClassId, arguments: impl IntoIterator<Item = Type>) -> ClassType {
        let arguments: Arc<[Type]> = arguments.into_iter().collect();
        ClassType { class, arguments: (!arguments.is_empty()).then_some(arguments) }
    }

    pub fn arguments(&self) -> &[Type] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn has_wildcards(&self) -> bool {
        self.arguments().iter().any(Type::is_wildcard)
    }

    /// See [`Type::replaced`].
    pub fn replaced(&self, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Option<ClassType> {
        let arguments = replaced_all(self.arguments.as_deref()?, replace)?;
        Some(ClassType { class: self.class, arguments: Some(arguments) })
    }
}

impl Type {
    pub const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);
    pub const INT: Type = Type::Primitive(Primitive::Int);
    pub const LONG: Type = Type::Primitive(Primitive::Long);

    pub fn class(class: ClassId) -> Type {
        Type::Class(ClassType::raw(class))
    }

    pub fn object() -> Type {
        Type::class(crate::types::KNOWN.object)
    }

    pub fn array(element: Type) -> Type {
        if element.is_error() { element } else { Type::Array(Arc::new(element)) }
    }

    /// Stands for a variable within [`CaptureBounds::Recursive`].
    pub fn sibling(index: u32) -> Type {
        Type::Inference(FIRST_SIBLING + index)
    }

    pub fn as_sibling(&self) -> Option<u32> {
        if let Type::Inference(id) = self { id.checked_sub(FIRST_SIBLING) } else { None }
    }

    pub fn unbounded() -> Type {
        Type::Wildcard(Arc::new(Wildcard::Unbounded))
    }

    /// `? extends bound`, where the bound may be a wildcard itself.
    pub fn extending(bound: Type) -> Type {
        match bound.as_wildcard() {
            Some(Wildcard::Extends(_)) => bound,
            Some(_) => Type::unbounded(),
            None => Type::Wildcard(Arc::new(Wildcard::Extends(bound))),
        }
    }

    /// `? super bound`, where the bound may be a wildcard itself.
    pub fn super_of(bound: Type) -> Type {
        match bound.as_wildcard() {
            Some(Wildcard::Super(_)) => bound,
            Some(_) => Type::unbounded(),
            None => Type::Wildcard(Arc::new(Wildcard::Super(bound))),
        }
    }

    pub fn as_class(&self) -> Option<&ClassType> {
        if let Type::Class(class) = self { Some(class) } else { None }
    }

    pub fn class_id(&self) -> Option<ClassId> {
        self.as_class().map(|it| it.class)
    }

    pub fn is_class(&self, class: ClassId) -> bool {
        self.class_id() == Some(class)
    }

    pub fn as_primitive(&self) -> Option<Primitive> {
        if let Type::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    pub fn as_wildcard(&self) -> Option<&Wildcard> {
        if let Type::Wildcard(wildcard) = self { Some(wildcard) } else { None }
    }

    pub fn element(&self) -> Option<&Type> {
        if let Type::Array(element) = self { Some(element) } else { None }
    }

    /// The type without its array dimensions.
    pub fn innermost(&self) -> &Type {
        self.element().map_or(self, Type::innermost)
    }

    /// The parts of an intersection, or the type alone.
    pub fn parts(&self) -> &[Type] {
        if let Type::Intersection(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Primitive(_))
    }

    pub fn is_void(&self) -> bool {
        matches!(self, Type::Void)
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Type::Error)
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Type::Wildcard(_))
    }

    /// Whether it is a type variable, declared or fresh.
    pub fn is_variable(&self) -> bool {
        matches!(self, Type::Variable(_) | Type::Captured(_))
    }

    /// The null type counts.
    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Primitive(_) | Type::Void | Type::Spec(_))
    }

    /// `\bigint` and `\real` count, and boxes do not.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Type::Spec(SpecType::BigInt | SpecType::Real))
            || self.as_primitive().is_some_and(|it| it != Primitive::Boolean)
    }

    pub fn is_integral(&self) -> bool {
        matches!(self, Type::Spec(SpecType::BigInt)) || self.as_primitive().is_some_and(Primitive::is_integral)
    }

    pub fn has_error(&self) -> bool {
        self.any(&mut Type::is_error)
    }

    /// Whether the type, or one inside it, passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Class(class) => class.arguments().iter().any(|it| it.any(test)),
                Type::Array(element) => element.any(test),
                Type::Wildcard(wildcard) => wildcard.bound().is_some_and(|it| it.any(test)),
                Type::Intersection(parts) => parts.iter().any(|it| it.any(test)),
                _ => false,
            }
    }

    /// The type with each outermost part that `replace` accepts replaced, or None if there is no such part.
    pub fn replaced(&self, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Option<Type> {
        replace(self).or_else(|| match self {
            Type::Class(class) => class.replaced(replace).map(Type::Class),
            Type::Array(element) => Some(match element.replaced(replace)? {
                Type::Wildcard(wildcard) => match &*wildcard {
                    Wildcard::Extends(bound) => Type::extending(Type::array(bound.clone())),
                    Wildcard::Super(bound) => Type::super_of(Type::array(bound.clone())),
                    Wildcard::Unbounded => {
                        Type::extending(Type::array(Type::class(ClassId::named("java/lang/Object"))))
                    }
                },
                element => Type::array(element),
            }),
            Type::Wildcard(wildcard) => match &**wildcard {
                Wildcard::Unbounded => None,
                Wildcard::Extends(bound) => bound.replaced(replace).map(Type::extending),
                Wildcard::Super(bound) => bound.replaced(replace).map(Type::super_of),
            },
            Type::Intersection(parts) => replaced_all(parts, replace).map(Type::Intersection),
            _ => None,
        })
    }

    /// Like [`Type::replaced`], with the type itself where nothing changes.
    pub fn map(&self, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Type {
        self.replaced(replace).unwrap_or_else(|| self.clone())
    }
}

impl Wildcard {
    pub fn bound(&self) -> Option<&Type> {
        match self {
            Wildcard::Unbounded => None,
            Wildcard::Extends(bound) | Wildcard::Super(bound) => Some(bound),
        }
    }
}

impl Capture {
    /// Whether one of the types that its bounds are made of passes `test`.
    pub fn any_bound(&self, test: &mut dyn FnMut(&Type) -> bool) -> bool {
        match &self.bounds {
            CaptureBounds::Known { upper, lower } => test(upper) || lower.as_ref().is_some_and(test),
            CaptureBounds::Declared { of, .. } => of.arguments().iter().any(test),
            CaptureBounds::Recursive { group, .. } => group.iter().any(test),
        }
    }

    /// The same variable, with [`Type::replaced`] applied to its bounds.
    pub fn replaced(&self, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Option<Capture> {
        let bounds = match &self.bounds {
            CaptureBounds::Known { upper, lower } => {
                let (new_upper, new_lower) =
                    (upper.replaced(replace), lower.as_ref().and_then(|it| it.replaced(replace)));
                new_upper.as_ref().or(new_lower.as_ref())?;
                CaptureBounds::Known {
                    upper: new_upper.unwrap_or_else(|| upper.clone()),
                    lower: new_lower.or_else(|| lower.clone()),
                }
            }
            CaptureBounds::Declared { of, index } => {
                CaptureBounds::Declared { of: of.replaced(replace)?, index: *index }
            }
            CaptureBounds::Recursive { group, index } => {
                CaptureBounds::Recursive { group: replaced_all(group, replace)?, index: *index }
            }
        };
        Some(Capture { id: self.id, bounds })
    }
}

fn replaced_all(types: &[Type], replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Option<Arc<[Type]>> {
    let (first, changed) = types.iter().enumerate().find_map(|(index, ty)| Some((index, ty.replaced(replace)?)))?;
    let mut changed = Some(changed);
    let each = types.iter().enumerate().map(|(index, ty)| match index.cmp(&first) {
        std::cmp::Ordering::Less => ty.clone(),
        _ => changed.take().unwrap_or_else(|| ty.map(replace)),
    });
    Some(each.collect())
}
