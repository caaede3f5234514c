//! The type with nullness of each operand, and the facts that the prover is told about it.

use jvouch_core::{FIRST_TEMPORARY, Operands, Stmt};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, FieldId, Type};
use jvouch_semantics::tree::{Conversion, Expr, ExprKind, Part};
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::Checker;
use super::paths::Path;
use super::record::Standing;
use super::state::{FILLED, NOT_NULLABLE, nullness_of};
use crate::declared::{Defaults, Written, annotate, field_type, null_test};
use crate::types::*;
use crate::{Claim, Slot, is_enforced, is_marked};

/// What is known of a value.
#[derive(Clone)]
pub(super) struct Given {
    pub ty: Ty,
    /// For a new array that is not yet filled, the dimension at which the elements are missing. Otherwise 0.
    pub blank: u8,
}

impl Given {
    pub fn of(ty: Ty) -> Given {
        Given { ty, blank: 0 }
    }

    /// Its type, in which missing elements are null.
    pub fn as_it_is(&self) -> Ty {
        if self.blank == 0 { self.ty.clone() } else { self.ty.with_elements(self.blank, Nullness::NULLABLE) }
    }
}

impl Checker<'_> {
    pub(super) fn value(&mut self, operand: &Expr) -> Given {
        Given::of(match &operand.kind {
            _ if !operand.ty.is_reference() => Ty::OPAQUE,
            ExprKind::Null => Ty::new(Shape::Null, Nullness::NULLABLE),
            ExprKind::Constant(_) | ExprKind::ClassLiteral(_) => self.unspecified(&operand.ty).with(Nullness::NON_NULL),
            ExprKind::This(class) => self.this_value(*class),
            ExprKind::Local(id) => {
                let path = self.paths.local(*id);
                let Some((local, state)) = self.locals.get(id).zip(self.state.as_ref()) else {
                    return Given::of(self.unspecified(&operand.ty));
                };
                let bits = state.known.get(path);
                return Given {
                    ty: local.ty.with(nullness_of(bits)),
                    blank: if bits & FILLED == 0 { local.blank } else { 0 },
                };
            }
            ExprKind::Field { receiver, field } => {
                let declared = self.field_as_member(receiver.as_deref(), *field);
                let path = self.path_of(operand);
                if self.is_unset(receiver.as_deref(), *field) {
                    declared.with(Nullness::NULLABLE)
                } else {
                    self.refined(declared, path)
                }
            }
            ExprKind::Element { array, .. } => {
                let array = self.value(array);
                let element = self.types.element_of(&array.ty).unwrap_or_else(|| self.unspecified(&operand.ty));
                return if array.blank == 1 {
                    Given::of(element.with(Nullness::NULLABLE))
                } else {
                    Given { ty: element, blank: array.blank.saturating_sub(1) }
                };
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.choice(condition, [otherwise, then], operand);
            }
            ExprKind::Convert { conversion: Conversion::Cast, operand: source, written } => {
                return self.cast(source, *written, operand);
            }
            _ => self.unspecified(&operand.ty),
        })
    }

    fn this_value(&self, class: ClassId) -> Ty {
        let own = self.types.this_type(class);
        if !own.is_compound()
            || !self.types.is_strict()
            || is_marked(self.db, class, None) && is_enforced(self.db, Slot::Header(class))
        {
            return own;
        }
        own.map_inside(&mut |it| it.with(Nullness { doubt: Doubt::Source, ..it.nullness }))
    }

    /// The type arguments of `class`, as seen in the receiver's type.
    pub(super) fn receiver_bindings(&mut self, receiver: &Expr, class: ClassId) -> Bindings {
        let ty =
            if let ExprKind::This(own) = receiver.kind { self.types.this_type(own) } else { self.value(receiver).ty };
        self.types.bindings_as(&ty, class)
    }

    pub(super) fn field_as_member(&mut self, receiver: Option<&Expr>, id: FieldId) -> Ty {
        let mut declared = field_type(self.db, id, self.types.view).clone();
        if declared.is_compound() && !crate::reliance::binds_in_full(self.db, id.class, self.types.view) {
            declared = self.library_result(&declared);
        }
        match receiver.filter(|_| field(self.db, id).ty.any(&mut Type::is_variable)) {
            Some(receiver) => substitute(&declared, &self.receiver_bindings(receiver, id.class)),
            None => declared,
        }
    }

    pub(super) fn library_result(&mut self, declared: &Ty) -> Ty {
        if self.is_binding && !self.types.is_strict() {
            declared.clone()
        } else {
            self.types.loosened(declared, self.is_binding)
        }
    }

    /// The declared type of a path, with what the flow knows of it.
    pub(super) fn refined(&self, declared: Ty, path: Option<Path>) -> Ty {
        let bits = path.zip(self.state.as_ref()).map_or(0, |(path, state)| state.known.get(path));
        let (known, own) = (nullness_of(bits), self.types.own_nullness(&declared));
        let is_news = bits & NOT_NULLABLE != 0 && (known.level, known.doubt) < (own.level, own.doubt);
        if is_news { declared.with(known) } else { declared }
    }

    /// `arms` are the values for false and for true.
    fn choice(&mut self, condition: &Expr, arms: [&Expr; 2], whole: &Expr) -> Given {
        let (outcomes, before) = (self.split(condition), self.state.clone());
        let mut result = Given::of(self.inferred(&whole.ty).with(Nullness::NON_NULL));
        for (arm, state) in arms.into_iter().zip(outcomes).filter(|it| it.1.is_some()) {
            self.state = state;
            let given = self.value(arm);
            if matches!(whole.ty, Type::Captured(_))
                && matches!(given.ty.shape, Shape::Captured(..))
                && arm.ty == whole.ty
            {
                result.ty.shape = given.ty.shape.clone();
            }
            if !self.types.fits_inside(&given.ty, &result.ty, Latitude::Library) {
                self.record.mismatch(arm.span, self.types.difference(&given.ty, &result.ty), None);
            }
            result.ty.nullness = result.ty.nullness.join(self.types.nullness_as(&given.ty, &result.ty.shape));
            result.blank = result.blank.max(given.blank);
        }
        self.state = before;
        result
    }

    /// A cast keeps the nullness of its operand. What it claims of the types inside is unchecked, as in Java.
    fn cast(&mut self, source: &Expr, is_written: bool, cast: &Expr) -> Given {
        let given = self.value(source);
        let mut ty = self.unspecified(&cast.ty);
        if ty.is_compound() && jvouch_semantics::is_subtype(self.db, &source.ty, &cast.ty) && source.ty != Type::Null {
            return given;
        }
        let node = (is_written && ty.is_compound() && self.is_binding && !self.types.is_strict())
            .then(|| self.node_at(cast.span))
            .flatten();
        if let Some(node) = node.filter(|it| it.kind() == SyntaxKind::CastExpr).and_then(|it| it.ty()) {
            ty = annotate(self.db, &cast.ty, &Written::of_type(&node), Defaults::MARKED);
        }
        if self.types.is_strict()
            && given.ty.is_compound()
            && !self.types.fits_inside(&ty, &given.ty, Latitude::Library)
        {
            self.record.mismatch(
                cast.span,
                "this unchecked cast could let null into a value that a proof takes to hold none".to_owned(),
                None,
            );
        }
        if self.is_marked && !self.types.is_strict() && ty.is_compound() {
            self.record.assume(cast.span, "the elements of `{}` are as its type says: the cast does not check them");
        }
        let mut nullness = self.types.nullness_as(&given.ty, &ty.shape);
        if matches!(ty.shape, Shape::Variable(_))
            && !self.types.is_strict()
            && self.types.own_nullness(&given.ty).level == Level::Parametric
        {
            let may_be_null =
                self.types.nullness_of(&ty.with(Nullness::sure(Level::Parametric))).level == Level::Nullable;
            nullness.level = if may_be_null { nullness.level.min(Level::Parametric) } else { nullness.level };
        }
        // `(T[]) new Object[n]` is how generic code makes an array, which it then manages by itself.
        let is_generic_array = cast.ty.element().is_some_and(Type::is_variable) && !self.types.is_strict();
        Given {
            ty: ty.with(nullness),
            blank: if is_generic_array || cast.ty.element().is_none() { 0 } else { given.blank },
        }
    }

    pub(super) fn standing(&self, ty: &Ty) -> Standing {
        match self.types.nullness_of(ty) {
            Nullness::NON_NULL => Standing::Sure,
            Nullness { level: Level::NonNull, .. } if !self.types.is_strict() => Standing::Trusted,
            _ => Standing::Unknown,
        }
    }

    /// Tells the prover which of the values that a statement reads are not null.
    pub(super) fn note_operands(&mut self, stmt: &Stmt) {
        if !self.record.wants_facts {
            return;
        }
        let written = if let jvouch_core::StmtKind::Write { place, .. } = &stmt.kind { Some(place) } else { None };
        let mut read = Vec::new();
        for operand in stmt.operands().into_iter().filter(|_| !matches!(stmt.kind, jvouch_core::StmtKind::Assert(_))) {
            Part::Expr(operand).has_expr(&mut |it| {
                read.extend(
                    (it.ty.is_reference() && !written.is_some_and(|place| std::ptr::eq(it, place))).then_some(it),
                );
                false
            });
        }
        // The unknowns that this creates must not change how the statement's own unknowns are numbered.
        let site = std::mem::replace(&mut self.types.unknowns.site.1, u32::MAX / 2);
        for operand in read {
            let is_news = match &operand.kind {
                ExprKind::Local(_) | ExprKind::Field { .. } if !self.types.is_strict() => true,
                ExprKind::Local(id) => {
                    id.0 < FIRST_TEMPORARY && self.locals.get(id).is_some_and(|it| it.is_known_by_type)
                }
                ExprKind::Field { field: id, .. } => field(self.db, *id).ty.is_variable(),
                kind => matches!(kind, ExprKind::Element { .. }),
            };
            if is_news {
                let given = self.value(operand);
                self.record.fact(operand, Claim::NonNull, self.standing(&given.ty));
            }
        }
        self.types.unknowns.site.1 = site;
    }

    /// Tells the prover whether an array or a JDK container is free of nulls.
    pub(super) fn note_contents(&mut self, operand: &Expr, given: &Given) {
        let site = self.types.unknowns.site;
        self.types.unknowns.site.1 += u32::MAX / 4;
        let contents = match (&given.ty.shape, operand.ty.element()) {
            (Shape::Class(class, Some(_)), _) => null_test(self.db, *class).and_then(|(test, index)| {
                Some((Claim::Holds(test), self.types.bindings_as(&given.ty, test.class).get(index)?.1.clone()))
            }),
            (_, Some(element)) if element.is_reference() => {
                self.types.element_of(&given.as_it_is()).map(|it| (Claim::Filled(1), it))
            }
            _ => None,
        };
        self.types.unknowns.site = site;
        if let Some((claim, element)) = contents {
            let holds_none = self.standing(&element) != Standing::Unknown;
            self.record.fact(operand, claim, if holds_none { Standing::Sure } else { Standing::Unknown });
        }
    }
}
