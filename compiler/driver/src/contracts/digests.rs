//! What each thing that a proof can rely on is like in this build.

use super::code::has_specs;
use crate::shipped::Memo;
use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8PathBuf;
use itertools::Itertools;
use jvouch_classfile::CodeOutline;
use jvouch_semantics::model::{Class, ClassId, ClassKind, Constant, Flags};
use jvouch_semantics::{self as semantics, Database, File, FileRole};

use super::top_level::{self, TopLevel};
use crate::libraries::Libraries;
use crate::session::passes;
use crate::shipped::member::{ALL_MEMBERS, Aspect, HIERARCHY, Member, OBJECT, SPECIFIED_SUPERTYPES, with_supertypes};
use crate::shipped::resource::{Shipped, short};
use crate::shipped::spec_digests::{self, SpecDigests};

/// Where javac has put each class of the sources, by its binary name. Empty if javac has not run.
pub(crate) type ClassFiles = BTreeMap<String, Utf8PathBuf>;

/// The classes of a build: its sources, which hide compiled classes of the same names, and its libraries.
pub(crate) struct Digests<'a> {
    pub sources: &'a TopLevel,
    pub class_files: &'a ClassFiles,
    pub libraries: &'a Libraries,
    of_sources: Memo,
}

impl<'a> Digests<'a> {
    pub fn new(sources: &'a TopLevel, class_files: &'a ClassFiles, libraries: &'a Libraries) -> Digests<'a> {
        Digests { sources, class_files, libraries, of_sources: Memo::default() }
    }

    /// The resource that came with a compiled class, even if a source now replaces that class.
    pub fn shipped(&self, class: &str) -> Option<(&'a String, &'a Shipped)> {
        top_level::candidates(class).find_map(|name| self.libraries.contracts.get_key_value(name))
    }

    /// The top-level classes with a resource that no source replaces.
    pub fn compiled(&self) -> impl Iterator<Item = (&'a String, &'a Shipped)> {
        self.libraries.contracts.iter().filter(|(class, _)| self.sources.around(class).is_none())
    }

    /// That around a class of the sources, or around one that jvouch compiled.
    pub fn top_level(&self, class: ClassId) -> Option<&'a str> {
        self.sources.around(&class.0).map(|(top, _)| top).or_else(|| Some(self.shipped(&class.0)?.0.as_str()))
    }

    /// Whether a digest that was recorded is still right. It is if this build does not see the class at all.
    pub fn holds(&self, db: &Database, class: &str, member: &str, aspect: Aspect, recorded: &str) -> bool {
        let is_absent =
            || self.sources.around(class).is_none() && self.libraries.class_path.container_of(class).is_none();
        self.digest(db, class, member, aspect).is_none_or(|present| present == recorded)
            || (aspect == Aspect::Code && self.source_digest(db, class).as_deref() == Some(recorded))
            || is_absent()
    }

    /// None if it cannot be told.
    pub fn digest(&self, db: &Database, class: &str, member: &str, aspect: Aspect) -> Option<String> {
        Some(match aspect {
            Aspect::Precondition | Aspect::Contract => self.specs(db, class).digest(class, member, aspect),
            Aspect::Declaration => declaration_digest(db, Member::new(ClassId::named(class), member))?,
            Aspect::Effects => self.effects(db, class),
            Aspect::Code => match &*self.outline(db, class) {
                Some(outline) if member == ALL_MEMBERS => short(outline.digest),
                Some(outline) => {
                    let own = outline.members.iter().filter(|it| Member::compiled(&it.name).name == member);
                    let digests = own.map(|it| *it.digest.as_bytes()).sorted().collect_vec();
                    if digests.is_empty() { String::new() } else { short(blake3::hash(digests.as_flattened())) }
                }
                // Until javac has compiled a source, its whole text stands for its code.
                None => self.source_digest(db, class).unwrap_or_default(),
            },
        })
    }

    pub fn specs(&self, db: &Database, class: &str) -> Arc<SpecDigests> {
        match self.sources.around(class) {
            Some((top, file)) => self.of_sources.specs.get(top.to_owned(), || {
                SpecDigests::of(top, &sidecars(db, top, file), semantics::options(db).nullable_by_default)
            }),
            None => self.shipped_specs(class),
        }
    }

    pub fn shipped_specs(&self, class: &str) -> Arc<SpecDigests> {
        let Some((top, Shipped { contract, .. })) = self.shipped(class) else { return Arc::default() };
        let compute = || SpecDigests::of(top, &contract.sidecars, contract.nullable_by_default);
        self.libraries.memo.specs.get(top.clone(), compute)
    }

