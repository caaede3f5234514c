//! The summary of one node, from its facts and the summaries of its callees.

use std::collections::BTreeMap;

use jvouch_contracts::{ERROR, HeapField, extends, is_seen};
use jvouch_semantics::Db;
use jvouch_semantics::model::ClassId;

use crate::facts::{CallFact, Edge, Fact, Facts, Start, Value};
use crate::node::{Carry, Node};
use crate::summary::{Object, Objects, Root, Summary, Traits, add_to};

/// Code that reads more fields than this is taken to read anything.
const MOST_READS: usize = 48;

/// In a large build most methods reach most others, so complete lists of their writes would take quadratic space.
const MOST_UNSPECIFIED_FIELDS: usize = 32;

pub(crate) struct Evaluation<'a> {
    db: &'a dyn Db,
    facts: &'a Facts,
    temporaries: Vec<Objects>,
    summary: Summary,
}

impl<'a> Evaluation<'a> {
    /// Starts from the earlier summary, so that summaries only grow.
    pub fn run(
        db: &'a dyn Db,
        facts: &'a Facts,
        earlier: Option<&Summary>,
        lookup: &dyn Fn(Node) -> Option<&'a Summary>,
    ) -> Summary {
        let temporaries = vec![Objects::default(); facts.temporaries as usize];
        let mut this = Evaluation { db, facts, temporaries, summary: earlier.cloned().unwrap_or_default() };
        this.summary.traits |= facts.traits;
        while facts.facts.iter().fold(false, |grew, fact| this.flow(fact, lookup) | grew) {}
        facts.facts.iter().for_each(|fact| this.effect(fact, lookup));
        this.finish()
    }

    fn objects(&self, value: Value) -> Objects {
        match value {
            Value::Inert => Objects::default(),
            Value::Any => Object::Any.into(),
            Value::Fresh => Object::Fresh.into(),
            Value::Root(root) => Object::root(root).into(),
            Value::Temporary(index) => self.temporaries[index as usize].clone(),
        }
    }

    fn load(&self, objects: &Objects, slot: HeapField, is_own: bool) -> Objects {
        if objects.is_empty() {
            return Objects::default();
        }
        let traits = self.summary.traits;
        if traits.contains(Traits::WRITES_ANYTHING)
            || traits.contains(Traits::STORES_WIDELY) && slot.is_unspecified(self.db)
        {
            return Object::Any.into();
        }
        let mut loaded = self.summary.stored.get(&slot).cloned().unwrap_or_default();
        for object in objects.iter() {
            let starts_here = match (object, self.facts.starts, slot) {
                (Object::Fresh, ..) => true,
                (Object::Path(Root::This, fields), Some(Start::Instance(_)), _) => {
                    fields.is_empty() && !is_set_in_prologue(self.db, slot)
                }
                (Object::Path(Root::Statics, _), Some(Start::Class(class)), HeapField::Declared(id)) => {
                    id.class == class && slot.is_static(self.db)
                }
                _ => false,
            };
            match slot {
                _ if starts_here && is_own => {}
                HeapField::Declared(id) if is_own || !starts_here && slot.is_final(self.db) => {
                    _ = loaded.insert(&object.field(id))
                }
                _ => _ = loaded.insert(&Object::Any),
            }
        }
        loaded
    }

    /// A callee's objects, in the caller's terms.
    fn translate(&self, objects: &Objects, call: &CallFact) -> Objects {
        let mut translated = Objects::default();
        for object in objects.iter() {
            let Object::Path(root, fields) = object else {
                translated.insert(object);
                continue;
            };
            let start = self.objects(match root {
                Root::This => call.this,
                Root::Parameter(index) => call.arguments.get(*index as usize).copied().unwrap_or(Value::Any),
                Root::Statics => Value::Root(Root::Statics),
            });
            translated.add(
                &fields
                    .iter()
                    .fold(start, |it, id| self.load(&it, HeapField::Declared(*id), is_seen(self.db, id.class))),
            );
        }
        translated
    }

