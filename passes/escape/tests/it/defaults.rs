//! The defaults of ghost fields, which hold until the build makes an object that departs from them.

use jvouch_escape::keeps_default;

use crate::*;

const PROGRAM: &str = "class T { static Object kept; static void take(List<String> l) {}
    void f(List<String> list, Map<String, String> map) { HOLE } }";

#[test]
fn a_view_counts_once_it_leaves_its_member() {
    let kept = [
        "for (String s : map.keySet()) kept = s;",
        "list.subList(0, 1).clear();",
        "kept = new ArrayList<>(map.values());",
    ];
    let departed = [
        "kept = map.keySet();",
        "take(list.subList(0, 1));",
        "kept = Collections.unmodifiableList(list);",
        "kept = new ProcessBuilder(list).command();",
    ];
    assert_twins(PROGRAM, |db| keeps_default(db, field_named(db, "java/util/Collection", "store")), &kept, &departed);
}

#[test]
fn a_flag_counts_wherever_it_is_raised() {
    let kept = ["kept = new LinkedHashMap<>(1, 1f);", "kept = Collections.unmodifiableMap(map);"];
    let departed = ["new LinkedHashMap<>(1, 1f, true).size();", "kept = new ProcessBuilder().environment();"];
    assert_twins(PROGRAM, |db| keeps_default(db, field_named(db, "java/util/Map", "reorders")), &kept, &departed);
}
