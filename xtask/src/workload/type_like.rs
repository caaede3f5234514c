//! The families of methods with type-like contracts.

use fastrand::Rng;

use super::Method;

pub const CHANNEL: &str = "\
package load;

class Channel {
    //: define open;
    int sent;

    //: requires + !open
    //: ensures + open
    void open() {
        //: assume + open;
    }

    //: requires size:pos + open
    //: ensures + open
    void send(int size) {
        sent = size;
    }

    //: requires + open
    //: ensures + !open
    void close() {
        //: assume + !open;
    }
}
";

pub const DAFNY_CHANNEL: &str = "\
class Channel {
    ghost var isOpen: bool
    var sent: int
    method open() requires !isOpen modifies this ensures isOpen { isOpen := true; }
    method send(size: int) requires size > 0 && isOpen modifies this ensures isOpen { sent := size; }
    method close() requires isOpen modifies this ensures !isOpen { isOpen := false; }
}
";

/// A random walk of two channels through their protocol.
pub fn protocol(number: usize, random: &mut Rng) -> Method {
    const NAMES: [&str; 2] = ["first", "second"];
    let before = [random.bool(), random.bool()];
    let mut open = before;
    let mut body = String::new();
    for _ in 0..random.usize(2..7) {
        let which = random.usize(..2);
        let name = NAMES[which];
        if open[which] && random.bool() {
            body += &format!("    {name}.send(size);\n");
        } else {
            body += &format!("    {name}.{}();\n", if open[which] { "close" } else { "open" });
            open[which] = !open[which];
        }
    }
    let send = format!("first.send(size - {number});");
    let (start, end) = if open[0] { ("", "") } else { ("first.open(); ", " first.close();") };
    body += &format!("    if (size > {number}) {{ {start}{send}{end} }}\n");
    let states = |open: [bool; 2], state: &str, joint: &str| {
        [0, 1].map(|which| format!("{}{}{state}", if open[which] { "" } else { "!" }, NAMES[which])).join(joint)
    };
    Method {
        java: format!(
            "//: requires size:pos + {}\n//: ensures + {}\n\
             void relay{number}(Channel first, Channel second, int size) {{\n{body}}}\n",
            states(before, ":open", " * "),
            states(open, ":open", " * ")
        ),
        dafny: format!(
            "method relay{number}(first: Channel, second: Channel, size: int)\n\
             requires size > 0 && first != second && {}\nmodifies first, second\nensures {}\n{{\n{body}}}\n",
            states(before, ".isOpen", " && "),
            states(open, ".isOpen", " && ")
        ),
    }
}

pub fn sign(number: usize, random: &mut Rng) -> Method {
    let (unique, divisor) = (number + 1, random.usize(2..20));
    let body = match random.u8(..3) {
        0 => format!("if (x > {unique}) {{ return x - {unique}; }}\n    return y;"),
        1 => format!("if (x < 0 || x > {unique}) {{ return y; }}\n    return x * {divisor} + 1;"),
        _ => format!("if (x >= y) {{ return x; }}\n    return y % {unique} + {divisor};"),
    };
    Method {
        java: format!(
            "//: requires y:pos\n//: ensures return:pos\nint size{number}(int x, int y) {{\n    {body}\n}}\n"
        ),
        dafny: format!(
            "method size{number}(x: int, y: int) returns (r: int) requires y > 0 ensures r > 0 {{ {body} }}\n"
        ),
    }
}

/// `chosen` may be null, and nothing else may.
pub fn nullness(number: usize, random: &mut Rng) -> Method {
    let body = match random.u8(..3) {
        0 => format!("if (chosen != null && chosen.sent > {number}) {{ return chosen; }}\n    return spare;"),
        1 => format!("if (chosen == null || spare.sent < {number}) {{ return spare; }}\n    return chosen;"),
        _ => format!("if (spare.sent == {number}) {{ if (chosen != null) {{ return chosen; }} }}\n    return spare;"),
    };
    Method {
        java: format!(
            "//: requires !spare:null\n//: ensures !return:null\n\
             Channel pick{number}(Channel chosen, Channel spare) {{\n    {body}\n}}\n"
        ),
        dafny: format!("method pick{number}(chosen: Channel?, spare: Channel) returns (r: Channel) {{ {body} }}\n"),
    }
}
