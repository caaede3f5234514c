//! What each diagnostic code means, as `jvouch explain` tells it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub code: &'static str,
    /// Opens with a one-line summary.
    pub text: &'static str,
}

impl Explanation {
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default()
    }
}

macro_rules! explanations {
    ($($code:literal)*) => {
        &[$(Explanation { code: $code, text: include_str!(concat!("../explanations/", $code, ".txt")) }),*]
    };
}

pub const CODES: &[Explanation] = explanations!(
    "precondition" "postcondition" "assertion" "loop-invariant" "invariant" "frame" "exception" "termination"
    "null" "bounds" "division" "cast" "overflow" "undefined" "spec" "unsupported" "vacuous" "exposed" "stale"
    "race" "assumption"
);

pub fn explain(code: &str) -> Option<&'static Explanation> {
    CODES.iter().find(|explanation| explanation.code == code)
}
