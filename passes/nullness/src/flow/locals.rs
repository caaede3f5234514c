//! Local variables. The flow analysis decides whether one is null, and its declaration gives the nullness of the types
//! inside it.

use jvouch_core::FIRST_TEMPORARY;
use jvouch_semantics::model::{ClassId, Flags, Span, Type};
use jvouch_semantics::syntax;
use jvouch_semantics::tree::{Expr, LocalId, SpecModifiers, Variable};
use jvouch_syntax::SyntaxKind::{Declarator, Param, TypePattern, VarType};
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange};
use rustc_hash::FxHashMap;

use super::Checker;
use super::operands::Given;
use super::state::{EVERYTHING, FILLED, bits_of};
use crate::declared::{Defaults, Mark, Written, annotate};
use crate::types::*;

#[derive(Clone)]
pub(super) struct Local {
    /// Its type. The outermost nullness is ignored, since the flow state holds that.
    pub ty: Ty,
    /// While it holds an array that is not yet filled, the dimension at which the elements are missing. Otherwise 0.
    pub blank: u8,
    /// The state bits that hold for every value assigned to it.
    always: u64,
    /// Whether only its type says that it is not null, so that the prover must be told.
    pub is_known_by_type: bool,
    /// For a lambda: whether it returns true only for an argument that is not null.
    pub rejects_null: bool,
}

/// The variables of the code around a local class, which are effectively final.
#[derive(Default)]
pub(super) struct Captures {
    locals: Vec<(LocalId, Local)>,
    /// What was known of each variable at the point where an anonymous class was instantiated.
    known: FxHashMap<(ClassId, LocalId), u64>,
}

