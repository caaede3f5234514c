//! Holds a class file against the source that it was compiled from.

use itertools::Itertools;
use jvouch_classfile::{ClassFile, Flags as FileFlags};

use crate::db::Db;
use crate::model::{ClassId, Flags, Origin};

/// The members that only one of a class file and its source has, such as `private static count`.
pub fn differences(db: &dyn Db, compiled: &ClassFile) -> Vec<String> {
    let Some(class) = crate::class(db, ClassId::named(&compiled.name)).filter(|it| it.origin == Origin::Source) else {
        return Vec::new();
    };
    let fields = class.fields.iter().map(|it| (it.flags, it.name.to_string()));
    let methods = class.methods.iter().map(|it| (it.flags, method(&it.name, it.parameters.len())));
    let expected = fields.chain(methods).filter(|(flags, _)| !flags.intersects(Flags::GHOST | Flags::MODEL));
    let expected = expected.map(|(flags, name)| member(MODIFIERS.map(|it| flags.contains(it.1)), &name));

    let fields = compiled.fields.iter().map(|it| (it.flags, it.name.clone()));
    let methods = compiled.methods.iter().filter(|it| it.name != "<clinit>");
    let methods = methods.map(|it| (it.flags, method(&it.name, it.descriptor.parameters.len())));
    let found = fields.chain(methods).filter(|(flags, _)| !flags.contains(FileFlags::SYNTHETIC));
    let found = found.map(|(flags, name)| member(MODIFIERS.map(|it| flags.contains(it.2)), &name));

    let (expected, found) = (expected.counts(), found.counts());
    expected
        .keys()
        .chain(found.keys())
        .filter(|it| expected.get(*it) != found.get(*it))
        .sorted()
        .dedup()
        .cloned()
        .collect()
}

const MODIFIERS: [(&str, Flags, FileFlags); 5] = [
    ("public", Flags::PUBLIC, FileFlags::PUBLIC),
    ("protected", Flags::PROTECTED, FileFlags::PROTECTED),
    ("private", Flags::PRIVATE, FileFlags::PRIVATE),
    ("static", Flags::STATIC, FileFlags::STATIC),
    ("final", Flags::FINAL, FileFlags::FINAL),
];

fn member(has_modifier: [bool; MODIFIERS.len()], name: &str) -> String {
    MODIFIERS.iter().zip(has_modifier).filter(|it| it.1).map(|(modifier, _)| modifier.0).chain([name]).join(" ")
}

/// javac adds parameters to the constructors of enums and inner classes, so those are not counted.
fn method(name: &str, arity: usize) -> String {
    if name == "<init>" { "constructor".into() } else { format!("{name}({})", vec!["_"; arity].join(", ")) }
}
