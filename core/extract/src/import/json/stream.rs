//! Goes through JSON of any size, holding one element at a time.

use std::{
    fmt,
    io::{BufReader, Read, Seek, SeekFrom},
    ops::ControlFlow,
};

use anyhow::{Context, Result};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, value::RawValue};

pub struct Element<'a> {
    /// Such as `/results/*`, where the star stands for every element of a list.
    pub path: &'a str,
    /// Its place in each list that it lies in, from the outermost in.
    pub places: &'a [usize],
    json: &'a str,
}

impl Element<'_> {
    /// This fails for what is well formed and still has no value, such as half of a surrogate pair.
    pub fn value(&self) -> Result<Value> {
        serde_json::from_str(self.json).context("the entry is damaged")
    }
}

/// Visits what lies at `paths`, and leaves `input` where it was. Says whether one of them named a list, even an empty one.
pub fn each(
    input: &mut (impl Read + Seek),
    paths: &[&str],
    mut visit: impl FnMut(Element<'_>) -> Result<()>,
) -> Result<bool> {
    until(input, paths, |element| visit(element).map(ControlFlow::Continue))
}

/// As [`each`], but `visit` may end it early.
pub fn until(
    input: &mut (impl Read + Seek),
    paths: &[&str],
    mut visit: impl FnMut(Element<'_>) -> Result<ControlFlow<()>>,
) -> Result<bool> {
    let start = input.stream_position()?;
    let mut walk =
        Walk { paths, visit: &mut visit, path: String::new(), places: Vec::new(), has_list: false, ended: None };
    let parsed = {
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(&mut *input));
        DeserializeSeed::deserialize(&mut walk, &mut json).and_then(|()| json.end())
    };
    match walk.ended {
        Some(outcome) => outcome?,
        None => parsed.context("the JSON is damaged or cut short")?,
    }
    input.seek(SeekFrom::Start(start))?;
    Ok(walk.has_list)
}

struct Walk<'a> {
    paths: &'a [&'a str],
    visit: &'a mut dyn FnMut(Element<'_>) -> Result<ControlFlow<()>>,
    path: String,
    places: Vec<usize>,
    has_list: bool,
    /// Why `visit` stopped the parser, whose own error cannot carry that.
    ended: Option<Result<()>>,
}

impl Walk<'_> {
    fn is_wanted(&self) -> bool {
        self.paths.contains(&self.path.as_str())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.is_wanted() {
            let raw = Box::<RawValue>::deserialize(json)?;
            match (self.visit)(Element { path: &self.path, places: &self.places, json: raw.get() }) {
                Ok(ControlFlow::Continue(())) => Ok(()),
                outcome => {
                    self.ended = Some(outcome.map(drop));
                    Err(de::Error::custom("stopped"))
                }
            }
        } else if self.paths.iter().any(|path| path.starts_with(&self.path)) {
            json.deserialize_any(self)
        } else {
            IgnoredAny::deserialize(json).map(drop)
        }
    }
}

impl<'de> Visitor<'de> for &mut Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let outer = self.path.len();
        self.path.push_str("/*");
        self.has_list = self.has_list || self.is_wanted();
        for place in 0.. {
            self.places.push(place);
            let found = list.next_element_seed(&mut *self)?;
            self.places.pop();
            if found.is_none() {
                break;
            }
        }
        self.path.truncate(outer);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let outer = self.path.len();
        while let Some(name) = fields.next_key::<String>()? {
            self.path.extend(["/", name.as_str()]);
            fields.next_value_seed(&mut *self)?;
            self.path.truncate(outer);
        }
        Ok(())
    }

    // A plain value where a list or an object might have been holds nothing that is wanted.
    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn found(json: &str, paths: &[&str]) -> Result<Vec<String>> {
        let mut found = Vec::new();
        each(&mut Cursor::new(json), paths, |element| {
            let value = element.value().map_or("damaged".into(), |value| value.to_string());
            found.push(format!("{:?} {value}", element.places));
            Ok(())
        })?;
        Ok(found)
    }

    #[test]
    fn elements_come_with_their_places_and_a_damaged_one_fails_alone() {
        let json = r#"{"x": [9], "a": [{"b": [1, "\ud83d"]}, {"b": null}, 7, {"b": [2]}]}"#;
        assert_eq!(found(json, &["/a/*/b/*"]).unwrap(), ["[0, 0] 1", "[0, 1] damaged", "[3, 0] 2"]);
    }

    #[test]
    fn a_file_that_is_cut_short_or_goes_on_fails() {
        for json in ["[1, 2", "[1] [2]"] {
            assert_eq!(found(json, &["/*"]).unwrap_err().to_string(), "the JSON is damaged or cut short");
        }
    }
}
