//! Classes that a processor changes in an unknown way, and the code and specs that rely on them.
//!
//! Such a class counts as one with a missing supertype, so it may have any member and its uses cause no Java errors.

use jvouch_syntax::{SyntaxKind, TextRange};

use crate::db::{ClassKey, Db, File, processors, source_files};
use crate::declared::{class_declarations, current_syntax, expansion, header, locate, parse};
use crate::model::*;
use crate::tree::*;
use crate::types::Types;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Cause {
    /// Such as "Lombok's `@SuperBuilder` on Order".
    what: String,
    span: Span,
    delegates: bool,
}

fn text_range(db: &dyn Db, anchor: Anchor) -> TextRange {
    locate(db, Span::new(anchor, current_syntax(db, anchor).text_range())).1
}

pub(crate) fn is_unmodelled(db: &dyn Db, class: ClassId, anchor: Anchor) -> bool {
    processors(db).altered.contains_key(&class) || unmodelled_lombok(db, anchor).next().is_some()
}

fn unmodelled_lombok(db: &dyn Db, class: Anchor) -> impl Iterator<Item = &jvouch_lombok::Unmodelled> {
    let all = expansion(db, class.file()).into_iter().flat_map(|it| &it.unmodelled);
    all.filter(move |it| it.classes.contains_range(text_range(db, class)))
}

/// Whether a range of a file lies in a class whose Java errors may be none once Lombok has run.
pub(crate) fn is_in_unmodelled_class(db: &dyn Db, file: File, range: TextRange) -> bool {
    expansion(db, file).is_some_and(|it| it.unmodelled.iter().any(|it| it.classes.contains_range(range)))
}

#[salsa::tracked]
fn own_cause(db: &dyn Db, key: ClassKey) -> Option<Cause> {
    let class = header(db, key.id(db)).filter(|it| it.flags.contains(Flags::UNMODELLED))?;
    let (anchor, name) = (class.anchor?, crate::qualified_name(db, class.id));
    let Some(first) = unmodelled_lombok(db, anchor).next() else {
        let member = processors(db).altered.get(&class.id)?;
        let what = format!("an annotation processor's change to `{member}` in {name}");
        return Some(Cause { what, span: crate::class_name_span(db, class.id)?, delegates: false });
    };
    let delegates = unmodelled_lombok(db, anchor).any(|it| it.delegates);
    Some(Cause { what: format!("{} in {name}", first.what), span: anchor.file().span(first.cause), delegates })
}

/// That of the class or of a supertype.
fn cause<'db>(types: &Types<'db>, class: ClassId) -> Option<&'db Cause> {
    let db = types.db;
    let is_broken = types.class(class).flags.contains(Flags::BROKEN_SUPERTYPE);
    is_broken.then(|| types.ancestry(class).find_map(|it| own_cause(db, it.key(db)).as_ref()))?
}

#[salsa::tracked(returns(copy))]
fn has_unmodelled_classes(db: &dyn Db) -> bool {
    let in_file = |&file: &File| expansion(db, file).is_some_and(|it| !it.unmodelled.is_empty());
    !processors(db).altered.is_empty() || processors(db).lombok.is_some() && source_files(db).iter().any(in_file)
}

/// The first use of an unmodelled class in a part, with what is unknown. `is_typed` says that no error was reported in it.
fn reliance(db: &dyn Db, part: Part, is_typed: bool) -> Option<(Span, String)> {
    let (types, mut found) = (Types::new(db), None);
    part.has_expr(&mut |expr| {
        let owner = match &expr.kind {
            ExprKind::Field { field, .. } => Some(field.class),
            ExprKind::Call(call) => Some(call.method.class),
            ExprKind::New(new) => Some(new.constructor.class),
            _ => None,
        };
        let mut classes = owner.into_iter().chain(types.classes_of(&expr.ty));
        let is_unknown = is_typed && (expr.kind == ExprKind::Error || expr.ty.has_error());
        let what = classes.find_map(|it| cause(&types, it)).map(|it| it.what.clone());
        found = what
            .or(is_unknown.then(|| "a member that only an annotation processor declares".into()))
            .map(|it| (expr.span, it));
        found.is_some()
    });
    found
}