impl Checker<'_> {
    pub(super) fn unspecified(&self, ty: &Type) -> Ty {
        annotate(self.db, ty, Written::blank(), Defaults::all(self.types.unchecked_doubt()))
    }

    /// A type whose nullness is inferred rather than written. The caller sets its outermost nullness.
    pub(super) fn inferred(&mut self, ty: &Type) -> Ty {
        self.unspecified(ty).map_inside(&mut |it| self.types.with_unknowns(it))
    }

    /// A type that the code spells out.
    pub(super) fn spelled(&mut self, ty: &Type, written: &Written, span: Span) -> Ty {
        let declared = annotate(self.db, ty, written, Defaults::MARKED);
        if let Some(fault) = self.types.ill_formed(&declared) {
            self.record.mismatch(span, fault, None);
        }
        if self.types.is_strict() {
            declared.map_inside(&mut |it| self.types.with_inferred_doubts(it))
        } else {
            declared
        }
    }

    /// The innermost node that covers the span.
    pub(super) fn node_at(&self, span: Span) -> Option<SyntaxNode> {
        let (root, range) = (syntax(self.db, span.anchor), TextRange::new(span.start.into(), span.end.into()));
        root.text_range().contains_range(range).then(|| root.covering_element(range).ancestors().next()).flatten()
    }

    /// The variable's written type, or `None` for `var` and for an implicit variable.
    fn declared_type(&mut self, variable: &Variable) -> Option<Ty> {
        if variable.id.0 >= FIRST_TEMPORARY {
            return None;
        }
        if variable.ty.element().is_none() && variable.ty.as_class().is_none_or(|it| it.arguments.is_none()) {
            return Some(self.unspecified(&variable.ty));
        }
        let named = self.node_at(variable.span).filter(|it| matches!(it.kind(), Declarator | Param | TypePattern))?;
        let declaration = if named.kind() == Declarator { named.parent()? } else { named.clone() };
        declaration.ty().filter(|it| it.kind() != VarType)?;
        if !self.is_binding {
            return Some(self.inferred(&variable.ty));
        }
        let outermost = variable.modifiers.contains(SpecModifiers::NULLABLE).then_some(Mark::Nullable);
        Some(self.spelled(&variable.ty, &Written::of_declaration(&declaration, &named, outermost), variable.span))
    }

    fn declare(&mut self, id: LocalId, ty: Ty) {
        let always = self.locals.get(&id).map_or(EVERYTHING, |it| it.always);
        let blank = self.locals.get(&id).map_or(0, |it| it.blank);
        self.locals.insert(id, Local { ty, blank, always, is_known_by_type: false, rejects_null: false });
    }

    /// Declares a variable with no initializer. Java forbids reading it before it is assigned, so anything may be
    /// assumed of it.
    pub(super) fn declare_blank(&mut self, variable: &Variable) {
        let path = self.forget_local(variable.id);
        if variable.ty.is_reference() {
            let ty = self.declared_type(variable).unwrap_or_else(|| self.inferred(&variable.ty));
            self.declare(variable.id, ty);
            self.state.iter_mut().for_each(|it| it.known.add(path, EVERYTHING));
        }
    }

    pub(super) fn declare_parameter(&mut self, variable: &Variable, ty: Ty, is_known_by_type: bool) {
        self.bind(variable, Given::of(ty));
        self.locals.entry(variable.id).and_modify(|it| it.is_known_by_type = is_known_by_type);
    }

    /// Declares a variable with exactly the type of its value.
    pub(super) fn bind(&mut self, variable: &Variable, given: Given) {
        if variable.ty.is_reference() {
            self.declare(variable.id, given.ty.clone());
            self.set(variable.id, &given);
        }
    }

    pub(super) fn define_as(&mut self, variable: &Variable, operand: &Expr) {
        if variable.flags.contains(Flags::GHOST) {
            return;
        }
        match variable.ty.is_reference().then(|| self.declared_type(variable)) {
            Some(Some(ty)) => self.declare(variable.id, ty),
            Some(None) if operand.ty != Type::Null => {
                let (given, original) = (self.value(operand), self.path_of(operand));
                self.bind(variable, given);
                let copy = self.paths.local(variable.id);
                return original.into_iter().for_each(|it| self.note_copy(copy, it));
            }
            Some(None) => self.declare(variable.id, self.unspecified(&variable.ty)),
            None => {}
        }
        self.assign(variable.id, operand);
    }

    pub(super) fn assign(&mut self, id: LocalId, operand: &Expr) {
        if operand.ty == Type::BOOLEAN {
            let outcomes = self.split(operand);
            return self.set_outcomes(id, outcomes);
        }
        let Some(declared) = self.locals.get(&id).map(|it| it.ty.clone()) else { return };
        let (given, original) = (self.value(operand), self.path_of(operand));

        if !self.types.fits_inside(&given.ty, &declared, Latitude::None) {
            self.record.mismatch(operand.span, self.types.difference(&given.ty, &declared), None);
        }
        let nullness = self.types.nullness_as(&given.ty, &declared.shape);
        self.set(
            id,
            &Given { ty: declared.with(nullness), blank: if declared.is_compound() { given.blank } else { 0 } },
        );
        let copy = self.paths.local(id);
        original.into_iter().for_each(|it| self.note_copy(copy, it));
    }

    fn set(&mut self, id: LocalId, given: &Given) {
        let bits = bits_of(self.types.own_nullness(&given.ty)) | if given.blank == 0 { FILLED } else { 0 };
        let path = self.forget_local(id);
        self.state.iter_mut().for_each(|it| it.known.add(path, bits));
        self.locals.entry(id).and_modify(|it| (it.always, it.blank) = (it.always & bits, it.blank.max(given.blank)));
    }

    /// Adds this member's variables to those that the classes in its code may capture.
    pub(super) fn hand_on(&mut self, captures: &mut Captures) {
        for (id, local) in self.locals.iter().filter(|it| it.0.0 < FIRST_TEMPORARY) {
            let path = self.paths.local(*id);
            captures.known.extend(self.made.iter().map(|(class, state)| ((*class, *id), state.known.get(path))));
            if captures.locals.iter().all(|it| it.0 != *id) {
                let ty = local.ty.map_inside(&mut |it| self.types.solved(it));
                let ty = if matches!(ty.shape, Shape::Captured(..)) {
                    self.types.solved(&ty)
                } else {
                    ty.with(Nullness::NON_NULL)
                };
                captures.locals.push((*id, Local { ty, is_known_by_type: true, ..local.clone() }));
            }
        }
    }

    pub(super) fn take_over(&mut self, captures: &Captures) {
        for (id, local) in &captures.locals {
            let mut around = jvouch_core::hierarchy::enclosing_classes(self.db, self.owner.class());
            let known = around.find_map(|it| captures.known.get(&(it, *id))).unwrap_or(&0);
            let path = self.paths.local(*id);
            self.state.iter_mut().for_each(|it| it.known.add(path, local.always | known));
            self.locals.insert(*id, local.clone());
        }
    }
}
