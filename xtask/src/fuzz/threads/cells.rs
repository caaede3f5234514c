//! Ways to keep a small number that starts at zero.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The field itself.
    Number,
    Static,
    Volatile,
    /// An object that is not thread-safe.
    Object,
    Concurrent,
}

/// In the templates `$` is the variable.
pub struct Cell {
    pub kind: Kind,
    declaration: &'static str,
    value: &'static str,
    /// Each is one step, or a read and a write with a turn for other threads between them.
    raise: &'static str,
    lower: &'static str,
}

const fn cell(kind: Kind, [declaration, value, raise, lower]: [&'static str; 4]) -> Cell {
    Cell { kind, declaration, value, raise, lower }
}

const RAISE: &str = "«$++¦$ = S.seen($) + 1»";
const LOWER: &str = "«$ -= 1¦$ = S.seen($) - 1»";

pub const ATOMIC: Cell = cell(
    Kind::Concurrent,
    ["final AtomicInteger $ = new AtomicInteger()", "$.get()", "$.incrementAndGet()", "$.addAndGet(-1)"],
);

pub const ALL: &[Cell] = &[
    cell(Kind::Number, ["int $", "$", RAISE, LOWER]),
    cell(Kind::Number, ["int $ = 0", "this.$", RAISE, LOWER]),
    cell(Kind::Static, ["static int $", "$", RAISE, LOWER]),
    cell(Kind::Volatile, ["volatile int $", "$", RAISE, LOWER]),
    cell(
        Kind::Object,
        ["final int[] $ = new int[1]", "$[0]", "«$[0]++¦$[0] = S.seen($[0]) + 1»", "«$[0]--¦$[0] = S.seen($[0]) - 1»"],
    ),
    cell(
        Kind::Object,
        [
            "final Box $ = new Box()",
            "$.value",
            "«$.value++¦$.value = S.seen($.value) + 1»",
            "«$.value--¦$.value = S.seen($.value) - 1»",
        ],
    ),
    cell(Kind::Object, ["final List<String> $ = new ArrayList<>()", "$.size()", "$.add(\"x\")", "$.remove(0)"]),
    cell(Kind::Object, ["final Deque<String> $ = new ArrayDeque<>()", "$.size()", "$.addLast(\"x\")", "$.pollFirst()"]),
    cell(
        Kind::Object,
        [
            "final List<String> $ = Collections.synchronizedList(new ArrayList<>())",
            "$.size()",
            "$.add(\"x\")",
            "$.remove(0)",
        ],
    ),
    ATOMIC,
    cell(
        Kind::Concurrent,
        [
            "final AtomicInteger $ = new AtomicInteger(0)",
            "$.get()",
            "$.set(«$.get()¦S.seen($.get())» + 1)",
            "$.updateAndGet(it -> it - 1)",
        ],
    ),
    cell(
        Kind::Concurrent,
        ["final Queue<String> $ = new ConcurrentLinkedQueue<>()", "$.size()", "$.add(\"x\")", "$.poll()"],
    ),
    cell(
        Kind::Concurrent,
        ["final BlockingQueue<String> $ = new LinkedBlockingQueue<>()", "$.size()", "$.add(\"x\")", "$.poll()"],
    ),
    cell(
        Kind::Concurrent,
        ["final List<String> $ = new CopyOnWriteArrayList<>()", "$.size()", "$.add(\"x\")", "$.remove(0)"],
    ),
];

impl Cell {
    pub fn declaration(&self, name: &str) -> String {
        format!("{};", self.declaration.replace('$', name))
    }

    /// For a spec, or for the twin once its threads have ended.
    pub fn value(&self, name: &str) -> String {
        self.value.replace('$', name)
    }

    pub fn read(&self, name: &str) -> String {
        format!("«{0}¦S.seen({0})»", self.value(name))
    }

    pub fn raise(&self, name: &str) -> String {
        format!("{};«¦ S.step();»", self.raise.replace('$', name))
    }

    pub fn lower(&self, name: &str) -> String {
        format!("{};«¦ S.step();»", self.lower.replace('$', name))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::Concurrent)
    }

    pub fn is_atomic_integer(&self) -> bool {
        self.declaration.contains("AtomicInteger")
    }
}
