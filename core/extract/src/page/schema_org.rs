//! What a page states in the schema.org vocabulary.

use dom_query::Document;
use serde_json::Value;

use super::{Fact, Preview, Price, Stated, category, line};

/// Each label, with the path to its value.
const FACTS: [(&str, &[&str]); 16] = [
    ("Brand", &["brand"]),
    ("Availability", &["offers", "availability"]),
    ("Rating", &["aggregateRating", "ratingValue"]),
    ("Servings", &["recipeYield"]),
    ("Preparation time", &["prepTime"]),
    ("Cooking time", &["cookTime"]),
    ("Total time", &["totalTime"]),
    ("Calories", &["nutrition", "calories"]),
    ("Director", &["director"]),
    ("Artist", &["byArtist"]),
    ("Duration", &["duration"]),
    ("ISBN", &["isbn"]),
    ("Pages", &["numberOfPages"]),
    ("Starts", &["startDate"]),
    ("Location", &["location"]),
    ("Platform", &["operatingSystem"]),
];

pub fn json_ld(document: &Document) -> Vec<Value> {
    let scripts = document.select("script[type='application/ld+json' i]");
    let parse = |text: &str| {
        // Browsers never read these blocks, so wrappers and raw line breaks in them go unnoticed.
        let json = text.get(text.replace("<![CDATA[", "         ").find(['{', '['])?..)?.replace(char::is_control, " ");
        serde_json::Deserializer::from_str(&json).into_iter().next()?.ok()
    };
    scripts.nodes().iter().filter_map(|script| parse(&script.text())).collect()
}

/// Anything in schema.org may be one value or a list.
fn each(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn gather<'a>(values: &'a [Value], items: &mut Vec<&'a Value>) {
    for item in values.iter().flat_map(each) {
        items.push(item);
        for holder in ["@graph", "mainEntity"] {
            gather(each(&item[holder]), items);
        }
    }
}

fn types(item: &Value) -> impl Iterator<Item = &str> {
    each(&item["@type"]).iter().filter_map(|kind| kind.as_str()?.rsplit(['/', ':']).next())
}

struct Graph<'a>(Vec<&'a Value>);

impl<'a> Graph<'a> {
    /// The item itself, where `value` only refers to it.
    fn resolve(&self, value: &'a Value) -> &'a Value {
        let is_reference = value.as_object().is_some_and(|fields| fields.keys().all(|name| name.starts_with('@')));
        let is_target = |item: &&Value| is_reference && item["@id"].is_string() && item["@id"] == value["@id"];
        self.0.iter().copied().find(is_target).unwrap_or(value)
    }

    fn at(&self, item: &'a Value, path: &[&str]) -> Vec<&'a Value> {
        path.iter().fold(vec![item], |found, name| {
            found.into_iter().flat_map(|item| each(&item[name])).take(100).map(|value| self.resolve(value)).collect()
        })
    }

    /// Each value as a line. An item stands for its name.
    fn texts(&self, item: &'a Value, path: &[&str]) -> Vec<String> {
        let text = |value: &Value| match each(&value["name"]).first().or(value.get("@value")).unwrap_or(value) {
            Value::String(text) => line(&html_escape::decode_html_entities(text)),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        self.at(item, path).into_iter().filter_map(text).collect()
    }

    fn text(&self, item: &'a Value, path: &[&str]) -> Option<String> {
        self.texts(item, path).into_iter().next()
    }

    fn price(&self, item: &'a Value) -> Option<Price> {
        let paths: [&[&str]; 4] =
            [&["offers"], &["offers", "priceSpecification"], &["offers", "offers"], &["hasVariant", "offers"]];
        paths.iter().flat_map(|path| self.at(item, path)).chain([item]).find_map(|offer| {
            let currency = self.text(offer, &["priceCurrency"]);
            match ["price", "lowPrice"].iter().find_map(|name| each(&offer[name]).first())? {
                Value::Number(amount) => Price::new(amount.as_f64()?, currency.as_deref()),
                amount => Price::read(amount.as_str()?, currency.as_deref()),
            }
        })
    }

    fn facts(&self, item: &'a Value) -> Vec<Fact> {
        let stated = FACTS.iter().filter_map(|(label, path)| Some((*label, readable(self.text(item, path)?))));
        let ingredients = Some(self.texts(item, &["recipeIngredient"]).join("\n")).filter(|lines| !lines.is_empty());
        let all = stated.chain(ingredients.map(|lines| ("Ingredients", lines)));
        all.map(|(label, value)| Fact { label: label.into(), value }).collect()
    }
}

/// `PT1H30M` as `1 h 30 min`, and `https://schema.org/InStock` as `In stock`.
fn readable(value: String) -> String {
    if let Some((_, term)) = value.split_once("schema.org/") {
        let spaced = |(at, c): (usize, char)| match at > 0 && c.is_ascii_uppercase() {
            true => format!(" {}", c.to_ascii_lowercase()),
            false => c.into(),
        };
        return term.char_indices().map(spaced).collect();
    }
    let Some(time) = value.strip_prefix("PT").or_else(|| value.strip_prefix("P0DT")) else { return value };
    let units = [('H', "h"), ('M', "min"), ('S', "s")];
    let parts = time.split_inclusive(char::is_alphabetic).map(|part| {
        units.iter().find_map(|(letter, unit)| Some((part.strip_suffix(*letter)?.parse::<u32>().ok()?, unit)))
    });
    let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return value };
    let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count} {unit}"));
    line(&parts.collect::<Vec<_>>().join(" ")).unwrap_or_else(|| "0 min".into())
}

pub fn stated(values: &[Value], page_title: &str) -> Stated {
    let mut graph = Graph(Vec::new());
    gather(values, &mut graph.0);
    let ranked = graph.0.iter().filter_map(|&item| Some((types(item).filter_map(category::of_schema).min()?, item)));
    let site = graph.0.iter().find(|item| types(item).any(|kind| kind == "WebSite"));
    let mut preview = Preview { site_name: site.and_then(|site| graph.text(site, &["name"])), ..Preview::default() };
    let Some(((_, category), item)) = ranked.min_by_key(|(rank, _)| *rank) else {
        return Stated { preview, image: None };
    };
    // Sites disagree on which of the two is the title.
    let titles = [graph.text(item, &["headline"]), graph.text(item, &["name"])];
    let in_page_title = titles.iter().flatten().find(|title| page_title.contains(*title));
    preview.title = in_page_title.or(titles.iter().flatten().next()).cloned();
    preview.description = graph.text(item, &["description"]);
    preview.author = line(&graph.texts(item, &["author"]).join(", "));
    preview.publisher = graph.text(item, &["publisher"]);
    preview.published_at = graph.text(item, &["datePublished"]);
    (preview.category, preview.price, preview.facts) = (category.map(Into::into), graph.price(item), graph.facts(item));
    let paths: [&[&str]; 4] = [&["image"], &["image", "url"], &["image", "contentUrl"], &["thumbnailUrl"]];
    let image = paths.iter().flat_map(|path| graph.at(item, path)).find_map(|image| Some(image.as_str()?.into()));
    Stated { preview, image }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_values_become_readable() {
        for (stated, shown) in [
            ("PT1H30M", "1 h 30 min"),
            ("P0DT0H20M", "20 min"),
            ("http://schema.org/OutOfStock", "Out of stock"),
            ("PTFE", "PTFE"),
        ] {
            assert_eq!(readable(stated.into()), shown);
        }
    }
}
