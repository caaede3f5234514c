//! Inferred clauses that wait to be accepted or declined. They last for as long as the file's Java is the same.

use jvouch_driver::DECLINED_MARK;
use jvouch_syntax::{ParseOptions, SyntaxNode, SyntaxToken, TextRange, TextSize, TokenExt};

use crate::code::{self, Code, Region};

#[derive(Clone, Debug, Default)]
pub struct Suggestions {
    java: Vec<String>,
    /// Each clause, with the index in `java` of the token that it goes above.
    clauses: Vec<(usize, String)>,
}

/// The clauses for one method, loop or class.
pub struct Group {
    /// The first token of what they go above.
    pub anchor: SyntaxToken,
    /// From the end of the Java before the anchor, so with its comments and specs.
    pub lead: TextRange,
    pub clauses: Vec<String>,
}

fn java_tokens(root: &SyntaxNode, regions: &[Region]) -> Vec<SyntaxToken> {
    let is_spec = |token: &SyntaxToken| {
        let before = regions.partition_point(|region| region.range.start() <= token.start());
        regions[..before].last().is_some_and(|region| region.range.contains(token.start()))
    };
    code::tokens(root).filter(|token| !token.kind().is_trivia() && !is_spec(token)).collect()
}

impl Suggestions {
    /// The JML comments of a file after inference. Those that it had before are never pending.
    pub fn in_text(text: &str) -> Suggestions {
        let parse = jvouch_syntax::parse(text, ParseOptions::default());
        let (root, regions) = (parse.root(), code::find_regions(&parse));
        let java = java_tokens(&root, &regions);
        let clause = |region: &Region| {
            let comment = &text[region.range];
            let inside = comment.strip_prefix("//@").or_else(|| comment.strip_prefix("/*@")?.strip_suffix("@*/"))?;
            Some((java.partition_point(|token| token.start() < region.range.start()), inside.trim().to_owned()))
        };
        let clauses = regions.iter().filter_map(clause).collect();
        Suggestions { java: java.iter().map(ToString::to_string).collect(), clauses }
    }

    /// Leaves out the clauses that `text` holds.
    pub fn without_those_of(mut self, text: &str) -> Suggestions {
        let written = Suggestions::in_text(text).clauses;
        self.clauses.retain(|clause| !written.contains(clause));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    /// A clause that has been accepted or declined stands in the text above its anchor.
    pub fn pending(&self, code: &Code) -> Vec<Group> {
        let java = if self.is_empty() { Vec::new() } else { java_tokens(&code.root, &code.regions) };
        if !java.iter().map(SyntaxToken::text).eq(&self.java) {
            return Vec::new();
        }
        let group = |clauses: &[(usize, String)]| {
            let (index, anchor) = (clauses[0].0, java.get(clauses[0].0)?.clone());
            let start = java[..index].last().map_or(TextSize::new(0), |before| before.text_range().end());
            let lead = TextRange::new(start, anchor.start());
            let written = jvouch_semantics::parse(code.db, code.file).quote(lead);
            let is_settled = |clause: &str| {
                format!(" {written}").contains(&format!(" {clause}"))
                    || code.text(lead).contains(&format!("{DECLINED_MARK}{clause}"))
            };
            let pending = clauses.iter().map(|(_, clause)| clause).filter(|it| !is_settled(it));
            Some(Group { anchor, lead, clauses: pending.cloned().collect() }).filter(|it| !it.clauses.is_empty())
        };
        self.clauses.chunk_by(|one, next| one.0 == next.0).filter_map(group).collect()
    }
}
