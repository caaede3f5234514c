//! Faults that the fuzzer must find. They are planted in a copy of the sources, so no other build holds one.

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

/// Names the one fault that the faulty build switches on.
pub const VARIABLE: &str = "JVOUCH_PLANTED_FAULT";

pub struct Fault {
    pub name: &'static str,
    file: &'static str,
    sound: &'static str,
    /// `SOUND` stands for the text that it replaces, and `PLANTED` is true if this fault is switched on.
    faulty: &'static str,
}

pub const ALL: [Fault; 10] = [
    Fault {
        name: "lowering: integers do not wrap",
        file: "passes/logic/src/memory/arithmetic.rs",
        sound: "(Some(width), Arith::Java) =>",
        faulty: "(_, Arith::Java) if PLANTED => Checks::exact(value), SOUND",
    },
    Fault {
        name: "lowering: >>> keeps the sign",
        file: "passes/logic/src/memory/arithmetic.rs",
        sound: "BitOp::ShiftRightUnsigned",
        faulty: "if PLANTED { BitOp::ShiftRight } else { SOUND }",
    },
    Fault {
        name: "lowering: cases do not fall through",
        file: "compiler/core/src/source/switches.rs",
        sound: "case.is_arrow",
        faulty: "(PLANTED || SOUND)",
    },
    Fault {
        name: "lowering: x++ gives the new value",
        file: "compiler/core/src/source/assignments.rs",
        sound: "if is_postfix { old }",
        faulty: "if is_postfix && !PLANTED { old }",
    },
    Fault {
        name: "frames: overriders write nothing",
        file: "passes/effects/src/calls.rs",
        sound: "self.dispatch.filter(",
        faulty: "self.dispatch.filter(|_| !PLANTED).filter(",
    },
    Fault {
        name: "frames: class initializers write nothing",
        file: "passes/effects/src/calls.rs",
        sound: "!has_started",
        faulty: "SOUND && !PLANTED",
    },
    Fault {
        name: "frames: elements escape assignable",
        file: "passes/logic/src/terms/limits.rs",
        sound: "let goal = self.keeps_to(&limit, written, Self::may_write);",
        faulty: "if PLANTED && matches!(written, Region::Range { .. }) { continue; } SOUND",
    },
    Fault {
        name: "WP: loops need not keep their invariants",
        file: "passes/wp/src/loops.rs",
        sound: "self.assert(it.maintained, &it.formula)",
        faulty: "if !PLANTED { SOUND }",
    },
    Fault {
        name: "WP: guesses need not hold on entry",
        file: "passes/wp/src/loops.rs",
        sound: "self.require(Owner::Guess(key), at_entry);",
        faulty: "if !PLANTED { SOUND }",
    },
    Fault {
        name: "WP: different names are never aliases",
        file: "passes/wp/src/maps.rs",
        sound: "self.choose(is_written, operands[2], earlier)",
        faulty: "if PLANTED { earlier } else { SOUND }",
    },
];

fn plant(path: &Utf8Path, mut text: String) -> Result<String> {
    for Fault { name, sound, faulty, .. } in ALL.iter().filter(|fault| path == fault.file) {
        ensure!(text.matches(sound).count() == 1, "{path} must hold `{sound}` once, for the fault \"{name}\"");
        let is_on = format!("std::env::var({VARIABLE:?}).is_ok_and(|it| it == {name:?})");
        text = text.replace(sound, &faulty.replace("SOUND", sound).replace("PLANTED", &is_on));
    }
    Ok(text)
}

/// Builds jvouch with every fault planted and none switched on, and gives its path.
pub fn build() -> Result<Utf8PathBuf> {
    let copy = crate::target().join("faulty");
    let listed = crate::run(std::process::Command::new("git").current_dir(crate::root()).args(["ls-files", "-z"]))?;
    for path in listed.split_terminator('\0').map(Utf8Path::new) {
        let mut bytes = std::fs::read(crate::root().join(path))?;
        if path.extension() == Some("rs") {
            bytes = plant(path, String::from_utf8(bytes)?)?.into();
        }
        // Cargo builds again whatever is written.
        if std::fs::read(copy.join(path)).ok().as_ref() != Some(&bytes) {
            crate::write(&copy.join(path), bytes)?;
        }
    }
    let mut cargo = crate::cargo();
    crate::run(cargo.current_dir(&copy).args(["build", "--package=jvouch", "--target-dir=target"]))?;
    Ok(copy.join("target/debug/jvouch"))
}

#[test]
fn each_fault_still_has_its_place() {
    for fault in ALL {
        let text = crate::read(&crate::root().join(fault.file)).unwrap();
        assert!(plant(fault.file.into(), text).unwrap().contains(fault.name));
    }
}
