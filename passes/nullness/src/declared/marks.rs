//! The annotations that say how code is checked: `@NullMarked`, suppressions and injection.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Nesting, Origin};
use jvouch_semantics::tree::{ExprKind, Owner, SpecModifiers};
use jvouch_semantics::{self as semantics, ClassKey, Db, File, class, field, method};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange, TextSize};

use super::written::{annotation_name, annotations_on};

/// A framework sets the fields that have one of these.
const INJECTING: &[&str] = &[
    "Autowired",
    "Captor",
    "EJB",
    "Inject",
    "InjectMocks",
    "Mock",
    "MockBean",
    "MockitoBean",
    "MockitoSpyBean",
    "PersistenceContext",
    "PersistenceUnit",
    "Resource",
    "Spy",
    "SpyBean",
    "TempDir",
    "Value",
    "FXML",
];
/// A framework calls the methods that have one of these, or one of those above, before it uses the object.
const INITIALIZING: &[&str] = &["Before", "BeforeAll", "BeforeClass", "BeforeEach", "Initializer", "PostConstruct"];

pub(crate) fn simple_name(class: ClassId) -> &'static str {
    class.0.as_str().rsplit(['/', '$']).next().unwrap_or_default()
}

pub(crate) fn has_annotation(annotations: &[ClassId], name: &str) -> bool {
    annotations.iter().any(|it| simple_name(*it) == name)
}

/// A declaration with both annotations is taken to have neither.
fn marking<'a>(annotations: impl Iterator<Item = &'a str> + Clone) -> Option<bool> {
    let has = |name: &str| annotations.clone().any(|it| it.strip_prefix("org/jspecify/annotations/") == Some(name));
    Some(has("NullMarked")).filter(|is_marked| *is_marked != has("NullUnmarked"))
}

fn marking_of(annotations: &[ClassId]) -> Option<bool> {
    marking(annotations.iter().map(|it| it.0.as_str()))
}

fn has_specs(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).and_then(|it| it.anchor).is_some_and(|it| semantics::has_specs(db, it.file()))
}

/// Whether the method, or the class if there is no method, is `@NullMarked`, either directly or by an enclosing scope.
pub fn is_marked(db: &dyn Db, owner: ClassId, member: Option<MethodId>) -> bool {
    let is_off =
        |id| has_specs(db, owner) && semantics::method_modifiers(db, id).contains(SpecModifiers::NULLABLE_BY_DEFAULT);
    let own = member.and_then(|id| marking_of(&method(db, id).annotations));
    own.unwrap_or_else(|| is_marked_class(db, owner.key(db)) && !member.is_some_and(is_off))
}

#[salsa::tracked(returns(copy))]
fn is_marked_class(db: &dyn Db, key: ClassKey) -> bool {
    let Some(declared) = class(db, key.id(db)).filter(|it| it.origin != Origin::Jdk) else { return false };
    let id = declared.id;
    let inherited = || match (declared.outer, declared.nesting) {
        (Some(outer), Nesting::Member) => is_marked(db, outer, None),
        (Some(outer), _) => match semantics::body_owner(db, Owner::Initializer(id, 0)) {
            Owner::Method(host) if host.class == outer => is_marked(db, outer, Some(host)),
            _ => is_marked(db, outer, None),
        },
        (None, _) => marking_of(semantics::package_annotations(db, declared.package))
            .unwrap_or_else(|| is_in_marked_module(db, id)),
    };
    let is_off =
        || has_specs(db, id) && semantics::class_specs(db, id).modifiers.contains(SpecModifiers::NULLABLE_BY_DEFAULT);
    marking_of(&declared.annotations).unwrap_or_else(inherited) && !is_off()
}

