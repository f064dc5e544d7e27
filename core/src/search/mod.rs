//! Listing cards, and finding them by words and by meaning.

pub mod condition;
pub mod excerpt;
mod filters;
mod marks;
mod matching;
pub mod meaning;
mod order;
pub mod passages;
pub mod query;
mod ranked;
pub mod reindex;
pub mod saved;
pub mod words;

use filters::Filters;
use matching::Search;
use order::{Order, Place};
use ranked::Ranking;
use teak_proto::pb::{self, FieldGroup, Sort};
use words::Words;

use crate::{
    Library,
    accounts::Actor,
    cards::{page, view},
    cursor::Cursors,
    error::{Result, invalid},
};

pub async fn list(library: &Library, actor: &Actor, request: pb::ListCardsRequest) -> Result<pb::ListCardsResponse> {
    let size = page::Size::new(request.limit, request.max_page_bytes)?;
    let has_query = !request.q.trim().is_empty();
    let filters = Filters::new(library, actor.owner, &request).await?;
    let search = Search::prepare(library, actor.owner, filters, request.mode()).await?;
    let wants_ranking =
        request.sort() == Sort::Relevance || (request.sort() == Sort::Unspecified && request.rank_by_default);
    let order = order(&request)?;
    let groups: Vec<FieldGroup> = request.include().collect();
    let show = |card| if request.full_cards { view::full(library, card) } else { view::listed(library, card, &groups) };
    let page = library.store.read(async |db| {
        let words = Words::of(db, actor.owner).await?;
        if wants_ranking && search.can_rank() && (has_query || search.similarity.is_some()) {
            let cursors =
                Cursors::new(library, actor.owner, &format!("Relevance:{}:{}", request.similar_to, request.q));
            let mut ranking = cursors.read(&request.cursor)?.unwrap_or_else(|| Ranking::start(&words));
            let next = ranking.next(db, &words, &search, size.cards + 1).await?;
            let (items, used) = page::fill(db, next.iter().map(|(_, key)| *key), size, show).await?;
            let last = page::last_before_more(&next, used);
            ranking.shown = last.map_or(0, |(position, _)| position + 1);
            return Ok((items, cursors.page_info(last.map(|_| ranking))));
        }
        let size = if order == Order::Pins { page::Size::LARGEST } else { size };
        let cursors = Cursors::new(library, actor.owner, &format!("{order:?}"));
        let after = cursors.read::<Place>(&request.cursor)?;
        let next = search.unranked(db, &words, order, after, size.cards + 1).await?;
        let (items, used) = page::fill(db, next.iter().map(|place| place.key), size, show).await?;
        Ok((items, cursors.page_info(page::last_before_more(&next, used).copied())))
    });
    let (items, page_info) = page.await?;
    let matches = match request.with_matches && has_query {
        true => library.store.read(async |db| marks::of(db, actor.owner, &search, &items).await).await?,
        false => Default::default(),
    };
    Ok(pb::ListCardsResponse {
        matches,
        items,
        page_info: Some(page_info),
        search_mode: (has_query || search.similarity.is_some()).then_some(search.mode.into()),
        similarity: search.similarity.map(Into::into),
        relevance_ranked: (has_query && wants_ranking).then(|| search.can_rank()),
    })
}

fn count(mode: pb::SearchMode) {
    metrics::counter!("teak_searches_total", "mode" => mode.word()).increment(1);
}

/// The order when there is nothing to rank by.
fn order(request: &pb::ListCardsRequest) -> Result<Order> {
    let seeds = 0..=i64::from(i32::MAX);
    if request.shuffle_seed.map_or(request.sort() == Sort::Shuffle, |seed| !seeds.contains(&seed)) {
        return Err(invalid(format!("shuffleSeed: a shuffle needs a whole number from 0 to {}", seeds.end())));
    }
    Ok(match request.sort() {
        _ if request.pinned && request.q.trim().is_empty() => Order::Pins,
        Sort::Shuffle => Order::Shuffle(request.shuffle_seed()),
        Sort::Oldest => Order::Oldest,
        Sort::Unspecified | Sort::Newest | Sort::Relevance => Order::Newest,
    })
}
