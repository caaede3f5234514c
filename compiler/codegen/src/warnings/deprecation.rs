//! Uses of what is deprecated, internal to the JDK, or in preview.

use jvouch_classfile::{Constant, ElementValue};
use jvouch_semantics::model::{Anchor, Flags, Origin};

use super::*;
use crate::source::deprecated_tokens;

/// What marks a declaration.
struct Marks<'a> {
    flags: Flags,
    annotations: &'a [ClassId],
    anchor: Option<Anchor>,
}

impl Marks<'_> {
    fn has_annotation(&self) -> bool {
        self.annotations.iter().any(|it| it.0 == "java/lang/Deprecated")
    }
}

impl<'a> Linter<'a> {
    fn marks(&self, class: ClassId, member: Option<Owner>) -> Marks<'a> {
        let (flags, annotations, anchor) = match member {
            Some(Owner::Method(id)) => Some(self.types.method(id)).map(|it| (it.flags, &it.annotations, it.anchor)),
            Some(Owner::Field(id)) => Some(self.types.field(id)).map(|it| (it.flags, &it.annotations, it.anchor)),
            _ => None,
        }
        .unwrap_or_else(|| {
            let class = self.types.class(class);
            (class.flags, &class.annotations, class.anchor)
        });
        Marks { flags, annotations, anchor }
    }

    fn is_tagged(&self, anchor: Anchor) -> bool {
        let db = self.source.db;
        let tagged = deprecated_tokens(db, anchor.file());
        !tagged.is_empty()
            && tagged.contains(&semantics::locate(db, Span { anchor, start: 0, end: 0 }).1.start().into())
    }

    pub(super) fn class_use(&mut self, class: ClassId, span: Span) {
        self.any_use(class, None, span);
        let declared = self.types.class(class);
        let is_internal = ["sun.", "jdk.internal."].iter().any(|it| declared.package.starts_with(it));
        if declared.origin == Origin::Jdk && is_internal && !self.is_in_jdk() {
            self.warn(Lint::Other, span, || {
                format!("{} is internal to the JDK, and a later release may remove it", declared.name)
            });
        }
    }

    pub(super) fn member_use(&mut self, member: Owner, span: Span) {
        self.any_use(member.class(), Some(member), span);
    }

    fn is_in_jdk(&self) -> bool {
        let db = self.source.db;
        semantics::file_module(db, self.source.file).is_some_and(|it| semantics::class_path(db).is_system_module(&it))
    }

    fn any_use(&mut self, class: ClassId, member: Option<Owner>, span: Span) {
        let marks = self.marks(class, member);
        if marks.annotations.iter().any(|it| it.0.starts_with("jdk/internal/") && it.0.contains("PreviewFeature"))
            && !self.is_in_jdk()
        {
            self.refuse(span, "a use of a preview API");
        }
        let is_own = |anchor: Anchor| anchor.file() == self.source.file;
        let is_deprecated = || {
            marks.flags.contains(Flags::DEPRECATED)
                || marks.has_annotation()
                || marks.anchor.is_some_and(|it| self.is_tagged(it))
        };
        if self.types.class(class).anchor.is_some_and(is_own) || !is_deprecated() {
            return;
        }
        let owner = self.types.display_class(class);
        let name = match member {
            Some(Owner::Method(id)) => format!("{} in {owner}", self.types.display_method(self.types.method(id))),
            Some(Owner::Field(id)) => format!("{} in {owner}", self.types.field(id).name),
            _ => owner,
        };
        match self.is_for_removal(class, member, marks.anchor) {
            true => self.warn(Lint::Removal, span, || format!("{name} is deprecated, and is to be removed")),
            false => self.warn(Lint::Deprecation, span, || format!("{name} is deprecated")),
        }
    }

    fn is_for_removal(&self, class: ClassId, member: Option<Owner>, anchor: Option<Anchor>) -> bool {
        let db = self.source.db;
        if let Some(anchor) = anchor {
            let text = annotation_text(&semantics::syntax(db, anchor), "Deprecated").unwrap_or_default();
            return text.split_whitespace().collect::<String>().contains("forRemoval=true");
        }
        let Ok(Some(found)) = semantics::class_path(db).find_class(&class.0) else { return false };
        let annotations = match member {
            Some(Owner::Method(id)) => found.class.written_methods().nth(id.index as usize).map(|it| &it.annotations),
            Some(Owner::Field(id)) => found.class.written_fields().nth(id.index as usize).map(|it| &it.annotations),
            _ => Some(&found.class.annotations),
        };
        let mut elements = annotations
            .into_iter()
            .flatten()
            .filter(|it| it.class == "java/lang/Deprecated")
            .flat_map(|it| &it.elements);
        elements.any(|(name, value)| name == "forRemoval" && *value == ElementValue::Constant(Constant::Int(1)))
    }

    pub(super) fn deprecated_declarations(&mut self, class: &Class) {
        for method in class
            .methods
            .iter()
            .filter(|it| it.anchor.is_some() && !it.flags.intersects(Flags::STATIC | Flags::PRIVATE))
        {
            let may_be_marked = |it: &semantics::model::Method| {
                it.name == method.name && (it.flags.contains(Flags::DEPRECATED) || !it.annotations.is_empty())
            };
            if self
                .types
                .supertypes(class.id)
                .iter()
                .any(|it| self.types.class(it.class).methods.iter().any(may_be_marked))
                && let Some((span, nearest)) = self
                    .name_of(Owner::Method(method.id))
                    .zip(semantics::overridden_methods(self.source.db, method.id).first())
            {
                self.member_use(Owner::Method(*nearest), span);
            }
        }
        if semantics::source_level(self.source.db) < 9 || deprecated_tokens(self.source.db, self.source.file).is_empty()
        {
            return;
        }
        let fields = (0..class.fields.len() as u32)
            .map(|index| Owner::Field(semantics::model::FieldId { class: class.id, index }));
        for member in fields.chain(class.methods.iter().map(|it| Owner::Method(it.id))).map(Some).chain([None]) {
            let marks = self.marks(class.id, member);
            if !marks.has_annotation()
                && marks.anchor.is_some_and(|it| self.is_tagged(it))
                && let Some(span) = member.map_or_else(|| self.name_of_class(class.id), |it| self.name_of(it))
            {
                self.warn(Lint::MissingDeprecatedAnnotation, span, || {
                    "this has a @deprecated tag, but no @Deprecated annotation".into()
                });
            }
        }
    }
}
