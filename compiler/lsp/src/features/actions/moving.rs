//! Moves a method's contract from its source to a sidecar, or back.

use itertools::Itertools;
use jvouch_diagnostics::Source;
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{self as semantics, Declaration, FileRole};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange, TextSize, TokenExt};

use super::{Action, Edit};
use crate::code::{self, Code, Region, anchor_range};
use crate::features::Context;

const INDENT: &str = "    ";

/// Offered on the header of a method that has specs here, and none on the other side.
pub fn move_contract(context: &Context, offset: TextSize) -> Option<Action> {
    let code = &context.code;
    let inside = code.region_at(offset).map_or(offset, |region| region.range.end());
    let (range, id) = code.outline.method_at(inside)?;
    let method = code.node_at(range);
    let (name, regions) = (method.name_token()?, code.header_regions(&method));
    // A comment that the method shares with another member, or that declares it, cannot go.
    let is_foreign = |token: jvouch_syntax::SyntaxToken| {
        let is_inside = regions.iter().any(|region| region.range.contains(token.start()));
        is_inside && !token.kind().is_trivia() && (!range.contains(token.start()) || token == name)
    };
    let is_in_body = method.child(Block).is_some_and(|body| body.text_range().contains(offset));
    if regions.is_empty() || is_in_body || code::tokens(&method.parent()?).any(is_foreign) {
        return None;
    }
    let lines: Vec<_> = regions.iter().flat_map(|region| as_comment(code, region)).collect();
    let mut edits = match other_side(code, &semantics::method_declarations(code.db, id)) {
        Some((other, twin)) => above_twin(code, &method, &other, &twin, &lines)?,
        None if code.file.role(code.db) == FileRole::Source => new_member(context, id.class, &method, lines)?,
        None => return None,
    };
    edits.extend(regions.iter().map(|region| code.removal(region, region.range.start() > name.start())));
    let destination = if code.file.role(code.db).is_sidecar() { "the source" } else { "a sidecar" };
    Some(Action { title: format!("Move the contract of `{}` to {destination}", name.text()), edits })
}

fn as_comment(code: &Code, region: &Region) -> Vec<String> {
    let (text, indentation) = (code.text(region.range), code.indentation(region.range.start()));
    if !region.is_comment {
        return vec![format!("//: {}", crate::features::hover::quote(code.db, code.file, region.range))];
    }
    if let Some(wrapped) = text.strip_prefix("//").filter(|_| jvouch_syntax::marked_dialect(text).is_none()) {
        // Elsewhere the line above may be too short for this one to count as wrapped.
        return vec![format!("// {}{wrapped}", if region.dialect == code::Dialect::Jml { '@' } else { ':' })];
    }
    text.lines().map(|line| line.strip_prefix(indentation).unwrap_or(line).to_owned()).collect()
}

/// The declaration in a user's sidecar if this is the source, and the other way round.
fn other_side<'db>(code: &Code<'db>, declarations: &[Declaration]) -> Option<(Code<'db>, SyntaxNode)> {
    let is_other = |it: &&Declaration| match it.anchor.file().role(code.db) {
        FileRole::Source => code.file.role(code.db).is_sidecar(),
        FileRole::Sidecar(_) => code.file.role(code.db) == FileRole::Source,
        _ => false,
    };
    let anchor = declarations.iter().find(is_other)?.anchor;
    let other = Code::new(code.db, anchor.file());
    let node = other.node_at(anchor_range(code.db, anchor));
    Some((other, node))
}

fn above_twin(
    code: &Code,
    method: &SyntaxNode,
    other: &Code,
    twin: &SyntaxNode,
    lines: &[String],
) -> Option<Vec<Edit>> {
    let names = |method: &SyntaxNode| -> Vec<String> {
        let parameters = method.child(Params).into_iter().flat_map(|it| it.children());
        parameters.filter_map(|it| it.name().map(String::from)).collect()
    };
    let fits = other.header_regions(twin).is_empty() && names(method) == names(twin);
    fits.then(|| missing_imports(code, other, lines).into_iter().chain([other.lines_above(twin, lines)]).collect())
}

