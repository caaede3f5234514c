//! Least upper bounds and greatest lower bounds of reference types.

use super::{KNOWN, Types};
use crate::model::{ClassId, ClassType, Type, Wildcard};

/// The pairs of parameterizations being merged. One that comes up again would make an infinite type.
type Merging = Vec<(ClassType, ClassType)>;

impl Types<'_> {
    /// With the class first. The parts must not be empty.
    pub fn intersection(&self, mut parts: Vec<Type>) -> Type {
        parts.sort_by_key(|part| self.is_interface_type(part));
        if parts.len() == 1 { parts.remove(0) } else { Type::Intersection(parts.into()) }
    }

    /// None if the types include unrelated classes.
    pub fn greatest_lower_bound(&self, types: &[Type]) -> Option<Type> {
        let mut parts: Vec<Type> = Vec::new();
        for ty in types.iter().flat_map(Type::parts) {
            if !parts.iter().any(|kept| self.is_subtype_without_capture(kept, ty)) {
                parts.retain(|kept| !self.is_subtype_without_capture(ty, kept));
                parts.push(ty.clone());
            }
        }
        let mut index = 0;
        while index < parts.len() {
            // A type that inherits another's class with other arguments stands for both.
            let is_covered = parts[index].class_id().is_some_and(|class| {
                let covers = |(other, it): (usize, &Type)| {
                    other != index && self.inherits(it, class) && (other < index || !it.is_class(class))
                };
                parts.iter().enumerate().any(covers)
            });
            if is_covered { drop(parts.remove(index)) } else { index += 1 }
        }
        if parts.iter().filter(|part| !self.is_interface_type(part)).count() <= 1 {
            return Some(if parts.is_empty() { Type::class(KNOWN.object) } else { self.intersection(parts) });
        }
        parts.iter().find_map(|part| self.lower_bound(part))?;
        let lowered: Vec<Type> = parts.into_iter().map(|part| self.lower_bound(&part).unwrap_or(part)).collect();
        self.greatest_lower_bound(&lowered)
    }

    pub fn least_upper_bound(&self, types: &[Type]) -> Type {
        self.join(types, &mut Vec::new())
    }

    fn join(&self, types: &[Type], merging: &mut Merging) -> Type {
        let types: Vec<&Type> = types.iter().filter(|it| !matches!(it, Type::Null)).collect();
        let Some(first) = types.first() else { return Type::Null };
        if types.iter().any(|it| it.is_error() || !it.is_reference()) {
            return Type::Error;
        }
        if types.iter().all(|it| self.is_same_type(it, first)) {
            return (*first).clone();
        }
        if let Some(variable) = self.common_variable(&types) {
            return variable;
        }
        let element = |it: &&Type| self.without_variables(it).element().filter(|it| it.is_reference()).cloned();
        if let Some(elements) = types.iter().map(element).collect::<Option<Vec<Type>>>() {
            return Type::array(self.join(&elements, merging));
        }
        let parts = self.nearest_common_classes(&types).into_iter().map(|class| {
            let each = types.iter().filter_map(|it| self.as_super(it, class));
            Type::Class(each.reduce(|one, other| self.merge(one, other, merging)).unwrap_or(ClassType::raw(class)))
        });
        self.intersection(parts.collect())
    }

    /// The nearest type variable that bounds all the types.
    fn common_variable(&self, types: &[&Type]) -> Option<Type> {
        let chain = |ty: &Type| {
            let bounds = std::iter::successors(Some(ty.clone()), |it| Some(self.upper_bound(it)));
            bounds.take_while(Type::is_variable).take(super::MAX_DEPTH as usize)
        };
        chain(types[0]).find(|variable| types.iter().all(|ty| chain(ty).any(|it| self.is_same_type(&it, variable))))
    }

    pub(super) fn nearest_common_classes(&self, types: &[&Type]) -> Vec<ClassId> {
        let mut common: Vec<ClassId> = Vec::new();
        for class in self.classes_of(types[0]).into_iter().flat_map(|it| self.ancestry(it)) {
            if !common.contains(&class) && types[1..].iter().all(|it| self.inherits(it, class)) {
                common.push(class);
            }
        }
        let is_nearest = |class: &ClassId| !common.iter().any(|it| it != class && self.is_subclass(*it, *class));
        let mut nearest: Vec<ClassId> = common.iter().copied().filter(is_nearest).collect();
        nearest.sort_by_cached_key(|it| self.precedence(*it));
        if nearest.is_empty() { vec![KNOWN.object] } else { nearest }
    }

    /// Where the language leaves a choice of interface open, javac takes deeper ones first, and then goes by name.
    pub fn precedence(&self, class: ClassId) -> impl Ord + use<> {
        (std::cmp::Reverse(self.rank(class)), class.0.as_str())
    }

    /// The length of the longest path of supertypes up to `Object`.
    fn rank(&self, class: ClassId) -> usize {
        let declared = self.class(class);
        let direct = declared.superclass.iter().chain(&declared.interfaces);
        self.nested(0, || direct.map(|it| 1 + self.rank(it.class)).max().unwrap_or(0))
    }

    /// The least parameterization that contains both.
    fn merge(&self, one: ClassType, other: ClassType, merging: &mut Merging) -> ClassType {
        if one.arguments.is_none() || other.arguments.is_none() {
            return ClassType::raw(one.class);
        }
        let pair = (one, other);
        let is_infinite = merging.contains(&pair) || merging.len() > 8;
        merging.push(pair.clone());
        let arguments = pair.0.arguments().iter().zip(pair.1.arguments()).map(|(one, other)| {
            if self.argument_covers(one, other) {
                one.clone()
            } else if self.argument_covers(other, one) {
                other.clone()
            } else if is_infinite {
                Type::unbounded()
            } else {
                let upper = |it: &Type| if it.is_wildcard() { self.upper_bound(it) } else { it.clone() };
                Type::extending(self.join(&[upper(one), upper(other)], merging))
            }
        });
        let merged = ClassType::new(pair.0.class, arguments);
        merging.pop();
        merged
    }

    fn argument_covers(&self, wide: &Type, narrow: &Type) -> bool {
        match (wide.as_wildcard(), narrow.as_wildcard()) {
            (Some(Wildcard::Unbounded), _) => true,
            (Some(Wildcard::Extends(bound)), _) => self.is_subtype_without_capture(narrow, bound),
            (Some(Wildcard::Super(bound)), None | Some(Wildcard::Super(_))) => {
                self.is_subtype_without_capture(bound, narrow)
            }
            _ => self.is_same_type(wide, narrow),
        }
    }
}
