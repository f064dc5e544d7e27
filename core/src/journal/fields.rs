//! A thing as named values, and the rule for putting an edit back.

use anyhow::Context;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::error::Result;

/// A field that is missing is null.
pub type Fields = Map<String, Value>;

/// Lists whose members come and go one by one.
const SETS: [&str; 7] = ["tags", "folders", "auto_tags", "ai_tags", "unwanted_tags", "renamed_tags", "kept_out"];

pub fn of(thing: &impl Serialize) -> Result<Fields> {
    Ok(serde_json::from_value(serde_json::to_value(thing).context("cannot encode a change")?)
        .context("cannot encode a change")?)
}

pub fn into<T: DeserializeOwned>(mut fields: Fields) -> Result<T> {
    fields.retain(|_, value| !value.is_null());
    Ok(serde_json::from_value(fields.into()).context("a change in the journal is damaged")?)
}

pub fn get<'a>(fields: &'a Fields, name: &str) -> &'a Value {
    fields.get(name).unwrap_or(&Value::Null)
}

/// Both with the same names.
pub fn differing(mut before: Fields, mut after: Fields, ignored: &[&str]) -> (Fields, Fields) {
    let mut names: Vec<String> =
        before.keys().chain(after.keys().filter(|name| !before.contains_key(*name))).cloned().collect();
    names.retain(|name| get(&before, name) != get(&after, name) && !ignored.contains(&name.as_str()));
    let only = |fields: &mut Fields| {
        names.iter().map(|name| (name.clone(), fields.remove(name).unwrap_or_default())).collect()
    };
    (only(&mut before), only(&mut after))
}

fn members(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The members of one list that another lacks.
pub fn beyond<'a>(list: &'a Value, other: &'a Value) -> impl Iterator<Item = &'a Value> {
    members(list).iter().filter(|member| !members(other).contains(member))
}

/// A field that could not be put back, or one member of it.
#[derive(Debug, PartialEq)]
pub struct Clash {
    pub field: String,
    pub member: Option<Value>,
}

/// Takes an edit out of `state`, wherever that still is as the edit left it and no `later` edit has touched it.
pub fn revert(state: &mut Fields, (before, after): (&Fields, &Fields), later: &[(&Fields, &Fields)]) -> Vec<Clash> {
    let mut clashes = Vec::new();
    for (name, old) in before {
        let (new, now) = (get(after, name), get(state, name).clone());
        let later = || later.iter().filter_map(|(before, after)| before.get(name).zip(after.get(name)));
        // Going back into Trash takes a new time.
        let is_as_left = now == *new || (name == "trashed_at" && !now.is_null() && !new.is_null());
        if is_as_left && later().next().is_none() {
            state.insert(name.clone(), old.clone());
        } else if !SETS.contains(&name.as_str()) {
            clashes.push(Clash { field: name.clone(), member: None });
        } else {
            let mut list = members(&now).to_vec();
            for member in beyond(new, old).chain(beyond(old, new)) {
                let was_touched =
                    later().any(|(from, to)| members(from).contains(member) != members(to).contains(member));
                match (was_touched || list.contains(member) != members(new).contains(member), list.contains(member)) {
                    (true, _) => clashes.push(Clash { field: name.clone(), member: Some(member.clone()) }),
                    (false, true) => list.retain(|other| other != member),
                    (false, false) => {
                        let place = members(old).iter().position(|other| other == member).unwrap_or(0);
                        list.insert(place.min(list.len()), member.clone());
                    }
                }
            }
            state.insert(name.clone(), list.into());
        }
    }
    clashes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_edit_is_put_back_only_where_nothing_has_touched_it_since() {
        let [before, after, removed, added, mut state] = [
            json!({ "notes": "a", "title": "t", "tags": ["old"] }),
            json!({ "notes": "b", "title": "u", "tags": ["new", "kept"] }),
            json!({ "notes": "c", "tags": ["new"] }),
            json!({ "notes": "b", "tags": ["new", "kept", "mine"] }),
            json!({ "notes": "b", "title": "u", "tags": ["new", "kept", "mine"] }),
        ]
        .map(|value| of(&value).unwrap());
        let clashes = revert(&mut state, (&before, &after), &[(&removed, &added)]);
        assert_eq!(Value::from(state), json!({ "notes": "b", "title": "t", "tags": ["old", "kept", "mine"] }));
        assert_eq!(
            clashes,
            [
                Clash { field: "notes".into(), member: None },
                Clash { field: "tags".into(), member: Some(json!("kept")) }
            ]
        );
    }
}
