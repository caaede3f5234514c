//! Random clauses, about half of them satisfiable: settling them in this process must agree with cvc5.

use fastrand::Rng;
use jvouch_ir::{Sort, Statement, Term};
use jvouch_prove::Verdict;

use crate::builder::{Builder, scaled};

fn number(rng: &mut Rng, atoms: &[Term], map: &Term) -> Term {
    let atom = &atoms[rng.usize(..atoms.len())];
    match rng.u8(..8) {
        0 => map.select(&number(rng, atoms, map)),
        1 => map.select(atom),
        2 => atom.times(&Term::int(rng.i8(-3..4))),
        3 => atom.plus(&number(rng, atoms, map)),
        4 => atom.plus(&Term::int(rng.i8(-2..3))),
        _ => atom.clone(),
    }
}

fn literal(rng: &mut Rng, atoms: &[Term], map: &Term) -> Term {
    let (one, other) = (number(rng, atoms, map), number(rng, atoms, map));
    match rng.u8(..6) {
        0..=2 => one.less(&other),
        3 | 4 => one.equals(&other),
        _ => one.differs(&other),
    }
}

#[test]
fn quick_answers_are_the_solvers() {
    let (mut satisfiable, mut by_solver, seeds) = (0, 0, scaled(16));
    for seed in 0..seeds {
        let (mut rng, mut builder) = (Rng::with_seed(seed), Builder::default());
        let atoms: Vec<Term> = (0..5).map(|_| builder.integer().1).collect();
        let map = Term::from(&builder.variable(Sort::map(Sort::Int)));
        let mut formulas: Vec<Term> = atoms.iter().map(|it| it.within(&Term::int(-5), &Term::int(6))).collect();
        formulas.extend(
            (0..50).map(|_| Term::any((0..rng.u8(2..4)).map(|_| literal(&mut rng, &atoms, &map)).collect::<Vec<_>>())),
        );
        let body = vec![Statement::Assume(Term::all(formulas)), builder.assert(Term::bool(false))];
        let quick = builder.prove(body.clone());
        builder.options.solver_only = true;
        assert_eq!(quick.failures, builder.prove(body).failures, "seed {seed}\n{}", builder.procedure);
        satisfiable += quick.failures.iter().filter(|it| matches!(it.verdict, Verdict::Refuted(_))).count() as u64;
        by_solver += u64::from(quick.cost.queries > 0);
    }
    assert!((seeds / 8..seeds * 7 / 8).contains(&satisfiable) && by_solver < seeds / 4, "{satisfiable} {by_solver}");
}
