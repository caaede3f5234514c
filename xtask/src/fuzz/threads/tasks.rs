//! A method that hands a cell to one or two tasks, waits for them or fails to, and makes a claim about the cell.

use fastrand::Rng;

use super::cells::{self, Kind};
use super::locks::Lock;
use super::program::{assertion, pick};

const LAPSES: &[&str] = &[
    "none",
    "none",
    "none",
    "no join",
    "a wait that may end early",
    "an interrupted join",
    "the wrong task joined",
    "two tasks at once",
    "a write before the join",
    "a read before the join",
    "a task that starts another",
    "a task that throws",
    "a parallel stream",
    "tasks of invokeAll",
    "a latch opened early",
];

/// In the templates `$` is the variable, and `%` the body.
struct Fork {
    start: &'static str,
    join: &'static str,
    /// Returns whether or not the task has ended.
    glance: &'static str,
}

const FORKS: &[Fork] = &[
    Fork { start: "Thread $ = new Thread(() -> { % }); $.start();", join: "$.join();", glance: "$.join(1);" },
    Fork {
        start: "Thread $ = new Thread() { @Override public void run() { % } }; $.start();",
        join: "$.join();",
        glance: "$.isAlive();",
    },
    Fork {
        start: "Runnable job$ = () -> { % }; Thread $ = new Thread(job$); $.start();",
        join: "$.join();",
        glance: "Thread.sleep(1);",
    },
    Fork { start: "Future<?> $ = pool.submit(() -> { % });", join: "$.get();", glance: "$.cancel(false);" },
    Fork {
        start: "Future<Integer> $ = pool.submit(() -> { % return 1; });",
        join: "$.get();",
        glance: "try { $.get(1, TimeUnit.MILLISECONDS); } catch (TimeoutException e) { }",
    },
    Fork {
        start: "CompletableFuture<Void> $ = CompletableFuture.runAsync(() -> { % });",
        join: "$.join();",
        glance: "$.complete(null); $.join();",
    },
    Fork {
        start: "CompletableFuture<Integer> $ = CompletableFuture.supplyAsync(() -> { % return 1; }, pool);",
        join: "$.get();",
        glance: "$.getNow(0);",
    },
];

impl Fork {
    fn start(&self, name: &str, body: &str) -> String {
        let (before, after) = self.start.split_once('%').unwrap_or_default();
        let [before, after] = [before, after].map(|it| it.replace('$', name));
        format!("«{before}¦int {name} = S.start(() -> {{ »{body}«{after}¦ }});»\n")
    }

    fn join(&self, name: &str) -> String {
        let is_thread = self.start.contains("Thread");
        format!("«{}¦S.{}({name});»\n", self.join.replace('$', name), if is_thread { "join" } else { "get" })
    }

    fn glance(&self, name: &str) -> String {
        format!("«{}¦S.step();»\n", self.glance.replace('$', name))
    }
}

pub fn generate(random: &mut Rng) -> (&'static str, String) {
    let lapse = pick(random, LAPSES);
    let cell = &cells::ALL[random.usize(..cells::ALL.len())];
    let (fork, other) = (&FORKS[random.usize(..FORKS.len())], &FORKS[random.usize(..FORKS.len())]);
    let lock = pick(random, &[Lock::None, Lock::None, Lock::Monitor("mutex")]);
    // `this` in an anonymous class would be another object.
    let own = |text: String| text.replace("this.a", "a");
    let (raise, read) = (lock.around(&cell.raise("a")), own(cell.read("a")));
    let (start, join) = (fork.start("t", &raise), fork.join("t"));
    let second = other.start("u", &raise) + &other.join("u");
    let (steps, total) = match lapse {
        "no join" => (start, 1),
        "a wait that may end early" => (start + &fork.glance("t"), 1),
        "an interrupted join" => {
            let fork = &FORKS[random.usize(..5)];
            let join =
                format!("try {{ «¦S.mayBeInterrupted(); »{} }} catch (InterruptedException e) {{ }}", fork.join("t"));
            (fork.start("t", &raise) + &join, 1)
        }
        "the wrong task joined" => (start + &other.start("u", "") + &other.join("u"), 1),
        "two tasks at once" => (start + &second + &join, 2),
        "a write before the join" => (start + &raise + &join, 2),
        "a read before the join" => (format!("{start}r = {read};\n{join}"), 1),
        "a task that starts another" => (fork.start("t", &other.start("u", &raise)) + &join, 1),
        "a task that throws" => {
            (fork.start("t", &format!("if (fails) throw new IllegalStateException(); {raise}")) + &join, 1)
        }
        "a parallel stream" => {
            let stream =
                pick(random, &["java.util.stream.IntStream.range(0, 2).parallel()", "List.of(0, 1).parallelStream()"]);
            (format!("«{stream}.forEach(i -> {{ ¦S.twice(() -> {{ »{raise} }});"), 2)
        }
        "tasks of invokeAll" => {
            let end = "« return 1; }; pool.invokeAll(List.of(job, job));¦ });»";
            (format!("«Callable<Integer> job = () -> {{ ¦S.twice(() -> {{ »{raise}{end}"), 2)
        }
        "a latch opened early" => {
            let start = fork.start("t", &format!("latch.countDown();«¦ S.step();» {raise}"));
            let wait = "«latch.await()¦S.await(() -> latch.getCount() == 0)»;";
            (format!("CountDownLatch latch = new CountDownLatch(1);\n{start}{wait}"), 1)
        }
        _ if random.bool() => (start + &join, 1),
        _ => (start + &join + &second, 2),
    };
    let claims = [format!("s == {total}"), format!("s == {total}"), "s == 0".to_owned(), "s == again".to_owned()];
    let claim = match lapse {
        "a read before the join" => pick(random, &["r == 0", "r == 1", "r == s"]),
        _ => &claims[random.usize(..claims.len())],
    };
    let is_local = cell.is_object() && random.u8(..4) > 0;
    let declaration = cell.declaration("a");
    let (field, local) =
        if is_local { (String::new(), declaration) } else { (format!("private {declaration}"), String::new()) };
    let requires = if is_local { "true".to_owned() } else { format!("{} == 0", cell.value("a")) };
    let reset = if cell.kind == Kind::Static { "a = 0; " } else { "" };
    let text = format!(
        "final class Main {{\n{field}\nprivate final Object mutex = new Object();\n//@ requires pool != null && {requires};\n\
         private void claim(ExecutorService pool, boolean fails) throws Exception {{\n{local}\nint r = 0;\n{steps}\n\
         int s = {read}, again = {read};\n{}\n}}\n\
         «¦static void run() throws Exception {{ {reset}new Main().claim(null, S.coin()); }}»}}\n",
        assertion(claim)
    );
    (lapse, text)
}