fn is_in_marked_module(db: &dyn Db, id: ClassId) -> bool {
    let Some(anchor) = class(db, id).and_then(|it| it.anchor) else {
        let module = semantics::class_path(db).module_beside(&id.0);
        return module.is_some_and(|it| marking(it.annotations.iter().map(|it| it.class.as_str())) == Some(true));
    };
    let (modules, path) = (source_modules(db), anchor.file().path(db));
    let is_above =
        |it: &&(File, bool)| modules.len() == 1 || it.0.path(db).parent().is_some_and(|it| path.starts_with(it));
    modules.iter().find(is_above).is_some_and(|it| it.1)
}

/// Each `module-info.java`, with whether it is marked.
#[salsa::tracked(returns(deref))]
fn source_modules(db: &dyn Db) -> Vec<(File, bool)> {
    let is_marked = |file: File| {
        let module = semantics::parse(db, file).root().child(ModuleDecl);
        module.is_some_and(|it| annotations_on(&it).any(|it| annotation_name(&it).is_some_and(|it| it == "NullMarked")))
    };
    let files = semantics::source_files(db).iter().filter(|it| it.path(db).file_name() == Some("module-info.java"));
    files.map(|it| (*it, is_marked(*it))).collect()
}

/// The `@SuppressWarnings("NullAway")` that covers a place in a file. `"NullAway.Init"` counts too, but only at the
/// closing brace of a constructor.
pub fn suppression_at(db: &dyn Db, file: File, offset: TextSize) -> Option<TextRange> {
    if !file.text(db).contains("\"NullAway") {
        return None;
    }
    let token = semantics::parse(db, file).root().token_at_offset(offset).right_biased()?;
    let is_constructing = token.parent_ancestors().any(|it| it.kind() == ConstructorDecl) && token.kind() == RBrace;
    let names = |value: &str| value == "NullAway" || value == "NullAway.Init" && is_constructing;
    token.parent_ancestors().find_map(|it| suppression_on(&it, &names)).map(|it| it.text_range())
}

fn suppression_on(declaration: &SyntaxNode, names: &dyn Fn(&str) -> bool) -> Option<SyntaxNode> {
    let mut all =
        annotations_on(declaration).filter(|it| annotation_name(it).is_some_and(|it| it == "SuppressWarnings"));
    all.find(|it| super::promises::strings_in(it).iter().any(|it| names(it)))
}

/// Why the field counts as set although no constructor sets it, as an assumption with `{}` for its name.
pub fn injection(db: &dyn Db, id: FieldId) -> Option<&'static str> {
    let (declared, owner) = (field(db, id), class(db, id.class)?);
    let anchor =
        declared.anchor.filter(|_| !declared.flags.contains(Flags::FINAL) && owner.origin == Origin::Source)?;
    let has_any =
        |annotations: &[ClassId], names: &[&str]| annotations.iter().any(|it| names.contains(&simple_name(*it)));
    if has_any(&declared.annotations, INJECTING) {
        return Some("a framework sets the field `{}` before it is read");
    }
    let sets_it = |id_of_method: MethodId| {
        jvouch_core::body(db, Owner::Method(id_of_method)).is_some_and(|body| {
            body.has(|it| matches!(&it.kind, jvouch_core::StmtKind::Write { place, .. } if matches!(place.kind, ExprKind::Field { field, .. } if field == id)))
        })
    };
    let mut called = owner.methods.iter().filter(|it| !it.is_constructor());
    if called
        .any(|it| (has_any(&it.annotations, INJECTING) || has_any(&it.annotations, INITIALIZING)) && sets_it(it.id))
    {
        return Some("a framework calls the method that sets the field `{}` before it is read");
    }
    let names = |value: &str| matches!(value, "NullAway" | "NullAway.Init");
    let mut around =
        [Some(anchor), owner.anchor].into_iter().flatten().filter(|it| it.file().text(db).contains("\"NullAway"));
    around
        .any(|it| suppression_on(&semantics::syntax(db, it), &names).is_some())
        .then_some("the field `{}` is set before it is read: its check is suppressed")
}
