//! A model of the formulas that the solver was given. Other terms have no value in it, unless congruence gives them
//! one.

use jvouch_wp::{Function, Id, Op, Terms, Value, evaluate};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::printer::{Printer, is_opaque};
use super::reply::Reply;

type Arguments = SmallVec<[Value; 4]>;

/// The default model knows only constants.
#[derive(Default)]
pub struct Model {
    /// The value of each term, indexed by id. The outer `None` means that it has not been evaluated yet.
    values: Vec<Option<Option<Value>>>,
    entries: FxHashMap<(Function, Arguments), Value>,
    pub is_real: bool,
    /// Set if some value could not be read, such as a huge integer.
    pub has_gaps: bool,
}

impl Model {
    pub fn read(text: &str, printer: &Printer, terms: &Terms) -> Model {
        let reply = Reply::read(text);
        let mut model = Model { values: vec![None; terms.count()], is_real: true, ..Model::default() };
        for &(id, symbol) in &printer.applications {
            let arguments = if is_opaque(terms.op(id)) { Some(Arguments::new()) } else { model.arguments(terms, id) };
            let value = arguments.as_ref().and_then(|it| reply.apply(symbol, it));
            model.values[id.index()] = Some(value);
            model.has_gaps |= value.is_none();
            if let (Some(function), Some(arguments), Some(value)) = (terms.head(id), arguments, value) {
                model.entries.insert((function, arguments), value);
            }
        }
        model
    }

    /// Builds a model from the values of applications, each listed after the applications in its arguments.
    pub fn of(applications: &[(Id, Value)], terms: &Terms) -> Model {
        let mut model = Model { values: vec![None; terms.count()], is_real: true, ..Model::default() };
        applications.iter().for_each(|(id, value)| model.values[id.index()] = Some(Some(*value)));
        for &(id, value) in applications {
            if let Some((function, arguments)) = terms.head(id).and_then(|it| Some((it, model.arguments(terms, id)?))) {
                model.entries.insert((function, arguments), value);
            }
        }
        model
    }

    fn arguments(&mut self, terms: &Terms, id: Id) -> Option<Arguments> {
        terms.operands(id).iter().map(|it| self.value(terms, *it)).collect()
    }

    pub fn truth(&mut self, terms: &Terms, formula: Id) -> Option<bool> {
        self.value(terms, formula)?.as_bool()
    }

    pub fn integer(&mut self, terms: &Terms, term: Id) -> Option<i128> {
        self.value(terms, term)?.as_int()
    }

    pub fn value(&mut self, terms: &Terms, id: Id) -> Option<Value> {
        if let Some(Some(value)) = self.values.get(id.index()) {
            return *value;
        }
        let operands = terms.operands(id);
        let value = match *terms.op(id) {
            Op::Apply(function) => self.arguments(terms, id).and_then(|it| self.entries.get(&(function, it)).copied()),
            Op::And => {
                let mut all = Some(true);
                for operand in operands {
                    match self.truth(terms, *operand) {
                        Some(true) => {}
                        None => all = all.filter(|it| !it),
                        Some(false) => all = Some(false),
                    }
                }
                all.map(Value::Bool)
            }
            Op::IfThenElse => match self.truth(terms, operands[0]) {
                Some(holds) => self.value(terms, operands[if holds { 1 } else { 2 }]),
                None => self.value(terms, operands[1]).filter(|it| self.value(terms, operands[2]) == Some(*it)),
            },
            ref op if is_opaque(op) => None,
            _ => self.exact(terms, id),
        };
        self.values.resize(terms.count(), None);
        self.values[id.index()] = Some(value);
        value
    }

    /// What the term's operator really gives for the model's values of its operands.
    pub fn exact(&mut self, terms: &Terms, id: Id) -> Option<Value> {
        let operand_sort = terms.sort(terms.operands(id).first().copied().unwrap_or(id));
        evaluate(terms.op(id), &self.arguments(terms, id)?, operand_sort, terms.sort(id))
    }
}
