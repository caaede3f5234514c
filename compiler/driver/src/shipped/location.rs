//! The parts of the heap that a stored record can name.

use jvouch_semantics::model::{ClassId, Flags, Origin, Type};
use jvouch_semantics::{self as semantics, Db};
use serde::{Deserialize, Serialize};

use super::member::{Member, display, with_supertypes};

/// These names are stored in contract resources.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Location {
    /// This field of every object, or the declared states of a class.
    Field(Member),
    /// The elements of every array of this primitive type, or of `Object` for all the others.
    Elements(String),
    /// What the JDK's objects hold, such as the elements of a list.
    Library,
    /// The contents of the array or JDK object that only this private field refers to.
    Confined(Member),
    Everything,
}

impl Location {
    /// What a value of this type holds other than in fields that a user declared.
    pub fn contents_of(db: &dyn Db, ty: &Type) -> Option<Location> {
        match semantics::erasure(db, ty) {
            Type::Array(element) => {
                Some(Location::Elements(element.as_primitive().map_or("Object", |it| it.keyword()).to_owned()))
            }
            erased => erased.class_id().filter(|id| has_library_state(db, id.key(db))).map(|_| Location::Library),
        }
    }

    /// The location of which a confined one is a part.
    pub fn widened(&self, db: &dyn Db) -> Location {
        let Location::Confined(holder) = self else { return self.clone() };
        let contents = holder.as_field(db).and_then(|id| Location::contents_of(db, &semantics::field(db, id).ty));
        contents.unwrap_or(Location::Everything)
    }

    pub fn display(&self) -> String {
        match self {
            Location::Field(field) => display(&field.class.0, &field.name),
            Location::Elements(kind) => format!("the elements of an array of {kind}"),
            Location::Library => "the contents of a collection or another object of the JDK".into(),
            Location::Confined(holder) => format!("the contents of {}", display(&holder.class.0, &holder.name)),
            Location::Everything => "anything".into(),
        }
    }
}

/// Whether the built-in specs give its instances a state that can change.
#[salsa::tracked(returns(copy))]
fn has_library_state(db: &dyn Db, key: semantics::ClassKey) -> bool {
    let is_state = |flags: Flags| flags.intersects(Flags::GHOST | Flags::MODEL) && !flags.intersects(FIXED);
    let classes = with_supertypes(db, key.id(db)).filter_map(|it| semantics::class(db, it));
    key.id(db) != ClassId::named("java/lang/String")
        && classes.filter(|it| it.origin == Origin::Jdk).any(|it| {
            it.fields.iter().any(|field| is_state(field.flags)) || !semantics::declared_states(db, it.id).is_empty()
        })
}

const FIXED: Flags = Flags::FINAL.union(Flags::STATIC);

pub(crate) fn overlap(db: &dyn Db, one: &Location, other: &Location) -> bool {
    one == other
        || [one, other].contains(&&Location::Everything)
        || one.widened(db) == *other
        || other.widened(db) == *one
}
