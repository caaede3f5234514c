//! A program, in one text for jvouch and for the scheduler. `«a¦b»` is `a` in the program and `b` in its twin.

use fastrand::Rng;

use super::{monitors, tasks};

pub const IMPORTS: &str = "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
                           import java.util.concurrent.locks.*;";

pub struct Program {
    pub number: u64,
    /// What was done wrong on purpose. It need not break a claim.
    pub lapse: &'static str,
    /// A class `Main`, whose twin has a method `static void run()`.
    pub(super) text: String,
}

impl Program {
    pub fn generate(number: u64) -> Program {
        let random = &mut Rng::with_seed(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (lapse, text) = if random.u8(..3) == 0 { tasks::generate(random) } else { monitors::generate(random) };
        Program { number, lapse, text }
    }

    pub fn source(&self) -> String {
        format!("{IMPORTS}\n{}class Box {{ int value; }}\n", self.side(0))
    }

    pub fn twin(&self) -> String {
        self.side(1).replace("Main", &format!("P{}", self.number))
    }

    fn side(&self, side: usize) -> String {
        let choose = |piece: &str| match piece.split_once('»') {
            Some((both, rest)) => format!("{}{rest}", both.split('¦').nth(side).unwrap_or_default()),
            None => piece.to_owned(),
        };
        self.text.split('«').map(choose).collect()
    }
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// A claim in a statement. The twin throws if it is false.
pub fn assertion(claim: &str) -> String {
    format!("«assert {claim};¦S.claim({claim});»")
}
