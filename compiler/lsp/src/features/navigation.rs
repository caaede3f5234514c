//! Definition, references and rename, for the names that specs use.

use jvouch_diagnostics::Location;
use jvouch_driver::Converter;
use jvouch_semantics::model::Flags;
use jvouch_semantics::{self as semantics, Db, File, FileRole};
use jvouch_syntax::SyntaxKind::{self, *};
use jvouch_syntax::{NodeExt, SyntaxToken, TextRange, TokenExt};
use lsp_types as lsp;

use super::{Context, actions};
use crate::code::{self, Code, Symbol};
use crate::protocol;

/// Every use of a symbol in the project's own files.
#[derive(Default)]
struct Uses {
    places: Vec<Location>,
    /// Some lie in a spec or a sidecar, where a general Java server would miss them.
    reach_specs: bool,
    /// A place that spells the name and whose meaning is not known.
    doubtful: Option<Location>,
    /// A use of a method that also overrides one which is not the symbol, and which would keep its name.
    entangled: Option<Location>,
}

pub fn definition(Context { code, .. }: &Context, parameters: lsp::GotoDefinitionParams) -> Option<Vec<lsp::Location>> {
    let token = code.name_at(code.offset(parameters.text_document_position_params.position))?;
    let symbol = code.resolve(&token).filter(|_| is_in_spec(code, &token))?;
    Some(declarations(code.db, symbol).iter().filter_map(protocol::location).collect())
}

pub fn references(Context { code, .. }: &Context, parameters: lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let (_, symbol, uses) = uses_at(code, parameters.text_document_position.position)?;
    let left_out = if parameters.context.include_declaration { Vec::new() } else { declarations(code.db, symbol) };
    Some(uses.places.iter().filter(|place| !left_out.contains(place)).filter_map(protocol::location).collect())
}

pub fn prepare_rename(Context { code, .. }: &Context, at: lsp::TextDocumentPositionParams) -> Option<lsp::Range> {
    let (token, ..) = uses_at(code, at.position).filter(|(_, symbol, _)| !matches!(symbol, Symbol::Class(_)))?;
    Some(code.range(token.text_range()))
}

