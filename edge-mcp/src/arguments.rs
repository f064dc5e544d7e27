//! Reads arguments the way models really send them, and then checks them against the tool's schema.

use serde_json::{Map, Value};
use teak_proto::Refusal;

const MAX_PROBLEMS: usize = 3;

/// Arguments in which "" has a meaning.
const FREE_TEXTS: [&str; 3] = ["content", "translation", "definition"];

pub fn prepare(schema: &Value, arguments: Value) -> Result<Value, Refusal> {
    let sent = match arguments {
        Value::Object(sent) => sent,
        Value::Null => Map::new(),
        _ => return Err(Refusal::invalid("arguments: must be an object")),
    };
    let properties = &schema["properties"];
    if let Some(unknown) = sent.keys().find(|name| properties.get(name).is_none()) {
        let names: Vec<_> = properties.as_object().into_iter().flatten().map(|(name, _)| format!("`{name}`")).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(Refusal::invalid(format!("Unknown argument `{unknown:.64}`; this tool takes {names}")));
    }
    let prepared = mended(properties, sent);
    let problem_of =
        |(name, value): (&String, &Value)| Some(format!("{name}: {}", problem(declared(&properties[name]), value)?));
    let mut problems: Vec<_> = prepared.iter().filter(|(_, value)| !value.is_null()).filter_map(problem_of).collect();
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    problems.extend(required.filter(|name| !prepared.contains_key(*name)).map(|name| format!("{name}: is required")));
    problems.truncate(MAX_PROBLEMS);
    if problems.is_empty() { Ok(prepared.into()) } else { Err(Refusal::invalid(problems.join("; "))) }
}

/// A property's schema, less the null that clears it.
fn declared(property: &Value) -> &Value {
    property["anyOf"].get(0).unwrap_or(property)
}

/// Core or the input's own type judges such a value, so nothing in it is mended or checked here.
fn is_verbatim(schema: &Value) -> bool {
    schema["x-verbatim"] == true
}

/// Some models fill every argument that they do not use with null or "".
fn mended(properties: &Value, sent: Map<String, Value>) -> Map<String, Value> {
    let mend = |(name, value): (String, Value)| {
        let (is_clearable, schema) = (properties[&name].get("anyOf").is_some(), declared(&properties[&name]));
        let is_free_text = FREE_TEXTS.contains(&name.as_str()) || (is_clearable && schema.get("enum").is_none());
        let is_filler = (value.is_null() && !is_clearable) || (value == "" && !is_free_text);
        let value = match name.as_str() {
            "confirm" => value,
            _ if is_verbatim(schema) => unquoted(schema, value),
            _ => coerce(schema, value),
        };
        (!is_filler).then_some((name, value))
    };
    sent.into_iter().filter_map(mend).collect()
}

/// Goes by the declared type alone, so text that looks like JSON stays text.
fn unquoted(schema: &Value, value: Value) -> Value {
    let declared = schema["type"].as_str().unwrap_or("string");
    match value {
        Value::String(text) if declared != "string" => match serde_json::from_str::<Value>(&text) {
            Ok(parsed) if !parsed.is_null() && (declared != "array" || parsed.is_array()) => parsed,
            _ if declared == "array" && schema["items"]["enum"].is_array() => vec![text].into(),
            _ => text.into(),
        },
        value => value,
    }
}

fn coerce(schema: &Value, value: Value) -> Value {
    let (value, is_integer) = (unquoted(schema, value), schema["type"] == "integer");
    match value {
        Value::Array(items) => items.into_iter().map(|item| coerce(&schema["items"], item)).collect(),
        Value::Object(fields) => mended(&schema["properties"], fields).into(),
        _ => match value.as_f64() {
            Some(number) if is_integer && value.is_f64() && number.fract() == 0.0 => (number as i64).into(),
            _ => value,
        },
    }
}

fn problem(schema: &Value, value: &Value) -> Option<String> {
    let (fits, expected) = match schema["type"].as_str().filter(|_| !is_verbatim(schema))? {
        "string" => (value.is_string(), "a string"),
        "boolean" => (value.is_boolean(), "true or false"),
        "integer" => (value.is_i64(), "a whole number"),
        "number" => (value.is_number(), "a number"),
        "array" => (value.is_array(), "an array"),
        _ => (value.is_object(), "an object"),
    };
    if let Some(choices) = schema["enum"].as_array().filter(|choices| !choices.contains(value)) {
        return Some(format!(
            "must be one of {}",
            choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        ));
    }
    if !fits {
        return Some(format!("must be {expected}"));
    }
    let (size, [least, most], noun) = match value {
        Value::Array(items) => (items.len() as f64, ["minItems", "maxItems"], " in number"),
        _ => (value.as_f64()?, ["minimum", "maximum"], ""),
    };
    if schema[least].as_f64().is_some_and(|least| size < least) {
        return Some(format!("must be at least {}{noun}", schema[least]));
    }
    if schema[most].as_f64().is_some_and(|most| size > most) {
        return Some(format!("must be at most {}{noun}", schema[most]));
    }
    // An item that is an object is checked by the call itself, where it can fail alone.
    let items = value.as_array().filter(|_| schema["items"]["type"] != "object")?;
    items.iter().find_map(|item| problem(&schema["items"], item)).map(|problem| format!("each item {problem}"))
}
