//! Microdata, in the shape of JSON-LD, so that one reader serves both.

use dom_query::{Document, NodeRef};
use serde_json::{Map, Value};

pub fn items(document: &Document) -> Vec<Value> {
    let scopes = document.select("[itemscope][itemtype]");
    let is_outermost = |node: &&NodeRef| {
        !node.has_attr("itemprop") || !node.ancestors_it(None).any(|ancestor| ancestor.has_attr("itemscope"))
    };
    scopes.nodes().iter().filter(is_outermost).map(item).collect()
}

fn item(scope: &NodeRef) -> Value {
    let mut properties = Map::new();
    properties.extend(scope.attr("itemtype").map(|kind| ("@type".into(), kind.trim().into())));
    collect(scope, &mut properties);
    properties.into()
}

fn collect(parent: &NodeRef, properties: &mut Map<String, Value>) {
    for element in parent.element_children() {
        let is_scope = element.has_attr("itemscope");
        if let Some(names) = element.attr("itemprop") {
            let value = if is_scope { item(&element) } else { value_of(&element).into() };
            for name in names.split_whitespace() {
                if let Value::Array(values) = properties.entry(name).or_insert(Value::Array(Vec::new())) {
                    values.push(value.clone());
                }
            }
        }
        if !is_scope {
            collect(&element, properties);
        }
    }
}

fn value_of(element: &NodeRef) -> String {
    let attribute = match element.node_name().as_deref() {
        Some("img") => "src",
        Some("link") => "href",
        Some("time") => "datetime",
        Some("data" | "meter") => "value",
        _ => "content",
    };
    element.attr("content").or_else(|| element.attr(attribute)).unwrap_or_else(|| element.text()).into()
}
