//! The names of books and chapters in an address.

use std::collections::HashSet;

use diesel::sql_types::Text;

use crate::{error::Result, store::sql, text, write::Tx};

fn of_title(title: &str) -> String {
    let lowered = title.to_lowercase();
    let letters = |word: &str| word.replace(|c: char| !c.is_alphanumeric(), "");
    let words = lowered.split(|c: char| c == '-' || c.is_whitespace()).map(letters);
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    text::cut(&slug, 80).trim_end_matches('-').into()
}

pub fn of_chapter(number: usize, title: &str) -> String {
    match of_title(title) {
        slug if slug.chars().count() < 2 => format!("section-{number}"),
        slug => format!("{number}-{slug}"),
    }
}

/// One that no other book of the account has.
pub async fn of_book(tx: &mut Tx<'_>, title: &str) -> Result<String> {
    let stem = Some(of_title(title)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| "book".into());
    let taken = sql!("SELECT slug FROM books WHERE owner = ? AND slug LIKE ?", tx.owner(), format!("{stem}%"));
    let taken: HashSet<String> = taken.rows::<Text, String>(tx.db).await?.into_iter().collect();
    let mut slug = stem.clone();
    for number in 2.. {
        if !taken.contains(&slug) {
            break;
        }
        slug = format!("{stem}-{number}");
    }
    Ok(slug)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chapters_slug_is_its_position_and_title() {
        assert_eq!(of_chapter(3, "The Old Man's Boat"), "3-the-old-mans-boat");
        assert_eq!(of_chapter(2, " Été -- 夏! "), "2-été-夏");
        assert_eq!([of_chapter(1, "I."), of_chapter(7, "* * *")], ["section-1", "section-7"]);
        assert_eq!(of_chapter(1, &"é".repeat(200)).chars().count(), 82);
    }
}
