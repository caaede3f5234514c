//! The facts about threads that are stored with a compiled class, for later builds that depend on it.
//!
//! The facts are one line of the class's effects. Each has a kind, a subject and further words. A class that has nothing
//! to do with threads ships no such line.

mod breaches;
mod export;
mod record;

use jvouch_contracts::is_source;
use jvouch_semantics::model::{ClassId, FieldId, MethodId};
use jvouch_semantics::{Db, class, field, method, shipped_classes, shipped_effects};
use std::collections::BTreeMap;

pub use breaches::{Breach, breaches};
pub use export::export;
pub(crate) use record::{shipped_record, state_named};

/// The index of that line. The lines before it belong to the effects pass.
const LINE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    /// The class declares or uses a shared field, with its [`Record`].
    Shares,
    /// The class's proofs read a shared field, and assumed this [`Record`] of it.
    Knew,
    /// A method hands the parameter at this position to another thread.
    Forks,
    /// The class calls a method, and was compiled knowing that the method forks its argument.
    KnewForks,
    /// A task may call this function method, on any object that a library has been given.
    Runs,
    /// A task may call this method, and so the overriders that later builds add.
    Calls,
    /// A method may start a thread.
    Starts,
    /// A method races on this state of an argument or of its result.
    Races,
    /// A method assumes that its callers hold this lock.
    Needs,
    /// This top-level class may hand out a parallel stream.
    Parallel,
    /// The class may hand out this concurrent collection under a type that is not concurrent.
    Loosens,
}

/// These names are stored in contract resources.
const KINDS: [(Fact, &str); 11] = [
    (Fact::Shares, "shares"),
    (Fact::Knew, "knew"),
    (Fact::Forks, "forks"),
    (Fact::KnewForks, "knew-forks"),
    (Fact::Runs, "runs"),
    (Fact::Calls, "calls"),
    (Fact::Starts, "starts"),
    (Fact::Races, "races"),
    (Fact::Needs, "needs"),
    (Fact::Parallel, "parallel"),
    (Fact::Loosens, "loosens"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    /// The top-level class that ships it.
    pub by: ClassId,
    pub words: Vec<String>,
}

type Statements = BTreeMap<Fact, BTreeMap<String, Vec<Statement>>>;

#[salsa::tracked]
fn statements(db: &dyn Db) -> Statements {
    let mut all = Statements::new();
    for by in shipped_classes(db).into_iter().filter(|it| !is_source(db, *it)) {
        let line = shipped_effects(db, by).and_then(|it| it.lines().nth(LINE));
        for mut words in line.into_iter().flat_map(|it| it.split(';')).map(|it| it.split(' ')) {
            let kind = words.next().and_then(|word| KINDS.iter().find(|it| it.1 == word));
            let Some(((fact, _), subject)) = kind.zip(words.next()) else { continue };
            let statement = Statement { by, words: words.map(str::to_owned).collect() };
            all.entry(*fact).or_default().entry(subject.to_owned()).or_default().push(statement);
        }
    }
    all
}

impl Fact {
    pub fn is_used(self, db: &dyn Db) -> bool {
        statements(db).contains_key(&self)
    }

    pub fn subjects(self, db: &dyn Db) -> impl Iterator<Item = &str> {
        statements(db).get(&self).into_iter().flat_map(|it| it.keys()).map(String::as_str)
    }

    pub fn about<'db>(self, db: &'db dyn Db, subject: &str) -> &'db [Statement] {
        statements(db).get(&self).and_then(|it| it.get(subject)).map_or(&[], Vec::as_slice)
    }

    pub fn about_method(self, db: &dyn Db, id: MethodId) -> &[Statement] {
        if self.is_used(db) { self.about(db, &method_name(db, id)) } else { &[] }
    }

    fn of(self, subject: &str, words: &str) -> String {
        let kind = KINDS.iter().find(|it| it.0 == self).map_or("", |it| it.1);
        format!("{kind} {subject} {words}").trim_end().to_owned()
    }
}

/// Whether any compiled class records facts about threads.
pub(crate) fn has_facts(db: &dyn Db) -> bool {
    !statements(db).is_empty()
}

/// The name that a method's facts are stored under. Overloads with the same number of parameters share it.
fn method_name(db: &dyn Db, id: MethodId) -> String {
    format!("{}.{}/{}", id.class.0, method(db, id).name, method(db, id).parameters.len())
}

fn field_name(db: &dyn Db, id: FieldId) -> String {
    format!("{}.{}", id.class.0, field(db, id).name)
}

fn field_named(db: &dyn Db, name: &str) -> Option<FieldId> {
    let (owner, name) = name.split_once('.')?;
    let owner = class(db, ClassId::named(owner))?;
    Some(FieldId { class: owner.id, index: owner.fields.iter().position(|it| it.name == name)? as u32 })
}
