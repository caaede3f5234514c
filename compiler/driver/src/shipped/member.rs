//! Names for members that sources, sidecars and class files agree on, and what of a member a proof can rely on.

use jvouch_classfile::MemberName;
use jvouch_semantics::model::{ClassId, FieldId, Method, MethodId, Name, Nesting, Origin};
use jvouch_semantics::{self as semantics, Db};
use serde::{Deserialize, Serialize};

pub(crate) const CONSTRUCTORS: &str = "<init>";
pub(crate) const CLASS_INITIALIZER: &str = "<clinit>";
/// The clauses of the class itself, such as its invariants.
pub(crate) const CLASS_CLAUSES: &str = "";
pub(crate) const ALL_MEMBERS: &str = "*";
pub(crate) const TO_STRING: &str = "toString/0";
/// The abstract states that the class declares.
pub(crate) const STATES: &str = "#states";
/// The place of the class among the others: its supertypes, and which subclasses it allows.
pub(crate) const HIERARCHY: &str = "#hierarchy";
/// The supertypes of a class that have specs, which bind the code that uses it.
pub(crate) const SPECIFIED_SUPERTYPES: &str = "#specified-supertypes";
/// As a member of `Object`: every method that code which jvouch has not seen can call.
pub(crate) const LIBRARY_CALLBACKS: &str = "#callbacks";
pub(crate) const OBJECT: &str = "java/lang/Object";

/// A field such as `count`, the methods of one name and arity such as `add/2`, or one of the constants above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Member {
    pub class: ClassId,
    pub name: Name,
}

/// These names are stored in contract resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Aspect {
    /// What its specs ask of the code that uses it, or that it has none.
    Precondition,
    /// All that its specs say, or that it has none.
    Contract,
    /// That it exists, its value if it is a constant, the modifiers of a field, and its annotations of nullness. See also [`HIERARCHY`].
    Declaration,
    /// What the effects pass exported for its top-level class.
    Effects,
    Code,
}

pub(crate) fn key(name: &str, arity: Option<usize>) -> Name {
    match arity {
        // A constructor's descriptor has parameters that nobody wrote.
        Some(arity) if !name.starts_with('<') => Name::from(&format!("{name}/{arity}")),
        _ => Name::from(name),
    }
}

pub(crate) fn key_of(method: &Method) -> Name {
    key(&method.name, Some(method.parameters.len()))
}

impl Member {
    pub fn new(class: ClassId, name: &str) -> Member {
        Member { class, name: Name::from(name) }
    }

    pub fn method(db: &dyn Db, id: MethodId) -> Member {
        Member { class: id.class, name: key_of(semantics::method(db, id)) }
    }

    pub fn field(db: &dyn Db, id: FieldId) -> Member {
        Member { class: id.class, name: semantics::field(db, id).name }
    }

    pub fn compiled(name: &MemberName) -> Member {
        Member { class: ClassId::named(&name.class), name: key(&name.name, name.arity) }
    }

    pub fn methods(self, db: &dyn Db) -> impl Iterator<Item = &Method> {
        let all = semantics::class(db, self.class).into_iter().flat_map(|class| &class.methods);
        all.filter(move |method| self.name.starts_with(method.name.as_str()) && key_of(method) == self.name)
    }

    pub fn as_field(self, db: &dyn Db) -> Option<FieldId> {
        let index = semantics::class(db, self.class)?.fields.iter().position(|field| field.name == self.name)?;
        Some(FieldId { class: self.class, index: index as u32 })
    }
}

impl From<Member> for String {
    fn from(member: Member) -> String {
        format!("{}.{}", member.class.0, member.name)
    }
}

impl TryFrom<String> for Member {
    type Error = String;

    fn try_from(text: String) -> Result<Member, String> {
        let (class, name) = text.rsplit_once('.').ok_or_else(|| format!("{text} names no member"))?;
        Ok(Member::new(ClassId::named(class), name))
    }
}

pub(crate) fn is_in_jdk(db: &dyn Db, class: ClassId) -> bool {
    semantics::class(db, class).is_some_and(|class| class.origin == Origin::Jdk)
}

/// A local class has no name in other builds, nor has a class in it.
pub(crate) fn is_named(db: &dyn Db, class: ClassId) -> bool {
    let classes = std::iter::successors(semantics::class(db, class), |it| semantics::class(db, it.outer?));
    classes.into_iter().all(|it| matches!(it.nesting, Nesting::TopLevel | Nesting::Member))
}

pub(crate) fn with_supertypes(db: &dyn Db, class: ClassId) -> impl Iterator<Item = ClassId> {
    std::iter::once(class).chain(semantics::all_supertypes(db, class).iter().map(|it| it.class))
}

/// A class or member as a programmer writes it.
pub(crate) fn display(class: &str, member: &str) -> String {
    let class = class.replace(['/', '$'], ".");
    match member {
        CLASS_CLAUSES | ALL_MEMBERS | HIERARCHY | SPECIFIED_SUPERTYPES => format!("`{class}`"),
        STATES => format!("the states of `{class}`"),
        LIBRARY_CALLBACKS => "a library".into(),
        CONSTRUCTORS => format!("the constructors of `{class}`"),
        CLASS_INITIALIZER => format!("the static initializers of `{class}`"),
        _ => format!("`{class}.{}`", member.split('/').next().unwrap_or(member)),
    }
}
