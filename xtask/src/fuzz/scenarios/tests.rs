//! Tests of the fuzzer itself, which need no jvouch.

use super::corpus::{Case, Corpus, THEME};
use super::jvm::Jvm;
use super::kinds::Traits;
use super::program::Place;
use super::shrink::shrink;
use crate::jdk::Jdk;

fn start(only: &[String]) -> (Corpus, Jvm) {
    let jdk = Jdk::discover().unwrap();
    (Corpus::new(jdk.feature, only, false).unwrap(), Jvm::start(&jdk).unwrap())
}

#[test]
fn programs_do_what_the_interpreter_says() {
    let (corpus, mut jvm) = start(&[]);
    let mut wrong = 0;
    for first in (0..30).map(|theme| theme * THEME) {
        for Case { source, is_wrong, .. } in corpus.cases(first..first + 2, &mut jvm).unwrap() {
            assert_eq!(jvm.breaks_a_spec(&source).expect(&source), is_wrong, "{source}");
            wrong += usize::from(is_wrong);
        }
    }
    assert!((30..60).contains(&wrong), "{wrong} of 60 claims are false");
}

#[test]
fn a_number_gives_the_same_program_in_any_range() {
    let (corpus, mut jvm) = start(&[]);
    let among_others = corpus.cases(100..120, &mut jvm).unwrap().remove(7).source;
    assert_eq!(corpus.cases(107..108, &mut jvm).unwrap()[0].source, among_others);
}

#[test]
fn shrinking_leaves_only_the_feature_at_fault() {
    let (corpus, mut jvm) = start(&["atomics", "other collections"].map(str::to_owned));
    let is_faulty = |case: &Case| case.is_wrong && case.source.contains("new Atomic");
    let cases = corpus.cases(0..THEME, &mut jvm).unwrap();
    let faulty = cases.iter().filter(|it| is_faulty(it) && !it.program.claim.is_class_clause());
    let largest = faulty.max_by_key(|it| it.program.steps.len()).unwrap();
    let smallest = shrink(largest.program.clone(), |program| {
        let trace = jvm.trace(std::slice::from_ref(program))?.remove(0);
        Ok(Case::new(program.clone(), trace).is_some_and(|it| is_faulty(&it)))
    });
    let smallest = smallest.unwrap();
    let trace = jvm.trace(std::slice::from_ref(&smallest)).unwrap().remove(0);
    assert!(largest.program.steps.len() > 4 && smallest.steps.len() == 1 && smallest.steps[0].place == Place::Claim);
    assert_eq!(Traits::of(&smallest, &trace).kind(), "result: atomics");
}
