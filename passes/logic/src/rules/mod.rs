//! The proof rules. A client walks the code, and each step that proves or assumes something is a rule here.

mod activations;
mod arrays;
mod bare;
mod calls;
mod candidates;
mod checks;
mod class_start;
mod clauses;
mod entry;
mod established;
mod exceptions;
mod exit;
mod frames;
mod functions;
mod ghost;
mod given;
mod lambdas;
mod locks;
mod loops;
mod measures;
mod strings;
mod tasks;
mod visits;
mod writes;

pub use calls::{Application, Applied, Invocation, Role, Target, construct_in_place, inline, run_closure};
pub use established::{replay_constructor, replay_initializer};
pub use exceptions::{Caught, guarded, may_skip_throw, outside_handlers};
pub use frames::within;
pub use functions::{define_function, define_pure_method};
pub use given::{Given, Moment, NullSource, check_for_arguments};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, MethodId};
pub use lambdas::{prove_anonymous_method, prove_lambda, unmodelled_lambda};
pub use loops::repeat;
pub use tasks::fork;
pub use visits::{Folded, Source, prove_for_elements, visit_elements};

use crate::memory::{HeapVariable, Memory, Snapshot};
use crate::vocabulary::Vocabulary;
use crate::{Emit, Proof, Translator};

pub struct Logic<'db> {
    translator: Translator<'db>,
    /// The `try` statements and inlined calls around this point, the innermost last.
    handlers: Vec<exceptions::Handler>,
    /// Whether any call since this flag was cleared may write, be nondeterministic, or fail to terminate.
    is_erratic: bool,
}

crate::wraps!(Logic.translator: Translator<'db>);

/// The code that walks a body. The rules for compound statements call it back for the blocks inside them.
pub trait Client<'db>: Emit {
    fn logic(&mut self) -> &mut Logic<'db>;
}

impl<'db> Logic<'db> {
    /// Builds the proof of one unit of the class. `is_starting` is true for a constructor or initializer. `build` runs
    /// repeatedly, until the unit's vocabulary stops growing.
    /// `whole` is the method, if all of its code and contract will be translated.
    pub fn run(
        db: &'db dyn Db,
        class: ClassId,
        whole: Option<MethodId>,
        is_starting: bool,
        build: impl Fn(&mut Logic<'db>),
    ) -> Proof {
        let mut vocabulary = Vocabulary::default();
        vocabulary.components.insert(HeapVariable::Allocation);
        whole.into_iter().for_each(|it| vocabulary.foresee(db, it));
        loop {
            let translator = Translator::new(Memory::new(db, class, vocabulary.clone()));
            let mut logic = Logic { translator, handlers: Vec::new(), is_erratic: false };
            logic.is_starting = is_starting;
            logic.start_heap();
            logic.name_first_version();
            logic.origin = Snapshot::Saved(logic.save([HeapVariable::Allocation]));
            build(&mut logic);
            logic.define_symbols();
            logic.reveal_what_was_touched();
            logic.finish_types();
            // Code with nothing to prove needs no further pass. In specified code, a larger vocabulary may still add
            // obligations.
            let is_idle =
                logic.obligations.is_empty() && logic.vocabulary.unpack_sites.is_empty() && !logic.frame.is_specified;
            if logic.vocabulary == vocabulary || is_idle {
                return logic.translator.into_memory().into_emitter().finish();
            }
            vocabulary = std::mem::take(&mut logic.vocabulary);
        }
    }
}
