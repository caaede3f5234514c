//! Files as Lombok leaves them.

use std::sync::Arc;

use camino::Utf8PathBuf;
use jvouch_lombok::{Config, Context, Expansion, SourceMap, Unmodelled};
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{Parse, ParseOptions};
use rustc_hash::FxHashMap;

use crate::db::{Db, File, Verify, all_files, options, processors};
use crate::model::Method;

#[derive(PartialEq, Eq)]
pub(crate) struct Expanded {
    pub parse: Parse,
    pub map: SourceMap,
    pub unmodelled: Vec<Unmodelled>,
}

/// None if Lombok leaves the file as it is.
pub(crate) fn expand(db: &dyn Db, file: File, written: &Parse) -> Option<Expanded> {
    let config = config(db, file).as_deref()?;
    let (text, options) = (file.text(db), options(db));
    if !jvouch_lombok::may_change(text, config) {
        return None;
    }
    let context = Context {
        config,
        is_specified: written.has_specs || options.verify == Verify::All,
        is_null_marked: is_null_marked(db, file),
        is_nullable_by_default: options.nullable_by_default,
    };
    let Expansion { text, map, unmodelled } = jvouch_lombok::expand(text, written, &context)?;
    let parse = jvouch_syntax::parse(&text, ParseOptions { spec_comments: options.read_specs });
    // The errors of a file that the user is still typing are its own.
    if parse.errors.is_empty() || !written.errors.is_empty() {
        return Some(Expanded { parse, map, unmodelled });
    }
    let (classes, cause) = (written.root().text_range(), map.written(parse.errors[0].range));
    let unmodelled = vec![Unmodelled { classes, cause, what: "this use of Lombok".into(), delegates: false }];
    Some(Expanded { parse: written.clone(), map: SourceMap::default(), unmodelled })
}

#[salsa::tracked]
fn config(db: &dyn Db, file: File) -> Option<Arc<Config>> {
    let configs = processors(db).lombok.as_ref().filter(|_| !file.role(db).is_sidecar())?;
    Some(file.path(db).parent().and_then(|folder| configs.get(folder)).cloned().unwrap_or_default())
}

#[salsa::tracked]
fn package_infos(db: &dyn Db) -> FxHashMap<Utf8PathBuf, File> {
    let infos = all_files(db).iter().filter(|file| file.path(db).ends_with("package-info.java"));
    infos.map(|&file| (file.path(db).clone(), file)).collect()
}

/// Judged by the annotation's simple name, since resolving names needs the expansion.
#[salsa::tracked(returns(copy))]
fn is_null_marked(db: &dyn Db, file: File) -> bool {
    package_infos(db).get(&file.path(db).with_file_name("package-info.java")).is_some_and(|info| {
        let root = jvouch_syntax::parse(info.text(db), ParseOptions { spec_comments: false }).root();
        root.descendants()
            .filter_map(|it| ast::Annotation::cast(it)?.path())
            .any(|it| it.dotted().ends_with("NullMarked"))
    })
}

/// Whether `@SneakyThrows` lets the method throw checked exceptions that it does not declare.
pub(crate) fn throws_sneakily(db: &dyn Db, method: &Method) -> bool {
    method.annotations.iter().any(|it| it.0 == "lombok/SneakyThrows") && processors(db).lombok.is_some()
}
