//! The check for faults in a lambda that a library runs, on arguments that the library's specs say little about.

use jvouch_contracts::{element_test, is_reference};
use jvouch_core::Lambda;
use jvouch_effects::Summary;
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::method;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::Expr;

use super::functions::call_of;
use super::visits::run_last;
use crate::emitter::{is_null, null};
use crate::memory::Snapshot;
use crate::terms::{PureCall, Scope};
use crate::{Client, Closure, Frame, Logic, guarded, non_null, run_closure};

/// What is known about the arguments of a lambda that the library runs, apart from whether they are null.
pub enum Given {
    Anything,
    /// The length of the array that it is to make.
    Size,
    /// They come from the operand that the call iterates over. The class is the one that describes its elements.
    From(Term, ClassId),
}

/// How a value that the library passes on may be null.
pub enum NullSource<'a> {
    Never,
    Unknown,
    /// It is this operand.
    Operand(&'a Expr),
    InArray(&'a Expr),
    /// It is an element of a collection or a stream. For a map, `position` tells keys from values.
    /// With no `moment`, the elements are the present ones.
    Element {
        source: &'a Expr,
        class: ClassId,
        position: usize,
        moment: Option<Moment>,
    },
    /// It is what a lambda returns.
    Result {
        function: &'a Expr,
        arguments: Vec<NullSource<'a>>,
    },
    /// It comes from any one of these.
    Any(Vec<NullSource<'a>>),
    /// Each of these describes it.
    Both(Box<[NullSource<'a>; 2]>),
}

/// An earlier state of the heap.
#[derive(Clone)]
pub struct Moment(Snapshot);

impl<'a> NullSource<'a> {
    pub fn any(mut sources: Vec<NullSource<'a>>) -> NullSource<'a> {
        sources.retain(|it| !matches!(it, NullSource::Never));
        match sources.len() {
            _ if sources.iter().any(|it| matches!(it, NullSource::Unknown)) => NullSource::Unknown,
            0 => NullSource::Never,
            1 => sources.remove(0),
            _ => NullSource::Any(sources),
        }
    }

    pub fn both(first: NullSource<'a>, second: NullSource<'a>) -> NullSource<'a> {
        match (first, second) {
            (NullSource::Never, _) | (_, NullSource::Never) => NullSource::Never,
            (NullSource::Unknown, other) | (other, NullSource::Unknown) => other,
            (first, second) => NullSource::Both(Box::new([first, second])),
        }
    }
}

/// Walks the body of a lambda, given the variable for its result and the label of its end.
type Walk<'w, 'db, C> = &'w dyn Fn(&mut C, &'db Lambda, &Variable, Label);

/// Checks the lambda, which also has its own proof for any arguments in which faults count as throws. `written` is all
/// that the library and its other functions may write meanwhile.
pub fn check_for_arguments<'db, C: Client<'db>>(
    client: &mut C,
    function: &Term,
    (given, nulls): (Given, &[NullSource<'_>]),
    written: &Summary,
    walk: Walk<'_, 'db, C>,
) {
    let Some(closure) = client.logic().closure_in(function).cloned() else { return };
    client.maybe(|client| {
        let lambda = closure.lambda;
        let arguments = any_arguments(client, lambda, nulls, written, walk);
        let (facts, walked) = client.logic().facts_of_given(&given, lambda, &arguments);
        client.logic().assume(facts);
        run_last(client, (function, closure), &arguments, (written, walked), |client, result, end| {
            walk(client, lambda, result, end)
        });
    });
}

/// Arbitrary arguments, each of which is null only if its source allows that.
fn any_arguments<'db, C: Client<'db>>(
    client: &mut C,
    lambda: &Lambda,
    nulls: &[NullSource<'_>],
    written: &Summary,
    walk: Walk<'_, 'db, C>,
) -> Vec<Term> {
    let parameters = &lambda.body.parameters;
    let arguments: Vec<Term> = parameters.iter().map(|it| client.logic().any_value(&it.name, &it.ty)).collect();
    for ((argument, _), source) in arguments.iter().zip(parameters).zip(nulls).filter(|it| is_reference(&it.0.1.ty)) {
        client.when(is_null(argument), |client| assume_null(client, source, written, walk));
    }
    arguments
}

/// Goes on only with the runs in which the source gives null.
fn assume_null<'db, C: Client<'db>>(
    client: &mut C,
    source: &NullSource<'_>,
    written: &Summary,
    walk: Walk<'_, 'db, C>,
) {
    let logic = client.logic();
    let gives_null = match source {
        NullSource::Never => Term::bool(false),
        NullSource::Unknown => Term::bool(true),
        NullSource::Operand(operand) => is_null(&logic.operand(operand)),
        NullSource::InArray(operand) => {
            let (array, index, scope) =
                (logic.operand(operand), logic.arbitrary("index", Sort::Int), logic.code_scope());
            let length = logic.length(&array);
            logic.assume(non_null(&array).and(&Term::int(0).at_most(&index)).and(&index.less(&length)));
            is_null(&logic.read_element(&scope, &operand.ty, &array, &index))
        }
        NullSource::Element { source, class, position, moment } => {
            let source = logic.operand(source);
            logic.may_give_null((&source, *class), *position, moment.as_ref())
        }
        NullSource::Result { function, arguments } => {
            let function = logic.operand(function);
            let Some(closure) = logic.closure_in(&function).cloned() else { return };
            let lambda = closure.lambda;
            let arguments = any_arguments(client, lambda, arguments, written, walk);
            client.logic().forget(written);
            // Its faults are reported by its own check. Here they only end the run.
            let frame = Frame { is_specified: false, ..closure.frame };
            let closure = Closure { frame, is_proved: true, is_in_specified_code: false, ..closure };
            let call = call_of(lambda.implements[0], closure.span);
            let invocation = client.logic().invocation_of(&call, Some(function), &arguments);
            let run = |client: &mut C| {
                let result = run_closure(client, &invocation, closure, |client, it, end| walk(client, lambda, it, end));
                client.logic().assume(is_null(&result));
            };
            return guarded(client, Vec::new(), run, |_| {}, |client, _, _| client.out().stop());
        }
        NullSource::Both(both) => return both.iter().for_each(|it| assume_null(client, it, written, walk)),
        NullSource::Any(sources) => {
            return client.labelled(|client, found| {
                for source in sources {
                    client.maybe(|client| {
                        assume_null(client, source, written, walk);
                        client.out().exit(found);
                    });
                }
                client.out().stop();
            });
        }
    };
    logic.assume(gives_null);
}

impl Logic<'_> {
    pub fn moment(&mut self) -> Moment {
        Moment(Snapshot::Saved(self.save_all()))
    }

    fn may_give_null(&mut self, (source, known): (&Term, ClassId), position: usize, moment: Option<&Moment>) -> Term {
        let Some(test) = element_test(self.db, known) else { return Term::bool(true) };
        let others = 0..method(self.db, test).parameters.len();
        let arguments = others.map(|at| if at == position { null() } else { self.any_value("other", &Type::object()) });
        let asked = PureCall {
            method: test,
            arguments: arguments.collect(),
            receiver: Some((source.clone(), known)),
            is_super: false,
        };
        let scope = Scope { now: moment.map_or(Snapshot::Current, |it| it.0.clone()), ..self.code_scope() };
        // The specs say nothing of a class that overrides the library's methods.
        non_null(source).and(&self.voids_contract(test, source, known, false).or(&self.pure_call(&scope, &asked)))
    }

    /// The facts about the arguments, and the collection that must not change for them to hold.
    fn facts_of_given<'g>(
        &mut self,
        given: &'g Given,
        lambda: &Lambda,
        arguments: &[Term],
    ) -> (Term, Option<(&'g Term, ClassId)>) {
        let (source, known) = match given {
            Given::Anything => return (Term::bool(true), None),
            Given::Size => return (Term::all(arguments.iter().map(|it| Term::int(0).at_most(it))), None),
            Given::From(source, known) => (source, *known),
        };
        let Some(test) = element_test(self.db, known).map(|it| method(self.db, it)) else {
            return (Term::bool(true), None);
        };
        match &lambda.body.parameters[..] {
            [_] if test.is_static() => {
                let (scope, arguments) = (self.code_scope(), vec![source.clone(), arguments[0].clone()]);
                let asked = PureCall { method: test.id, receiver: None, arguments, is_super: false };
                (non_null(source).and(&self.pure_call(&scope, &asked)), None)
            }
            [_, _] if !test.is_static() && test.parameters.len() == 2 => {
                (Term::all(self.ask(Some(test.id), source, known, arguments.to_vec())), Some((source, known)))
            }
            // A fold passes its accumulator, and then an element.
            [first, second] if !test.is_static() && first.ty != second.ty && is_reference(&second.ty) => {
                (self.may_give(source, known, &arguments[1]), None)
            }
            _ => (Term::bool(true), None),
        }
    }
}
