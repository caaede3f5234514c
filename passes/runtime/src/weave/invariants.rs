//! What a class demands of its methods and constructors: invariants, constraints and non-null fields.

use jvouch_contracts::{self as contracts, clauses, contract, invariant_owners, invariants, supertypes};
use jvouch_semantics::model::{Class, ClassId, ClassKind, Flags, MethodId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, method, name_span};

use super::Weaver;
use super::class::{fields, modifiers};
use super::contract::{Exits, at_entry};
use crate::java::member_name;
use crate::translate::{Scope, Translator};

impl Weaver<'_> {
    fn has_static_invariants(&self, id: ClassId) -> bool {
        invariants(self.db, id, true).next().is_some()
    }

    pub(super) fn invariant_methods(&mut self, declared: &Class) -> String {
        let (id, mut members) = (declared.id, String::new());
        let checks = |weaver: &mut Self, owner: ClassId, is_static| -> String {
            let mut translator = weaver.translator(id, None);
            translator.scope.this = Some(owner);
            invariants(weaver.db, owner, is_static)
                .map(|it| weaver.check_with(&mut translator, "invariant", it, " + $when", "null"))
                .collect()
        };
        if !invariant_owners(self.db, id).is_empty() {
            let code: String = invariant_owners(self.db, id).iter().map(|owner| checks(self, *owner, false)).collect();
            members += &format!(
                "{} void {}(java.lang.String $when) {{ {code}}} ",
                modifiers(declared, false),
                member_name("invariant", id)
            );
        }
        if self.has_static_invariants(id) {
            let (code, name) = (checks(self, id, true), member_name("statics", id));
            // The field is null until the class is initialized. Until then the static invariants need not hold, as with
            // an object under construction.
            members +=
                &format!("public static void {name}(java.lang.String $when) {{ if ({name} != null) {{ {code}}} }} ");
            members += &format!("public static final java.lang.Object {name} = new java.lang.Object(); ");
            members += &if declared.is_interface() {
                String::new()
            } else {
                format!("static {{ {name}(\" after initialization\"); }} ")
            };
        }
        members
    }

    /// Adds to a method what its class demands: invariants, constraints, and for a constructor its non-null fields.
    pub(super) fn class_contract(&mut self, translator: &mut Translator, id: MethodId, exits: &mut Exits) {
        let declared = method(self.db, id);
        if contract(self.db, id).is_helper {
            return;
        }
        let mut held = Vec::from_iter(self.has_static_invariants(id.class).then(|| member_name("statics", id.class)));
        if declared.is_constructor() {
            exits.on_return += &self.after_construction(translator, id.class);
        } else if !declared.is_static() && !invariant_owners(self.db, id.class).is_empty() {
            held.push(member_name("invariant", id.class));
        }
        for check in held {
            at_entry(
                translator,
                &if translator.entry_is_late { String::new() } else { format!("{check}(\" on entry\"); ") },
            );
            exits.on_return += &format!("{check}(\" on return\"); ");
            exits.on_throw += &format!("{check}(\" on a throw\"); ");
        }
        let constrains =
            |clause: &ClassClause| !declared.is_constructor() && (clause.is_static || !declared.is_static());
        let constraints = self.inherited_checks(translator, id.class, |clause| match &clause.kind {
            ClassClauseKind::Constraint(condition) if constrains(clause) => Some(condition),
            _ => None,
        });
        exits.on_return += &constraints;
        exits.on_throw += &constraints;
    }

    fn inherited_checks(
        &mut self,
        translator: &mut Translator,
        id: ClassId,
        pick: impl Fn(&ClassClause) -> Option<&Expr>,
    ) -> String {
        let (outer, mut code) = (translator.scope.clone(), String::new());
        for &owner in supertypes(self.db, id) {
            translator.scope =
                Scope { this: Some(owner), fields_are_parameters: outer.fields_are_parameters, ..Default::default() };
            for condition in
                clauses(self.db, owner).iter().filter(|it| it.source != SpecSource::BuiltIn).filter_map(&pick)
            {
                code += &self.check(translator, "invariant", condition);
            }
        }
        translator.scope = outer;
        code
    }

    fn after_construction(&mut self, translator: &mut Translator, id: ClassId) -> String {
        let Some(declared) = class(self.db, id) else { return String::new() };
        let (mut code, is_compact) = (String::new(), translator.scope.fields_are_parameters);
        for (it, written) in
            fields(declared).zip(&declared.fields).filter(|(it, _)| contracts::is_non_null_field(self.db, *it))
        {
            let span = name_span(self.db, Owner::Field(it))
                .filter(|_| !written.flags.intersects(Flags::STATIC | Flags::MODEL | Flags::GHOST));
            let value =
                if is_compact { Ok(written.name.to_string()) } else { translator.field_access(Some("this"), it) };
            if let (Some(span), Ok(value)) = (span, value) {
                let message =
                    self.message(span, "null", &format!("the field `{}` is null after construction", written.name));
                code += &format!("if ({value} == null) {} ", self.violation(&message, "null", ""));
            }
        }
        if !is_compact && !invariant_owners(self.db, id).is_empty() {
            code += &format!("{}(\" after construction\"); ", member_name("invariant", id));
        }
        code + &self.inherited_checks(translator, id, |clause| match &clause.kind {
            ClassClauseKind::Initially(condition) => Some(condition),
            ClassClauseKind::Invariant(condition) if is_compact && !clause.is_static => Some(condition),
            _ => None,
        })
    }

    /// Checks in place of a constructor that is not written: an initializer that runs last, or a compact constructor.
    pub(super) fn implicit_constructor(&mut self, declared: &Class) -> String {
        let mut constructors = declared.methods.iter().filter(|it| it.is_constructor()).peekable();
        if declared.is_interface()
            || constructors.peek().is_some() && !constructors.any(|it| it.flags.contains(Flags::IMPLICIT))
        {
            return String::new();
        }
        let mut translator = self.translator(declared.id, None);
        translator.scope.fields_are_parameters = declared.kind == ClassKind::Record;
        match self.after_construction(&mut translator, declared.id) {
            code if code.is_empty() => code,
            code if declared.kind == ClassKind::Record => format!("public {} {{ {code}}} ", declared.name),
            code => format!("{{ {code}}} "),
        }
    }
}
