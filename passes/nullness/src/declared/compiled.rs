//! The annotations at each level of a type, as a class file has them.

use jvouch_classfile::ClassFile;
use jvouch_classfile::type_uses::{Holder, Position, Step, TypeUse};
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type, TypeParameter};
use jvouch_semantics::{ClassKey, Db, class, class_path};

use super::{Mark, Written};

pub(crate) fn class_file(db: &dyn Db, id: ClassId) -> Option<&ClassFile> {
    #[salsa::tracked]
    fn parsed_class_file(db: &dyn Db, key: ClassKey) -> Option<ClassFile> {
        class(db, key.id(db)).filter(|it| it.anchor.is_none())?;
        Some(class_path(db).find_class(&key.id(db).0).ok()??.class)
    }
    parsed_class_file(db, id.key(db)).as_ref()
}

/// The nullness annotations of a class file. Their holders are renumbered to count only members that are written in
/// source, as the model does.
#[salsa::tracked(returns(deref))]
fn type_uses(db: &dyn Db, key: ClassKey) -> Vec<TypeUse> {
    let Some(file) = class_file(db, key.id(db)) else { return Vec::new() };
    let renumbered = |found: TypeUse| {
        Mark::of_class(ClassId::named(&found.annotation))?;
        let holder = match found.holder {
            Holder::Class => Holder::Class,
            Holder::Field(at) => {
                Holder::Field(file.written_fields().position(|it| std::ptr::eq(it, &file.fields[at]))?)
            }
            Holder::Method(at) => {
                Holder::Method(file.written_methods().position(|it| std::ptr::eq(it, &file.methods[at]))?)
            }
        };
        Some(TypeUse { holder, ..found })
    };
    file.type_uses().unwrap_or_default().into_iter().filter_map(renumbered).collect()
}

/// A class or member in a class file.
#[derive(Clone, Copy)]
pub(super) struct Compiled<'db> {
    db: &'db dyn Db,
    class: ClassId,
    holder: Holder,
}

impl<'db> Compiled<'db> {
    pub fn class(db: &'db dyn Db, class: ClassId) -> Self {
        Compiled { db, class, holder: Holder::Class }
    }

    pub fn field(db: &'db dyn Db, id: FieldId) -> Self {
        Compiled { db, class: id.class, holder: Holder::Field(id.index as usize) }
    }

    pub fn method(db: &'db dyn Db, id: MethodId) -> Self {
        Compiled { db, class: id.class, holder: Holder::Method(id.index as usize) }
    }

    /// The annotations of a type. `outermost` comes from the model, which also knows the annotations on the
    /// declaration.
    pub fn written(self, position: Position, ty: &Type, outermost: Option<Mark>) -> Written {
        let mut written = Written { mark: outermost, inside: Vec::new() };
        let all = type_uses(self.db, self.class.key(self.db)).iter();
        for found in all.filter(|it| it.holder == self.holder && it.position == position) {
            if let Some(place) = self.follow(&mut written, ty, &found.path) {
                place.mark = place.mark.or(Mark::of_class(ClassId::named(&found.annotation)));
            }
        }
        written
    }

    pub fn bounds(self, parameters: &[TypeParameter]) -> Vec<Vec<Written>> {
        let of_parameter = |(parameter, declared): (u8, &TypeParameter)| {
            let is_interface = |it: ClassId| class(self.db, it).is_some_and(|it| it.is_interface());
            let first = u8::from(declared.bounds[0].class_id().is_some_and(is_interface));
            (first..)
                .zip(&declared.bounds)
                .map(|(bound, ty)| self.written(Position::Bound { parameter, bound }, ty, None))
                .collect()
        };
        (0..=u8::MAX).zip(parameters).map(of_parameter).collect()
    }

    fn follow<'a>(self, written: &'a mut Written, ty: &Type, path: &[Step]) -> Option<&'a mut Written> {
        let inward = path.iter().take_while(|it| **it == Step::Inner).count();
        let Some((step, rest)) = path[inward..].split_first() else { return Some(written) };
        let (index, inner) = match (step, ty) {
            (Step::Element, Type::Array(element)) => (0, &**element),
            (Step::WildcardBound, Type::Wildcard(wildcard)) => (0, wildcard.bound()?),
            (Step::Argument(index), Type::Class(named)) => {
                // A path starts at the outermost class of `Outer<A>.Inner<B>`, and the model at the innermost.
                let outward = |it: &&'db jvouch_semantics::model::Class| {
                    class(self.db, it.outer.filter(|_| it.has_outer_instance)?)
                };
                let levels: Vec<_> = std::iter::successors(class(self.db, named.class), outward).collect();
                let skipped = levels.len().checked_sub(inward + 1)?;
                let index =
                    levels[..skipped].iter().map(|it| it.type_parameters.len()).sum::<usize>() + usize::from(*index);
                (index, named.arguments().get(index)?)
            }
            _ => return None,
        };
        self.follow(written.inside_mut(index), inner, rest)
    }
}
