//! What the built-in specs say of locks, tasks and concurrent classes.

use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::{Expr, ExprKind, Part};
use jvouch_semantics::{ClassKey, Db, MethodKey, method};

use super::{OBJECTS, ghost_field};
use crate::{contract, is_in_jdk, supertypes};

/// What a JDK method does with locks or threads. Its postcondition says so by calling a marker method of `Objects`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Acquires its receiver, which is a lock. If it has a result, that says whether it succeeded.
    Acquire,
    Release,
    /// Gives up the lock of its receiver, and takes it again.
    Wait,
    /// Requires the lock of its receiver to be held.
    Notify,
    /// Tells whether this thread holds the monitor of its argument or, with no argument, the lock that is its receiver.
    Test,
    /// Its result stands for its receiver's lock, as a condition or a write lock does.
    Part,
    /// Returns the read lock of its receiver, which several readers may hold at once.
    ReadPart,
    /// Stores its function, which a later [`Self::Fork`] of its result runs.
    Prepare,
    /// Runs its function arguments, or its receiver if it has none, on another thread.
    Fork,
    /// Returns only after the task of its receiver has ended.
    Join,
    /// Makes its stream run all its functions on several threads.
    Parallel,
    /// Counts down its receiver, a latch, so that a [`Self::Join`] on the latch may return.
    Signal,
    /// Gives a stream of distinct numbers.
    Count,
}

const MARKERS: [(&str, Operation); 14] = [
    ("countsDown", Operation::Signal),
    ("givesDistinctNumbers", Operation::Count),
    ("acquires", Operation::Acquire),
    ("releases", Operation::Release),
    ("waits", Operation::Wait),
    ("notifies", Operation::Notify),
    ("holdsMonitor", Operation::Test),
    ("holdsLock", Operation::Test),
    ("givesPartOfLock", Operation::Part),
    ("givesReadLock", Operation::ReadPart),
    ("preparesTask", Operation::Prepare),
    ("forks", Operation::Fork),
    ("joins", Operation::Join),
    ("runsInParallel", Operation::Parallel),
];

pub fn operation(db: &dyn Db, id: MethodId) -> Option<Operation> {
    #[salsa::tracked(returns(copy))]
    fn operation_query(db: &dyn Db, key: MethodKey) -> Option<Operation> {
        let mut found = None;
        for promise in contract(db, key.id(db)).ensures() {
            Part::Expr(promise).walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::Call(call), .. }) = part
                    && call.method.class.0 == OBJECTS
                {
                    let name = method(db, call.method).name;
                    found = found.or(MARKERS.iter().find(|it| name == it.0).map(|it| it.1));
                }
                true
            });
        }
        // A method with no spec, in a class that starts threads, may run any function argument on another thread.
        let (id, mut above) = (key.id(db), supertypes(db, key.id(db).class).iter());
        let takes_code = |it: &jvouch_semantics::model::Parameter| {
            it.ty.any(&mut |it| it.class_id().is_some_and(|it| is_task_class(db, it) || has_function_method(db, it)))
        };
        let is_unknown = !contract(db, id).built_in && above.any(|it| has_flag(db, *it, "startsThreads"));
        found.or((is_unknown && method(db, id).parameters.iter().any(takes_code)).then_some(Operation::Prepare))
    }
    is_in_jdk(db, id.class).then(|| operation_query(db, id.key(db))).flatten()
}

/// The class at or above this one whose spec says that any thread may use its instances at any time.
pub fn concurrent_class(db: &dyn Db, id: ClassId) -> Option<ClassId> {
    #[salsa::tracked(returns(copy))]
    fn concurrent_query(db: &dyn Db, key: ClassKey) -> Option<ClassId> {
        let is_marked = |it: &ClassId| is_in_jdk(db, *it) && ghost_field(db, &it.0, "isConcurrent").is_some();
        supertypes(db, key.id(db)).iter().copied().find(is_marked)
    }
    concurrent_query(db, id.key(db))
}

/// Whether a call of the method on a concurrent object is one atomic step. A method that goes over many elements is
/// not.
pub fn is_atomic(db: &dyn Db, id: MethodId) -> bool {
    let (declared, applied) = (method(db, id), super::applied_parameters(db, id));
    let is_single = |ty: &jvouch_semantics::model::Type| {
        ty.is_variable()
            || crate::is_immutable(ty)
            || ty.is_class(ClassId::named(crate::OBJECT))
            || crate::is_enum(db, ty)
    };
    let takes_single =
        declared.parameters.iter().enumerate().all(|(at, it)| is_single(&it.ty) || applied.contains(&at));
    let is_bare = declared.parameters.is_empty() && declared.result.is_void();
    !super::holds_elements(db, id.class) && super::element_test(db, id.class).is_none() && !is_iterable(id)
        || declared.flags.contains(Flags::MODEL)
        || takes_single && !is_bare && declared.result.element().is_none()
}

fn is_iterable(id: MethodId) -> bool {
    id.class.0 == crate::ITERABLE
}

/// Whether the spec of the JDK class, or of its top-level class, declares a ghost field with this name.
fn has_flag(db: &dyn Db, id: ClassId, flag: &str) -> bool {
    is_in_jdk(db, id) && ghost_field(db, id.0.split('$').next().unwrap_or_default(), flag).is_some()
}

fn has_function_method(db: &dyn Db, id: ClassId) -> bool {
    let mut methods = jvouch_semantics::class(db, id).into_iter().flat_map(|it| &it.methods);
    id.0 != crate::ITERABLE && methods.any(|it| crate::is_function_method(db, it.id))
}

/// Whether the spec marks instances as code for another thread to run, although the type is no functional interface.
pub fn is_task_class(db: &dyn Db, id: ClassId) -> bool {
    supertypes(db, id).iter().any(|it| is_in_jdk(db, *it) && ghost_field(db, &it.0, "isTask").is_some())
}
