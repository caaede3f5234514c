//! Capture conversion, and the projections that remove captures from a type again.

use std::sync::Arc;

use super::{KNOWN, Substitution, Types};
use crate::model::{Capture, CaptureBounds, ClassType, GenericOwner, Method, Type, TypeParameter, Wildcard};

impl Types<'_> {
    pub fn capture(&self, ty: Type) -> Type {
        match &ty {
            Type::Class(class) => self.capture_class(class).map_or(ty, Type::Class),
            _ => ty,
        }
    }

    /// None if there is nothing to capture.
    pub fn capture_class(&self, class: &ClassType) -> Option<ClassType> {
        class.has_wildcards().then(|| self.captured_from(class, self.reserve_captures(class.arguments().len())))
    }

    fn reserve_captures(&self, count: usize) -> u32 {
        self.next_capture.replace(self.next_capture.get().wrapping_add(count as u32))
    }

    /// Fresh variables with these upper bounds, in which [`Type::sibling`] stands for one of them.
    pub(super) fn fresh_group(&self, uppers: Arc<[Type]>) -> impl Iterator<Item = Type> {
        let first_id = self.reserve_captures(uppers.len());
        (0..uppers.len() as u32).map(move |index| {
            let bounds = CaptureBounds::Recursive { group: uppers.clone(), index };
            Type::Captured(Arc::new(Capture { id: first_id.wrapping_add(index), bounds }))
        })
    }

    /// Extends a view to the method's own variables, where their bounds mention those of its class.
    pub fn with_bounds_in_view(&self, view: Substitution, method: &Method) -> Substitution {
        let mut is_of_class =
            |it: &Type| matches!(it, Type::Variable(it) if matches!(it.owner, GenericOwner::Class(_)));
        let mut bounds = method.type_parameters.iter().flat_map(|it| &it.bounds);
        if view.class.is_none() || !bounds.any(|it| it.any(&mut is_of_class)) {
            return view;
        }
        let within = view.with_method(method.id, (0..method.type_parameters.len() as u32).map(Type::sibling).collect());
        let upper = |parameter: &TypeParameter| match &parameter.bounds[..] {
            [] => Type::class(KNOWN.object),
            bounds => self.intersection(bounds.iter().map(|it| self.substitute(&within, it)).collect()),
        };
        view.with_method(method.id, self.fresh_group(method.type_parameters.iter().map(upper).collect()).collect())
    }

    fn captured_from(&self, class: &ClassType, first_id: u32) -> ClassType {
        let mut parameters = self.class_variables(class.class);
        let arguments = class.arguments().iter().zip(0u32..).map(|(argument, index)| {
            let declared = parameters.next().map_or(&[][..], |it| self.declared_bounds(it));
            let Some(wildcard) = argument.as_wildcard() else { return argument.clone() };
            let bounds = if declared.iter().any(|bound| bound.any(&mut Type::is_variable)) {
                CaptureBounds::Declared { of: class.clone(), index }
            } else {
                let lower = if let Wildcard::Super(lower) = wildcard { Some(lower.clone()) } else { None };
                let upper = self.wildcard_within(wildcard, declared);
                if lower.as_ref() == Some(&upper) {
                    return upper;
                }
                CaptureBounds::Known { upper, lower }
            };
            Type::Captured(Arc::new(Capture { id: first_id.wrapping_add(index), bounds }))
        });
        ClassType { class: class.class, arguments: Some(arguments.collect()) }
    }

    /// The upper bound of a wildcard whose type parameter has these bounds.
    fn wildcard_within(&self, wildcard: &Wildcard, declared: &[Type]) -> Type {
        match (wildcard, declared) {
            (Wildcard::Extends(bound), [only]) if only.is_class(KNOWN.object) => bound.clone(),
            (Wildcard::Extends(bound), _)
                if !self.is_proper(bound) || declared.iter().any(|it| !self.is_proper(it)) =>
            {
                Type::Intersection(std::iter::once(bound).chain(declared).cloned().collect())
            }
            (Wildcard::Extends(bound), _) => {
                let all: Vec<Type> = std::iter::once(bound).chain(declared).cloned().collect();
                self.greatest_lower_bound(&all).unwrap_or_else(|| bound.clone())
            }
            (_, []) => Type::class(KNOWN.object),
            (_, [only]) => only.clone(),
            (_, several) => Type::Intersection(several.into()),
        }
    }

    pub(super) fn capture_upper_bound(&self, capture: &Capture) -> Type {
        match &capture.bounds {
            CaptureBounds::Known { upper, .. } => upper.clone(),
            CaptureBounds::Declared { of, index } => {
                let siblings = Substitution::of_class(self.captured_from(of, capture.id.wrapping_sub(*index)));
                let parameter = self.class_variables(of.class).nth(*index as usize);
                let declared = parameter.map_or(&[][..], |it| self.declared_bounds(it));
                let declared: Vec<Type> = declared.iter().map(|it| self.substitute(&siblings, it)).collect();
                match of.arguments()[*index as usize].as_wildcard() {
                    Some(Wildcard::Extends(bound)) => self.meet_by_class(bound, &declared),
                    _ => self.wildcard_within(&Wildcard::Unbounded, &declared),
                }
            }
            CaptureBounds::Recursive { group, index } => group[*index as usize].map(&mut |part| {
                let sibling = part.as_sibling()?;
                let bounds = CaptureBounds::Recursive { group: group.clone(), index: sibling };
                Some(Type::Captured(Arc::new(Capture {
                    id: capture.id.wrapping_sub(*index).wrapping_add(sibling),
                    bounds,
                })))
            }),
        }
    }

    /// A lower bound of the types that compares only their classes, since their arguments lead back to the capture.
    fn meet_by_class(&self, bound: &Type, declared: &[Type]) -> Type {
        let is_below =
            |one: &Type, other: &Type| one == other || other.class_id().is_some_and(|it| self.inherits(one, it));
        let says_more = |it: &Type| it.class_id() == bound.class_id() && self.is_reifiable(bound);
        let mut parts: Vec<Type> =
            declared.iter().filter(|it| says_more(it) || !is_below(bound, it)).cloned().collect();
        if !parts.iter().any(|it| is_below(it, bound)) {
            parts.insert(0, bound.clone());
        }
        self.intersection(parts)
    }

    /// The lower bound of a capture or wildcard that has one.
    pub fn lower_bound(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Captured(capture) => match &capture.bounds {
                CaptureBounds::Known { lower, .. } => lower.clone(),
                CaptureBounds::Declared { of, index } => self.lower_bound(&of.arguments()[*index as usize]),
                CaptureBounds::Recursive { .. } => None,
            },
            Type::Wildcard(wildcard) => wildcard.bound().filter(|_| matches!(**wildcard, Wildcard::Super(_))).cloned(),
            _ => None,
        }
    }

    /// The nearest supertype that mentions no capture.
    pub fn project_upward(&self, ty: &Type) -> Type {
        self.upward(ty, &mut Vec::new())
    }

    fn upward(&self, ty: &Type, open: &mut Vec<u32>) -> Type {
        match ty {
            _ if !has_capture(ty) => ty.clone(),
            Type::Captured(capture) if open.contains(&capture.id) => Type::class(KNOWN.object),
            Type::Captured(capture) => {
                open.push(capture.id);
                let projected = self.upward(&self.capture_upper_bound(capture), open);
                open.pop();
                projected
            }
            Type::Array(element) => Type::array(self.upward(element, open)),
            Type::Intersection(parts) => Type::Intersection(parts.iter().map(|it| self.upward(it, open)).collect()),
            Type::Class(class) => {
                let parameters = self.class_variables(class.class).map(|it| self.declared_bound(it));
                let pairs = class.arguments().iter().zip(parameters);
                let arguments = pairs.map(|(argument, declared)| self.upward_argument(argument, &declared, open));
                Type::Class(ClassType::new(class.class, arguments))
            }
            _ => ty.clone(),
        }
    }

    fn upward_argument(&self, argument: &Type, declared: &Type, open: &mut Vec<u32>) -> Type {
        if !has_capture(argument) {
            return argument.clone();
        }
        let (upper, lower) = match argument.as_wildcard() {
            Some(Wildcard::Extends(bound)) => (self.upward(bound, open), None),
            Some(Wildcard::Super(bound)) => (Type::class(KNOWN.object), self.downward(bound)),
            _ => (self.upward(argument, open), self.downward(argument)),
        };
        let tells_more = declared.any(&mut Type::is_variable) || !self.is_subtype(declared, &upper);
        if !upper.is_class(KNOWN.object) && tells_more {
            return Type::extending(upper);
        }
        lower.map_or_else(Type::unbounded, Type::super_of)
    }

    fn downward(&self, ty: &Type) -> Option<Type> {
        match ty {
            _ if !has_capture(ty) => Some(ty.clone()),
            Type::Captured(_) => self.downward(&self.lower_bound(ty)?),
            Type::Array(element) => self.downward(element).map(Type::array),
            Type::Class(class) => {
                let arguments = class.arguments().iter().map(|argument| match argument.as_wildcard() {
                    _ if !has_capture(argument) => Some(argument.clone()),
                    Some(Wildcard::Extends(bound)) => self.downward(bound).map(Type::extending),
                    Some(Wildcard::Super(bound)) => Some(Type::super_of(self.project_upward(bound))),
                    _ => None,
                });
                Some(Type::Class(ClassType::new(class.class, arguments.collect::<Option<Vec<_>>>()?)))
            }
            _ => None,
        }
    }
}

fn has_capture(ty: &Type) -> bool {
    ty.any(&mut |it| matches!(it, Type::Captured(_)))
}
