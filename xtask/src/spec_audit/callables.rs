//! Which of the user's code a member may run, by its `callable` clause and the `callable_by_default` of its operands.

use std::collections::BTreeSet;

use jvouch_semantics::model::{ClassId, Method, Type};
use jvouch_semantics::tree::{Callable, ClauseKind};
use jvouch_semantics::{Database, all_supertypes, class_specs, erasure, method_specs, overridden_methods};

use super::members::binary_name;

const OBJECT: &str = "java/lang/Object";

/// The words that `Checks.java` reads: `runs-` and an operand, `runs-any:` and a class, each with perhaps `#` and the
/// name of a method, `runs-contents` and `runs-anything`.
pub(super) fn traits(db: &Database, method: &Method) -> BTreeSet<String> {
    let mut runs = Runs { db, method, words: BTreeSet::new() };
    let items = listed(db, method).unwrap_or(vec![Callable::This, Callable::Operands, Callable::Contents]);
    items.into_iter().for_each(|item| runs.item(item));
    runs.words
}

/// The items before `\later`, of the method's own cases or else of the nearest that it inherits.
fn listed(db: &Database, method: &Method) -> Option<Vec<Callable>> {
    let declarations = [&method.id].into_iter().chain(overridden_methods(db, method.id));
    let cases = declarations.map(|id| &method_specs(db, *id).cases).find(|cases| !cases.is_empty())?;
    let lists = cases.iter().flat_map(|case| &case.clauses).filter_map(|clause| match &clause.kind {
        ClauseKind::CallsNothing => Some(Vec::new()),
        ClauseKind::CallsAnything => Some(vec![Callable::Everything]),
        ClauseKind::Calls(list) => Some(list.iter().copied().take_while(|it| *it != Callable::Later).collect()),
        _ => None,
    });
    lists.reduce(|one, other| [one, other].concat())
}

struct Runs<'a> {
    db: &'a Database,
    method: &'a Method,
    words: BTreeSet<String>,
}

impl Runs<'_> {
    fn add(&mut self, what: &str) -> bool {
        self.words.insert(format!("runs-{what}"))
    }

    fn item(&mut self, item: Callable) {
        match item {
            Callable::This => {
                self.add("self");
                self.held(self.method.id.class);
                if !self.method.is_static()
                    && jvouch_semantics::class(self.db, self.method.id.class)
                        .is_some_and(|it| !it.type_parameters.is_empty())
                {
                    self.add("contents");
                }
            }
            Callable::Hook(name) => _ = self.add(&format!("self#{name}")),
            Callable::Operands => (0..self.method.parameters.len()).for_each(|index| self.parameter(index)),
            Callable::Parameter(index) => self.parameter(index as usize),
            Callable::Class(id) if id.0 != OBJECT => {
                if self.add(&format!("any:{}", binary_name(id))) {
                    self.held(id);
                }
            }
            Callable::Class(_) | Callable::Contents | Callable::Variable(_) => {
                if self.add("contents") {
                    self.held(ClassId::named(OBJECT));
                }
            }
            Callable::Method(id, name) => _ = self.add(&format!("any:{}#{name}", binary_name(id))),
            Callable::Everything => _ = self.add("anything"),
            Callable::Initializers | Callable::Later => {}
        }
    }

    fn parameter(&mut self, index: usize) {
        match erasure(self.db, &self.method.parameters[index].ty).innermost() {
            Type::Class(it) if it.class.0 == OBJECT => self.item(Callable::Contents),
            Type::Class(it) => {
                self.add(&format!("a{index}"));
                self.held(it.class);
            }
            _ => {}
        }
    }

    fn held(&mut self, id: ClassId) {
        let db = self.db;
        let above = all_supertypes(db, id).iter().map(|it| it.class).filter(|it| it.0 != OBJECT);
        let nearest = [id].into_iter().chain(above).find_map(|it| class_specs(db, it).callable.as_deref());
        nearest.unwrap_or(&[Callable::Everything]).iter().for_each(|item| self.item(*item));
    }
}
