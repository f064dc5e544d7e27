//! `teak review`.

use std::io;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use teak_proto::pb::{self, SelfAssessment};

use crate::{
    client::Client,
    output::{self, bold, dim, harmless, one_line},
};

#[derive(Args)]
pub struct Review {
    /// Only words
    #[arg(long, conflicts_with = "questions")]
    words: bool,
    /// Only the questions from chapter reviews
    #[arg(long)]
    questions: bool,
    /// At most this many words, and as many questions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    limit: Option<i64>,
}

impl Review {
    pub async fn run(self, client: &Client) -> Result<()> {
        if client.json {
            let words = if self.questions { None } else { Some(due_words(client, self.limit).await?) };
            let questions = if self.words { None } else { Some(due_questions(client, self.limit).await?) };
            return output::json(&json!({ "words": words, "questions": questions }));
        }
        let mut drill = Drill { client, limit: self.limit.unwrap_or(i64::MAX), answered: 0, right: 0, has_quit: false };
        if !self.questions {
            drill.through(Kind::Word).await?;
        }
        if !self.words {
            drill.through(Kind::Question).await?;
        }
        let lead = if drill.answered == 0 && !drill.has_quit { "Nothing is due. " } else { "\n" };
        output::text(&format!("{lead}Reviewed {}, {} right.", drill.answered, drill.right))
    }
}

async fn due_words(client: &Client, limit: Option<i64>) -> Result<pb::ListDueWordsResponse> {
    Ok(client.core.vocabulary().list_due_words(pb::ListDueWordsRequest { limit }).await?.into_inner())
}

async fn due_questions(client: &Client, limit: Option<i64>) -> Result<pb::ListDueQuestionsResponse> {
    Ok(client.core.reviews().list_due_questions(pb::ListDueQuestionsRequest { limit }).await?.into_inner())
}

#[derive(Clone, Copy)]
enum Kind {
    Word,
    Question,
}

impl Kind {
    async fn due(self, client: &Client, limit: i64) -> Result<Vec<Card>> {
        Ok(match self {
            Self::Word => due_words(client, Some(limit)).await?.cards.iter().map(Card::of_word).collect(),
            Self::Question => due_questions(client, Some(limit)).await?.items.iter().map(Card::of_question).collect(),
        })
    }

    fn how_to_grade(self) -> &'static str {
        match self {
            Self::Word => "Did you know it? y yes, n no",
            Self::Question => "How did it go? k knew, a almost, f forgot",
        }
    }

    fn grade(self, reply: &str) -> Option<SelfAssessment> {
        match (self, reply) {
            (Self::Word, "y" | "yes") | (Self::Question, "k" | "knew") => Some(SelfAssessment::Knew),
            (Self::Question, "a" | "almost") => Some(SelfAssessment::Almost),
            (Self::Word, "n" | "no") | (Self::Question, "f" | "forgot") => Some(SelfAssessment::Forgot),
            _ => None,
        }
    }

    async fn answer(self, client: &Client, id: String, grade: SelfAssessment) -> Result<()> {
        match self {
            Self::Word => {
                let request = pb::AnswerWordRequest { word_id: id, is_correct: grade == SelfAssessment::Knew };
                client.core.vocabulary().answer_word(request).await?;
            }
            Self::Question => {
                let request = pb::AnswerQuestionRequest { id, self_assessment: grade.into() };
                client.core.reviews().answer_question(request).await?;
            }
        }
        Ok(())
    }
}

/// Its two sides are ready to print.
struct Card {
    id: String,
    front: String,
    back: String,
}

impl Card {
    fn of_word(due: &pb::DueWord) -> Self {
        let sentence = due.original_sentence.as_deref().map(harmless);
        let source = due.book_title.as_deref().map(|title| dim(one_line(title, 100)));
        Self {
            id: due.word_id.clone(),
            front: lines([Some(bold(harmless(&due.word))), sentence, source]),
            back: lines([&due.translation, &due.definition].map(|meaning| meaning.as_deref().map(harmless))),
        }
    }

    fn of_question(due: &pb::DueQuestion) -> Self {
        let source = format!("{}: {}", due.book_title, due.chapter_title.as_deref().unwrap_or(&due.chapter_slug));
        Self {
            id: due.id.clone(),
            front: format!("{}\n{}", bold(harmless(&due.prompt)), dim(one_line(&source, 100))),
            back: format!("{}\n{} {}", harmless(&due.answer), dim("Rule:"), harmless(&due.rule)),
        }
    }
}

fn lines<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

struct Drill<'a> {
    client: &'a Client,
    /// For each kind.
    limit: i64,
    answered: u32,
    right: u32,
    has_quit: bool,
}

impl Drill<'_> {
    /// Any answer puts a card off for hours, so each list brings only new ones.
    async fn through(&mut self, kind: Kind) -> Result<()> {
        let mut left = self.limit;
        while left > 0 && !self.has_quit {
            let cards = kind.due(self.client, left).await?;
            if cards.is_empty() {
                break;
            }
            for card in cards {
                let Some(grade) = ask(kind, &card).await? else {
                    self.has_quit = true;
                    break;
                };
                kind.answer(self.client, card.id, grade).await?;
                self.answered += 1;
                self.right += u32::from(grade == SelfAssessment::Knew);
                left -= 1;
            }
        }
        Ok(())
    }
}

/// `None` when the reader stops.
async fn ask(kind: Kind, card: &Card) -> Result<Option<SelfAssessment>> {
    output::text(&format!("\n{}", card.front))?;
    if reply_to("Enter shows the answer, q stops").await?.is_none() {
        return Ok(None);
    }
    output::text(&card.back)?;
    while let Some(reply) = reply_to(kind.how_to_grade()).await? {
        if let Some(grade) = kind.grade(&reply) {
            return Ok(Some(grade));
        }
    }
    Ok(None)
}

/// `None` for `q` and for the end of input.
async fn reply_to(prompt: &str) -> Result<Option<String>> {
    output::text(&dim(prompt))?;
    // Off the runtime's thread, which must notice when an idle connection closes while the reader thinks.
    let line = tokio::task::spawn_blocking(|| io::stdin().lines().next().transpose()).await??;
    Ok(line.map(|line| line.trim().to_lowercase()).filter(|reply| reply != "q"))
}
