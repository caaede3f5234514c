//! Rare programs that javac may reject and the type checker does not judge. They are left to javac.

use itertools::Itertools;
use jvouch_semantics::{self as semantics, Db, Sightings};
use jvouch_syntax::SyntaxKind;

use crate::Refusal;
use crate::source::Source;

pub fn check(source: &Source, sightings: &Sightings) -> Result<(), Refusal> {
    let (db, file) = (source.db, source.file);
    if let Some((span, what)) = sightings.doubts.iter().find(|it| it.0.anchor.file() == file) {
        return Err(Refusal::unsupported(source.start(*span), what));
    }
    let root = semantics::parse(db, file).root();
    let kinds = root
        .children_with_tokens()
        .map(|it| it.kind())
        .skip_while(|it| !matches!(it, SyntaxKind::Semicolon | SyntaxKind::EmptyStmt));
    let has_package_name = |class: &_| semantics::package_exists(db, &semantics::qualified_name(db, *class));
    let mut top_level =
        semantics::named_classes_in(db, file).iter().filter(|it| it.0.contains('/') && !it.0.contains('$'));
    let module = semantics::file_module(db, file).filter(|_| file.path(db).file_name() == Some("module-info.java"));
    let what = match () {
        _ if kinds.into_iter().contains(&SyntaxKind::ImportDecl) => "a semicolon between imports",
        _ if top_level.any(has_package_name) => "a class with the name of a package",
        _ if module.is_some_and(|it| reads_split_package(db, &it)) => "a module that reads a package from two others",
        _ => return Ok(()),
    };
    Err(Refusal::unsupported(1, what))
}

fn reads_split_package(db: &dyn Db, module: &str) -> bool {
    let class_path = semantics::class_path(db);
    let required = semantics::module(db, module).into_iter().flat_map(|it| &it.requires).map(|it| it.module.as_str());
    let read = required
        .chain(class_path.modules_read_by(module))
        .filter(|it| *it != module)
        .unique()
        .filter_map(|it| semantics::module(db, it));
    !read
        .flat_map(|other| other.exports.iter().filter(|it| other.exports_to(&it.package, Some(module))))
        .map(|it| &it.package)
        .all_unique()
}
