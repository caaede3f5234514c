//! The class initializers that code may start.

use jvouch_contracts::{ERROR, extends, is_seen, supertypes};
use jvouch_effects::{Binding, Carry, Node, Step, class_start};
use jvouch_semantics::model::{ClassId, Span};

use crate::Logic;
use crate::terms::Callee;

const CLASS_FAILURES: [&str; 2] = ["java/lang/ExceptionInInitializerError", "java/lang/NoClassDefFoundError"];

impl Logic<'_> {
    /// Handles a use of a class, whose initializer may run at this point or may have run already.
    pub fn initialize(&mut self, used: ClassId, span: Span) {
        let has_started = |class| class_start(self.db, class, used).is_none();
        if let Some(step) = class_start(self.db, self.class, used).filter(|_| !has_started(self.frame.class)) {
            self.run_initializer(step, span, "the class initializer that `{}` starts");
        }
    }

    /// Runs the initializers of the supertypes, during which this class's static fields still have their default
    /// values.
    pub(crate) fn start_supertypes(&mut self, span: Span) {
        let db = self.db;
        for &supertype in supertypes(db, self.class)[1..].iter().filter(|it| is_seen(db, **it)) {
            let (node, carry) = (Node::StaticInitializers(supertype), Carry::WRITES | Carry::ASSUMES);
            let step = Step { node, binding: Binding::Any, carry, obeys_frame: false };
            self.run_initializer(step, span, "the initializer of a supertype");
        }
    }

    fn run_initializer(&mut self, step: Step, span: Span, what: &str) {
        let callee = Callee { steps: vec![step], receiver: None, arguments: Vec::new() };
        let mut classes = self.run_implicitly(&callee, span, what);
        if !classes.is_empty() {
            // The JVM wraps an exception from an initializer in an error, and lets an error through unchanged.
            let error = ClassId::named(ERROR);
            classes.retain(|it| extends(self.db, *it, error) || extends(self.db, error, *it));
            classes.extend(CLASS_FAILURES.map(ClassId::named));
            self.may_throw_any(classes, span, "a class initializer may throw".to_owned());
        }
    }
}
