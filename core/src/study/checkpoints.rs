//! Shares and checkpoints: records of conversations about an upload, which are only ever added to.

use prost::Message;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use teak_proto::{Reason, pb};

use crate::{
    Library,
    accounts::Actor,
    books::{
        self,
        arguments::{self, bad, length, uuid},
    },
    cursor::Cursors,
    error::{Error, Result, refuse},
    ids,
    records::{self, Record},
    store::{Sql, sql},
    write::Tx,
};

/// What both kinds have. They name their book by its id, since they outlive it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub key: i64,
    pub id: String,
    pub operation_id: String,
    pub payload_hash: String,
    pub book_id: String,
    pub chapter_key: Option<String>,
    pub created_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    #[serde(flatten)]
    pub origin: Origin,
    pub text: String,
    pub title: Option<String>,
    pub notes: Value,
    pub language: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub origin: Origin,
    pub shared_chapter_id: Option<String>,
    pub topic: String,
    pub language: String,
    pub reader_thoughts: Vec<String>,
    pub assistant_suggestions: Vec<String>,
    pub conclusions: Vec<String>,
    pub open_questions: Vec<String>,
}

impl Origin {
    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        vec![
            ("id", (&self.id).into()),
            ("operation_id", (&self.operation_id).into()),
            ("book_id", (&self.book_id).into()),
            ("chapter_key", self.chapter_key.as_ref().into()),
        ]
    }

    /// `payload` is the request, with its ids in their stored form.
    fn new(operation_id: &str, book_id: &str, chapter_key: Option<&str>, payload: &impl Message) -> Result<Self> {
        Ok(Self {
            id: ids::new_uuid(),
            operation_id: operation_id.into(),
            payload_hash: hex::encode(ids::sha256(payload.encode_to_vec())),
            book_id: book_id.into(),
            chapter_key: chapter_key.map(|key| length("chapterKey", key, 1..=200)).transpose()?.map(Into::into),
            ..Self::default()
        })
    }

    /// What an earlier call under this operation made. If there was none, this becomes ready to be stored.
    async fn begin<R: Record>(&mut self, tx: &mut Tx<'_>, origin: impl Fn(R) -> Self) -> Result<Option<Self>> {
        let earlier =
            records::first(tx.db, tx.actor.owner, sql!("operation_id = ?", &self.operation_id)).await?.map(origin);
        if earlier.as_ref().is_some_and(|earlier| earlier.payload_hash != self.payload_hash) {
            return Err(refuse(
                Reason::OperationConflict,
                "operationId: it was used for something else; make a new one",
            ));
        }
        if earlier.is_none() {
            books::upload(tx.db, tx.actor.owner, &self.book_id).await?;
            tx.library.limits.spend_conclusion(tx.actor)?;
            (self.key, self.created_at) = (tx.new_key(), tx.now);
        }
        Ok(earlier)
    }
}

impl Record for Share {
    const TABLE: &'static str = "shares";

    fn key(&self) -> i64 {
        self.origin.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        self.origin.lookups()
    }
}

impl Record for Checkpoint {
    const TABLE: &'static str = "checkpoints";

    fn key(&self) -> i64 {
        self.origin.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        self.origin.lookups()
    }
}

/// Runs a call if these are on, and gives its refusals the names that they have here.
async fn when_on<T>(library: &Library, call: impl Future<Output = Result<T>>) -> Result<T> {
    if !library.config.has_v2_api {
        return Err(refuse(
            Reason::NotFound,
            "shares and checkpoints are off on this server; TEAK_V2_API turns them on",
        ));
    }
    call.await.map_err(|error| match error {
        Error::Refused(refusal) => match refusal.reason {
            Reason::BadArgument | Reason::InvalidInput => refuse(Reason::InvalidPayload, refusal.message),
            Reason::Missing => refuse(Reason::BookNotFound, refusal.message),
            _ => refusal.into(),
        },
        other => other,
    })
}

fn within_kib(name: &str, bytes: usize, kib: usize) -> Result<()> {
    if bytes > kib << 10 { Err(bad(format!("{name}: may have at most {kib} KiB"))) } else { Ok(()) }
}

pub async fn share(
    library: &Library,
    actor: &Actor,
    mut sent: pb::ShareChapterRequest,
) -> Result<pb::ShareChapterResponse> {
    let shared = when_on(library, async {
        (sent.book_id, sent.operation_id) = (uuid("bookId", &sent.book_id)?, uuid("operationId", &sent.operation_id)?);
        arguments::required("chapterText", &sent.chapter_text, usize::MAX)?;
        within_kib("chapterText", sent.chapter_text.len(), 200)?;
        let notes = serde_json::from_str(if sent.notes_json.is_empty() { "[]" } else { &sent.notes_json });
        let mut notes = notes.ok().filter(Value::is_array).ok_or_else(|| bad("notes: must be a JSON array"))?;
        notes.sort_all_objects();
        sent.notes_json = notes.to_string();
        within_kib("notes", sent.notes_json.len(), 64)?;
        let title = arguments::optional("chapterTitle", &sent.chapter_title, 500)?;
        let language = arguments::optional("language", &sent.language, 16)?;
        let mut origin = Origin::new(&sent.operation_id, &sent.book_id, Some(&sent.chapter_key), &sent)?;
        let write = async |tx: &mut Tx<'_>| {
            if let Some(earlier) = origin.begin(tx, |share: Share| share.origin).await? {
                return Ok(earlier);
            }
            let share = Share { origin, text: sent.chapter_text, title, notes, language };
            tx.put(None, &share).await.map(|()| share.origin)
        };
        library.write(actor, write).await
    });
    let Origin { id, chapter_key, created_at, .. } = shared.await?;
    Ok(pb::ShareChapterResponse { id, chapter_key: chapter_key.unwrap_or_default(), created_at })
}