    /// Propagates references, and returns whether anything grew.
    fn flow(&mut self, fact: &Fact, lookup: &dyn Fn(Node) -> Option<&'a Summary>) -> bool {
        let (to, objects) = match fact {
            Fact::Copy { to, from } => (*to, self.objects(*from)),
            Fact::Load { to, object, slot, is_own } => (*to, self.load(&self.objects(*object), *slot, *is_own)),
            Fact::Store { slot, value } => {
                let objects = self.objects(*value);
                return add_to(&mut self.summary.stored, *slot, &objects);
            }
            Fact::Call(call) => {
                let Some(callee) = lookup(call.node) else { return false };
                let mut grew = false;
                if call.edge != Edge::Spec && !call.carry.is_empty() {
                    let mut carried = Traits::STORES_WIDELY;
                    carried.set(Traits::WRITES_ANYTHING, call.carry.contains(Carry::WRITES));
                    grew = !self.summary.traits.contains(callee.traits & carried);
                    self.summary.traits |= callee.traits & carried;
                    grew |= self.take(call, &callee.stored, |it| &mut it.stored);
                }
                let returned = self.translate(&callee.returns, call);
                return call.result.is_some_and(|to| self.temporaries[to as usize].add(&returned)) | grew;
            }
            _ => return false,
        };
        self.temporaries[to as usize].add(&objects)
    }

    fn take<K: Ord + Copy>(
        &mut self,
        call: &CallFact,
        of_callee: &BTreeMap<K, Objects>,
        part: fn(&mut Summary) -> &mut BTreeMap<K, Objects>,
    ) -> bool {
        // In a strongly connected component most entries are already present, and one walk along both maps finds that
        // faster than lookups.
        let mut own = part(&mut self.summary).iter().peekable();
        let is_news = |&(key, objects): &(&K, &Objects)| {
            while own.next_if(|it| it.0 != key && it.0 < key).is_some() {}
            let is_fresh = || objects.iter().all(|it| *it == Object::Fresh);
            !own.next_if(|it| it.0 == key).is_some_and(|it| it.1.is_any() || is_fresh() && it.1.may_be_fresh())
        };
        let news: Vec<_> = of_callee.iter().filter(is_news).collect();
        news.into_iter().fold(false, |grew, (key, objects)| {
            let objects = self.translate(objects, call);
            add_to(part(&mut self.summary), *key, &objects) | grew
        })
    }

    fn effect(&mut self, fact: &Fact, lookup: &dyn Fn(Node) -> Option<&'a Summary>) {
        let objects = match fact {
            Fact::Read { object, .. }
            | Fact::Write { object, .. }
            | Fact::Assume { object, .. }
            | Fact::Return(object) => self.objects(*object),
            _ => Objects::default(),
        };
        match fact {
            Fact::Read { slot, .. } => _ = add_to(&mut self.summary.reads, *slot, &objects),
            Fact::Write { slot, .. } => _ = add_to(&mut self.summary.writes, *slot, &objects),
            Fact::Assume { class, .. } => _ = add_to(&mut self.summary.assumes, *class, &objects),
            Fact::Need { object, field } => {
                let objects = self.objects(*object);
                add_to(&mut self.summary.needs, *field, &objects);
            }
            Fact::Return(_) => _ = self.summary.returns.add(&objects),
            Fact::Throw(class) => _ = self.summary.throws.insert(*class),
            Fact::Call(call) => lookup(call.node).into_iter().for_each(|callee| self.call(call, callee)),
            Fact::Copy { .. } | Fact::Load { .. } | Fact::Store { .. } => {}
        }
    }

    fn call(&mut self, call: &CallFact, callee: &Summary) {
        let mut carried =
            if call.edge == Edge::Spec { Traits::empty() } else { Traits::POLLUTES | Traits::BETWEEN_THREADS };
        if call.carry.contains(Carry::WRITES) {
            self.take(call, &callee.writes, |it| &mut it.writes);
            carried |= Traits::OPAQUE | Traits::WRITES_WIDELY;
        }
        if call.carry.contains(Carry::READS) {
            carried |= Traits::READS_ANYTHING
                | if call.edge == Edge::Spec { Traits::empty() } else { Traits::VARIES | Traits::MAKES_IDENTITY };
            if !(self.summary.traits | callee.traits).contains(Traits::READS_ANYTHING) {
                self.take(call, &callee.reads, |it| &mut it.reads);
            }
        }
        if call.carry.contains(Carry::ASSUMES) {
            self.take(call, &callee.assumes, |it| &mut it.assumes);
            self.take(call, &callee.needs, |it| &mut it.needs);
        }
        if call.carry.contains(Carry::THROWS) {
            let escapes = |thrown: &&_| !call.caught.iter().any(|it| extends(self.db, **thrown, *it));
            self.summary.throws.extend(callee.throws.iter().filter(escapes));
        }
        if call.this == Value::Root(Root::This) && call.edge == Edge::Code {
            carried |= Traits::LEAKS_THIS;
        }
        if call.result.is_some() && call.edge != Edge::Spec {
            carried |= Traits::MAKES_OBJECTS;
        }
        self.summary.traits |= callee.traits & carried;
    }

