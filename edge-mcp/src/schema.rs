//! A tool's input schema, derived from its type and then put in the narrow form that every client accepts.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

const LIMITS: [&str; 8] =
    ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern", "additionalProperties"];

pub fn of<T: JsonSchema>() -> Value {
    keeping::<T>(&LIMITS)
}

/// For checking arguments. It also marks those that are passed on unchecked.
pub fn enforced<T: JsonSchema>() -> Value {
    keeping::<T>(&[LIMITS.as_slice(), &["x-verbatim"]].concat())
}

/// With no limits, for checking the arguments of a call whose limits are left to core.
pub fn of_types<T: JsonSchema>() -> Value {
    keeping::<T>(&["x-verbatim"])
}

fn keeping<T: JsonSchema>(kept: &[&str]) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let derived = narrowed(settings.into_generator().into_root_schema_for::<T>().as_value(), kept);
    json!({
        "type": "object",
        "properties": derived.get("properties").unwrap_or(&json!({})),
        "required": derived.get("required").unwrap_or(&json!([])),
        "additionalProperties": false,
    })
}

/// One type for each value and no Rust formats. Null stays only where it means "clear".
fn narrowed(schema: &Value, kept: &[&str]) -> Value {
    let mut plain = schema["anyOf"].get(0).map_or_else(|| json!({}), |first| narrowed(first, kept));
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let not_null =
            || value.as_array().into_iter().flatten().filter(|one| !one.is_null() && *one != "null").cloned();
        plain[keyword] = match keyword.as_str() {
            "type" => not_null().next().unwrap_or_else(|| value.clone()),
            "enum" => not_null().collect(),
            // Items that may be anything still need a type, or some clients drop the tool.
            "items" if value.is_boolean() => json!({ "type": "object" }),
            "items" => narrowed(value, kept),
            "properties" => {
                let offered = value.as_object().into_iter().flatten().filter(|(_, one)| one["x-rest-only"] != true);
                offered.map(|(name, one)| (name, narrowed(one, kept))).collect()
            }
            "description" => value.as_str().unwrap_or("").replace('\n', " ").into(),
            "format" if *value == "uuid" => value.clone(),
            other if other == "required" || kept.contains(&other) => value.clone(),
            _ => continue,
        };
    }
    if schema["x-clearable"] != true {
        return plain;
    }
    let description = plain.as_object_mut().and_then(|plain| plain.shift_remove("description"));
    let choices = ("anyOf", json!([plain, { "type": "null" }]));
    description.map(|description| ("description", description)).into_iter().chain([choices]).collect()
}
