//! What the typed tree leaves out because it does not change a program's meaning, but which shows in its class files.

use rustc_hash::FxHashMap;

use super::*;

#[derive(Debug, Default)]
pub struct Spelling {
    /// By the span of a static field's use, or of a method's name.
    pub qualifiers: FxHashMap<Span, Qualifier>,
    /// The types of a generic callee's parameters after inference, by the span of its name or of the whole `new`.
    pub parameters: FxHashMap<Span, Vec<Type>>,
    /// The constant fields that gave way to their values, in the order of their spans.
    pub constants: Vec<(Span, FieldId)>,
    /// The variables of patterns that stay in scope after the statement that matches them.
    pub outliving: Vec<LocalId>,
}

/// What stands before a member that needs no receiver, or before `::`.
#[derive(Clone, Debug)]
pub enum Qualifier {
    Type(Type),
    /// `this` or `super`.
    Instance(Expr),
}

impl Typer<'_> {
    pub(super) fn spell(&mut self, note: impl FnOnce(&mut Spelling)) {
        if let Some(spelling) = self.spelling.as_mut().filter(|_| self.env.spec.is_none()) {
            note(spelling);
        }
    }

    pub(super) fn spell_type(&mut self, span: Span, ty: &Type) {
        self.spell(|it| _ = it.qualifiers.insert(span, Qualifier::Type(ty.clone())));
    }

    /// Any other needless receiver stays in the tree.
    pub(super) fn spell_needless_receiver(&mut self, span: Span, receiver: &Expr) {
        if matches!(receiver.kind, ExprKind::This(_)) {
            self.spell(|it| _ = it.qualifiers.insert(span, Qualifier::Instance(receiver.clone())));
        }
    }

    pub(super) fn spell_parameters(&mut self, span: Span, applicable: &calls::Applicable) {
        let declared = &self.types.method(applicable.method).parameters;
        if self.spelling.is_some() && declared.iter().any(|it| it.ty.innermost().is_variable()) {
            let inferred = |it: &Parameter| self.types.resolved(&self.types.substitute(&applicable.view, &it.ty));
            let types = declared.iter().map(inferred).collect();
            self.spell(|it| _ = it.parameters.insert(span, types));
        }
    }
}
