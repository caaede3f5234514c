//! Where a source or a sidecar declares its classes and methods.

use jvouch_semantics::model::{Anchor, ClassId, Flags, MethodId};
use jvouch_semantics::{self as semantics, Db, Declaration, File, FileRole};
use jvouch_syntax::{TextRange, TextSize};

#[derive(Default)]
pub struct Outline {
    pub classes: Vec<(TextRange, ClassId)>,
    pub methods: Vec<(TextRange, MethodId)>,
}

/// The whole text of a declaration.
pub fn anchor_range(db: &dyn Db, anchor: Anchor) -> TextRange {
    semantics::locate(db, semantics::declaration_span(db, anchor)).1
}

impl Outline {
    pub fn of(db: &dyn Db, file: File) -> Outline {
        let here = |declarations: &[Declaration]| {
            let is_written = |anchor| !semantics::is_generated(db, semantics::declaration_span(db, anchor));
            let written = declarations.iter().find(|it| it.anchor.file() == file && is_written(it.anchor));
            written.map(|it| anchor_range(db, it.anchor))
        };
        let mut outline = Outline::default();
        for class in classes(db, file).into_iter().filter_map(|id| semantics::class(db, id)) {
            outline.classes.extend(here(semantics::class_declarations(db, class.id)).map(|range| (range, class.id)));
            for method in class.methods.iter().filter(|method| !method.flags.contains(Flags::IMPLICIT)) {
                outline
                    .methods
                    .extend(here(&semantics::method_declarations(db, method.id)).map(|range| (range, method.id)));
            }
        }
        outline
    }

    /// The classes around an offset, the innermost first.
    pub fn classes_at(&self, offset: TextSize) -> impl Iterator<Item = ClassId> + use<> {
        around(&self.classes, offset).into_iter().map(|(_, class)| class)
    }

    pub fn method_at(&self, offset: TextSize) -> Option<(TextRange, MethodId)> {
        around(&self.methods, offset).first().copied()
    }
}

fn around<T: Copy>(declarations: &[(TextRange, T)], offset: TextSize) -> Vec<(TextRange, T)> {
    let mut found: Vec<_> =
        declarations.iter().copied().filter(|(range, _)| range.contains_inclusive(offset)).collect();
    found.sort_by_key(|(range, _)| range.len());
    found
}

fn classes(db: &dyn Db, file: File) -> Vec<ClassId> {
    let (FileRole::Sidecar(top) | FileRole::DependencySidecar(top) | FileRole::BuiltInSidecar(top)) = file.role(db)
    else {
        return semantics::classes_in(db, file).to_vec();
    };
    let (mut found, mut next) = (vec![top], 0);
    while let Some(&class) = found.get(next) {
        found.extend(semantics::class(db, class).into_iter().flat_map(|it| &it.member_classes).map(|(_, id)| *id));
        next += 1;
    }
    found
}