    fn effects(&self, db: &Database, class: &str) -> String {
        let digest = |effects: &str| short(blake3::hash(effects.as_bytes()));
        let found = match (self.sources.around(class), self.shipped(class)) {
            (Some((top, _)), _) => {
                self.of_sources.effects.get(top.into(), || digest(&passes::exported_effects(db, ClassId::named(top))))
            }
            (None, Some((top, it))) => self.libraries.memo.effects.get(top.clone(), || digest(&it.contract.effects)),
            (None, None) => Arc::default(),
        };
        found.to_string()
    }

    /// For a source that javac has not compiled, an earlier class file serves if it was made from the same text.
    pub fn outline(&self, db: &Database, class: &str) -> Arc<Option<CodeOutline>> {
        if let Some(file) = self.class_files.get(class) {
            return self.of_sources.outlines.get(class.into(), || CodeOutline::parse(&std::fs::read(file).ok()?).ok());
        }
        let is_made_from = |file| {
            self.shipped(class).is_some_and(|(_, it)| !it.is_altered && it.contract.source == source_digest(db, file))
        };
        if self.sources.around(class).is_some_and(|(_, file)| !is_made_from(file)) {
            return Arc::default();
        }
        self.libraries.memo.outlines.get(class.into(), || {
            let class_path = &self.libraries.class_path;
            CodeOutline::parse(&class_path.read(class_path.container_of(class)?, &format!("{class}.class")).ok()??).ok()
        })
    }

    fn source_digest(&self, db: &Database, class: &str) -> Option<String> {
        match self.sources.around(class) {
            Some((_, file)) => Some(source_digest(db, file)),
            None => self.shipped(class).filter(|(_, it)| !it.is_altered).map(|(_, it)| it.contract.source.clone()),
        }
    }
}

/// The specs of a top-level class of the sources, as it ships them.
pub(super) fn sidecars(db: &Database, class: &str, source: File) -> Vec<String> {
    let role = FileRole::Sidecar(ClassId::named(class));
    let of_user = semantics::all_files(db).iter().copied().filter(|file| file.role(db) == role);
    let specified = std::iter::once(source).chain(of_user).filter(|&file| semantics::parse(db, file).has_specs);
    specified.map(|file| jvouch_syntax::render_sidecar(semantics::expanded_parse(db, file))).collect()
}

#[salsa::tracked(returns(clone))]
pub(super) fn source_digest(db: &dyn semantics::Db, file: File) -> String {
    let mut digest = blake3::Hasher::new();
    for token in spec_digests::tokens(&semantics::parse(db, file).root()) {
        digest.update(token.text().as_bytes()).update(b" ");
    }
    short(digest.finalize())
}

/// Empty if the member is no constant and says nothing of null.
pub(super) fn declaration_digest(db: &Database, member: Member) -> Option<String> {
    let (class, field) = (semantics::class(db, member.class)?, member.as_field(db));
    if member.name == HIERARCHY {
        return Some(hierarchy_digest(class));
    }
    if member.name == SPECIFIED_SUPERTYPES {
        let specified = with_supertypes(db, member.class).skip(1).filter(|&it| has_specs(db, it));
        return Some(specified.map(|it| it.0.as_str()).sorted().join(" "));
    }
    let mut places = vec![&class.annotations];
    places.extend(field.map(|id| &semantics::field(db, id).annotations));
    for method in member.methods(db) {
        places.extend([&method.annotations].into_iter().chain(method.parameters.iter().map(|it| &it.annotations)));
    }
    let of_nullness = |(place, all): (usize, &Vec<ClassId>)| {
        all.iter().filter(|it| it.0.to_lowercase().contains("null")).map(|it| format!("{place} {} ", it.0)).join("")
    };
    let constant: Option<Constant> = field.and_then(|id| semantics::constant_value(db, id));
    let modifiers = field.map(|id| semantics::field(db, id).flags & (Flags::FINAL | Flags::VOLATILE | Flags::STATIC));
    let kind =
        modifiers.map(|it| format!("field {}", it.bits())).or(member.methods(db).next().map(|_| "method".into()));
    let text = places
        .into_iter()
        .enumerate()
        .map(of_nullness)
        .chain(constant.map(|it| format!("{it:?}")))
        .chain(kind)
        .join("");
    Some(if text.is_empty() { text } else { short(blake3::hash(text.as_bytes())) })
}

/// The same for a source and for its class file, in which an enum permits the bodies of its constants.
fn hierarchy_digest(class: &Class) -> String {
    let above = class.superclass.iter().chain(&class.interfaces).map(|it| it.class.0.as_str());
    let above = above.filter(|it| *it != OBJECT).sorted().join(" ");
    let below = match class.kind {
        ClassKind::Enum => {
            class.fields.iter().filter(|it| it.flags.contains(Flags::ENUM_CONSTANT)).map(|it| it.name).join(" ")
        }
        _ if class.flags.contains(Flags::FINAL) => "final".into(),
        _ => class.permitted.iter().map(|it| it.0.as_str()).sorted().join(" "),
    };
    short(blake3::hash(format!("{}; {above}; {below}", class.is_interface()).as_bytes()))
}
