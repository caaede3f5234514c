//! The member that each call, `new`, method reference and field access resolves to.

use std::collections::HashMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use jvouch_semantics::model::{Flags, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Part};
use jvouch_semantics::{self as semantics, Database, File};

use crate::corpus::Corpus;

/// The number of uses that javac lists, and a line for each on which the two disagree.
pub fn compare(corpus: &Corpus, db: &Database) -> Result<(usize, Vec<String>)> {
    let folder = xtask::cached_folder(&corpus.cache_name("uses"), |folder| {
        corpus.ask_javac("uses", &corpus.files.iter().join("\n"), &corpus.root, &folder.join("uses.tsv"))
    })?;
    let text = std::fs::read_to_string(folder.join("uses.tsv"))?;
    let mut expected: HashMap<_, Vec<(usize, &str)>> = HashMap::new();
    let mut path = corpus.root.clone();
    for line in text.lines() {
        match line.strip_prefix('\t').and_then(|rest| rest.split_once('\t')) {
            Some((end, member)) => {
                expected.entry(path.clone()).or_default().push((end.parse().context("a bad offset")?, member))
            }
            None => path = corpus.root.join(line),
        }
    }
    let disagreements = crate::for_each_source(db, |db, file| {
        compare_file(db, file, expected.get(file.path(db)).map_or(&[], Vec::as_slice))
    });
    Ok((expected.values().map(Vec::len).sum(), disagreements.concat()))
}

fn compare_file(db: &Database, file: File, expected: &[(usize, &str)]) -> Vec<String> {
    let text = file.text(db);
    let ours = uses_by_end(db, file);
    // javac counts UTF-16 units.
    let units = text.char_indices().flat_map(|(offset, letter)| std::iter::repeat_n(offset, letter.len_utf16()));
    let offsets: Vec<_> = units.chain([text.len()]).collect();
    let disagreement = |&(end, member): &(usize, &str)| {
        let end = offsets[end];
        let found = ours.get(&end).map_or(&[][..], Vec::as_slice);
        let describe =
            || format!("{}:{}: javac has {member}, jvouch {found:?}", file.path(db), crate::line_at(text, end));
        found.iter().all(|it| it != member).then(describe)
    };
    expected.iter().filter_map(disagreement).collect()
}

fn uses_by_end(db: &Database, file: File) -> HashMap<usize, Vec<String>> {
    let mut uses: HashMap<_, Vec<_>> = HashMap::new();
    let owners = semantics::named_classes_in(db, file).iter().flat_map(|&class| semantics::owners(db, class));
    for code in owners.flat_map(|member| &semantics::body(db, member.owner).members) {
        code.block.walk(&mut |part| {
            if let Part::Expr(expr) = part {
                let end = || semantics::locate(db, expr.span).1.end().into();
                member_of(db, expr).into_iter().for_each(|member| uses.entry(end()).or_default().push(member));
            }
            true
        });
    }
    uses
}

fn member_of(db: &Database, expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Call(call) => Some(method_name(db, call.method)),
        ExprKind::New(new) => Some(method_name(db, new.constructor)),
        ExprKind::Field { field, .. } => {
            Some(format!("{}.{}", class_name(db, field.class), semantics::field(db, *field).name))
        }
        _ => None,
    }
}

fn method_name(db: &Database, id: MethodId) -> String {
    let (owner, method) = (class_name(db, id.class), semantics::method(db, id));
    let is_handle = ["java.lang.invoke.MethodHandle", "java.lang.invoke.VarHandle"].contains(&owner.as_str());
    let parameters = match is_handle && method.flags.contains(Flags::NATIVE) {
        true => "..".to_owned(),
        false => method.parameters.iter().map(|it| type_name(db, &semantics::erasure(db, &it.ty))).join(","),
    };
    format!("{owner}.{}({parameters})", method.name)
}

/// javac names a member class of an anonymous class with no prefix.
fn class_name(db: &Database, class: semantics::model::ClassId) -> String {
    semantics::qualified_name(db, class).trim_start_matches("<anonymous>.").to_owned()
}

fn type_name(db: &Database, erased: &Type) -> String {
    match erased {
        Type::Array(element) => type_name(db, element) + "[]",
        Type::Class(class) => class_name(db, class.class),
        other => semantics::display(db, other),
    }
}
