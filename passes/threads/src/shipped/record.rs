//! The stored form of what other threads may do to one field.

use itertools::Itertools;
use jvouch_contracts::{ElementKind, HeapField, concurrent_class, is_source};
use jvouch_semantics::model::{ClassId, FieldId, StateId};
use jvouch_semantics::{Db, FieldKey};

use super::{Fact, field_name, field_named};
use crate::guards::Guard;
use crate::locks::{Lock, LockKind};
use crate::paths::{Path, Root, is_reassigned_in_sources};
use crate::sharing::sharing;

const NONE: &str = "-";
const KINDS: [(LockKind, &str); 3] =
    [(LockKind::Monitor, "monitor"), (LockKind::Exclusive, "lock"), (LockKind::Shared, "read")];

/// The sharing of one field, as stored with a class. A race is stored as [`Guard::Nothing`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub of_field: Option<Guard>,
    pub of_content: Option<Guard>,
    pub concurrent: Option<ClassId>,
    pub is_kept_in: bool,
    pub content: Vec<HeapField>,
    pub beyond: Vec<HeapField>,
}

impl Record {
    /// The record of the field according to this build.
    pub fn of(db: &dyn Db, id: FieldId) -> Option<Record> {
        let found = sharing(db, id)?;
        let raced = found.state_races.iter().map(|it| it.0);
        let has_race = found.content_race.is_some() || !found.state_races.is_empty();
        let with_raced = |states: &[HeapField]| states.iter().copied().chain(raced.clone()).sorted().dedup().collect();
        Some(Record {
            of_field: found.of_field.clone(),
            of_content: if has_race { Some(Guard::Nothing) } else { found.of_content.clone() },
            concurrent: crate::concurrent_class_in(db, id),
            is_kept_in: found.is_kept_in,
            content: with_raced(&found.content),
            beyond: if found.is_kept_in { found.beyond.clone() } else { with_raced(&found.beyond) },
        })
    }

    /// Whether a proof that assumed this record allows for all the sharing in `other`.
    pub fn covers(&self, other: &Record) -> bool {
        let allows = |own: &Option<Guard>, other: &Option<Guard>| {
            other.is_none() || own == other || *own == Some(Guard::Nothing)
        };
        allows(&self.of_field, &other.of_field)
            && allows(&self.of_content, &other.of_content)
            && (other.concurrent.is_none() || self.concurrent.is_some())
            && other.content.iter().all(|it| self.content.contains(it))
            && other.beyond.iter().all(|it| self.beyond.contains(it))
    }

    pub fn text(&self, db: &dyn Db) -> String {
        let guard = |it: &Option<Guard>| match it {
            None => NONE.to_owned(),
            Some(Guard::Nothing) => "nothing".to_owned(),
            Some(Guard::Lock(lock)) => format!("own={}", lock_name(db, lock)),
            Some(Guard::Foreign(locks)) => format!("owner={}", locks.iter().map(|it| lock_name(db, it)).join(",")),
        };
        let states = |all: &[HeapField]| {
            [NONE.to_owned()].into_iter().chain(all.iter().map(|it| state_name(db, *it))).sorted().join(",")
        };
        let concurrent = self.concurrent.map_or(NONE.to_owned(), |it| it.0.to_string());
        let kept = if self.is_kept_in { "kept" } else { NONE }.to_owned();
        [guard(&self.of_field), guard(&self.of_content), concurrent, kept, states(&self.content), states(&self.beyond)]
            .join(" ")
    }

    /// Parses a stored record. A guard that cannot be parsed becomes [`Guard::Nothing`].
    pub fn read(db: &dyn Db, words: &[String]) -> Record {
        let word = |at: usize| words.get(at).map_or("", String::as_str);
        let guard = |text: &str| {
            let named = match text.split_once('=') {
                Some(("own", lock)) => lock_named(db, lock).map(Guard::Lock),
                Some((_, all)) => {
                    all.split(',').map(|it| lock_named(db, it)).collect::<Option<_>>().map(Guard::Foreign)
                }
                None => None,
            };
            (text != NONE).then(|| named.unwrap_or(Guard::Nothing))
        };
        let states = |text: &str| text.split(',').filter_map(|it| state_named(db, it)).sorted().collect();
        Record {
            of_field: guard(word(0)),
            of_content: guard(word(1)),
            concurrent: Some(word(2)).filter(|it| *it != NONE).and_then(|it| concurrent_class(db, ClassId::named(it))),
            is_kept_in: word(3) == "kept",
            content: states(word(4)),
            beyond: states(word(5)),
        }
    }

