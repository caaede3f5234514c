//! Writing proposals into sources and sidecars. Text is only ever inserted.

mod sidecar;

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use jvouch_contracts::outermost;
use jvouch_semantics::model::{Anchor, ClassId, Span};
use jvouch_semantics::{Db, class, declaration_span, has_jml, is_generated, locate, parse, syntax};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TextSize};

use crate::proposal::{ClauseId, Proposal, Role};

/// A class's first JML comment would make its references non-null by default. This modifier prevents that.
pub const NULLABLE_MODIFIER: &str = "nullable_by_default";

/// Whole files, by path.
pub type Texts = BTreeMap<Utf8PathBuf, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Source,
    /// A folder of the spec path.
    Sidecars(Utf8PathBuf),
}

/// Where a proposal goes, as found before any text was changed.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// The offset of the method, or of the class's first member.
    offset: usize,
    loops: Vec<usize>,
    /// The offset of the top-level class, if it has no JML yet.
    nullable_at: Option<usize>,
    stub: sidecar::Stub,
}

/// Where text goes that is to precede a declaration. If that starts in a spec comment, it is the comment's start.
fn start_of(db: &dyn Db, anchor: Anchor, within: TextSize) -> usize {
    let start = locate(db, Span::new(anchor, TextRange::empty(within))).1.start();
    let before = parse(db, anchor.file()).root().token_at_offset(start).left_biased();
    let mut blanks = std::iter::successors(before, |token| token.prev_token())
        .take_while(|token| matches!(token.kind(), SyntaxKind::Whitespace | SyntaxKind::SpecMarker))
        .take_while(|token| !token.text().ends_with("*/"));
    blanks.find(|token| token.text().starts_with('/')).map_or(start, |opener| opener.text_range().start()).into()
}

impl Place {
    /// The place for the method at `member`, or for the class's invariants if there is no member.
    pub fn of(db: &dyn Db, id: ClassId, member: Option<Anchor>, loops: &[Span]) -> Option<Place> {
        let (top_level, own) = (class(db, outermost(db, id))?.anchor?, class(db, id)?.anchor?);
        if is_generated(db, declaration_span(db, member.unwrap_or(own))) {
            return None;
        }
        let is_written = |member: &SyntaxNode| !is_generated(db, Span::new(own, member.text_range()));
        let first_member =
            || Some(syntax(db, own).child(SyntaxKind::ClassBody)?.children().find(is_written)?.text_range().start());
        Some(Place {
            offset: match member {
                Some(anchor) => start_of(db, anchor, 0.into()),
                None => start_of(db, own, first_member()?),
            },
            loops: loops.iter().map(|span| locate(db, *span).1.start().into()).collect(),
            nullable_at: (!has_jml(db, id)).then(|| start_of(db, top_level, 0.into())),
            stub: sidecar::Stub::of(db, id, member)?,
        })
    }
}

/// The comment that precedes a clause on trial. It holds the indices of the proposal and the clause, so that a fault
/// can be traced to them.
fn tag(proposal: usize, clause: usize) -> String {
    format!("/*#{proposal}.{clause}#*/")
}

/// The indices of the proposal and clause on trial that an offset lies in.
pub fn tag_at(text: &str, offset: usize) -> Option<ClauseId> {
    let line = text.get(..offset)?.rsplit(['\n', '\r']).next()?;
    let (indices, clause) = line.rsplit_once("/*#")?.1.split_once("#*/")?;
    let (proposal, index) = indices.split_once('.').filter(|_| !clause.contains("@*/"))?;
    Some((proposal.parse().ok()?, index.parse().ok()?))
}

/// A clause, after its tag if it has one.
type Line = (String, String);

fn lines(proposal: &Proposal, index: Option<usize>) -> Vec<(Role, Line)> {
    let line = |(clause, role, text): (usize, Role, &str)| {
        (role, (index.map(|it| tag(it, clause)).unwrap_or_default(), text.to_owned()))
    };
    proposal.written().into_iter().map(line).collect()
}

fn line_ending(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// What the files are before any proposal is written.
pub(crate) struct Originals {
    pub destination: Destination,
    sources: BTreeMap<jvouch_semantics::File, (Utf8PathBuf, String)>,
    sidecars: Texts,
}

impl Originals {
    pub fn of(db: &dyn Db, destination: &Destination) -> Originals {
        let whole = |file: &jvouch_semantics::File| (file.path(db).clone(), file.text(db).to_owned());
        let is_users = |file: &&jvouch_semantics::File| matches!(file.role(db), jvouch_semantics::FileRole::Sidecar(_));
        Originals {
            destination: destination.clone(),
            sources: jvouch_semantics::source_files(db).iter().map(|file| (*file, whole(file))).collect(),
            sidecars: jvouch_semantics::all_files(db).iter().filter(is_users).map(whole).collect(),
        }
    }

    /// The files that the proposals change. On trial, every line of a source keeps its number.
    pub fn with(&self, proposals: &[Proposal], on_trial: bool) -> Texts {
        let written = proposals.iter().enumerate().map(|(index, it)| (it, lines(it, on_trial.then_some(index))));
        let written = written.filter(|(_, lines)| !lines.is_empty());
        if let Destination::Sidecars(folder) = &self.destination {
            return sidecar::write(folder, &self.sidecars, written);
        }
        let mut insertions = BTreeMap::<_, BTreeMap<usize, Vec<Line>>>::new();
        for (proposal, lines) in written {
            let (at, place) = (insertions.entry(proposal.file).or_default(), &proposal.place);
            at.extend(place.nullable_at.map(|offset| (offset, vec![(String::new(), NULLABLE_MODIFIER.to_owned())])));
            for (role, line) in lines {
                let here = at.entry(role.loop_index().map_or(place.offset, |index| place.loops[index])).or_default();
                // A class's invariants share their place with the clauses of its first member, and go before them.
                let invariants = here.iter().take_while(|(_, text)| text.starts_with("private invariant")).count();
                here.insert(if role == Role::ClassInvariant { invariants } else { here.len() }, line);
            }
        }
        let edit = |(file, at)| self.sources.get(&file).map(|(path, text)| (path.clone(), insert(text, &at, on_trial)));
        insertions.into_iter().filter_map(edit).collect()
    }
}

/// Puts each clause on a line of its own above what starts at the offset, or beside it if that shares its line.
fn insert(text: &str, insertions: &BTreeMap<usize, Vec<Line>>, keeps_lines: bool) -> String {
    let (mut edited, mut done, ending) = (String::new(), 0, line_ending(text));
    for (&offset, lines) in insertions {
        edited += &text[std::mem::replace(&mut done, offset)..offset];
        let indent = text[..offset].rsplit(['\n', '\r']).next().filter(|it| !keeps_lines && it.trim().is_empty());
        for (tag, clause) in lines {
            edited += &match indent {
                Some(indent) => format!("{tag}//@ {clause}{ending}{indent}"),
                None => format!("{tag}/*@ {clause} @*/ "),
            };
        }
    }
    edited + &text[done..]
}
