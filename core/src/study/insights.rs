//! Conclusions written back into a book: one for each chapter, and one for the whole.

use serde::{Deserialize, Serialize};
use teak_proto::{Reason, pb};

use super::{Volume, questions, reviews::Review};
use crate::{
    Library,
    accounts::Actor,
    books::arguments::{self, missing},
    error::{Result, refuse},
    ids,
    records::{self, Record},
    store::{Sql, sql},
    write::Tx,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Insight {
    pub key: i64,
    pub id: String,
    pub book: i64,
    pub chapter_slug: Option<String>,
    pub question: Option<String>,
    pub text: String,
    /// What `text` was rendered from.
    pub review: Option<Review>,
    pub created_at: i64,
    pub updated_at: i64,
}

impl Record for Insight {
    const TABLE: &'static str = "insights";

    fn key(&self) -> i64 {
        self.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        let chapter_slug = self.chapter_slug.as_deref().unwrap_or("");
        vec![("id", (&self.id).into()), ("book", self.book.into()), ("chapter_slug", chapter_slug.into())]
    }
}

/// The insight in that place if there is one, and what a new save starts from.
pub async fn slot(tx: &mut Tx<'_>, volume: &Volume, chapter_slug: Option<&str>) -> Result<(Option<Insight>, Insight)> {
    let (book, updated_at) = (volume.book.key, tx.now);
    let place = sql!("book = ? AND chapter_slug = ?", book, chapter_slug.unwrap_or(""));
    let before: Option<Insight> = records::first(tx.db, volume.reader, place).await?;
    let kept = before.clone().unwrap_or_else(|| Insight {
        key: tx.new_key(),
        id: ids::new_uuid(),
        book,
        created_at: updated_at,
        ..Insight::default()
    });
    Ok((before, Insight { chapter_slug: chapter_slug.map(Into::into), updated_at, ..kept }))
}

pub async fn save(
    library: &Library,
    actor: &Actor,
    request: pb::SaveInsightRequest,
) -> Result<pb::SaveInsightResponse> {
    // It is Markdown, in which white space at the start can count.
    arguments::required("text", &request.text, 20_000)?;
    let slug = arguments::optional("chapterSlug", &request.chapter_slug, 300)?;
    let question = arguments::optional("question", &request.question, 1000)?;
    let saved = library.write(actor, async |tx| {
        let volume = Volume::targeted(tx.db, actor.owner, &request.target).await?;
        slug.as_deref().map(|slug| volume.chapter(slug)).transpose()?;
        let (before, insight) = slot(tx, &volume, slug.as_deref()).await?;
        if insight.review.is_some() {
            let message =
                "this chapter has a review, which an insight cannot replace; change it with save_chapter_review";
            return Err(refuse(Reason::ReviewExists, message));
        }
        library.limits.spend_conclusion(actor)?;
        let insight = Insight { text: request.text, question, ..insight };
        tx.put(before.as_ref(), &insight).await?;
        let (Insight { id, chapter_slug, question, updated_at, .. }, pb::Target { book_id, edition_id }) =
            (insight, volume.book.target());
        Ok(pb::SaveInsightResponse { id, edition_id, book_id, chapter_slug, question, updated_at })
    });
    saved.await
}

/// In reading order.
pub fn shown(volume: &Volume, insights: Vec<Insight>) -> Vec<pb::Insight> {
    let show = |Insight { id, chapter_slug, question, text, updated_at, .. }| {
        let chapter = volume.find(chapter_slug.as_deref());
        let (chapter_number, chapter_title) =
            chapter.map(|chapter| (chapter.number as u32, chapter.title.clone())).unzip();
        pb::Insight { id, chapter_slug, chapter_number, chapter_title, question, text, updated_at }
    };
    let mut shown: Vec<pb::Insight> = insights.into_iter().map(show).collect();
    shown.sort_by_key(|insight| (insight.chapter_slug.is_some(), insight.chapter_number.unwrap_or(u32::MAX)));
    shown
}

pub async fn list(
    library: &Library,
    actor: &Actor,
    request: pb::ListInsightsRequest,
) -> Result<pb::ListInsightsResponse> {
    let listed = library.store.snapshot(async |db| {
        let volume = Volume::targeted(db, actor.owner, &request.target).await?;
        Ok(shown(&volume, volume.all(db).await?))
    });
    Ok(pb::ListInsightsResponse { insights: listed.await? })
}

pub async fn delete(
    library: &Library,
    actor: &Actor,
    request: pb::DeleteInsightRequest,
) -> Result<pb::DeleteInsightResponse> {
    let id = arguments::uuid("id", &request.id)?;
    let deleted = library.write(actor, async |tx| {
        let found = records::first(tx.db, actor.owner, sql!("id = ?", id)).await?;
        let insight: Insight = found.ok_or_else(|| missing("id: you have no such insight"))?;
        questions::follow(tx, &Insight { review: None, ..insight.clone() }).await?;
        tx.remove(&insight).await
    });
    deleted.await.map(|()| pb::DeleteInsightResponse {})
}