/// The error that keeps a body from being proved, if it lies in an unmodelled class or uses one.
pub(crate) fn fault_of_body(db: &dyn Db, body: &Body) -> Option<Diagnostic> {
    if !has_unmodelled_classes(db) {
        return None;
    }
    let types = Types::new(db);
    let (span, what) = body.members.iter().find_map(|code| {
        let own =
            cause(&types, code.owner.class()).and_then(|it| Some((crate::name_span(db, code.owner)?, it.what.clone())));
        own.or_else(|| {
            code.block.statements.iter().find_map(|it| reliance(db, Part::Stmt(it), body.diagnostics.is_empty()))
        })
    })?;
    Some(Diagnostic::new(Code::Java, span, format!("jvouch does not model {what}")))
}

/// Makes each case of a contract unsupported that names an unmodelled class.
pub(crate) fn refuse_method_specs(db: &dyn Db, specs: &mut MethodSpecs) {
    let is_typed = specs.diagnostics.is_empty();
    for case in specs.cases.iter_mut().filter(|_| has_unmodelled_classes(db)) {
        let mut expressions = case.clauses.iter().flat_map(Clause::expressions);
        if let Some((span, what)) = expressions.find_map(|it| reliance(db, Part::Expr(it), is_typed)) {
            case.clauses = vec![Clause { kind: ClauseKind::Unsupported(what), span }];
        }
    }
}

/// The same for the clauses of a class. An unmodelled class gets such a clause if any spec binds its unknown members.
pub(crate) fn refuse_class_specs(db: &dyn Db, class: &Class, specs: &mut ClassSpecs) {
    if !has_unmodelled_classes(db) {
        return;
    }
    for clause in &mut specs.clauses {
        use ClassClauseKind::*;
        let expressions = match &clause.kind {
            Invariant(value) | Constraint(value) | Initially(value) | Axiom(value) | Represents { value, .. } => {
                vec![value]
            }
            Define { definition, .. } => definition.iter().flat_map(Description::atoms).map(|it| it.0).collect(),
            InGroup { member, .. } => member.expressions(),
            Accessible { locations, .. } => locations.iter().flat_map(Location::expressions).collect(),
            Unsupported(_) => Vec::new(),
        };
        if let Some((_, what)) =
            expressions.into_iter().find_map(|it| reliance(db, Part::Expr(it), specs.diagnostics.is_empty()))
        {
            clause.kind = Unsupported(what);
        }
    }
    let Some(Cause { what, span, delegates }) = own_cause(db, class.id.key(db)).clone() else { return };
    let types = Types::new(db);
    let called =
        class.fields.iter().map(|it| &it.ty).chain(class.methods.iter().map(|it| &it.result)).filter(|_| delegates);
    let mut binding = called.flat_map(|it| types.classes_of(it)).chain([class.id]).flat_map(|it| types.ancestry(it));
    if specs.has_jml || binding.any(|it| has_user_specs(db, it)) {
        specs.clauses.push(ClassClause {
            kind: ClassClauseKind::Unsupported(what),
            is_static: false,
            source: SpecSource::Source,
            span,
        });
    }
}

fn has_user_specs(db: &dyn Db, class: ClassId) -> bool {
    class_declarations(db, class).iter().filter(|it| it.source != SpecSource::BuiltIn).any(|declaration| {
        let written = parse(db, declaration.anchor.file()).root();
        let range = text_range(db, declaration.anchor);
        written
            .descendants_with_tokens()
            .any(|it| it.kind() == SyntaxKind::SpecWord && range.contains_range(it.text_range()))
    })
}
