//! Finding the files that hold specs, and making them plain Java.

use camino::Utf8PathBuf;

use jvouch_semantics::{self as semantics, Database, File};
use jvouch_syntax::{NodeExt, Parse, ParseOptions, SyntaxKind, SyntaxNode};

use crate::{Error, Result, Session};

/// Parses a text unless a quick search shows that it has no specs. The result has some.
pub(crate) fn parse_if_specified(text: &str, options: ParseOptions) -> Option<Parse> {
    jvouch_syntax::may_hold_specs(text).then(|| jvouch_syntax::parse(text, options)).filter(|parse| parse.has_specs)
}

/// The text of a source with its inline clauses blanked, if it has any. Every line and column stays.
pub fn erased_text(db: &Database, file: File) -> Option<String> {
    let parse = semantics::parse(db, file);
    let fields = std::cell::LazyCell::new(|| semantics::define_fields(db, file));
    let is_field = |define: &SyntaxNode| fields.contains(&define.text_range().start().into());
    parse.has_inline_specs.then(|| jvouch_syntax::erase(&parse.root(), is_field))
}

/// A source as plain Java.
pub struct Erased {
    pub path: Utf8PathBuf,
    /// Its package's folders, then its name.
    pub package_path: Utf8PathBuf,
    /// In the encoding of the source.
    pub bytes: Vec<u8>,
}

impl Session {
    /// Every source as plain Java, for tools such as javadoc and formatters.
    pub fn erase(&self) -> Result<Vec<Erased>> {
        let encoding = self.options().encoding()?;
        let mut sources = semantics::source_files(self.db()).to_vec();
        sources.retain(|file| self.libraries.module_in_output().is_none_or(|made| made.path != *file.path(self.db())));
        let erased = self.snapshot().try_map(&sources, |db, &file| {
            let path = file.path(db).clone();
            let parse = semantics::parse(db, file);
            let package =
                parse.root().child(SyntaxKind::PackageDecl).and_then(|it| it.child(SyntaxKind::QualifiedName));
            let words = package.iter().flat_map(NodeExt::tokens).filter(|token| token.kind() == SyntaxKind::Ident);
            let folder: Utf8PathBuf = words.map(|word| word.text().to_owned()).collect();
            if let Some(error) = parse.errors.first().filter(|_| parse.has_inline_specs) {
                let at = jvouch_diagnostics::Source::new(&path, file.text(db)).position(error.range.start().into());
                return Err(Error::rejected(format!("cannot erase {path}: line {}: {}", at.line, error.message)));
            }
            let bytes = match erased_text(db, file) {
                Some(text) => encoding.encode(&text),
                None => std::fs::read(&path).map_err(Error::cannot("read", &path))?,
            };
            Ok(Erased { package_path: folder.join(path.file_name().unwrap_or_default()), path, bytes })
        })?;
        erased.into_iter().collect()
    }
}
