//! The solver's values as a Java programmer would write them.

use jvouch_lower::ValueKind;
use jvouch_prove::Value;

/// Numbers objects in the order in which they are shown, so that aliases can be seen.
#[derive(Default)]
pub(crate) struct Objects(Vec<Value>);

pub(crate) fn is_null(value: &Value) -> bool {
    matches!(value, Value::Int(it) if *it == 0.into())
}

impl Objects {
    /// None if the failure does not depend on the value.
    pub fn show(&mut self, kind: ValueKind, values: &[Value]) -> Option<String> {
        let value = values.first()?;
        match kind {
            _ if *value == Value::Any => None,
            ValueKind::Plain => plain(value),
            ValueKind::Char => character(value),
            ValueKind::Reference => Some(self.reference(value)),
            ValueKind::Array { .. } if is_null(value) => Some("null".to_owned()),
            ValueKind::Array { of_chars, of_references } => {
                let element = if of_chars {
                    ValueKind::Char
                } else if of_references {
                    ValueKind::Reference
                } else {
                    ValueKind::Plain
                };
                Some(self.array(element, values))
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

    fn array(&mut self, element: ValueKind, values: &[Value]) -> String {
        let name = format!("array #{}", self.number(&values[0]));
        let Some(length) =
            values.get(1).and_then(|it| if let Value::Int(it) = it { usize::try_from(it).ok() } else { None })
        else {
            return name;
        };
        let shown: Vec<Option<String>> =
            values[2..].iter().take(length).map(|it| self.show(element, std::slice::from_ref(it))).collect();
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
