//! Generated programs whose contracts all hold. Their specs are comments, so javac compiles the same files.

mod jml;
pub mod large;
mod type_like;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use fastrand::Rng;

pub const METHODS_PER_CLASS: usize = 20;

/// One method with its contract, in Java and as a port to Dafny.
pub struct Method {
    pub java: String,
    pub dafny: String,
}

/// Writes the method with a given number. The number is in its name and among its constants, so no two are alike.
pub type Family = fn(usize, &mut Rng) -> Method;

/// Arithmetic, branching, field updates, protocols, and array loops with quantifiers.
pub const MIXED: &[Family] =
    &[jml::arithmetic, jml::branching, jml::field_update, type_like::protocol, jml::array_loop];
/// The part of [`MIXED`] that other JML tools can read.
pub const JML: &[Family] = &[jml::arithmetic, jml::branching, jml::field_update, jml::array_loop];
pub const TYPE_LIKE: &[Family] = &[type_like::protocol, type_like::sign, type_like::nullness];
pub const NULLNESS: &[Family] = &[type_like::nullness];

/// The methods of each class of a workload.
pub fn classes(families: &[Family], methods: usize) -> Vec<Vec<Method>> {
    let mut random = Rng::with_seed(1);
    let mut method = |number: usize| families[number % families.len()](number, &mut random);
    let starts = (0..methods).step_by(METHODS_PER_CLASS);
    starts.map(|start| (start..methods.min(start + METHODS_PER_CLASS)).map(&mut method).collect()).collect()
}

/// Writes a workload as the package `load` below `root`, and gives the files of its generated classes.
pub fn write_java(root: &Utf8Path, families: &[Family], methods: usize) -> Result<Vec<Utf8PathBuf>> {
    crate::write(&root.join("load/Channel.java"), type_like::CHANNEL)?;
    let write = |(index, methods): (usize, &Vec<Method>)| {
        let members: Vec<_> = methods.iter().map(|method| indented(&method.java)).collect();
        let fields = "    int balance;\n    int count;\n    int limit;\n";
        let file = root.join(format!("load/Part{index}.java"));
        crate::write(&file, format!("package load;\n\nclass Part{index} {{\n{fields}\n{}}}\n", members.join("\n")))?;
        Ok(file)
    };
    classes(families, methods).iter().enumerate().map(write).collect()
}

/// The same workload as one Dafny program.
pub fn dafny(families: &[Family], methods: usize) -> String {
    let class = |(index, methods): (usize, &Vec<Method>)| {
        let members: String = methods.iter().map(|method| indented(&method.dafny)).collect();
        format!("class Part{index} {{\n    var balance: int\n    var count: int\n    var limit: int\n{members}}}\n")
    };
    type_like::DAFNY_CHANNEL.to_owned() + &classes(families, methods).iter().enumerate().map(class).collect::<String>()
}

/// A class whose one method has this many `if`s in a row, each of which matters to its contract. Ranges alone do not prove it.
pub fn chain_of_ifs(length: usize) -> String {
    let step = |index: usize| format!("        if (x > {index}) {{ sum = sum + y; }} else {{ sum = sum + z; }}\n");
    format!(
        "class Chain {{\n    //@ requires 0 <= y && y <= z && z <= 1000;\n    //@ ensures \\result >= {length} * y;\n    \
         static int run(int x, int y, int z) {{\n        int sum = 0;\n{}        return sum;\n    }}\n}}\n",
        (0..length).map(step).collect::<String>()
    )
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_methods_differ_only_in_their_names() {
        for families in [MIXED, TYPE_LIKE] {
            let methods = classes(families, 1000).into_iter().flatten().enumerate();
            let unnamed: HashSet<_> = methods.map(|(number, it)| it.java.replace(&format!("{number}("), "(")).collect();
            assert_eq!(unnamed.len(), 1000);
        }
    }
}
