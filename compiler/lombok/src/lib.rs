//! Writes out what Lombok makes of a source file, as the Java that a programmer could have written.
//!
//! Like Lombok, it works on syntax alone and resolves names by the imports. The rest of the compiler reads the expanded
//! text, and [`SourceMap`] leads back from there to the user's own.

mod annotations;
mod bodies;
mod builder;
mod catalog;
mod class;
mod config;
mod edits;
mod imports;
mod members;
mod null_checks;
mod variable;

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{Parse, SyntaxNode, TextRange};

pub use config::Config;
pub use edits::SourceMap;

use class::Class;
use edits::Edits;
use imports::Imports;

/// Opens the JML in generated code. Such a comment does not make its class one that the user has given JML.
pub const GENERATED_JML: &str = "/*+LOMBOK+JVOUCH@";

/// What a file's expansion depends on, beside its text.
pub struct Context<'a> {
    pub config: &'a Config,
    /// The file has specs, or all code is proved. Only then does generated code get specs.
    pub is_specified: bool,
    /// The package is `@NullMarked`.
    pub is_null_marked: bool,
    /// `--nullable-by-default`.
    pub is_nullable_by_default: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Expansion {
    pub text: String,
    pub map: SourceMap,
    pub unmodelled: Vec<Unmodelled>,
}

/// A use of Lombok whose effect is not in the expansion. The ranges are those of the user's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmodelled {
    /// The classes within this range may differ from their text in any way.
    pub classes: TextRange,
    pub cause: TextRange,
    /// Such as "Lombok's `@SuperBuilder`".
    pub what: String,
    /// The missing members call methods of the class's fields.
    pub delegates: bool,
}

/// A quick search that is true of every text that Lombok changes.
pub fn may_change(text: &str, config: &Config) -> bool {
    let holds = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    holds("lombok") || holds("\\u") || config.changes_all_fields()
}

/// None if Lombok leaves the file as it is.
pub fn expand(text: &str, parse: &Parse, context: &Context) -> Option<Expansion> {
    let root = parse.root();
    let imports = Imports::of(&ast::SourceFile::of(&root)?);
    let mut file = Expander { text, parse, context, imports, edits: Edits::default(), unmodelled: Vec::new() };
    let uses_lombok = file.check_annotations(&root);
    // A statement that `@Cleanup` wraps must close before the method that `@Synchronized` wraps does.
    root.descendants().for_each(|node| file.local_variable(&node));
    if uses_lombok || context.config.changes_all_fields() {
        for body in root.descendants().filter_map(ast::ClassBody::cast) {
            file.class(Class::read(&file, body));
        }
    }
    if file.edits.is_empty() && !uses_lombok {
        return None;
    }
    if let Some(setting) = &context.config.unknown {
        let cause = root.descendants().find_map(|it| file.annotation(&ast::Annotation::cast(it)?));
        let cause = cause.map_or(TextRange::default(), |it| it.range());
        let what = format!("`{setting}` in lombok.config");
        file.unmodelled.push(Unmodelled { classes: root.text_range(), cause, what, delegates: false });
    }
    let (text, map) = file.edits.apply(text);
    Some(Expansion { text, map, unmodelled: file.unmodelled })
}

/// A file, while its edits are collected.
struct Expander<'a> {
    text: &'a str,
    parse: &'a Parse,
    context: &'a Context<'a>,
    imports: Imports,
    edits: Edits,
    unmodelled: Vec<Unmodelled>,
}

impl Expander<'_> {
    /// In Lombok's own order, in which each step sees the members and modifiers of those before.
    fn class(&mut self, mut class: Class) {
        self.modifiers(&mut class);
        self.loggers(&mut class);
        self.builders(&mut class);
        self.constructors(&mut class);
        self.accessors(&mut class);
        self.equality(&mut class);
        self.textual_form(&mut class);
        self.method_bodies(&mut class);
        self.add_members(&class);
    }

    /// Marks the innermost named class around `cause`, or else the whole file.
    fn give_up(&mut self, cause: &SyntaxNode, what: impl Into<String>) -> &mut Unmodelled {
        let class = cause.ancestors().find(|it| it.kind().is_type_decl()).unwrap_or_else(|| self.parse.root());
        let (classes, cause) = (class.text_range(), cause.text_range());
        self.unmodelled.push_mut(Unmodelled { classes, cause, what: what.into(), delegates: false })
    }

    /// The Java of a node on one line, without its comments and specs.
    fn java(&self, node: &SyntaxNode) -> String {
        let tokens = node.descendants_with_tokens().filter_map(|it| it.into_token());
        let is_java = |token: &jvouch_syntax::SyntaxToken| {
            !token.kind().is_trivia() && self.parse.spec_comment_at(token.text_range().start()).is_none()
        };
        let text: String = tokens.map(|it| if is_java(&it) { &self.text[it.text_range()] } else { " " }).collect();
        text.trim().to_owned()
    }
}

fn jml(words: &str) -> String {
    format!("{GENERATED_JML} {words} @*/")
}
