//! Infers the nullness of the type arguments that a call omits. Java's own inference has already fixed their shapes.

use jvouch_semantics::model::TypeVariable;

use super::*;

/// Where a type variable's shape was found, with the most reliable source first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// `T` in a parameter `List<T>`.
    Exact,
    Result,
    /// `T` in a parameter `T` or `List<? extends T>`.
    Bound,
}

type Candidates = Vec<(TypeVariable, Evidence, Ty)>;

impl Types<'_> {
    /// The same shape with an unknown at every level.
    pub fn with_unknowns(&mut self, ty: &Ty) -> Ty {
        let inside = ty.map_inside(&mut |it| self.with_unknowns(it));
        match inside.shape {
            Shape::Wildcard(_) => inside,
            Shape::Null => Ty { unknown: Some(self.unknowns.fresh()), ..Ty::OPAQUE },
            shape => Ty { unknown: Some(self.unknowns.fresh()), ..Ty::new(shape, Nullness::NON_NULL) },
        }
    }

    /// The same levels, with unknowns that pick up the doubt of any value that flows into them.
    pub fn with_inferred_doubts(&mut self, ty: &Ty) -> Ty {
        let inside = ty.map_inside(&mut |it| self.with_inferred_doubts(it));
        if matches!(inside.shape, Shape::Wildcard(_)) || ty.is_unspecified() {
            return inside;
        }
        let unknown = self.unknowns.fresh();
        self.unknowns.lower_ceiling(unknown, ty.nullness.level);
        self.unknowns.raise(unknown, ty.nullness);
        Ty { unknown: Some(unknown), ..Ty::new(inside.shape, Nullness::NON_NULL) }
    }

    /// A library's result type, with unknowns for the classes inside it, so that unmarked code may use them freely.
    pub fn loosened(&mut self, ty: &Ty, keeps_levels: bool) -> Ty {
        ty.map_inside(&mut |inner| {
            let inside = self.loosened(inner, keeps_levels);
            if !matches!(inner.shape, Shape::Class(..) | Shape::Array(_)) || inner.nullness != Nullness::NON_NULL {
                return inside;
            }
            let unknown = self.unknowns.fresh();
            self.unknowns.lower_ceiling(unknown, if keeps_levels { Level::NonNull } else { Level::Nullable });
            Ty { unknown: Some(unknown), ..inside }
        })
    }

    /// The type with each unknown replaced by its value.
    pub fn solved(&self, ty: &Ty) -> Ty {
        match &ty.shape {
            // A capture's name and bounds mean nothing in another body.
            Shape::Captured(_, bounds) => self.solved(&bounds.upper[0]).with(self.nullness_of(ty)),
            _ => ty.map_inside(&mut |it| self.solved(it)).with(self.own_nullness(ty)),
        }
    }

    /// The shape of each variable. Each pair is a declared type and the type that the call has there.
    pub fn shapes_of(&mut self, variables: &[TypeVariable], result: (&Ty, &Ty), arguments: &[(&Ty, &Ty)]) -> Bindings {
        let mut found = Vec::new();
        self.collect(result.0, result.1, Evidence::Result, &mut found);
        for (declared, given) in arguments {
            self.collect(declared, given, Evidence::Bound, &mut found);
        }
        let shape = |variable: &TypeVariable| {
            let of_variable = || found.iter().filter(|it| it.0 == *variable);
            let Some((_, evidence, best)) = of_variable().min_by_key(|it| it.1) else { return (*variable, Ty::OPAQUE) };
            let agrees = |other: &Ty| match (&other.shape, &best.shape) {
                (Shape::Class(one, None), Shape::Class(other, None)) => one == other,
                (one, other) => one == other,
            };
            let is_certain = *evidence != Evidence::Bound || of_variable().all(|it| agrees(&it.2));
            (*variable, if is_certain { best.clone() } else { Ty::OPAQUE })
        };
        variables.iter().map(shape).collect()
    }

    fn collect(&mut self, declared: &Ty, given: &Ty, evidence: Evidence, found: &mut Candidates) {
        match (&declared.shape, &given.shape) {
            (_, Shape::Null | Shape::Opaque) => {}
            (Shape::Wildcard(bounds), _) => {
                let evidence = if evidence == Evidence::Result { evidence } else { Evidence::Bound };
                self.collect(bounds.lower.as_ref().unwrap_or(&bounds.upper[0]), given, evidence, found)
            }
            (_, Shape::Wildcard(bounds)) => {
                self.collect(declared, bounds.lower.as_ref().unwrap_or(&bounds.upper[0]), evidence, found)
            }
            (Shape::Variable(variable), _) => found.push((*variable, evidence, given.clone())),
            (Shape::Array(element), Shape::Array(given)) => self.collect(element, given, evidence, found),
            (Shape::Class(class, Some(arguments)), shape) => {
                let given: Vec<Ty> = match shape {
                    // Only the arguments of a call are captured.
                    Shape::Class(same, Some(given)) if same == class => given.to_vec(),
                    _ => self.bindings_as(given, *class).into_iter().map(|it| it.1).collect(),
                };
                let evidence = if evidence == Evidence::Result { evidence } else { Evidence::Exact };
                arguments
                    .iter()
                    .zip(&given)
                    .for_each(|(declared, given)| self.collect(declared, given, evidence, found));
            }
            _ => {}
        }
    }

    /// Gives the polymorphic places in the types of one call the same unknown.
    pub fn share_unknown(&mut self, ty: &Ty, shared: Unknown) -> Ty {
        if !ty.is_polymorphic {
            return ty.map_inside(&mut |it| self.share_unknown(it, shared));
        }
        let own = self.own_nullness(ty);
        self.unknowns.raise(shared, own);
        Ty { unknown: Some(shared), ..ty.with(Nullness::NON_NULL) }
    }
}
