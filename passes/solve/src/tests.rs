//! The pool against the real solver, and the cache against damage.

use std::{fs, thread};

use camino::Utf8Path;

use crate::{Cache, Cancel, Error, Solvers};

const CONTRADICTION: &str = "(set-logic QF_LIA)(declare-const x Int)(assert (< x x))(check-sat)";

fn ask(solvers: &Solvers, script: &str) -> Result<String, Error> {
    solvers.session(&Cancel::default())?.run(script)
}

#[test]
fn each_session_is_fresh_and_threads_share_one_worker() {
    let solvers = Solvers::new(1);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(ask(&solvers, CONTRADICTION).unwrap(), "unsat\n"));
        }
    });
    assert_eq!(ask(&solvers, "(set-logic QF_LIA)(check-sat)").unwrap(), "sat\n");
}

#[test]
fn a_bad_command_is_an_error_even_if_a_later_one_would_answer() {
    let solvers = Solvers::new(1);
    for bad in ["(assert y)", "(assert 1)", "(get-model)"] {
        let script = format!("(set-logic QF_LIA){bad}(assert false)(check-sat)");
        assert!(matches!(ask(&solvers, &script), Err(Error::Refused(_))), "{bad}");
    }
}

#[test]
fn a_command_serves_as_a_solver() {
    let solvers = Solvers::of("z3".parse().unwrap(), 1);
    assert_eq!(ask(&solvers, CONTRADICTION).unwrap(), "unsat\n");
    assert_eq!(ask(&solvers, "(set-logic QF_LIA)(check-sat)").unwrap(), "sat\n");
    assert!(matches!(ask(&solvers, "(assert y)(assert false)(check-sat)"), Err(Error::Unfit(_))));
    assert_ne!(solvers.identity(&Cancel::default()), Solvers::new(1).identity(&Cancel::default()));
}

#[test]
fn a_command_that_is_no_solver_is_an_error() {
    let answer = |command: &str| ask(&Solvers::of(command.parse().unwrap(), 1), CONTRADICTION);
    assert!(matches!(answer("'no such solver' -in"), Err(Error::Unavailable(it)) if it.contains("no such solver")));
    assert!(matches!(answer("echo unsat"), Err(Error::Died(_))));
}

#[test]
fn a_dead_worker_is_an_error_and_is_replaced() {
    let solvers = Solvers::new(1);
    let mut session = solvers.session(&Cancel::default()).unwrap();
    session.kill_worker();
    assert!(matches!(session.run(CONTRADICTION), Err(Error::Died(_))));
    drop(session);
    assert_eq!(ask(&solvers, CONTRADICTION).unwrap(), "unsat\n");
}

#[test]
fn cancelling_stops_an_endless_query() {
    let (solvers, cancel) = (Solvers::new(1), Cancel::default());
    let mut session = solvers.session(&cancel).unwrap();
    session.run("(set-logic QF_NIA)(declare-const x Int)(declare-const y Int)(declare-const z Int)").unwrap();
    let cubes = "(assert (and (> x 0) (> y 0) (= (+ (* x x x) (* y y y)) (* z z z))))(check-sat)";
    thread::scope(|scope| {
        let query = scope.spawn(|| session.run(cubes));
        thread::sleep(std::time::Duration::from_millis(30));
        cancel.cancel();
        assert_eq!(query.join().unwrap(), Err(Error::Cancelled));
    });
}

#[test]
fn a_damaged_or_misplaced_entry_is_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(Utf8Path::from_path(folder.path()).unwrap());
    let (key, other) = (blake3::hash(b"one"), blake3::hash(b"other"));
    cache.put(&key, b"proved");
    cache.put(&other, b"failed");
    assert_eq!(cache.get(&key).unwrap(), b"proved");
    let entry = fs::read(cache.path(&key)).unwrap();
    fs::write(cache.path(&other), &entry).unwrap();
    assert_eq!(cache.get(&other), None);
    for length in 0..entry.len() {
        fs::write(cache.path(&key), &entry[..length]).unwrap();
        assert_eq!(cache.get(&key), None);
    }
}

#[test]
fn a_full_shard_loses_entries() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(Utf8Path::from_path(folder.path()).unwrap());
    let key = |number: u16| {
        let mut bytes = [0; 32];
        bytes[1..3].copy_from_slice(&number.to_le_bytes());
        blake3::Hash::from_bytes(bytes)
    };
    (0..700).for_each(|number| cache.put(&key(number), b"proved"));
    assert!((384..=528).contains(&(0..700).filter(|number| cache.get(&key(*number)).is_some()).count()));
}
