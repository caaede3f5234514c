//! Specific procedures for the features that random ones do not reach.

use std::sync::Arc;

use camino::Utf8Path;
use jvouch_ir::{Bound, Definition, Frame, Function, Sort, Statement, Term, Width};
use jvouch_prove::{Cache, Cancel, Error, Options, Outcome, Verdict, condition_size, dump_smt, prove};

use crate::builder::{Builder, SOLVERS, bound, each};

fn failed(outcome: &Outcome) -> Vec<u32> {
    outcome.failures.iter().map(|it| it.obligation.0).collect()
}

/// Fills a map up to `n`, then claims the right thing and a wrong one.
fn fill() -> (Builder, Outcome) {
    let mut builder = Builder::default();
    let ((counter, i), (_, n), map) = (builder.integer(), builder.integer(), builder.variable(Sort::map(Sort::Int)));
    let (entries, zero) = (Term::from(&map), Term::int(0));
    let filling = builder.count(&counter, &n, vec![Statement::Assign(map, entries.store(&i, &i))]);
    let claims =
        [n.clone(), n.plus(&Term::int(1))].map(|to| builder.assert(each(&zero, &to, |k| entries.select(k).equals(k))));
    let outcome = builder.prove([&[filling][..], &claims].concat());
    (builder, outcome)
}

#[test]
fn a_loop_needs_no_written_invariant() {
    let (_, outcome) = fill();
    assert_eq!(failed(&outcome), [1]);
    assert!(matches!(outcome.failures[0].verdict, Verdict::Refuted(_)));
}

#[test]
fn proved_guesses_are_reported_on_request() {
    let outcome =
        prove(&fill().0.procedure, &SOLVERS, &Options { report_invariants: true, ..Options::default() }).unwrap();
    assert!(outcome.invariants[0].iter().any(|it| it.to_string().starts_with("(forall")), "{outcome:?}");
}

#[test]
fn the_cache_ignores_names_and_nothing_else() {
    let (folder, (mut builder, fresh)) = (tempfile::tempdir().unwrap(), fill());
    let options = Options { cache: Some(Cache::at(Utf8Path::from_path(folder.path()).unwrap())), ..Options::default() };
    assert!(!prove(&builder.procedure, &SOLVERS, &options).unwrap().cost.cached);
    builder.procedure.variables[0].0 = "renamed".into();
    let again = prove(&builder.procedure, &SOLVERS, &options).unwrap();
    assert!(again.cost.cached);
    assert_eq!(again.failures, fresh.failures);
    builder.procedure.body.pop();
    assert_eq!(failed(&prove(&builder.procedure, &SOLVERS, &options).unwrap()), [0u32; 0]);
}

#[test]
fn the_dump_replays_with_the_same_answers() {
    let dump = dump_smt(&fill().0.procedure, &SOLVERS, &Options::default()).unwrap();
    let expected: String = dump.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("; ")?))).collect();
    assert!(expected.contains("unsat"));
    assert_eq!(SOLVERS.session(&Cancel::default()).unwrap().run(&dump).unwrap(), expected);
}

#[test]
fn an_ill_sorted_procedure_is_refused() {
    let mut builder = Builder::default();
    builder.procedure.body = vec![builder.assert(Term::int(1).equals(&Term::bool(true)))];
    assert!(matches!(prove(&builder.procedure, &SOLVERS, &Options::default()), Err(Error::Refused(_))));
}

#[test]
fn contradictory_assumptions_are_vacuous() {
    let mut builder = Builder::default();
    let [x, y, z] = [(); 3].map(|()| builder.integer().1);
    let (early, late) = (builder.obligation(), builder.obligation());
    let body = vec![
        Statement::Assume(x.plus(&y).less(&z).and(&z.less(&x.minus(&y)))),
        Statement::Reachable(early),
        Statement::Assume(Term::int(0).less(&y)),
        Statement::Reachable(late),
    ];
    assert_eq!(builder.prove(body).vacuous, [late]);
}

#[test]
fn a_condition_grows_linearly() {
    let size = |count: i32| {
        let mut builder = Builder::default();
        let ((total, sum), (_, x)) = (builder.integer(), builder.integer());
        let add = Statement::Assign(total, sum.plus(&x).wrap(Width::INT));
        builder.procedure.body =
            (0..count).map(|it| Statement::If(sum.less(&Term::int(it)), vec![add.clone()], Vec::new())).collect();
        let claim = builder.assert(sum.differs(&x));
        builder.procedure.body.push(claim);
        condition_size(&builder.procedure)
    };
    assert!((size(10) * 5 / 2..=size(10) * 31 / 10).contains(&size(30)), "{} and {}", size(10), size(30));
}

/// `total(map, n)`: the sum of the entries below `n`, which reads nothing else.
fn total() -> Definition {
    let sort = Sort::map(Sort::Int);
    let function =
        Arc::new(Function { name: "total".into(), parameters: vec![sort.clone(), Sort::Int], result: Sort::Int });
    let [state, other] = [1, 2].map(|index| Bound { index, sort: sort.clone() });
    let ((parameter, n), map, zero) = (bound(3), Term::from(&state), Term::int(0));
    let (at, last) = (|n: &Term| Term::apply(&function, vec![map.clone(), n.clone()]), n.minus(&Term::int(1)));
    let fact = at(&n).equals(&n.at_most(&zero).choose(&zero, &at(&last).plus(&map.select(&last))));
    let agree = each(&zero, &n, |k| map.select(k).equals(&Term::from(&other).select(k)));
    let frame = Some(Frame { other_state: vec![other], agree });
    Definition { function: function.clone(), state: vec![state], parameters: vec![parameter], fact, frame }
}

#[test]
fn definitions_unfold_frame_and_admit_induction() {
    let (mut builder, definition, zero) = (Builder::default(), total(), Term::int(0));
    let (map, (_, n)) = (Term::from(&builder.variable(Sort::map(Sort::Int))), builder.integer());
    let at = |map: &Term, n: &Term| Term::apply(&definition.function, vec![map.clone(), n.clone()]);
    let claims = [
        at(&map, &Term::int(2)).equals(&map.select(&zero).plus(&map.select(&Term::int(1)))),
        at(&map.store(&n, &zero), &n).equals(&at(&map, &n)),
        at(&map.store(&zero, &zero), &n).equals(&at(&map, &n)),
        each(&zero, &n, |k| k.at_most(&at(&map, k))),
        each(&zero, &n, |k| k.plus(k).at_most(&at(&map, k))),
    ];
    let mut body = vec![Statement::Assume(each(&zero, &n, |k| zero.less(&map.select(k))))];
    body.extend(claims.map(|it| Statement::Check(builder.obligation(), it)));
    builder.procedure.definitions.push(definition);
    assert_eq!(failed(&builder.prove(body)), [2, 4]);
}
