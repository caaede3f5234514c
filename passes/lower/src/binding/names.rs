//! The names whose use may give code something to prove. A file that contains none of them is skipped.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, Name};
use jvouch_semantics::{Db, File, FileRole, Verify, all_files, class, classes_in, has_specs, options};
use rustc_hash::FxHashSet;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Demands {
    /// The names of the methods, classes and fields whose users may have something to prove.
    pub called: FxHashSet<Name>,
    /// The classes that declare such a field, and the records with such an accessor, since a pattern calls it
    /// implicitly.
    pub holders: FxHashSet<ClassId>,
    /// The names of the methods whose overriders may have something to prove.
    pub promised: FxHashSet<Name>,
    /// The classes with specs, whose subclasses may inherit some.
    pub classes: FxHashSet<ClassId>,
    pub has_invariants: bool,
    /// Whether some interface has specs that its lambdas must meet.
    pub binds_lambdas: bool,
    /// Whether a method with a precondition may be called without being named: by the JDK, or implicitly by the
    /// language.
    pub has_guarded_callbacks: bool,
}

#[salsa::tracked]
pub(crate) fn demands(db: &dyn Db) -> Demands {
    let mut demands =
        Demands { has_guarded_callbacks: jvouch_effects::has_guarded_local_classes(db), ..Demands::default() };
    for declared in specified_classes(db).iter().filter_map(|it| class(db, *it)) {
        let has_contract = has_class_contract(db, declared.id);
        demands.classes.insert(declared.id);
        demands.has_invariants |= has_contract;
        demands.binds_lambdas |= has_contract && declared.is_interface();
        for member in &declared.methods {
            let called = contract(db, member.id);
            if super::asks_of_caller(db, member.id) || super::may_give_state(db, member.id) {
                // A record pattern calls accessors, and a subclass calls constructors, while naming only the class.
                let is_unnamed = member.is_constructor() || !declared.components.is_empty();
                demands.called.extend([member.name].into_iter().chain(is_unnamed.then_some(declared.name)));
                demands.holders.extend((!declared.components.is_empty()).then_some(declared.id));
            }
            if called.by_user || called.nullness.result {
                demands.promised.insert(member.name);
                demands.binds_lambdas |= declared.is_interface() && !member.is_static();
            }

            demands.has_guarded_callbacks |= guards_callback(db, member.id)
                && (!library_methods_served_by(db, member.id).is_empty() || !called.unguarded.is_empty());
        }
        // An invariant may read the fields that its class inherits, and those of the objects that it holds.
        let holders = if has_contract { classes_read_by_invariants(db, declared.id) } else { Vec::new() };
        for holder in holders.into_iter().chain([declared.id]).filter_map(|it| class(db, it)) {
            for (member, index) in holder.fields.iter().zip(0..) {
                let id = FieldId { class: holder.id, index };
                let is_assignable = !member.flags.contains(Flags::FINAL);
                if is_assignable && is_non_null_field(db, id)
                    || has_contract && (is_assignable || !is_immutable(&member.ty))
                {
                    demands.called.insert(member.name);
                    demands.holders.insert(holder.id);
                }
            }
        }
    }
    demands
}

fn classes_read_by_invariants(db: &dyn Db, id: ClassId) -> Vec<ClassId> {
    let read = jvouch_effects::summary(db, jvouch_effects::Node::Invariants(id)).reads.keys();
    let declaring = read.filter_map(|it| if let HeapField::Declared(field) = it { Some(field.class) } else { None });
    declaring.chain(supertypes(db, id).iter().copied()).filter(|it| !is_in_jdk(db, *it)).collect()
}

/// The classes of the source files with specs, and those that sidecars specify.
fn specified_classes(db: &dyn Db) -> Vec<ClassId> {
    let mut classes = Vec::new();
    for &file in all_files(db) {
        match file.role(db) {
            FileRole::Sidecar(class) | FileRole::DependencySidecar(class) => classes.push(class),
            FileRole::Source if has_specs(db, file) || options(db).verify == Verify::All => {
                classes.extend(classes_in(db, file))
            }
            _ => {}
        }
    }
    let mut next = 0;
    while let Some(id) = classes.get(next).copied() {
        let members = class(db, id).into_iter().flat_map(|it| &it.member_classes).map(|it| it.1);
        classes.extend(members.filter(|it| !classes[next..].contains(it)).collect::<Vec<_>>());
        next += 1;
    }
    classes
}

pub(crate) fn words_of(text: &str) -> impl Iterator<Item = Name> {
    text.split(|it: char| it.is_ascii() && !it.is_alphanumeric() && it != '_' && it != '$')
        .filter_map(Name::from_existing)
}

/// False if the file has no specs, and contains no name that a spec binds. A compile need not type check such a file
/// for proofs.
pub(super) fn may_spell_demand(db: &dyn Db, file: File) -> bool {
    let (demands, text) = (demands(db), file.text(db));
    has_specs(db, file)
        || demands.has_guarded_callbacks
        || demands.binds_lambdas && (text.contains("->") || text.contains("::"))
        // A Unicode escape can spell any name.
        || !demands.called.is_empty() && (text.contains("\\u") || words_of(text).any(|it| demands.called.contains(&it)))
}
