//! A running account of the search on standard error, for contributors: `JVOUCH_PROVER_LOG` from 1 to 4.

use std::sync::LazyLock;

use jvouch_ir::Procedure;
use jvouch_wp::{Id, Meaning, Op, Terms};

pub static LEVEL: LazyLock<u8> =
    LazyLock::new(|| std::env::var("JVOUCH_PROVER_LOG").map_or(0, |it| it.parse().unwrap_or(1)));

macro_rules! log {
    ($level:literal, $($message:tt)*) => {
        if *$crate::log::LEVEL >= $level {
            eprintln!($($message)*);
        }
    };
}
pub(crate) use log;

/// A term as text, cut off at a depth.
pub fn show(terms: &Terms, procedure: &Procedure, id: Id, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return format!("#{}", id.index()) };
    let shown = |it: &Id| show(terms, procedure, *it, depth);
    let list = |ids: &[Id], separator: &str| ids.iter().map(shown).collect::<Vec<_>>().join(separator);
    let operands = terms.operands(id);
    match terms.op(id) {
        Op::Sum(constant, coefficients) => {
            let part =
                |(it, factor): (&Id, &i128)| if *factor == 1 { shown(it) } else { format!("{factor}*{}", shown(it)) };
            let constant = (*constant != 0 || operands.is_empty()).then(|| constant.to_string());
            operands.iter().zip(coefficients).map(part).chain(constant).collect::<Vec<_>>().join("+")
        }
        Op::Bound(level) => format!("${level}"),
        Op::Not => format!("!{}", shown(&operands[0])),
        Op::And => format!("({})", list(operands, " & ")),
        Op::Equal => format!("({})", list(operands, " = ")),
        Op::AtMost(bound) => format!("[{} <= {bound}]", shown(&operands[0])),
        Op::Is(value) => format!("[{} = {value}]", shown(&operands[0])),
        Op::ForAll(_) => format!("all{}{{{}}}", id.index(), shown(&operands[0])),
        Op::Store => format!("store{}", id.index()),
        Op::Apply(function) => {
            let root = terms.root(*function).0;
            let name = match terms.meaning(root) {
                Meaning::Declared(function) => function.name.clone(),
                Meaning::Initial(variable) => procedure.variables[*variable as usize].0.clone(),
                Meaning::Forgotten(_, variable) => format!("{}'{}", procedure.variables[*variable as usize].0, root.0),
                Meaning::Witness(quantifier, at) => format!("w{}.{at}", quantifier.index()),
                _ => format!("f{}", root.0),
            };
            if operands.is_empty() { name } else { format!("{name}({})", list(operands, ", ")) }
        }
        op => format!("{op:?}({})", list(operands, ", ")),
    }
}
