//! The members that a class gains: ghost state as fields, and model members as code.

use itertools::Itertools;
use jvouch_contracts::{self as contracts, clauses, code_of, contract};
use jvouch_semantics::model::{Class, ClassId, FieldId, Flags, Method, Primitive, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field, method, name_span, owners};

use super::Weaver;
use crate::translate::formulas::{state_method, state_variable};
use crate::translate::members::{field_name, model_method_name, model_root, takes_fields};
use crate::translate::{Outcome, Translator, Value, refuse};

pub(super) fn fields(declared: &Class) -> impl Iterator<Item = FieldId> {
    (0..declared.fields.len() as u32).map(|index| FieldId { class: declared.id, index })
}

pub(super) fn modifiers(declared: &Class, is_static: bool) -> &'static str {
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
            (true, _) => {
                // With no initializer, it keeps what a superclass's constructor has stored in it.
                let value =
                    if ty.is_primitive() || initial == "null" { String::new() } else { format!(" = {initial}") };
                format!("public transient {}{holder} {name}{value}; ", if is_static { "static " } else { "" })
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

    /// A method with the statements that `translate` emits. If they cannot run or return no result, it throws
    /// `UNKNOWN`.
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
