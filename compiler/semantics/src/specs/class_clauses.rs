//! The specs of a class: invariants and their kin, states, model fields and data groups.

use jvouch_syntax::{ClauseKind as Word, NodeExt, SyntaxKind, SyntaxNode};

use super::{LOC_SET, SpecContext, clause_kind, find_state, formulas, is_malformed, modifiers, spec, states};
use crate::model::{ClassId, FieldId, Flags, Name, Type};
use crate::tree::{
    ClassClause, ClassClauseKind, ClassSpecs, Expr, ExprKind, Location, LocationKind, SpecExpr, SpecModifiers,
    SpecSource,
};
use crate::typer::Typer;
use crate::{ClassKey, Db, Declaration, Scope};

pub fn class_specs(db: &dyn Db, class: ClassId) -> &ClassSpecs {
    typed_specs(db, class.key(db))
}

#[salsa::tracked]
fn typed_specs(db: &dyn Db, key: ClassKey) -> ClassSpecs {
    let id = key.id(db);
    let Some(class) = crate::class(db, id) else { return ClassSpecs::default() };
    let mut specs = ClassSpecs {
        modifiers: modifiers::class_modifiers(db, id),
        has_jml: crate::has_jml(db, id),
        ..ClassSpecs::default()
    };
    let defaults = SpecModifiers::NULLABLE_BY_DEFAULT | SpecModifiers::NON_NULL_BY_DEFAULT;
    if class.outer.is_none() && !specs.modifiers.intersects(defaults) {
        specs.modifiers |= modifiers::of_annotations(crate::package_annotations(db, class.package)) & defaults;
    }
    for &declaration in crate::class_declarations(db, id) {
        read(db, id, declaration, false, &mut specs, |typer, node| {
            typer.check_spec_modifiers(node);
            Vec::new()
        });
    }
    for &member in crate::spec_members(db, id) {
        let node = crate::syntax(db, member.anchor);
        let is_axiom = node.child(SyntaxKind::Clause).is_some_and(|it| clause_kind(&it) == Some(Word::Axiom));
        let is_static = node.has_modifier(SyntaxKind::StaticKw) || is_axiom;
        let mut callable = None;
        read(db, id, member, is_static, &mut specs, |typer, node| {
            callable = node.child(SyntaxKind::Clause).and_then(|it| typer.callable_list(&it, "callable_by_default"));
            callable.is_none().then(|| typer.class_clause(id, member, node)).into_iter().collect()
        });
        if let Some(list) = callable {
            specs.callable.get_or_insert_default().extend(list);
        }
    }
    for (index, field) in (0..).zip(&class.fields) {
        let field_id = FieldId { class: id, index };
        let declarations = crate::field_declarations(db, field_id);
        let written = modifiers::of_declarations(db, id, &declarations) | modifiers::of_component(db, class, index);
        specs.field_modifiers.push(modifiers::of_annotations(&field.annotations) | written);
        for declaration in declarations {
            read(db, id, declaration, field.flags.contains(Flags::STATIC), &mut specs, |typer, node| {
                typer.field_clauses(field_id, node)
            });
        }
    }
    if specs.field_modifiers.iter().all(SpecModifiers::is_empty) {
        specs.field_modifiers.clear();
    }
    reject_initializer_contracts(db, id, &mut specs);
    crate::processors::refuse_class_specs(db, class, &mut specs);
    specs.diagnostics.dedup();
    specs
}

fn read(
    db: &dyn Db,
    class: ClassId,
    declaration: Declaration,
    is_static: bool,
    specs: &mut ClassSpecs,
    clauses: impl FnOnce(&mut Typer, &SyntaxNode) -> Vec<ClassClauseKind>,
) {
    let node = crate::syntax(db, declaration.anchor);
    let mut typer = Typer::for_spec(db, Scope::in_class(db, class, declaration.anchor, is_static));
    let kinds = typer.in_spec(SpecContext::one_state(), |typer| clauses(typer, &node));
    let (source, span) = (declaration.source, typer.span(&node));
    specs.clauses.extend(kinds.into_iter().map(|kind| ClassClause { kind, is_static, source, span }));
    specs.diagnostics.append(&mut typer.diagnostics);
}

fn reject_initializer_contracts(db: &dyn Db, class: ClassId, specs: &mut ClassSpecs) {
    let initializers =
        crate::owners(db, class).iter().filter(|it| matches!(it.owner, crate::tree::Owner::Initializer(..)));
    for (member, syntax) in initializers.filter_map(|it| Some((it, crate::member_syntax(db, it.owner)?))) {
        let modifiers = syntax.node.and_then(|node| node.child(SyntaxKind::Modifiers));
        if let Some(contract) = modifiers
            .and_then(|it| it.child_where(|kind| matches!(kind, SyntaxKind::Contract | SyntaxKind::StateClause)))
        {
            let kind = ClassClauseKind::Unsupported("the contract of an initializer".into());
            let span = syntax.scope.span(contract.text_range());
            specs.clauses.push(ClassClause { kind, is_static: member.is_static, source: SpecSource::Source, span });
        }
    }
}

