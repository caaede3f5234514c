//! Substitution, capture and supertypes.

use std::sync::Arc;

use jvouch_semantics::is_subclass;
use jvouch_semantics::model::{ClassId, GenericOwner, TypeVariable};

use super::*;
use crate::declared::{header, signature};

pub(crate) type Bindings = Vec<(TypeVariable, Ty)>;

/// `@Nullable T` and `@NonNull T` keep their level, and a plain `T` takes that of its argument.
pub(crate) fn substitute(ty: &Ty, bindings: &[(TypeVariable, Ty)]) -> Ty {
    match &ty.shape {
        _ if bindings.is_empty() => ty.clone(),
        Shape::Variable(variable) => match bindings.iter().find(|it| it.0 == *variable) {
            Some((_, argument)) if ty.nullness.level == Level::Parametric => {
                let nullness = Nullness { doubt: ty.nullness.doubt.max(argument.nullness.doubt), ..argument.nullness };
                Ty { nullness, is_polymorphic: ty.is_polymorphic, ..argument.clone() }
            }
            Some((_, argument)) => argument.with(ty.nullness),
            None => ty.clone(),
        },
        _ => ty.map_inside(&mut |it| substitute(it, bindings)),
    }
}

impl Types<'_> {
    pub fn this_type(&self, class: ClassId) -> Ty {
        let variables = &header(self.db, class, self.view).variables;
        let arguments = (!variables.is_empty()).then(|| variables.iter().map(|it| Ty::variable(*it)).collect());
        Ty::new(Shape::Class(class, arguments), Nullness::NON_NULL)
    }

    /// The types that a variable or an intersection is a subtype of.
    pub fn upper_bounds<'a>(&'a self, ty: &'a Ty) -> &'a [Ty] {
        match &ty.shape {
            Shape::Variable(variable) => self.declared_bounds(*variable),
            Shape::Wildcard(bounds) | Shape::Captured(_, bounds) => &bounds.upper,
            Shape::Intersection(parts) => parts,
            _ => &[],
        }
    }

    /// The doubt given to the type arguments of a raw type, or of an unchecked cast.
    pub fn unchecked_doubt(&self) -> Doubt {
        if self.is_strict() { Doubt::Source } else { Doubt::Library }
    }

    /// The type with a new variable for each wildcard among its arguments.
    pub fn capture(&mut self, ty: &Ty) -> Ty {
        let Shape::Class(class, Some(arguments)) = &ty.shape else { return ty.clone() };
        if !arguments.iter().any(|it| matches!(it.shape, Shape::Wildcard(_))) {
            return ty.clone();
        }
        let variables = &header(self.db, *class, self.view).variables;
        let names: Vec<Unknown> = arguments.iter().map(|_| self.unknowns.fresh()).collect();
        let mut bindings: Bindings = variables.iter().map(|it| (*it, Ty::OPAQUE.with(Nullness::NULLABLE))).collect();
        // A bound may name the variables themselves. The second round sees those of the first, which keeps types finite.
        for _ in 0..2 {
            let captured = variables.iter().zip(arguments.iter()).zip(&names).map(|((variable, argument), name)| {
                let Shape::Wildcard(written) = &argument.shape else { return (*variable, argument.clone()) };
                let declared = self.declared_bounds(*variable).iter().map(|it| substitute(it, &bindings));
                let bounds = Bounds {
                    upper: written.upper.iter().cloned().chain(declared).collect(),
                    lower: written.lower.clone(),
                };
                (*variable, Ty::new(Shape::Captured(*name, Arc::new(bounds)), Nullness::sure(Level::Parametric)))
            });
            bindings = captured.collect();
        }
        Ty { shape: Shape::Class(*class, Some(bindings.into_iter().map(|it| it.1).collect())), ..*ty }
    }

    /// The type arguments of `ancestor`, as seen in a value of the type.
    pub fn bindings_as(&mut self, ty: &Ty, ancestor: ClassId) -> Bindings {
        let variables = &header(self.db, ancestor, self.view).variables;
        if variables.is_empty() {
            return Vec::new();
        }
        let doubt = self.unchecked_doubt();
        self.search(ty, ancestor).unwrap_or_else(|| variables.iter().map(|it| (*it, Ty::unspecified(doubt))).collect())
    }

    fn search(&mut self, ty: &Ty, ancestor: ClassId) -> Option<Bindings> {
        let Shape::Class(class, _) = ty.shape else {
            return self
                .upper_bounds(ty)
                .to_vec()
                .iter()
                .find_map(|it| self.nested(None, |this| this.search(it, ancestor)));
        };
        if !is_subclass(self.db, class, ancestor) {
            return None;
        }
        let (declared, captured) = (header(self.db, class, self.view), self.capture(ty));
        if captured.arguments().len() != declared.variables.len() {
            return None;
        }
        let bindings: Bindings = declared.variables.iter().copied().zip(captured.arguments().iter().cloned()).collect();
        if class == ancestor {
            return Some(bindings);
        }
        let leads_there =
            |it: &&Ty| matches!(it.shape, Shape::Class(above, _) if is_subclass(self.db, above, ancestor));
        self.search(&substitute(declared.supertypes.iter().find(leads_there)?, &bindings), ancestor)
    }

    pub fn element_of(&self, array: &Ty) -> Option<Ty> {
        match &array.shape {
            Shape::Array(element) => Some((**element).clone()),
            Shape::Captured(_, bounds) | Shape::Wildcard(bounds) => {
                bounds.upper.iter().find_map(|it| self.element_of(it))
            }
            _ => None,
        }
    }

    /// Runs one level of a relation that may recurse forever, as with `T extends Comparable<? super T>`. Returns
    /// `too_deep` at the depth limit.
    pub(super) fn nested<T>(&mut self, too_deep: T, run: impl FnOnce(&mut Self) -> T) -> T {
        const DEEPEST: u32 = 12;
        if self.depth >= DEEPEST {
            return too_deep;
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}

impl<'db> Types<'db> {
    pub fn declared_bounds(&self, variable: TypeVariable) -> &'db [Ty] {
        let all = match variable.owner {
            GenericOwner::Class(class) => &header(self.db, class, self.view).bounds,
            GenericOwner::Method(method) => &signature(self.db, method, self.view).bounds,
        };
        all.get(variable.index as usize).map_or(&[], |it| it)
    }
}
