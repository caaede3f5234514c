//! The members that a class gains: its invariants as methods, ghost state as fields, and model members as code.

use itertools::Itertools;
use jvouch_contracts::{self as contracts, clauses, code_of, contract, invariant_owners, invariants, lineage};
use jvouch_semantics::model::{Class, ClassId, ClassKind, FieldId, Flags, Method, MethodId, Primitive, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field, method, name_span, owners};

use super::Weaver;
use super::contract::{Exits, at_entry};
use crate::java::member_name;
use crate::translate::formulas::{state_method, state_variable};
use crate::translate::members::{field_name, model_method_name, model_root, takes_fields};
use crate::translate::{Outcome, Translator, Value, refuse};

fn fields(declared: &Class) -> impl Iterator<Item = FieldId> {
    (0..declared.fields.len() as u32).map(|index| FieldId { class: declared.id, index })
}

fn modifiers(declared: &Class, is_static: bool) -> &'static str {
    match (is_static, declared.is_interface()) {
        (true, _) => "public static",
        (false, true) => "default",
        (false, false) => "public",
    }
}

impl Weaver<'_> {
    pub(super) fn class(&mut self, id: ClassId) {
        let (Some(declared), Some(node)) = (class(self.db, id), self.class_node(id)) else { return };
        let mut members = self.ghost_fields(declared);
        for member in owners(self.db, id) {
            let Some(code) = code_of(self.db, member.owner) else { continue };
            match member.owner {
                Owner::Method(it) if method(self.db, it).flags.intersects(Flags::MODEL | Flags::IMPLICIT) => {}
                Owner::Method(it) => self.method(it, code),
                Owner::Field(it) if field(self.db, it).flags.contains(Flags::MODEL) => {}
                Owner::Field(it) if field(self.db, it).flags.contains(Flags::GHOST) => {
                    members += &self.ghost_initializer(it, code)
                }
                _ => self.initializer(id, code),
            }
        }
        members += &self.class_clauses(declared);
        members.extend(
            declared
                .methods
                .iter()
                .filter(|it| it.flags.contains(Flags::MODEL))
                .map(|it| self.model_method(declared, it)),
        );
        members += &self.invariant_methods(declared);
        members += &self.implicit_constructor(declared);
        self.add_members(&node, &members);
    }

    fn ghost_storage(&self, declared: &Class, name: &str, ty: &Type, is_static: bool) -> String {
        let translator = self.translator(declared.id, None);
        let (Ok(holder), initial) = (translator.holder(ty), translator.initial_value(ty)) else { return String::new() };
        match (takes_fields(self.db, declared.id), is_static) {
            // With no initializer, it keeps what a superclass's constructor has stored in it.
            (true, _) if ty.is_primitive() || initial == "null" => {
                format!("public transient {}{holder} {name}; ", if is_static { "static " } else { "" })
            }
            (true, _) => {
                format!("public transient {}{holder} {name} = {initial}; ", if is_static { "static " } else { "" })
            }
            (false, true) => format!("public static final {holder}[] {name} = {{{initial}}}; "),
            (false, false) => format!(
                "{} {holder}[] {name}() {{ return ({holder}[]) {}.cell(this, \"{name}\", new {holder}[] {{{initial}}}); }} ",
                modifiers(declared, false),
                self.support
            ),
        }
    }

    fn ghost_fields(&self, declared: &Class) -> String {
        let ghosts = fields(declared).zip(&declared.fields).filter(|(_, it)| it.flags.contains(Flags::GHOST));
        ghosts
            .map(|(id, it)| {
                self.ghost_storage(declared, &field_name(self.db, id), &it.ty, it.flags.contains(Flags::STATIC))
            })
            .collect()
    }

    fn ghost_initializer(&mut self, id: FieldId, code: &MemberCode) -> String {
        let Some(Stmt { kind: StmtKind::Expr(assignment), .. }) = code.block.statements.first() else {
            return String::new();
        };
        if !takes_fields(self.db, id.class) {
            self.skip(assignment.span, "the initializer of a ghost field of an interface or record");
            self.shared.lost.borrow_mut().push(crate::Ghost::Field(id));
            return String::new();
        }
        let code = self.ghost_effect(&mut self.translator(id.class, None), assignment);
        format!("{}{{ {code}}} ", if field(self.db, id).flags.contains(Flags::STATIC) { "static " } else { "" })
    }

    /// A method with the statements that `translate` emits. If they cannot run or give no result, it has no value.
    fn computed(
        &mut self,
        header: String,
        mut translator: Translator,
        span: Option<Span>,
        translate: impl FnOnce(&mut Translator) -> Outcome<()>,
    ) -> String {
        let code = translator.fragment(translate).map(|(fragment, ())| fragment.code()).unwrap_or_else(|reason| {
            span.into_iter().for_each(|span| self.skip(span, &reason));
            String::new()
        });
        let support = &self.support;
        format!(
            "{header} {{ try {{ {code}}} catch (java.lang.Exception $e) {{ throw {support}.rethrow($e); }} throw {support}.UNKNOWN; }} "
        )
    }

    fn model_field(&mut self, declared: &Class, id: FieldId, value: Option<&Expr>) -> String {
        let (model, translator) = (field(self.db, id), self.translator(declared.id, None));
        let Ok(holder) = translator.holder(&model.ty) else { return String::new() };
        let header = format!(
            "{} {holder} {}()",
            modifiers(declared, model.flags.contains(Flags::STATIC)),
            field_name(self.db, id)
        );
        self.computed(header, translator, value.map(|it| it.span), |it| {
            value.map_or(Ok(()), |value| it.give(value, &model.ty))
        })
    }

    fn class_clauses(&mut self, declared: &Class) -> String {
        let mut members = String::new();
        let mut represented = Vec::new();
        for ClassClause { kind, span, .. } in clauses(self.db, declared.id) {
            match kind {
                ClassClauseKind::Define { state, definition } => {
                    if definition.is_none() {
                        members += &self.ghost_storage(
                            declared,
                            &state_variable(*state),
                            &Type::Primitive(Primitive::Boolean),
                            false,
                        );
                    }
                    let header = format!("{} boolean {}()", modifiers(declared, false), state_method(*state));
                    members += &self.computed(header, self.translator(declared.id, None), Some(*span), |it| {
                        let holds = match definition {
                            Some(definition) => it.description(definition)?.text,
                            None => it.ghost_variable(Some("this"), declared.id, &state_variable(*state))?,
                        };
                        it.emit(format!("if (true) return {holds};"));
                        Ok(())
                    });
                }
                ClassClauseKind::Represents { field, value, such_that: false } if !represented.contains(field) => {
                    represented.push(*field);
                    members += &self.model_field(declared, *field, Some(value));
                }
                ClassClauseKind::Represents { .. } => self.skip(*span, "a model field that no expression gives"),
                ClassClauseKind::Axiom(_) => self.skip(*span, "an axiom"),
                ClassClauseKind::Unsupported(name) => self.skip(*span, name),
                _ => {}
            }
        }
        for id in fields(declared)
            .filter(|it| field(self.db, *it).flags.contains(Flags::MODEL) && !represented.contains(it))
            .collect_vec()
        {
            members += &self.model_field(declared, id, None);
        }
        members
    }

    fn model_method(&mut self, declared: &Class, model: &Method) -> String {
        let (db, mut translator) = (self.db, self.translator(declared.id, Some(model.id)));
        let parameters = method(db, model_root(db, model.id)).parameters.iter().enumerate();
        let parameters = parameters.map(|(index, it)| Ok(format!("{} $p{index}", translator.holder(&it.ty)?)));
        let (Ok(parameters), Ok(result)) = (parameters.collect::<Outcome<Vec<_>>>(), translator.holder(&model.result))
        else {
            return String::new();
        };
        if model.is_constructor() || model.result.is_void() {
            return String::new();
        }
        let code = code_of(db, Owner::Method(model.id));
        for (index, parameter) in model.parameters.iter().enumerate() {
            let id = code.and_then(|it| it.parameters.get(index)).map_or(LocalId(index as u32), |it| it.id);
            let value = format!("(({}) $p{index})", translator.holder(&parameter.ty).unwrap_or_default());
            translator.scope.locals.insert(id, Value::of(value, &parameter.ty));
        }
        let header = format!(
            "{} {result} {}({})",
            modifiers(declared, model.is_static()),
            model_method_name(db, model.id),
            parameters.join(", ")
        );
        self.computed(header, translator, name_span(db, Owner::Method(model.id)), |it| match code {
            Some(code) => {
                it.arith = contracts::arithmetic(db, declared.id, Some(model.id)).code;
                code.block.statements.iter().try_for_each(|stmt| it.statement(stmt, &model.result))
            }
            None => defined_by_contract(it, model),
        })
    }

    fn has_static_invariants(&self, id: ClassId) -> bool {
        invariants(self.db, id, true).next().is_some()
    }

    fn invariant_methods(&mut self, declared: &Class) -> String {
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
            // The field is null until the class is initialized, which is as a constructor to its static invariants.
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
        for &owner in lineage(self.db, id) {
            translator.scope = crate::translate::Scope {
                this: Some(owner),
                fields_are_parameters: outer.fields_are_parameters,
                ..Default::default()
            };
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
    fn implicit_constructor(&mut self, declared: &Class) -> String {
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

/// Gives the result of a model method with no body, where a case of its contract has `ensures \result == e`.
fn defined_by_contract(translator: &mut Translator, model: &Method) -> Outcome<()> {
    let cases = contract(translator.db, model.id).cases.iter();
    let definitions =
        cases.filter_map(|case| Some((case, case.ensures().find_map(contracts::defining_value)?))).collect_vec();
    if definitions.is_empty() {
        return refuse("a model method with no body");
    }
    for (case, value) in definitions {
        translator.scope.this = Some(case.owner.class);
        for condition in case.requires() {
            let holds = translator.exact(condition)?;
            translator.emit(format!("if ({holds}) {{"));
        }
        translator.give(value, &model.result)?;
        translator.emit("} ".repeat(case.requires().count()));
    }
    Ok(())
}