impl Typer<'_> {
    /// A clause with an error becomes an invariant with an error in it.
    fn class_clause(&mut self, class: ClassId, member: Declaration, node: &SyntaxNode) -> ClassClauseKind {
        let kind = match node.kind() {
            SyntaxKind::StateDecl => self.state_declaration(class, member, node),
            _ if is_malformed(node) => None,
            SyntaxKind::StateClause => Some(ClassClauseKind::Invariant(self.clause_condition(node))),
            SyntaxKind::Represents if clause_kind(node) == Some(Word::Accessible) => self.dependency(node),
            SyntaxKind::Represents => self.represents(node),
            _ => node.child(SyntaxKind::Clause).map(|clause| self.condition_of_class(&clause)),
        };
        kind.unwrap_or_else(|| ClassClauseKind::Invariant(Expr::error(self.span(node))))
    }

    fn condition_of_class(&mut self, clause: &SyntaxNode) -> ClassClauseKind {
        match clause_kind(clause) {
            Some(Word::Invariant) => ClassClauseKind::Invariant(self.clause_condition(clause)),
            Some(Word::Axiom) => ClassClauseKind::Axiom(self.clause_condition(clause)),
            Some(Word::Initially) => ClassClauseKind::Initially(self.clause_condition(clause)),
            Some(Word::Constraint) => ClassClauseKind::Constraint(
                self.in_spec(SpecContext::default(), |typer| typer.clause_condition(clause)),
            ),
            _ => ClassClauseKind::Unsupported(clause.spec_word().unwrap_or_default().into()),
        }
    }

    fn state_declaration(&mut self, class: ClassId, member: Declaration, node: &SyntaxNode) -> Option<ClassClauseKind> {
        let (db, name, span) = (self.db, Name::from(&node.name()?), self.span(node));
        let states = find_state(db, class, name);
        let definition = states::definitions(db, class.key(db)).iter().find(|it| it.declaration == member);
        let first_of_name = crate::spec_members(db, class).iter().filter(|it| it.source == member.source).find(|it| {
            let other = crate::syntax(db, it.anchor);
            other.kind() == SyntaxKind::StateDecl && other.name().is_some_and(|it| it == name.as_str())
        });
        let setter = definition.and_then(|_| states::setting_supertype(&self.types, class, name));
        let complaint = match setter {
            _ if formulas::built_in_state(&name).is_some() => format!("`{name}` is a built-in state"),
            _ if first_of_name != Some(&member) => format!("the state `{name}` is already defined"),
            _ if states.len() > 1 => format!("this class inherits several states named `{name}`"),
            Some(setter) => format!(
                "the state `{name}` cannot be given a definition, since {} sets it",
                self.types.display_class(setter)
            ),
            None => {
                let Some(definition) = definition else {
                    return Some(ClassClauseKind::Define { state: *states.first()?, definition: None });
                };
                self.diagnostics.extend(definition.diagnostics.iter().cloned());
                let definition = definition.description.clone().filter(|it| self.check_pure_part(it))?;
                return Some(ClassClauseKind::Define { state: *states.first()?, definition: Some(definition) });
            }
        };
        self.spec_error(span, complaint);
        None
    }

    fn designated_field(&mut self, node: &SyntaxNode, needed: Flags, what: &str) -> Option<(FieldId, Type)> {
        let named = self.expr(node);
        match named.kind {
            ExprKind::Field { field, .. } if self.types.field(field).flags.contains(needed) => {
                return Some((field, named.ty));
            }
            ExprKind::Error => {}
            _ => _ = self.spec_error(named.span, format!("expected {what}")),
        }
        None
    }

    fn represents(&mut self, node: &SyntaxNode) -> Option<ClassClauseKind> {
        let (field, ty) = self.designated_field(&node.expr()?, Flags::MODEL, "a model field")?;
        let (first, such_that) =
            (node.exprs().nth(1)?, node.spec_word().is_some() && node.has(SyntaxKind::BackslashWord));
        let value = match node.exprs().nth(2) {
            _ if ty == LOC_SET && !such_that => {
                spec(SpecExpr::Locations(self.frame(node.exprs().skip(1), false)), ty, self.span(&first))
            }
            Some(extra) => self.spec_error(self.span(&extra), "only a `\\locset` is represented by a list"),
            None if such_that => self.query(|typer| typer.condition(&first)),
            None => self.query(|typer| typer.expr_to(&first, &ty)),
        };
        Some(ClassClauseKind::Represents { field, value, such_that })
    }

    fn dependency(&mut self, node: &SyntaxNode) -> Option<ClassClauseKind> {
        let subject = node.expr()?;
        let field = match subject.spec_word() {
            Some("\\inv") => None,
            _ => Some(self.designated_field(&subject, Flags::MODEL, "a model field or `\\inv`")?.0),
        };
        Some(ClassClauseKind::Accessible { field, locations: self.frame(node.exprs().skip(1), false) })
    }

    fn field_clauses(&mut self, field: FieldId, declaration: &SyntaxNode) -> Vec<ClassClauseKind> {
        self.check_spec_modifiers(declaration);
        let mut clauses = Vec::new();
        for clause in
            declaration.children().filter(|it| matches!(it.kind(), SyntaxKind::InClause | SyntaxKind::MapsClause))
        {
            let span = self.span(&clause);
            if is_malformed(&clause) {
                clauses.push(ClassClauseKind::Invariant(Expr::error(span)));
                continue;
            }
            let into = clause.token(SyntaxKind::BackslashWord).map(|it| it.text_range().start());
            let (members, groups): (Vec<_>, Vec<_>) =
                clause.exprs().partition(|it| into.is_some_and(|at| it.text_range().start() < at));
            let members = if into.is_some() {
                self.frame(members.into_iter(), false)
            } else {
                let receiver = (!self.env.scope.is_static).then(|| self.spec_this(span));
                vec![Location { kind: LocationKind::Field { receiver, field }, span }]
            };
            // A static field may join the group of an instance.
            let scope = Scope::in_class(self.db, field.class, self.env.scope.anchor, false);
            let mut names = Typer::for_spec(self.db, scope);
            for (group, _) in groups.iter().filter_map(|it| names.designated_field(it, Flags::empty(), "a data group"))
            {
                clauses.extend(members.iter().map(|member| ClassClauseKind::InGroup { member: member.clone(), group }));
            }
            self.diagnostics.append(&mut names.diagnostics);
        }
        clauses
    }
}
