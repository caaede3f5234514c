//! Types as a user would write them in `@NullMarked` code.

use jvouch_semantics::model::Type;
use jvouch_semantics::{class, display};

use super::*;

impl Types<'_> {
    pub fn display(&self, ty: &Ty) -> String {
        let all =
            |types: &[Ty], separator: &str| types.iter().map(|it| self.display(it)).collect::<Vec<_>>().join(separator);
        let mark = match (self.own_nullness(ty).level, &ty.shape) {
            (Level::Nullable, _) => "@Nullable ",
            (Level::NonNull, Shape::Variable(_))
                if self.upper_bounds(ty).iter().all(|it| self.nullness_of(it).level == Level::Nullable) =>
            {
                "@NonNull "
            }
            _ => "",
        };
        match &ty.shape {
            Shape::Opaque => format!("{mark}Object"),
            Shape::Null => "null".to_owned(),
            Shape::Class(id, _) => {
                let own = class(self.db, *id).map_or(0, |it| it.type_parameters.len()).min(ty.arguments().len());
                let arguments =
                    if own == 0 { String::new() } else { format!("<{}>", all(&ty.arguments()[..own], ", ")) };
                format!("{mark}{}{arguments}", display(self.db, &Type::class(*id)))
            }
            Shape::Array(element) if mark.is_empty() => format!("{}[]", self.display(element)),
            Shape::Array(element) => format!("{} {mark}[]", self.display(element)),
            Shape::Variable(variable) => format!("{mark}{}", display(self.db, &Type::Variable(*variable))),
            Shape::Wildcard(bounds) | Shape::Captured(_, bounds) => {
                match (&bounds.lower, self.display(&bounds.upper[0])) {
                    (Some(lower), _) => format!("{mark}? super {}", self.display(lower)),
                    (None, upper) if upper == "@Nullable Object" => format!("{mark}?"),
                    (None, upper) => format!("{mark}? extends {upper}"),
                }
            }
            Shape::Intersection(parts) => all(parts, " & "),
        }
    }

    /// Says why a value of one type does not fit another below the outermost level.
    pub fn difference(&self, given: &Ty, wanted: &Ty) -> String {
        let [given, wanted] = [given, wanted].map(|it| self.display(&it.with(Nullness::NON_NULL)));
        match given == wanted {
            true => format!(
                "the `{given}` on one side is not `@NullMarked`, so null may get into it where a proof assumes none"
            ),
            false => format!("a `{given}` is no `{wanted}`: they differ in what may be null"),
        }
    }
}