    fn finish(self) -> Summary {
        let Evaluation { db, facts, mut summary, .. } = self;
        let is_root = |object: &Object, root| *object == Object::root(root);
        prune(&mut summary.reads, |_, object| *object == Object::Fresh);
        prune(&mut summary.writes, |slot, object| {
            let is_own_static = matches!((facts.starts, slot), (Some(Start::Class(class)), HeapField::Declared(id)) if id.class == class && slot.is_static(db));
            *object == Object::Fresh || is_own_static
        });
        prune(&mut summary.assumes, |assumed, object| match facts.starts {
            _ if *object == Object::Fresh => true,
            Some(Start::Instance(class)) => is_root(object, Root::This) && extends(db, class, assumed),
            Some(Start::Class(class)) => is_root(object, Root::Statics) && class == assumed,
            None => facts.is_helper && is_root(object, Root::This),
        });
        prune(&mut summary.needs, |field, object| match facts.starts {
            Some(Start::Instance(class)) if is_root(object, Root::This) => extends(db, class, field.class),
            Some(Start::Class(class)) if is_root(object, Root::Statics) => class == field.class,
            _ => *object == Object::Fresh,
        });
        // The JVM wraps what a class initializer throws.
        if matches!(facts.starts, Some(Start::Class(_))) && !summary.throws.is_empty() {
            summary.throws = [ClassId::named(ERROR)].into();
        }
        // A library that reads anything may hash or print the new object.
        if summary.traits.contains(Traits::MAKES_IDENTITY | Traits::READS_ANYTHING) {
            summary.traits |= Traits::VARIES;
        }
        if summary.reads.len() > MOST_READS || summary.traits.contains(Traits::READS_ANYTHING) {
            summary.traits |= Traits::READS_ANYTHING;
            summary.reads.clear();
        }
        for (list, wide) in [(&mut summary.writes, Traits::WRITES_WIDELY), (&mut summary.stored, Traits::STORES_WIDELY)]
        {
            let unspecified = || list.keys().filter(|it| it.is_unspecified(db)).count();
            if summary.traits.contains(wide)
                || list.len() > MOST_UNSPECIFIED_FIELDS && unspecified() > MOST_UNSPECIFIED_FIELDS
            {
                summary.traits |= wide;
                list.retain(|slot, _| !slot.is_unspecified(db));
            }
        }
        summary
    }
}

fn prune<K: Ord + Copy>(map: &mut BTreeMap<K, Objects>, unwanted: impl Fn(K, &Object) -> bool) {
    map.retain(|key, objects| {
        *objects = objects.without(|it| unwanted(*key, it));
        !objects.is_empty()
    });
}

/// Whether a constructor assigns the field before it calls `this(...)` or `super(...)`.
fn is_set_in_prologue(db: &dyn Db, slot: HeapField) -> bool {
    #[salsa::tracked(returns(deref))]
    fn set_in_prologues(db: &dyn Db, key: jvouch_semantics::ClassKey) -> Vec<jvouch_semantics::model::FieldId> {
        let methods = jvouch_semantics::class(db, key.id(db)).into_iter().flat_map(|it| &it.methods);
        let bodies = methods
            .filter(|it| it.is_constructor())
            .filter_map(|it| jvouch_core::body(db, jvouch_semantics::tree::Owner::Method(it.id)));
        let mut fields = Vec::new();
        for body in bodies {
            let end =
                body.block.iter().position(|it| matches!(it.kind, jvouch_core::StmtKind::Delegate(_))).unwrap_or(0);
            jvouch_core::walk(&body.block[..end], &mut |stmt| {
                if let jvouch_core::StmtKind::Write { place, .. } = &stmt.kind
                    && let jvouch_semantics::tree::ExprKind::Field { field, .. } = place.kind
                {
                    fields.push(field);
                }
            });
        }
        fields
    }
    matches!(slot, HeapField::Declared(id) if jvouch_contracts::is_source(db, id.class) && set_in_prologues(db, id.class.key(db)).contains(&id))
}
