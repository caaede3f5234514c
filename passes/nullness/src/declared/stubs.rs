//! What `stdlib-specs/nullness.stubs` says of the JDK. That file explains its own notation.

use std::sync::LazyLock;

use jvouch_core::hierarchy::{is_in_jdk, nullary_method, supertypes};
use jvouch_semantics::model::{ClassId, MethodId, Name};
use jvouch_semantics::{ClassKey, Db, method};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{GreenNode, NodeExt, ParseOptions, SyntaxNode};
use rustc_hash::FxHashMap;

use super::Mark;
use super::promises::strings_in;

const TEXT: &str = include_str!("../../../../stdlib-specs/nullness.stubs");

#[derive(Default)]
struct Stub {
    /// The methods, keyed by name and number of parameters.
    methods: FxHashMap<(Name, usize), GreenNode>,
    rejects_null: bool,
    /// The index of a type parameter, and the model method which says that no value of it is null.
    null_test: Option<(usize, String)>,
}

static STUBS: LazyLock<FxHashMap<ClassId, Stub>> = LazyLock::new(|| {
    let mut stubs = FxHashMap::default();
    for section in TEXT.split("\npackage ").skip(1) {
        let (package, classes) = section.split_once(';').expect("a package's name ends in a semicolon");
        let parse = jvouch_syntax::parse(classes, ParseOptions { spec_comments: false });
        debug_assert_eq!(parse.errors, [], "in the stubs for {package}");
        add_classes(&parse.root(), &format!("{}/", package.replace('.', "/")), &mut stubs);
    }
    stubs
});

fn add_classes(parent: &SyntaxNode, prefix: &str, stubs: &mut FxHashMap<ClassId, Stub>) {
    for class in parent.children_where(|it| it.is_type_decl()) {
        let (name, mut stub) = (format!("{prefix}{}", class.name().unwrap_or_default()), Stub::default());
        for (index, parameter) in class.child(TypeParams).into_iter().flat_map(|it| it.children()).enumerate() {
            stub.rejects_null |= Mark::on(&parameter) == Some(Mark::NonNull);
            stub.null_test = stub.null_test.or(strings_in(&parameter).pop().map(|it| (index, it)));
        }
        let Some(body) = class.child(ClassBody) else { continue };
        for member in body.children_of(MethodDecl) {
            let count = member.child(Params).map_or(0, |it| it.children_of(Param).count());
            stub.methods.insert((Name::from(&member.name().unwrap_or_default()), count), member.green().into_owned());
        }
        stubs.insert(ClassId::named(&name), stub);
        add_classes(&body, &format!("{name}$"), stubs);
    }
}

/// The declaration that the stubs have for a method of the JDK.
pub(crate) fn stub(db: &dyn Db, id: MethodId) -> Option<SyntaxNode> {
    let (methods, declared) = (&STUBS.get(&id.class)?.methods, method(db, id));
    methods.get(&(declared.name, declared.parameters.len())).cloned().map(SyntaxNode::new_root)
}

/// Whether the class never returns null for its type parameter, even if the type argument is nullable.
pub(crate) fn rejects_null(class: ClassId) -> bool {
    STUBS.get(&class).is_some_and(|it| it.rejects_null)
}

/// For a JDK container, the model method which says that it holds no null, and the index of the type variable that this
/// is about.
pub(crate) fn null_test(db: &dyn Db, class: ClassId) -> Option<(MethodId, usize)> {
    #[salsa::tracked(returns(copy))]
    fn null_test_query(db: &dyn Db, key: ClassKey) -> Option<(MethodId, usize)> {
        let class = Some(key.id(db)).filter(|it| is_in_jdk(db, *it))?;
        supertypes(db, class).iter().find_map(|above| {
            let (index, name) = STUBS.get(above)?.null_test.as_ref()?;
            Some((nullary_method(db, *above, name)?, *index))
        })
    }
    null_test_query(db, class.key(db))
}