/// It refuses whatever could change the program's meaning.
pub fn rename(
    Context { code, .. }: &Context,
    parameters: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, String> {
    let Some((_, symbol, uses)) = uses_at(code, parameters.text_document_position.position) else { return Ok(None) };
    let name = parameters.new_name.as_str();
    let is_letter = |letter: char| letter.is_alphabetic() || "_$".contains(letter);
    let is_identifier = name.starts_with(is_letter) && name.chars().all(|it| is_letter(it) || it.is_ascii_digit());
    let is_taken_by_dialect = matches!(symbol, Symbol::State(_)) && super::completion::BUILT_IN_STATES.contains(&name);
    if !is_identifier || name == "_" || SyntaxKind::from_keyword(name).is_some() || is_taken_by_dialect {
        return Err(format!("`{name}` cannot be a name"));
    } else if !is_renamable(code.db, symbol) {
        return Err("jvouch renames the variables, methods and states that this project declares".into());
    } else if let Some(place) = uses.doubtful {
        return Err(format!("{}:{} may or may not mean it", place.source.path, place.start().line));
    } else if let Some(place) = uses.entangled {
        return Err(format!("the method at {}:{} overrides another as well", place.source.path, place.start().line));
    } else if would_clash(code.db, symbol, &uses.places, name) {
        return Err(format!("`{name}` is in use there already"));
    }
    Ok(Some(actions::workspace_edit(uses.places.into_iter().map(|place| (place, name.to_owned())).collect())))
}

fn is_in_spec(code: &Code, token: &SyntaxToken) -> bool {
    code.region_at(token.start()).is_some() || code.file.role(code.db).is_sidecar()
}

fn is_editable(db: &dyn Db, file: File) -> bool {
    matches!(file.role(db), FileRole::Source | FileRole::Sidecar(_))
}

fn declarations(db: &dyn Db, symbol: Symbol) -> Vec<Location> {
    let locate = |(file, range): (File, TextRange)| Converter::default().source(db, file).locate(range.into());
    symbol.declarations(db).into_iter().map(locate).collect()
}

fn uses_at(code: &Code, position: lsp::Position) -> Option<(SyntaxToken, Symbol, Uses)> {
    let (db, token) = (code.db, code.name_at(code.offset(position))?);
    let symbol = code.resolve(&token).filter(|&symbol| symbol != Symbol::Length)?;
    let mut uses = Uses::default();
    let may_use = |&file: &File| match symbol {
        Symbol::Local(..) => file == code.file,
        _ => is_editable(db, file) && file.text(db).contains(token.text()),
    };
    for code in semantics::all_files(db).iter().copied().filter(may_use).map(|file| Code::new(db, file)) {
        for other in code::tokens(&code.root).filter(|it| it.kind() == Ident && it.identifier() == token.identifier()) {
            match code.resolve(&other) {
                Some(found) if found.is_same(symbol, db) => {
                    uses.places.push(code.location(other.text_range()));
                    uses.reach_specs |= is_in_spec(&code, &other);
                    if overrides_another(db, found, symbol) {
                        uses.entangled = uses.places.last().cloned();
                    }
                }
                None if may_mean(&other, symbol) => uses.doubtful = Some(code.location(other.text_range())),
                _ => {}
            }
        }
    }
    uses.reach_specs.then_some((token, symbol, uses))
}

fn overrides_another(db: &dyn Db, found: Symbol, symbol: Symbol) -> bool {
    let Symbol::Method(id) = found else { return false };
    semantics::overridden_methods(db, id).iter().any(|&above| !Symbol::Method(above).is_same(symbol, db))
}

/// Whether a name that does not resolve stands where this symbol could.
fn may_mean(token: &SyntaxToken, symbol: Symbol) -> bool {
    let Some(parent) = token.parent() else { return false };
    let above = parent.parent();
    let is_imported = above.as_ref().is_some_and(|it| it.kind() == ImportDecl && it.has(StaticKw));
    let may_be_package = above.is_some_and(|it| matches!(it.kind(), FieldExpr | CallExpr));
    match symbol {
        Symbol::Field(_) => {
            is_imported || parent.kind() == Error || matches!(parent.kind(), NameExpr | FieldExpr) && !may_be_package
        }
        Symbol::Method(_) => is_imported || matches!(parent.kind(), CallExpr | MethodRef | AnnotationArg | Error),
        Symbol::State(_) => matches!(parent.kind(), StateAtom | Error),
        _ => false,
    }
}

fn is_renamable(db: &dyn Db, symbol: Symbol) -> bool {
    let is_ours = |symbol: Symbol, flags: Flags| {
        let is_of_spec = flags.intersects(Flags::GHOST | Flags::MODEL);
        let fits = |&(file, _): &(File, _)| file.role(db) == FileRole::Source || is_of_spec && is_editable(db, file);
        !flags.contains(Flags::IMPLICIT) && symbol.declarations(db).first().is_some_and(fits)
    };
    match symbol {
        Symbol::Local(..) | Symbol::Parameter(..) => true,
        Symbol::State(_) => is_ours(symbol, Flags::GHOST),
        Symbol::Field(field) => is_ours(symbol, semantics::field(db, field).flags),
        Symbol::Method(id) => {
            let mut family =
                semantics::overridden_methods(db, id).iter().chain([&id]).map(|&it| semantics::method(db, it));
            family.all(|method| !method.is_constructor() && is_ours(Symbol::Method(method.id), method.flags))
        }
        Symbol::Class(_) | Symbol::Length => false,
    }
}

/// Whether the new name is spelled near a use: in the same method for a variable, in the same file for a member.
fn would_clash(db: &dyn Db, symbol: Symbol, places: &[Location], name: &str) -> bool {
    let clashes_in = |code: Code| {
        let is_near = |token: &SyntaxToken| match (symbol, code.outline.method_at(token.start())) {
            (Symbol::Local(..) | Symbol::Parameter(..), Some((method, _))) => {
                let method = std::ops::Range::<usize>::from(method);
                places.iter().any(|place| place.source.path == code.source.path && method.contains(&place.range.start))
            }
            (Symbol::Parameter(..), None) => false,
            _ => true,
        };
        code::tokens(&code.root).any(|token| token.kind() == Ident && token.identifier() == name && is_near(&token))
    };
    let files = semantics::all_files(db).iter().filter(|file| places.iter().any(|it| it.source.path == *file.path(db)));
    files.map(|&file| Code::new(db, file)).any(clashes_in)
}
