//! Ways to lock a region. In a twin the scheduler keeps the locks.

#[derive(Clone, Copy, PartialEq)]
pub enum Lock {
    None,
    Monitor(&'static str),
    Explicit,
    Attempt,
    Write,
    Read,
}

pub const GUARDS: &[Lock] = &[
    Lock::Monitor("this"),
    Lock::Monitor("this"),
    Lock::Monitor("mutex"),
    Lock::Monitor("Main.class"),
    Lock::Explicit,
    Lock::Attempt,
    Lock::Write,
];

/// Each name that a region may use, with its field.
pub const FIELDS: [(&str, &str); 6] = [
    ("mutex", "private final Object mutex = new Object();"),
    ("other", "private final Object other = new Object();"),
    ("moving", "private Object moving = new Object();"),
    ("gate", "private final ReentrantLock gate = new ReentrantLock();"),
    ("changed", "private final Condition changed = gate.newCondition();"),
    ("pair", "private final ReentrantReadWriteLock pair = new ReentrantReadWriteLock();"),
];

impl Lock {
    pub fn around(self, body: &str) -> String {
        let guarded = |take: &str, lock: &str, twin: [&str; 2]| {
            let [twin_take, twin_release] = twin;
            format!("«{lock}.{take}¦{twin_take}»; try {{ {body} }} finally {{ «{lock}.unlock()¦{twin_release}»; }}")
        };
        match self {
            Lock::None => body.to_owned(),
            // The monitor of a `Lock` has nothing to do with the `Lock`, so the twin keeps the two apart.
            Lock::Monitor(it) => {
                format!("«synchronized ({it})¦S.enter({it}); try» {{ {body} }}«¦ finally {{ S.exit(); }}»")
            }
            Lock::Explicit => guarded("lock()", "gate", ["S.lock(gate)", "S.exit()"]),
            Lock::Attempt => format!(
                "if («!gate.tryLock()¦!S.tryLock(gate)») throw new IllegalStateException(); \
                 try {{ {body} }} finally {{ «gate.unlock()¦S.exit()»; }}"
            ),
            Lock::Write => guarded("lock()", "pair.writeLock()", ["S.lock(pair)", "S.exit()"]),
            Lock::Read => guarded("lock()", "pair.readLock()", ["S.read(pair)", "S.exit()"]),
        }
    }

    /// Lets go of the lock for a while. A wait may end at any time, as Java allows.
    pub fn wait(self) -> String {
        match self {
            Lock::None => "«Thread.yield()¦S.step()»;".to_owned(),
            Lock::Monitor(it) => format!("«{it}.wait()¦S.pause()»;"),
            Lock::Explicit | Lock::Attempt => "«changed.await()¦S.pause()»;".to_owned(),
            Lock::Write | Lock::Read => "«pair.writeLock().unlock(); pair.writeLock().lock()¦S.pause()»;".to_owned(),
        }
    }
}
