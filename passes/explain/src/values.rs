//! The solver's values as a Java programmer would write them.

use jvouch_lower::{ValueKind, Valued};
use jvouch_prove::Value;
use jvouch_semantics::Db;
use jvouch_semantics::model::Flags;

/// Numbers objects in the order in which they are shown, so that aliases can be seen.
#[derive(Default)]
pub(crate) struct Objects(Vec<Value>);

pub(crate) fn is_null(value: &Value) -> bool {
    matches!(value, Value::Int(it) if *it == 0.into())
}

impl Objects {
    /// None if the failure does not depend on the value.
    pub fn show(&mut self, db: &dyn Db, kind: ValueKind, values: &[Value]) -> Option<String> {
        let value = values.first()?;
        match kind {
            _ if *value == Value::Any => None,
            ValueKind::Plain => plain(value),
            ValueKind::Char => character(value),
            ValueKind::Reference => Some(self.reference(value)),
            _ if is_null(value) => Some("null".to_owned()),
            ValueKind::Valued(kind) => {
                values.get(1).and_then(|it| valued(db, kind, it)).or_else(|| Some(self.reference(value)))
            }
            ValueKind::Text => text(&values[1..]).or_else(|| Some(self.reference(value))),
            ValueKind::Collection | ValueKind::Numbers => Some(self.collection(kind, values)),
            ValueKind::Array { of_chars, of_references } => {
                let element = if of_chars {
                    ValueKind::Char
                } else if of_references {
                    ValueKind::Reference
                } else {
                    ValueKind::Plain
                };
                Some(self.array(db, element, values))
            }
        }
    }

    fn number(&mut self, object: &Value) -> usize {
        1 + self.0.iter().position(|it| it == object).unwrap_or_else(|| {
            self.0.push(object.clone());
            self.0.len() - 1
        })
    }

    fn reference(&mut self, object: &Value) -> String {
        if is_null(object) { "null".to_owned() } else { format!("object #{}", self.number(object)) }
    }

    fn array(&mut self, db: &dyn Db, element: ValueKind, values: &[Value]) -> String {
        let name = format!("array #{}", self.number(&values[0]));
        let Some(length) = values.get(1).and_then(small) else {
            return name;
        };
        let shown: Vec<Option<String>> =
            values[2..].iter().take(length).map(|it| self.show(db, element, std::slice::from_ref(it))).collect();
        if length > 0 && shown.iter().all(Option::is_none) {
            return format!("{name} of length {length}");
        }
        let elements = shown.iter().map(|it| it.as_deref().unwrap_or("_")).collect::<Vec<_>>().join(", ");
        if shown.len() < length {
            format!("{name} {{{elements}, ...}} of length {length}")
        } else {
            format!("{name} {{{elements}}}")
        }
    }

    fn collection(&mut self, kind: ValueKind, values: &[Value]) -> String {
        let name = self.reference(&values[0]);
        let Some(size) = values.get(1).and_then(small) else { return name };
        let mut show = |pair: &[Value]| match kind {
            _ if pair[0] == Value::Any => None,
            ValueKind::Numbers if !is_null(&pair[0]) => plain(&pair[1]),
            _ => Some(self.reference(&pair[0])),
        };
        let shown: Vec<Option<String>> = values[2..].chunks_exact(2).take(size).map(&mut show).collect();
        if size > 0 && shown.iter().all(Option::is_none) {
            return format!("{name} of size {size}");
        }
        let elements = shown.iter().map(|it| it.as_deref().unwrap_or("_")).collect::<Vec<_>>().join(", ");
        if shown.len() < size {
            format!("{name} [{elements}, ...] of size {size}")
        } else {
            format!("{name} [{elements}]")
        }
    }
}

fn plain(value: &Value) -> Option<String> {
    let float = |text: String| text.replace("inf", "Infinity");
    match value {
        Value::Bool(value) => Some(value.to_string()),
        Value::Int(value) => Some(value.to_string()),
        Value::Float32(value) => Some(float(format!("{value:?}"))),
        Value::Float64(value) => Some(float(format!("{value:?}"))),
        Value::Any => None,
    }
}

fn character(value: &Value) -> Option<String> {
    let Value::Int(code) = value else { return None };
    let code = u16::try_from(code).ok()?;
    Some(match u8::try_from(code).ok().filter(|it| (it.is_ascii_graphic() || *it == b' ') && !b"'\\".contains(it)) {
        Some(printable) => format!("'{}'", char::from(printable)),
        None => format!("'\\u{code:04x}'"),
    })
}

fn small(value: &Value) -> Option<usize> {
    if let Value::Int(it) = value { usize::try_from(it).ok() } else { None }
}

fn valued(db: &dyn Db, kind: Valued, value: &Value) -> Option<String> {
    match (kind, value) {
        (Valued::Plain, _) => plain(value),
        (Valued::Char, _) => character(value),
        (Valued::Enum(id), _) => {
            let mut constants =
                jvouch_semantics::class(db, id)?.fields.iter().filter(|it| it.flags.contains(Flags::ENUM_CONSTANT));
            Some(constants.nth(small(value)?)?.name.to_string())
        }
        (Valued::Decimal, Value::Int(attos)) => {
            let (sign, digits) = (if *attos < 0.into() { "-" } else { "" }, format!("{:019}", attos.magnitude()));
            let (whole, fraction) = digits.split_at(digits.len() - 18);
            Some(format!("{sign}{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.').to_owned())
        }
        (Valued::Date, Value::Int(days)) => Some(format!("LocalDate.ofEpochDay({days})")),
        _ => None,
    }
}

/// Shows a string, given its length and first characters. A character that does not matter is shown as `x`.
fn text(values: &[Value]) -> Option<String> {
    let length = small(values.first()?)?;
    let unit = |it: &Value| character(it).map_or("x".to_owned(), |it| it.trim_matches('\'').replace('"', "\\\""));
    let start: String = values[1..].iter().take(length).map(unit).collect();
    Some(if values.len() <= length { format!("\"{start}...\" of length {length}") } else { format!("\"{start}\"") })
}
