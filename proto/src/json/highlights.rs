//! Making a highlight, and changing its note.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::pb;

/// A passage to highlight.
#[derive(Deserialize, JsonSchema)]
pub struct NewHighlight {
    /// Words of the article, up to 5,000 characters. White space, case and the style of quotes need not match.
    quote: String,
    /// A remark on the passage, up to 2,000 characters.
    note: Option<String>,
    /// The text just before the passage, to choose among several matches.
    prefix: Option<String>,
    /// The text just after it.
    suffix: Option<String>,
}

impl NewHighlight {
    pub fn in_card(self, card_id: String) -> pb::CreateHighlightRequest {
        let [note, prefix, suffix] = [self.note, self.prefix, self.suffix].map(Option::unwrap_or_default);
        pb::CreateHighlightRequest { card_id, quote: self.quote, note, prefix, suffix }
    }
}

/// A highlight's new note.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("required" = ["note"]))]
pub struct HighlightNote {
    /// Up to 2,000 characters; null clears it.
    // Naming the function makes the field required, though it may be null.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schemars(with = "Option<String>", extend("x-clearable" = true))]
    note: Option<String>,
}

impl HighlightNote {
    pub fn of(self, highlight_id: String) -> pb::UpdateHighlightRequest {
        pb::UpdateHighlightRequest { highlight_id, note: self.note.unwrap_or_default() }
    }
}
