//! The two kinds of class file that a layout holds, written directly, since javac would take a second for each.

/// A module that requires `java.base`, and perhaps one other.
#[derive(Clone, Copy, Default)]
pub struct Module<'a> {
    pub name: &'a str,
    /// The other module, and whether it is required transitively.
    pub requires: Option<(&'a str, bool)>,
    /// Whether `p` is exported, and to which modules alone if to any.
    pub exports: Option<&'a [&'a str]>,
}

const CLASS: u8 = 7;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    length: u16,
}

impl Pool {
    fn add(&mut self, tag: u8, content: &[u8]) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(content);
        self.length += 1;
        self.length
    }

    fn text(&mut self, text: &str) -> u16 {
        self.add(1, &[&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat())
    }

    fn named(&mut self, tag: u8, name: &str) -> u16 {
        let name = self.text(name);
        self.add(tag, &name.to_be_bytes())
    }

    fn finish(self, version: u16, rest: &[u16]) -> Vec<u8> {
        let bytes = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
        [bytes(&[0xCAFE, 0xBABE, 0, version, self.length + 1]), self.bytes, bytes(rest)].concat()
    }
}

/// `public class p.K { public static final int ID = id; }`
pub fn constant_class(id: i32) -> Vec<u8> {
    let mut pool = Pool::default();
    let header = [0x21, pool.named(CLASS, "p/K"), pool.named(CLASS, "java/lang/Object"), 0];
    let fields = [1, 0x19, pool.text("ID"), pool.text("I"), 1];
    let value = [pool.text("ConstantValue"), 0, 2, pool.add(3, &id.to_be_bytes())];
    let methods_and_attributes = [0, 0];
    pool.finish(52, &[&header[..], &fields, &value, &methods_and_attributes].concat())
}

impl Module<'_> {
    pub fn class_file(&self) -> Vec<u8> {
        let mut pool = Pool::default();
        let mut module = vec![pool.named(MODULE, self.name), 0, 0];
        module.extend([1 + u16::from(self.requires.is_some()), pool.named(MODULE, "java.base"), 0x8000, 0]);
        if let Some((other, transitive)) = self.requires {
            module.extend([pool.named(MODULE, other), if transitive { 0x20 } else { 0 }, 0]);
        }
        module.push(self.exports.is_some().into());
        if let Some(readers) = self.exports {
            module.extend([pool.named(PACKAGE, "p"), 0, readers.len() as u16]);
            module.extend(readers.iter().map(|reader| pool.named(MODULE, reader)));
        }
        let opens_uses_and_provides = [0, 0, 0];
        module.extend(opens_uses_and_provides);
        let header = [0x8000, pool.named(CLASS, "module-info"), 0, 0, 0, 0];
        let attribute = [1, pool.text("Module"), 0, module.len() as u16 * 2];
        pool.finish(53, &[&header[..], &attribute, &module].concat())
    }

    pub fn source(&self) -> String {
        let requires =
            |(other, transitive)| format!("requires {}{other};", if transitive { "transitive " } else { "" });
        let exports = |readers: &[&str]| match readers {
            [] => "exports p;".to_owned(),
            _ => format!("exports p to {};", readers.join(", ")),
        };
        let directives = [self.requires.map(requires), self.exports.map(exports)].map(Option::unwrap_or_default);
        format!("module {} {{ {} }}", self.name, directives.join(" "))
    }
}