fn check_sections(sent: &pb::SaveCheckpointRequest) -> Result<()> {
    const ALL: &str = "readerThoughts, assistantSuggestions, conclusions, openQuestions";
    let sections = [&sent.reader_thoughts, &sent.assistant_suggestions, &sent.conclusions, &sent.open_questions];
    for (name, items) in ALL.split(", ").zip(sections) {
        if items.len() > 50 {
            return Err(bad(format!("{name}: may have at most 50 items")));
        }
        if let Some(index) = items.iter().position(|item| item.trim().is_empty()) {
            return Err(bad(format!("{name}[{index}]: may not be blank")));
        }
    }
    match sections.into_iter().flatten().map(String::len).sum() {
        0 => Err(bad(format!("{ALL}: at least one of them needs an item"))),
        bytes => within_kib(&format!("{ALL} together"), bytes, 32),
    }
}

pub async fn save(
    library: &Library,
    actor: &Actor,
    mut sent: pb::SaveCheckpointRequest,
) -> Result<pb::SaveCheckpointResponse> {
    let saved = when_on(library, async {
        (sent.book_id, sent.operation_id) = (uuid("bookId", &sent.book_id)?, uuid("operationId", &sent.operation_id)?);
        sent.shared_chapter_id = sent.shared_chapter_id.as_deref().map(|id| uuid("sharedChapterId", id)).transpose()?;
        if sent.shared_chapter_id.is_some() && sent.chapter_key.is_none() {
            return Err(bad("chapterKey: is required with sharedChapterId"));
        }
        check_sections(&sent)?;
        let mut checkpoint = Checkpoint {
            origin: Origin::new(&sent.operation_id, &sent.book_id, sent.chapter_key.as_deref(), &sent)?,
            topic: arguments::required("topic", &sent.topic, 500)?,
            language: arguments::required("language", &sent.language, 16)?,
            shared_chapter_id: sent.shared_chapter_id,
            reader_thoughts: sent.reader_thoughts,
            assistant_suggestions: sent.assistant_suggestions,
            conclusions: sent.conclusions,
            open_questions: sent.open_questions,
        };
        let write = async |tx: &mut Tx<'_>| {
            if let Some(earlier) = checkpoint.origin.begin(tx, |checkpoint: Checkpoint| checkpoint.origin).await? {
                return Ok(earlier);
            }
            if let Some(id) = &checkpoint.shared_chapter_id {
                let Origin { book_id, chapter_key, .. } = &checkpoint.origin;
                let fits = sql!("id = ? AND book_id = ? AND chapter_key = ?", id, book_id, chapter_key.as_ref());
                if records::count::<Share>(tx.db, actor.owner, fits).await? == 0 {
                    let message = "sharedChapterId: it is not what share_chapter gave for this book and chapterKey";
                    return Err(refuse(Reason::ShareMismatch, message));
                }
            }
            tx.put(None, &checkpoint).await.map(|()| checkpoint.origin)
        };
        library.write(actor, write).await
    });
    saved.await.map(|Origin { id, created_at, .. }| pb::SaveCheckpointResponse { id, created_at })
}

pub async fn list(
    library: &Library,
    actor: &Actor,
    request: pb::ListCheckpointsRequest,
) -> Result<pb::ListCheckpointsResponse> {
    let listed = when_on(library, async {
        let book_id = uuid("bookId", &request.book_id)?;
        let limit = arguments::number("limit", request.limit, 1..=100)?.unwrap_or(20);
        let in_chapter = match &request.chapter_key {
            Some(key) => sql!("chapter_key = ?", length("chapterKey", key, 1..=200)?),
            None => sql!("TRUE"),
        };
        let cursors = Cursors::new(library, actor.owner, &format!("checkpoints:{book_id}"));
        let after: i64 = cursors.read(&request.cursor)?.unwrap_or(0);
        let page = sql!("book_id = ? AND ? AND key > ? ORDER BY key LIMIT ?", &book_id, in_chapter, after, limit + 1);
        let found = library.store.read(async |db| {
            if records::first::<Checkpoint>(db, actor.owner, sql!("book_id = ?", &book_id)).await?.is_none() {
                books::upload(db, actor.owner, &book_id).await?;
            }
            records::all::<Checkpoint>(db, actor.owner, page).await
        });
        let mut found = found.await?;
        let has_more = found.len() > limit as usize;
        found.truncate(limit as usize);
        let cursor = cursors.page_info(found.last().filter(|_| has_more).map(Record::key)).next_cursor;
        Ok(pb::ListCheckpointsResponse { items: found.into_iter().map(Into::into).collect(), cursor, has_more })
    });
    listed.await
}

impl From<Checkpoint> for pb::Checkpoint {
    fn from(checkpoint: Checkpoint) -> Self {
        let Origin { id, operation_id, book_id, chapter_key, created_at, .. } = checkpoint.origin;
        Self {
            id,
            operation_id,
            book_id,
            file_id: None,
            chapter_key,
            shared_chapter_id: checkpoint.shared_chapter_id,
            topic: checkpoint.topic,
            reader_thoughts: checkpoint.reader_thoughts,
            assistant_suggestions: checkpoint.assistant_suggestions,
            conclusions: checkpoint.conclusions,
            open_questions: checkpoint.open_questions,
            language: checkpoint.language,
            created_at,
        }
    }
}
