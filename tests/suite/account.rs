//! Whole accounts: a random one that holds some of everything, and a picture by which two can be compared.

pub mod picture;
pub mod random;

use std::collections::BTreeMap;

use serde_json::Value;
use teak_tests::{User, query};

use crate::oauth::text;

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not an array: {list}"))
}

/// Every card outside Trash, archived and hidden ones too, with its content. The order means nothing.
#[track_caller]
pub fn all_cards(user: &User) -> Vec<Value> {
    let mut cards = BTreeMap::new();
    for filter in [None, Some(("q", "tag:hidden OR tag:secret"))] {
        let mut cursor: Option<String> = None;
        loop {
            let mut parameters = vec![("archived", "include"), ("include", "content"), ("limit", "100")];
            parameters.extend(filter);
            parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
            let page = user.get(&query("/v1/cards", &parameters)).ok();
            cards.extend(items(&page["items"]).iter().map(|card| (text(card, "id").to_owned(), card.clone())));
            cursor = page["pageInfo"]["nextCursor"].as_str().map(String::from);
            if cursor.is_none() {
                break;
            }
        }
    }
    cards.into_values().collect()
}