/// Declares the method in its class's sidecar, and as much around it as is missing.
fn new_member(context: &Context, class: ClassId, method: &SyntaxNode, mut lines: Vec<String>) -> Option<Vec<Edit>> {
    let code = &context.code;
    let start = method.children().find(|it| it.kind() == TypeParams || it.kind().is_type()).map(|it| it.text_range());
    let header = start.unwrap_or(method.name_token()?.text_range()).cover(method.child(Params)?.text_range());
    let modifier = if method.has_modifier(StaticKw) { "static " } else { "" };
    lines.push(format!("{modifier}{};", code.text(header).split_whitespace().join(" ")));

    let mut class = semantics::class(code.db, class)?;
    for declaration in method.ancestors().skip(2).step_by(2) {
        if let Some((sidecar, twin)) = other_side(code, semantics::class_declarations(code.db, class.id)) {
            return appended(code, &sidecar, &twin, &lines);
        }
        lines = wrapped(code, &declaration, lines)?;
        match class.outer {
            Some(outer) => class = semantics::class(code.db, outer)?,
            None => break,
        }
    }
    let path = context.session.options().project.spec_path.first()?.join(format!("{}.jml", class.id.0));
    let package = code.root.child(PackageDecl).map(|it| it.to_string());
    let parts = [Vec::from_iter(package), needed_imports(code, &lines), lines];
    let text = parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| part.join(code.newline()) + code.newline())
        .join(code.newline());
    (!path.exists()).then(|| vec![(Source::new(path, "").locate(0..0), text)])
}

/// The lines inside a bare copy of a class's header. None for a local or anonymous class, which has no sidecar.
fn wrapped(code: &Code, class: &SyntaxNode, lines: Vec<String>) -> Option<Vec<String>> {
    let is_member = class.kind().is_type_decl() && matches!(class.parent()?.kind(), ClassBody | SourceFile);
    let name = class.name_token().filter(|_| is_member)?.text_range();
    let last = class.child(Params).or_else(|| class.child(TypeParams)).map_or(name, |it| it.text_range());
    let header = TextRange::new(class.tokens().next()?.start(), last.end());
    let opening = format!("{} {{{}", code.text(header), if class.kind() == EnumDecl { " ;" } else { "" });
    Some([opening].into_iter().chain(lines.iter().map(|line| format!("{INDENT}{line}"))).chain(["}".into()]).collect())
}

fn appended(code: &Code, sidecar: &Code, class: &SyntaxNode, lines: &[String]) -> Option<Vec<Edit>> {
    let brace = class.child(ClassBody)?.token(RBrace)?.start();
    let (newline, indentation) = (sidecar.newline(), sidecar.indentation(brace));
    let text: String = lines.iter().map(|line| format!("{newline}{indentation}{INDENT}{line}")).collect();
    let member = sidecar.insertion(brace, format!("{text}{newline}{indentation}"));
    Some(missing_imports(code, sidecar, lines).into_iter().chain([member]).collect())
}

fn needed_imports(code: &Code, lines: &[String]) -> Vec<String> {
    let words: Vec<_> =
        lines.iter().flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let is_needed = |import: &SyntaxNode| {
        let last = import.child(QualifiedName).and_then(|name| name.last_token());
        import.has(Star) || last.is_some_and(|last| words.contains(&last.text()))
    };
    let imports = code.root.children_of(ImportDecl).filter(is_needed);
    imports.map(|it| if it.has(SpecWord) { format!("//@ {it}") } else { it.to_string() }).collect()
}

fn missing_imports(from: &Code, to: &Code, lines: &[String]) -> Option<Edit> {
    let missing: Vec<_> = needed_imports(from, lines).into_iter().filter(|it| !to.source.text.contains(it)).collect();
    let first = to.root.children().find(|it| it.kind() != PackageDecl)?;
    (!missing.is_empty()).then(|| to.lines_above(&first, &missing))
}
