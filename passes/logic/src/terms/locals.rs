//! Local variables.

use jvouch_contracts::is_reference;
use jvouch_ir::{Sort, Statement, Term, Variable};
use jvouch_semantics::model::{Anchor, ClassId, Code, Flags, Name, Span, Type};
use jvouch_semantics::tree::{self, LocalId};

use super::Translator;
use crate::emitter::{non_null, null};
use crate::memory::sort_of;
use crate::report::{Obligation, Subject};

#[derive(Clone)]
pub(crate) struct Local {
    /// Whether no other code can reach its object.
    pub is_non_escaping: bool,
    pub name: Name,
    pub ty: Type,
    pub variable: Variable,
    pub is_non_null: bool,
    pub is_temporary: bool,
}

#[derive(Default)]
pub(crate) struct Locals {
    /// The variables that candidate loop invariants may mention.
    pub in_scope: Vec<Local>,
    /// The old value of the target of the `set x += e` that is being translated.
    pub updated: Option<Term>,
    /// The number of iterations that each enclosing loop has completed.
    pub rounds: Vec<Variable>,
    /// The states saved at labels, for `\old(e, label)`.
    pub marks: crate::vocabulary::Map<Span, super::marks::Mark>,
    /// The pattern variables of specs.
    pub in_specs: Vec<(Anchor, LocalId, Term)>,
}

impl Translator<'_> {
    pub(crate) fn declare(&mut self, declared: &tree::Variable) -> Variable {
        let tree::Variable { id, name, ty, .. } = declared.clone();
        let variable = self.variable(&name, sort_of(&ty));
        let is_non_null = declared.modifiers.contains(tree::SpecModifiers::NON_NULL) && is_reference(&ty);
        let is_non_escaping = self.frame.non_escaping.contains(&id);
        let is_temporary = declared.flags.contains(Flags::IMPLICIT);
        let local = Local { name, ty, variable: variable.clone(), is_non_null, is_non_escaping, is_temporary };
        if !is_temporary && self.frame.has_counters && variable.sort == Sort::Int && !is_reference(&local.ty) {
            self.procedure.counters.push(variable.clone());
        }
        self.locals.in_scope.extend((!is_temporary).then(|| local.clone()));
        self.frame.variables.insert(id, local);
        variable
    }

    /// Declares a variable that has any value of its type.
    pub fn declare_blank(&mut self, declared: &tree::Variable) {
        let variable = self.declare(declared);
        self.emit(Statement::Havoc(variable.clone()));
        if !declared.flags.contains(Flags::IMPLICIT) {
            self.assume_valid(&Term::from(&variable), &declared.ty);
        }
    }

    /// Declares a variable, and returns it as a term.
    pub fn declare_with(&mut self, declared: &tree::Variable, value: Term, span: Span) -> Term {
        let variable = self.declare(declared);
        self.assign_local(declared.id, value, span);
        Term::from(&variable)
    }

    /// Returns what [`Self::close_scope`] takes.
    pub fn open_scope(&self) -> usize {
        self.locals.in_scope.len()
    }

    pub fn close_scope(&mut self, opened: usize) {
        self.locals.in_scope.truncate(opened);
    }

    /// The value that an instance of a local class holds for a variable of the code around the class.
    pub(crate) fn captured_by(&mut self, object: &Term, class: ClassId, local: LocalId, ty: &Type) -> Term {
        self.apply(&format!("{} captures {}", class.0, local.0), &[object], sort_of(ty))
    }

    pub fn local(&mut self, id: LocalId, ty: &Type) -> Term {
        if let Some(local) = self.frame.variables.get(&id) {
            return Term::from(&local.variable);
        }
        // This is a captured variable. A local class knows only its type, its nullness if it is a parameter, and the
        // value assumed at the `new`.
        let (class, this) = (self.frame.class, self.frame.this.clone().unwrap_or_else(null));
        let value = self.captured_by(&this, class, id, ty);
        self.assume_valid(&value, ty);
        if is_reference(ty) {
            self.assume(non_null(&this).implies(&value.less(&this)));
        }
        if let tree::Owner::Method(host) = jvouch_semantics::body_owner(self.db, tree::Owner::Initializer(class, 0))
            && jvouch_contracts::contract(self.db, host).nullness.parameters.get(id.0 as usize) == Some(&true)
        {
            self.assume(non_null(&value));
        }
        value
    }

    pub fn assign_local(&mut self, id: LocalId, value: Term, span: Span) {
        let Some(Local { name, ty, variable, is_non_null, is_temporary, .. }) = self.frame.variables.get(&id).cloned()
        else {
            return drop(self.unsupported(span, "this assignment", Sort::Int));
        };
        if is_non_null && self.frame.is_specified && !self.frame.entry_values.contains_key(&id) {
            let message = format!("null may be stored in `{name}`, which is `non_null`");
            self.prove(non_null(&value), Obligation::new(Code::Null, span, message));
        }
        let value = self.storable(value);
        self.set(&variable, value);
        if !is_temporary && !name.ends_with('#') {
            self.show(Subject::Named(name.to_string()), &Term::from(&variable), &ty, span);
        }
    }
}
