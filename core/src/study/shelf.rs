//! What a person is reading.

use std::{cmp::Reverse, collections::HashMap};

use diesel::sql_types::{BigInt, Text};
use teak_proto::pb;

use super::progress::Progress;
use crate::{
    Library,
    accounts::Actor,
    books::{self, Book, uploads},
    error::Result,
    ids::{self, DAY},
    records,
    store::sql,
};

const SHOWN: usize = 10;
const RECENT: i64 = 31 * DAY;

pub async fn get(library: &Library, actor: &Actor, _: pb::GetShelfRequest) -> Result<pb::GetShelfResponse> {
    let shelf = library.store.snapshot(async |db| {
        let mut places: Vec<Progress> = records::all(db, actor.owner, sql!("TRUE")).await?;
        let opened = books::by_keys(db, places.iter().map(|place| place.book)).await?;
        let slugs = sql!(
            "SELECT book, slug FROM chapters WHERE book IN (SELECT book FROM progress WHERE owner = ?)",
            actor.owner
        );
        let slugs: std::collections::HashSet<(i64, String)> =
            slugs.rows::<(BigInt, Text), _>(db).await?.into_iter().collect();
        for place in &mut places {
            place.chapter_slug.take_if(|slug| !slugs.contains(&(place.book, slug.clone())));
        }
        let mut row = |order: &dyn Fn(&Progress) -> Option<i64>| {
            places.sort_by_key(|place| Reverse(order(place)));
            let chosen = places.iter().filter(|place| order(place).is_some());
            chosen.filter_map(|place| Some(on_shelf(opened.get(&place.book)?, place))).take(SHOWN).collect()
        };
        let reading = row(&|place| place.finished_at.is_none().then_some(place.read_at));
        let finished_recently = row(&|place| place.finished_at.filter(|at| ids::now() - at <= RECENT));
        let places: HashMap<i64, &Progress> = places.iter().map(|place| (place.book, place)).collect();
        let all = uploads::all(db, actor.owner).await?;
        let all_books = all.iter().map(|book| as_upload(book, places.get(&book.key).copied())).collect();
        Ok(pb::GetShelfResponse { reading, finished_recently, all_books })
    });
    shelf.await
}

fn on_shelf(book: &Book, place: &Progress) -> pb::ShelfBook {
    let pb::Target { book_id, edition_id } = book.target();
    pb::ShelfBook {
        source: if book.is_edition() { "savedbook" } else { "userbook" }.into(),
        book_id,
        edition_id,
        slug: book.slug.clone(),
        title: book.title(),
        author: book.author(),
        progress_percent: place.fraction,
        chapter_slug: place.chapter_slug.clone(),
        last_opened_at: Some(place.read_at),
    }
}

fn as_upload(book: &Book, place: Option<&Progress>) -> pb::ShelfUpload {
    pb::ShelfUpload {
        source: "userbook".into(),
        book_id: book.id.clone(),
        title: book.title(),
        author: book.author(),
        status: book.status().word().into(),
        chapter_count: book.chapter_count(),
        progress_percent: place.map(|place| place.fraction),
        chapter_slug: place.and_then(|place| place.chapter_slug.clone()),
        finished_at: place.and_then(|place| place.finished_at),
    }
}
