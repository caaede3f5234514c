//! Decides whether a value of one type may be used where another is expected. As a side effect, it raises the unknowns
//! in the expected type.

use jvouch_semantics::model::TypeVariable;

use super::*;
use crate::declared::rejects_null;

/// Which mismatches inside a type the strict view tolerates, because the code that receives the value cannot do harm.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Latitude {
    #[default]
    None,
    /// The code is a library's, and so is trusted not to store null in an array.
    Library,
    /// The code stores nothing in the value, or no proof relies on that value.
    Harmless,
}

impl Types<'_> {
    /// The nullness of the outermost level as written or inferred, ignoring the bounds of a type variable.
    pub fn own_nullness(&self, ty: &Ty) -> Nullness {
        ty.unknown.map_or(ty.nullness, |it| ty.nullness.join(self.unknowns.value(it)))
    }

    /// The least nullness that a type of the shape needs in order to hold the values of `ty`.
    pub fn nullness_as(&self, ty: &Ty, shape: &Shape) -> Nullness {
        let own = self.own_nullness(ty);
        if own.level != Level::Parametric {
            return own;
        }
        let itself = ty.shape.is_same_variable(shape).then_some(Nullness::sure(Level::Parametric));
        let ways = self.upper_bounds(ty).iter().map(|it| self.nullness_as(it, shape)).chain(itself);
        let best =
            ways.min_by_key(|it| (it.level == Level::Nullable, it.doubt, it.level)).unwrap_or(Nullness::NULLABLE);
        Nullness { doubt: best.doubt.max(own.doubt), ..best }
    }

    /// The nullness of a value of the type, taking the bounds of a type variable into account.
    pub fn nullness_of(&self, ty: &Ty) -> Nullness {
        self.nullness_as(ty, &Shape::Opaque)
    }

    /// Whether a value fits at the outermost level.
    pub fn fits(&mut self, value: &Ty, target: &Ty) -> bool {
        self.fits_at(value, target, None)
    }

    /// Compares the outermost levels. `inside` is `None` for the type of a value, and `Some` for types nested in
    /// others.
    fn fits_at(&mut self, source: &Ty, target: &Ty, inside: Option<Latitude>) -> bool {
        if let Shape::Captured(_, bounds) = &target.shape
            && let Some(lower) = bounds.lower.as_ref().filter(|_| !source.shape.is_same_variable(&target.shape))
            && target.nullness == Nullness::sure(Level::Parametric)
        {
            return self.fits_at(source, lower, inside);
        }
        let allowed = target.unknown.map_or(target.nullness.level, |it| self.unknowns.ceiling(it));
        let mut given =
            self.nullness_as(source, if allowed == Level::NonNull { &Shape::Opaque } else { &target.shape });
        if self.is_strict() && inside.is_none() && !given.is_sure() {
            given = Nullness::NULLABLE;
        }
        // An unannotated `<T> T check(T value)` need not give back the null that it is given.
        if let Some(unknown) =
            target.unknown.filter(|_| !target.is_unspecified() || inside.is_some() || self.is_strict())
        {
            self.unknowns.raise(unknown, given);
        }
        if target.is_unspecified() || allowed == Level::Nullable {
            return true;
        }
        if let Some(unknown) = source.unknown.filter(|_| inside.is_some() && self.unknowns.lowers_ceilings) {
            self.unknowns.lower_ceiling(unknown, allowed);
        }
        // A doubt is no error if the target is an unknown, which passes it on, or a capture, whose type is checked
        // where it is known.
        if given.is_sure()
            || given.level > allowed
            || target.unknown.is_some()
            || matches!(target.shape, Shape::Captured(..))
        {
            return given.level <= allowed;
        }
        self.has_trusted = true;
        given.doubt == Doubt::Library || !self.is_strict() || inside == Some(Latitude::Harmless)
    }

    pub fn is_subtype(&mut self, source: &Ty, target: &Ty, latitude: Latitude) -> bool {
        self.fits_at(source, target, Some(latitude)) & self.fits_inside(source, target, latitude)
    }

    /// Whether a value fits below the outermost level.
    pub fn fits_inside(&mut self, source: &Ty, target: &Ty, latitude: Latitude) -> bool {
        match &target.shape {
            _ if source.shape == Shape::Null || source.shape.is_same_variable(&target.shape) => true,
            Shape::Class(class, None) if self.is_strict() && latitude == Latitude::None && !rejects_null(*class) => {
                // Anything can be stored through a raw type.
                let given = if source.is_compound() { self.bindings_as(source, *class) } else { Vec::new() };
                let anything = Ty::unspecified(Doubt::Source);
                let exact = given.iter().filter(|it| !matches!(it.1.shape, Shape::Captured(..)));
                exact.fold(true, |all, it| all & self.fits_at(&anything, &it.1, Some(latitude)))
            }
            Shape::Class(class, Some(arguments)) => self.nested(true, |this| {
                let given = this.bindings_as(source, *class);
                let pairs = given.iter().zip(arguments.iter());
                pairs.fold(true, |all, ((_, given), wanted)| {
                    all & (rejects_null(*class) && !wanted.is_compound() || this.contains(wanted, given, latitude))
                })
            }),
            Shape::Array(wanted) => {
                let given = self.element_of(source).unwrap_or_else(|| Ty::unspecified(self.unchecked_doubt()));
                // JSpecify's arrays are covariant, which would let a store break what a proof assumes.
                let is_invariant = self.is_strict() && latitude == Latitude::None;
                self.is_subtype(&given, wanted, latitude)
                    & (!is_invariant || self.fits_at(wanted, &given, Some(latitude)))
            }
            Shape::Captured(_, bounds) => bounds.lower.as_ref().is_none_or(|it| self.fits_inside(source, it, latitude)),
            Shape::Intersection(parts) => {
                parts.iter().fold(true, |all, it| all & self.fits_inside(source, it, latitude))
            }
            _ => true,
        }
    }

    fn contains(&mut self, wanted: &Ty, given: &Ty, latitude: Latitude) -> bool {
        let Shape::Wildcard(bounds) = &wanted.shape else {
            return self.is_subtype(given, wanted, latitude) & self.is_subtype(wanted, given, latitude);
        };
        let is_below = bounds.upper.iter().fold(true, |all, it| all & self.is_subtype(given, it, latitude));
        is_below & bounds.lower.as_ref().is_none_or(|it| self.is_subtype(it, given, latitude))
    }

    /// The first type variable whose argument is outside its bounds. The bounds also set the ceilings of unknown
    /// arguments.
    pub fn out_of_bounds(
        &mut self,
        checked: &[(TypeVariable, Ty)],
        all: &[(TypeVariable, Ty)],
    ) -> Option<(TypeVariable, Ty)> {
        let lowered = std::mem::replace(&mut self.unknowns.lowers_ceilings, true);
        let mut first = None;
        for (variable, argument) in
            checked.iter().filter(|it| !matches!(it.1.shape, Shape::Captured(..)) || it.1.unknown.is_some())
        {
            for bound in self.declared_bounds(*variable) {
                if !self.is_subtype(argument, &substitute(bound, all), Latitude::Harmless) {
                    first = first.or_else(|| Some((*variable, argument.clone())));
                }
            }
        }
        self.unknowns.lowers_ceilings = lowered;
        first
    }

    /// Says what is wrong, if a written type has an argument that is not within its bounds.
    pub fn ill_formed(&mut self, ty: &Ty) -> Option<String> {
        let mut fault = None;
        if let Shape::Class(class, Some(_)) = ty.shape {
            let all = self.bindings_as(ty, class);
            fault = self.out_of_bounds(&all, &all).map(|(variable, argument)| self.bound_fault(variable, &argument));
        }
        ty.map_inside(&mut |inner| {
            fault = fault.take().or_else(|| inner.is_compound().then(|| self.ill_formed(inner)).flatten());
            Ty::OPAQUE
        });
        fault
    }

    pub fn bound_fault(&self, variable: TypeVariable, argument: &Ty) -> String {
        let bounds: Vec<String> = self.declared_bounds(variable).iter().map(|it| self.display(it)).collect();
        let (argument, name) = (self.display(argument), self.display(&Ty::variable(variable)));
        format!("the type argument `{argument}` may allow a null that `{name} extends {}` does not", bounds.join(" & "))
    }
}
