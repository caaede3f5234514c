//! The vocabulary of the two spec dialects.

/// What a JML clause means, whichever synonym spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    Requires,
    Ensures,
    Signals,
    SignalsOnly,
    Assignable,
    Accessible,
    MeasuredBy,
    Diverges,
    Old,
    Forall,
    Invariant,
    Constraint,
    Initially,
    Axiom,
    Represents,
    In,
    Maps,
    LoopInvariant,
    Decreases,
    LoopAssignable,
    Assert,
    /// An assertion that later code may not rely on.
    Check,
    Assume,
    Set,
    /// Stops the proof of this path.
    Halt,
    Unreachable,
    Reachable,
    Show,
    Havoc,
    /// A hint to prove the branches apart, which changes no verdict.
    Split,
    /// Clauses that are recognised, but whose content is left as tokens.
    OtherOfMethod,
    OtherOfClass,
    OtherOfLoop,
    OtherStatement,
}

use ClauseKind::*;

const CLAUSES: &[(ClauseKind, &[&str])] = &[
    (Requires, &["requires", "pre"]),
    (Ensures, &["ensures", "post"]),
    (Signals, &["signals", "exsures"]),
    (SignalsOnly, &["signals_only"]),
    (Assignable, &["assignable", "assigns", "assigning", "modifies", "modifiable", "modifying", "writes", "writing"]),
    (Accessible, &["accessible", "reads"]),
    (MeasuredBy, &["measured_by"]),
    (Diverges, &["diverges"]),
    (Old, &["old"]),
    (Forall, &["forall"]),
    (Invariant, &["invariant"]),
    (Constraint, &["constraint"]),
    (Initially, &["initially"]),
    (Axiom, &["axiom"]),
    (Represents, &["represents"]),
    (In, &["in"]),
    (Maps, &["maps"]),
    (LoopInvariant, &["loop_invariant", "maintaining", "maintains"]),
    (Decreases, &["decreases", "decreasing", "loop_decreases", "loop_variant"]),
    (LoopAssignable, &["loop_modifies", "loop_writes", "loop_assigns", "loop_assignable"]),
    (Assert, &["assert", "hence_by"]),
    (Check, &["check"]),
    (Assume, &["assume"]),
    (Set, &["set", "use", "debug"]),
    (Halt, &["halt"]),
    (Unreachable, &["unreachable"]),
    (Reachable, &["reachable"]),
    (Show, &["show"]),
    (Havoc, &["havoc"]),
    (Split, &["split"]),
    (OtherOfMethod, &["callable", "captures", "duration", "working_space", "when", "recommends", "determines"]),
    (OtherOfMethod, &["requires_free", "ensures_free", "assignable_free", "separates", "new_objects"]),
    (OtherOfMethod, &["breaks", "continues", "returns", "implies_that", "for_example", "model_program"]),
    (OtherOfClass, &["readable", "writable", "monitors_for", "invariant_free", "static_initializer", "initializer"]),
    (OtherOfClass, &["callable_by_default"]),
    (OtherOfLoop, &["loop_invariant_free", "loop_determines", "loop_contract", "inlined_loop"]),
    (OtherStatement, &["refining", "begin", "end", "merge_point", "comment"]),
];

/// Words of unmodelled clauses that are also common in prose and Javadoc, and so start a spec only before a semicolon.
pub(crate) const EVERYDAY_WORDS: &[&str] =
    &["when", "returns", "breaks", "continues", "duration", "comment", "debug", "begin", "end", "initializer"];

impl ClauseKind {
    pub fn of(word: &str) -> Option<Self> {
        let word = word.strip_suffix("_redundantly").unwrap_or(word);
        CLAUSES.iter().find(|(_, words)| words.contains(&word)).map(|&(kind, _)| kind)
    }

    pub fn is_of_method(self) -> bool {
        (Requires as u8..=Forall as u8).contains(&(self as u8)) || matches!(self, Decreases | OtherOfMethod)
    }

    pub fn is_of_class(self) -> bool {
        matches!(self, Invariant | Constraint | Initially | Axiom | Represents | OtherOfClass)
    }

    pub fn is_of_loop(self) -> bool {
        matches!(self, LoopInvariant | Decreases | LoopAssignable | OtherOfLoop)
    }

    pub fn is_statement(self) -> bool {
        matches!(
            self,
            Assert | Check | Assume | Set | Halt | Unreachable | Reachable | Show | Havoc | Split | OtherStatement
        )
    }
}

pub const JML_MODIFIERS: &[&str] = &[
    "pure",
    "spec_pure",
    "strictly_pure",
    "no_state",
    "two_state",
    "heap_free",
    "function",
    "helper",
    "ghost",
    "model",
    "instance",
    "nullable",
    "non_null",
    "nullable_by_default",
    "non_null_by_default",
    "spec_public",
    "spec_protected",
    "skipesc",
    "skiprac",
    "code_java_math",
    "code_safe_math",
    "code_bigint_math",
    "spec_java_math",
    "spec_safe_math",
    "spec_bigint_math",
    "immutable",
    "inline",
    "monitored",
    "uninitialized",
    "query",
    "secret",
    "peer",
    "rep",
    "readonly",
    "extract",
];

pub const BEHAVIORS: &[&str] = &[
    "behavior",
    "behaviour",
    "normal_behavior",
    "normal_behaviour",
    "exceptional_behavior",
    "exceptional_behaviour",
    "model_behavior",
    "model_behaviour",
];

pub const TYPE_LIKE_WORDS: &[&str] = &["requires", "ensures", "invariant", "define", "assume", "sassert", "pure"];

/// Every word that may start a JML comment.
pub fn jml_words() -> impl Iterator<Item = &'static str> {
    let clauses = CLAUSES.iter().flat_map(|(_, words)| words.iter()).filter(|word| !EVERYDAY_WORDS.contains(word));
    clauses.chain(JML_MODIFIERS).chain(BEHAVIORS).chain(&["also", "import"]).copied()
}

/// The binders of `QuantifiedExpr`.
pub(crate) const BINDERS: &[&str] = &[
    "\\forall",
    "\\exists",
    "\\sum",
    "\\product",
    "\\num_of",
    "\\max",
    "\\min",
    "\\choose",
    "\\choosex",
    "\\let",
    "\\seq_def",
    "\\infinite_union",
    "\\bsum",
    "\\bprod",
];
