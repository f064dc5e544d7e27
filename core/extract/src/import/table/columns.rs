//! What the columns of a table mean, by their names and by the product that wrote them.

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Url,
    Title,
    Notes,
    Description,
    Tags,
    Folder,
    Created,
    Favorite,
    Archived,
    Read,
    Status,
    Progress,
    Highlights,
}

/// The keys that each field goes by, the likeliest first.
const KEYS: [(Field, &str); 13] = [
    (Field::Url, "url link href uri urls links pageurl linkurl articleurl originalurl permalink website webaddress"),
    (Field::Title, "title name pagetitle articletitle headline titel titre título titolo"),
    (Field::Notes, "note notes comment comments memo selection"),
    (Field::Description, "description excerpt summary"),
    (Field::Tags, "tags documenttags tag labels label keywords"),
    (Field::Folder, "folder folders folderpath collection category list"),
    (
        Field::Created,
        "created createdat timeadded saveddate savedat dateadded addedat adddate datecreated createddate createdtime \
         datesaved added saved timestamp date datum time",
    ),
    (Field::Favorite, "favorite favourite isfavorite isfavorited favorited starred important"),
    (Field::Archived, "archived isarchived"),
    (Field::Read, "read isread"),
    (Field::Status, "status state location"),
    (Field::Progress, "readingprogress"),
    (Field::Highlights, "highlights highlight"),
];

impl Field {
    /// Of two columns with one name, the first counts.
    pub fn position_in(self, header: &[String]) -> Option<usize> {
        let (_, keys) = KEYS.iter().find(|(field, _)| *field == self)?;
        keys.split(' ').find_map(|key| header.iter().position(|name| name == key))
    }
}

/// A column's name without its case, spaces and punctuation.
pub fn key_of(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn is_known(key: &str) -> bool {
    KEYS.iter().any(|(_, keys)| keys.split(' ').any(|known| known == key))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Teak,
    Mymind,
    Readwise,
    Instapaper,
    Pocket,
    Raindrop,
    Other,
}

/// The keys that give each away.
const MARKS: [(Dialect, &str); 7] = [
    (Dialect::Teak, "type url content aitags isfavorited"),
    (Dialect::Mymind, "id type url content note created"),
    (Dialect::Readwise, "url documenttags saveddate"),
    (Dialect::Instapaper, "url selection folder"),
    (Dialect::Pocket, "url timeadded"),
    (Dialect::Raindrop, "url excerpt cover"),
    (Dialect::Raindrop, "url excerpt folder created"),
];

impl Dialect {
    pub fn of(header: &[String]) -> Option<Self> {
        let fits = |marks: &str| marks.split(' ').all(|mark| header.iter().any(|name| name == mark));
        MARKS.iter().find(|(_, marks)| fits(marks)).map(|&(dialect, _)| dialect)
    }

    pub fn source(self) -> &'static str {
        match self {
            Self::Mymind => "mymind",
            Self::Readwise => "readwise",
            Self::Instapaper => "instapaper",
            Self::Pocket => "pocket",
            Self::Raindrop => "raindrop",
            Self::Teak | Self::Other => "csv",
        }
    }

    pub fn tag_separators(self) -> &'static [char] {
        match self {
            Self::Pocket => &['|', ','],
            Self::Other => &[',', ';', '|'],
            _ => &[','],
        }
    }

    pub fn has(self, field: Field) -> bool {
        use Field::*;
        self != Self::Raindrop || matches!(field, Url | Title | Notes | Tags | Folder | Created | Favorite | Highlights)
    }
}
