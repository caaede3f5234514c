//! The constant pool, with the bootstrap methods and nested classes that its entries bring along.

use std::collections::VecDeque;

use indexmap::IndexSet;
use jvouch_semantics::model::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Bytes;
use crate::jvm::{CallSite, Dispatch, Entry, Member, Text};
use crate::plan::Signature;

#[derive(Default)]
pub struct Pool {
    indices: FxHashMap<Entry, u16>,
    /// Entries that have an index and are yet to be written.
    waiting: VecDeque<Entry>,
    used: u32,
    pub bytes: Vec<u8>,
    pub bootstraps: IndexSet<(Member, Vec<Entry>), FxBuildHasher>,
    /// The classes named so far that may be nested.
    pub mentioned: IndexSet<Name, FxBuildHasher>,
    pub has_overlong_text: bool,
}

impl Pool {
    /// One more than the last index.
    pub fn count(&self) -> u32 {
        self.used + 1
    }

    pub fn add(&mut self, entry: Entry) -> u16 {
        let index = self.reserve(entry);
        while let Some(next) = self.waiting.pop_front() {
            self.write(next);
        }
        index
    }

    pub fn text(&mut self, text: impl Into<Name>) -> u16 {
        self.add(Entry::Utf8(Text::Name(text.into())))
    }

    pub fn class(&mut self, name: Name) -> u16 {
        self.add(Entry::Class(name))
    }

    pub fn descriptor(&mut self, descriptor: Name) -> u16 {
        self.mention_all(descriptor);
        self.text(descriptor)
    }

    pub fn signature(&mut self, signature: &Signature) -> u16 {
        self.mentioned.extend(&signature.nested);
        self.text(signature.text)
    }

    fn mention_all(&mut self, descriptor: Name) {
        if descriptor.contains('$') {
            let classes = descriptor.split(';').filter_map(|part| Some(part.split_once('L')?.1));
            self.mentioned.extend(classes.filter(|name| name.contains('$')).map(Name::from));
        }
    }

    fn reserve(&mut self, entry: Entry) -> u16 {
        *self.indices.entry(entry).or_insert_with_key(|entry| {
            let index = self.used + 1;
            self.used += if matches!(entry, Entry::Long(_) | Entry::Double(_)) { 2 } else { 1 };
            self.waiting.push_back(entry.clone());
            index as u16
        })
    }

    fn refer(&mut self, tag: &[u8], parts: impl IntoIterator<Item = Entry>) {
        self.bytes.extend(tag);
        for part in parts {
            let index = self.reserve(part);
            self.bytes.u16(index);
        }
    }

    fn write(&mut self, entry: Entry) {
        let text = |name: Name| Entry::Utf8(Text::Name(name));
        let member = |it: Member| [Entry::Class(it.owner), Entry::NameAndType(it.name, it.descriptor)];
        match entry {
            Entry::Utf8(text) => self.write_text(&text),
            Entry::Int(value) => self.bytes.extend([3].into_iter().chain(value.to_be_bytes())),
            Entry::Float(bits) => self.bytes.extend([4].into_iter().chain(bits.to_be_bytes())),
            Entry::Long(value) => self.bytes.extend([5].into_iter().chain(value.to_be_bytes())),
            Entry::Double(bits) => self.bytes.extend([6].into_iter().chain(bits.to_be_bytes())),
            Entry::Class(name) => {
                match name.starts_with('[') {
                    true => self.mention_all(name),
                    false => self.mentioned.extend(name.contains('$').then_some(name)),
                }
                self.refer(&[7], [text(name)]);
            }
            Entry::String(value) => self.refer(&[8], [Entry::Utf8(value)]),
            Entry::Field(field) => self.refer(&[9], member(field)),
            Entry::Method(method) => self.refer(&[10 + u8::from(method.is_of_interface)], member(method)),
            Entry::NameAndType(name, descriptor) => {
                self.mention_all(descriptor);
                self.refer(&[12], [text(name), text(descriptor)]);
            }
            Entry::Handle(Dispatch::GetField, field) => self.refer(&[15, 1], [Entry::Field(field)]),
            Entry::Handle(dispatch, method) => self.refer(&[15, dispatch as u8], [Entry::Method(method)]),
            Entry::MethodType(descriptor) => {
                self.mention_all(descriptor);
                self.refer(&[16], [text(descriptor)]);
            }
            Entry::Dynamic(site) => self.write_site(17, &site),
            Entry::InvokeDynamic(site) => self.write_site(18, &site),
            Entry::Module(name) => self.refer(&[19], [text(name)]),
            Entry::Package(name) => self.refer(&[20], [text(name)]),
        }
    }

    fn write_site(&mut self, tag: u8, site: &CallSite) {
        let [high, low] =
            (self.bootstraps.insert_full((site.bootstrap, site.arguments.clone())).0 as u16).to_be_bytes();
        self.refer(&[tag, high, low], [Entry::NameAndType(site.name, site.descriptor)]);
    }

    fn write_text(&mut self, text: &Text) {
        self.bytes.extend([1, 0, 0]);
        let start = self.bytes.len();
        match text {
            Text::Name(name) if name.is_ascii() && !name.contains('\0') => self.bytes.extend(name.as_bytes()),
            Text::Name(name) => name.encode_utf16().for_each(|unit| self.write_unit(unit)),
            Text::Units(units) => units.iter().for_each(|unit| self.write_unit(*unit)),
        }
        let length = self.bytes.len() - start;
        self.has_overlong_text |= length > 0xffff;
        self.bytes[start - 2..start].copy_from_slice(&(length as u16).to_be_bytes());
    }

    /// The class file's variant of UTF-8 has no zero byte, and encodes each surrogate on its own.
    fn write_unit(&mut self, unit: u16) {
        let tail = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            1..0x80 => self.bytes.push(unit as u8),
            0 | 0x80..0x800 => self.bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => self.bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
}