    fn join(self, other: Record) -> Record {
        let guard = |first: Option<Guard>, second: Option<Guard>| match (first, second) {
            (Some(first), Some(second)) if first != second => Some(Guard::Nothing),
            (first, second) => first.or(second),
        };
        let states = |first, second| [first, second].into_iter().flat_map(Vec::into_iter).sorted().dedup().collect();
        Record {
            of_field: guard(self.of_field, other.of_field),
            of_content: guard(self.of_content, other.of_content),
            concurrent: self.concurrent.or(other.concurrent),
            is_kept_in: self.is_kept_in && other.is_kept_in,
            content: states(self.content, other.content),
            beyond: states(self.beyond, other.beyond),
        }
    }
}

/// The combined records of the compiled classes that use the field. A lock that the sources reassign guards nothing.
pub(crate) fn shipped_record(db: &dyn Db, id: FieldId) -> Option<&Record> {
    #[salsa::tracked]
    fn record_query(db: &dyn Db, key: FieldKey) -> Option<Record> {
        let stated = Fact::Shares.about(db, &field_name(db, key.id(db))).iter();
        let mut record = stated.map(|it| Record::read(db, &it.words)).reduce(Record::join)?;
        for guard in [&mut record.of_field, &mut record.of_content].into_iter().flatten() {
            if guard.locks().iter().flat_map(|it| &it.path.fields).any(|it| is_reassigned_in_sources(db, *it)) {
                *guard = Guard::Nothing;
            }
        }
        record.concurrent = record.concurrent.filter(|_| !is_source(db, key.id(db).class));
        Some(record)
    }
    Fact::Shares.is_used(db).then(|| record_query(db, id.key(db)).as_ref()).flatten()
}

pub(super) fn lock_name(db: &dyn Db, lock: &Lock) -> String {
    let root = match lock.path.root {
        Root::Holder => "holder".to_owned(),
        Root::Statics => "statics".to_owned(),
        Root::This(class) => format!("this@{}", class.0),
        Root::Class(class) => format!("class@{}", class.0),
        Root::Local(_) => NONE.to_owned(),
    };
    let kind = KINDS.iter().find(|it| it.0 == lock.kind).map_or(NONE, |it| it.1).to_owned();
    [kind, root].into_iter().chain(lock.path.fields.iter().map(|it| field_name(db, *it))).join(":")
}

pub(super) fn lock_named(db: &dyn Db, name: &str) -> Option<Lock> {
    let mut words = name.split(':');
    let (kind, root) = (words.next()?, words.next()?);
    let root = match root.split_once('@').unwrap_or((root, "")) {
        ("holder", _) => Root::Holder,
        ("statics", _) => Root::Statics,
        ("this", class) => Root::This(ClassId::named(class)),
        ("class", class) => Root::Class(ClassId::named(class)),
        _ => return None,
    };
    let fields = words.map(|it| field_named(db, it)).collect::<Option<_>>()?;
    Some(Lock { path: Path { root, fields }, kind: KINDS.iter().find(|it| it.1 == kind)?.0 })
}

pub(super) fn state_name(db: &dyn Db, state: HeapField) -> String {
    match state {
        HeapField::Declared(id) => field_name(db, id),
        HeapField::State(id) => format!("{}#{}", id.class.0, id.name),
        HeapField::Elements(ElementKind::Primitive(primitive)) => format!("{}[]", primitive.keyword()),
        HeapField::Elements(ElementKind::Reference) => "Object[]".to_owned(),
        HeapField::AllStates | HeapField::Hidden => NONE.to_owned(),
    }
}

pub(crate) fn state_named(db: &dyn Db, name: &str) -> Option<HeapField> {
    let state = |(class, name): (&str, &str)| StateId { class: ClassId::named(class), name: name.into() };
    let mut elements = ElementKind::all().into_iter().map(HeapField::Elements);
    (name.split_once('#').map(state).map(HeapField::State))
        .or_else(|| field_named(db, name).map(HeapField::Declared))
        .or_else(|| elements.find(|it| state_name(db, *it) == name))
}
