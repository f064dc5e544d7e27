//! BM25 over FTS5's lists of holders, with no lookup for any of them.
//!
//! FTS5's own `bm25()` fetches the length of every row that matches, and nearly all of a search's time would go there.
//! Here a rowid carries the length: its last byte is that, rounded, and the rest is the key of what is indexed.
//!
//! `teak_bm25(table, first, last)` takes the phrases of the query as forms of one word, and gives the [`Hit`] of every
//! holder between those keys. It answers for all rows at once, so a query needs only its first.

use std::{
    ffi::{c_int, c_void},
    ops::RangeInclusive,
    ptr,
};

use anyhow::ensure;
use diesel::SqliteConnection;
use libsqlite3_sys as ffi;

const K1: f32 = 1.2;
const B: f32 = 0.75;

/// A byte counts lengths of up to two million tokens in steps of about 5%, and the shortest exactly.
fn length_byte(length: usize) -> u8 {
    ((length as f32 / 16.0).ln_1p() * 21.5).round() as u8
}

fn length(byte: u8) -> f32 {
    (f32::from(byte) / 21.5).exp_m1() * 16.0
}

/// This leaves room for eight million accounts.
pub fn rowid(key: i64, length: usize) -> i64 {
    key << 8 | i64::from(length_byte(length))
}

/// The first and last rowid that these keys can have.
pub fn rowids((first, last): (i64, i64)) -> (i64, i64) {
    (first.saturating_mul(256), last.saturating_mul(256) | 255)
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// The key's number within its account.
    pub number: u32,
    pub score: f32,
}

impl Hit {
    fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.number) << 32 | u64::from(self.score.to_bits())).to_ne_bytes()
    }

    /// Reads the function's answer, which is in the order of the keys.
    pub fn all_in(answer: &[u8]) -> impl Iterator<Item = Self> {
        let whole = answer.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
        whole.map(|whole| Self { number: (whole >> 32) as u32, score: f32::from_bits(whole as u32) })
    }
}

/// The row that FTS5 is on. It lives for one call from FTS5, and that is what makes every call below sound.
struct Row<'a> {
    api: &'a ffi::Fts5ExtensionApi,
    cursor: *mut ffi::Fts5Context,
}

/// Calls one of FTS5's functions on a [`Row`]. Every release has filled in all that are used here.
macro_rules! fts5 {
    ($row:ident.$function:ident($($argument:expr),*)) => {{
        let function = $row.api.$function.ok_or(ffi::SQLITE_MISUSE)?;
        // SAFETY: the cursor is valid while the `Row` is, and the other pointers are to live values of the right type.
        unsafe { function($row.cursor $(, $argument)*) }
    }};
}

fn checked(code: c_int) -> Result<(), c_int> {
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(code) }
}

struct Holders {
    wanted: RangeInclusive<i64>,
    /// Of the current form, wanted or not.
    seen: i64,
    /// Each rowid, and how often it has the form.
    found: Vec<(i64, u32)>,
}

impl Row<'_> {
    fn add_to(&self, holders: &mut Holders) -> Result<(), c_int> {
        holders.seen += 1;
        let rowid = fts5!(self.xRowid());
        if holders.wanted.contains(&rowid) {
            let mut matches = ffi::Fts5PhraseIter { a: ptr::null(), b: ptr::null() };
            let (mut column, mut position, mut count) = (0, 0, 0);
            checked(fts5!(self.xPhraseFirst(0, &raw mut matches, &raw mut column, &raw mut position)))?;
            while column >= 0 {
                count += 1;
                fts5!(self.xPhraseNext(&raw mut matches, &raw mut column, &raw mut position));
            }
            holders.found.push((rowid, count));
        }
        Ok(())
    }

    /// The holders of any form, each by the form that it has most often, and how many hold the commonest.
    fn holders(&self, wanted: RangeInclusive<i64>) -> Result<(Vec<(i64, u32)>, i64), c_int> {
        unsafe extern "C" fn add(
            api: *const ffi::Fts5ExtensionApi,
            cursor: *mut ffi::Fts5Context,
            holders: *mut c_void,
        ) -> c_int {
            // SAFETY: FTS5's pointers are valid for this call, and the last is `holders` below, which outlives it.
            unsafe { Row { api: &*api, cursor }.add_to(&mut *holders.cast()) }.err().unwrap_or(ffi::SQLITE_OK)
        }
        let (mut holders, mut most) = (Holders { wanted, seen: 0, found: Vec::new() }, 0);
        for form in 0..fts5!(self.xPhraseCount()) {
            checked(fts5!(self.xQueryPhrase(form, (&raw mut holders).cast(), Some(add))))?;
            most = most.max(std::mem::take(&mut holders.seen));
        }
        // Each form's are in order already, which the stable sort makes use of.
        holders.found.sort_by_key(|&(rowid, count)| (rowid, !count));
        holders.found.dedup_by_key(|(rowid, _)| *rowid >> 8);
        Ok((holders.found, most))
    }

    fn answer(&self, keys: (i64, i64)) -> Result<Vec<[u8; 8]>, c_int> {
        let (mut rows, mut tokens, (first, last)) = (0, 0, rowids(keys));
        checked(fts5!(self.xRowCount(&raw mut rows)))?;
        checked(fts5!(self.xColumnTotalSize(-1, &raw mut tokens)))?;
        let (found, holders) = self.holders(first..=last)?;
        let rarity = (((rows - holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln().max(1e-6);
        let (mean_length, mut dampings) = (tokens as f32 / rows as f32, [None; 256]);
        let hit = |(rowid, count): (i64, u32)| {
            let (byte, count) = (rowid as u8, count as f32);
            let damping =
                dampings[usize::from(byte)].get_or_insert_with(|| K1 * (1.0 - B + B * length(byte) / mean_length));
            Hit { number: (rowid >> 8) as u32, score: rarity * (count * (K1 + 1.0) / (count + *damping)) }
        };
        Ok(found.into_iter().map(hit).map(Hit::to_bytes).collect())
    }
}

unsafe extern "C" fn teak_bm25(
    api: *const ffi::Fts5ExtensionApi,
    cursor: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    argument_count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: FTS5 passes pointers that are valid for this call, and as many arguments as it says. SQLite copies the
    // answer before this returns.
    unsafe {
        if argument_count != 2 {
            return ffi::sqlite3_result_error_code(result, ffi::SQLITE_MISUSE);
        }
        let argument = |at| ffi::sqlite3_value_int64(*arguments.add(at));
        match (Row { api: &*api, cursor }).answer((argument(0), argument(1))) {
            Ok(hits) => {
                let bytes = hits.as_flattened();
                ffi::sqlite3_result_blob64(result, bytes.as_ptr().cast(), bytes.len() as u64, ffi::SQLITE_TRANSIENT());
            }
            Err(code) => ffi::sqlite3_result_error_code(result, code),
        }
    }
}

pub fn register(connection: &mut SqliteConnection) -> anyhow::Result<()> {
    // SAFETY: this is how SQLite documents getting FTS5's API. The statement is finalised before `api` is read, and
    // nothing else about the connection changes.
    let code = unsafe {
        connection.with_raw_connection(|db| {
            let (mut api, mut statement) = (ptr::null_mut::<ffi::fts5_api>(), ptr::null_mut());
            checked(ffi::sqlite3_prepare_v2(db, c"SELECT fts5(?1)".as_ptr(), -1, &raw mut statement, ptr::null_mut()))?;
            ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
            ffi::sqlite3_step(statement);
            checked(ffi::sqlite3_finalize(statement))?;
            let create = api.as_ref().and_then(|api| api.xCreateFunction).ok_or(ffi::SQLITE_ERROR)?;
            checked(create(api, c"teak_bm25".as_ptr(), ptr::null_mut(), Some(teak_bm25), None))
        })
    };
    ensure!(
        code.is_ok(),
        "SQLite refused Teak's ranking function: {}",
        ffi::code_to_str(code.err().unwrap_or_default())
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use diesel::{
        connection::SimpleConnection,
        dsl::sql,
        prelude::*,
        sql_types::{BigInt, Binary, Double},
    };

    use super::*;

    fn index(texts: impl Iterator<Item = String>) -> SqliteConnection {
        let mut db = SqliteConnection::establish(":memory:").unwrap();
        register(&mut db).unwrap();
        db.batch_execute("CREATE VIRTUAL TABLE words USING fts5(tokens, content = '', contentless_delete = 1)")
            .unwrap();
        for (key, text) in (1..).zip(texts) {
            let rowid = rowid(key, text.split(' ').count());
            db.batch_execute(&format!("INSERT INTO words (rowid, tokens) VALUES ({rowid}, '{text}')")).unwrap();
        }
        db
    }

    fn hits(db: &mut SqliteConnection, query: &str, (first, last): (i64, i64)) -> Vec<Hit> {
        let select = format!("SELECT teak_bm25(words, {first}, {last}) FROM words WHERE words MATCH '{query}' LIMIT 1");
        Hit::all_in(&sql::<Binary>(&select).load::<Vec<u8>>(db).unwrap().concat()).collect()
    }

    #[test]
    fn the_scores_are_those_of_fts5s_own_function_but_for_rounding() {
        let mut random = fastrand::Rng::with_seed(3);
        let word = |random: &mut fastrand::Rng| format!("w{}", 200_f64.powf(random.f64()) as u32);
        let text = |_| (0..random.usize(1..80)).map(|_| word(&mut random)).collect::<Vec<_>>().join(" ");
        let mut db = index((0..600).map(text));
        db.batch_execute("DELETE FROM words WHERE (rowid >> 8) % 7 = 0").unwrap();
        let mut compared = 0;
        for _ in 0..300 {
            let query = (0..random.usize(1..3)).map(|_| word(&mut random)).collect::<Vec<_>>().join(" + ");
            let query = query + random.choice(["", "*"]).unwrap();
            let (first, last) = (random.i64(0..300), random.i64(300..700));
            let select = format!(
                "SELECT rowid >> 8, -bm25(words) FROM words
                 WHERE words MATCH '{query}' AND rowid >> 8 BETWEEN {first} AND {last}"
            );
            let expected: Vec<(i64, f64)> = sql::<(BigInt, Double)>(&select).load(&mut db).unwrap();
            let hits = hits(&mut db, &query, (first, last));
            assert_eq!(hits.len(), expected.len(), "{query}");
            for (hit, (key, score)) in hits.into_iter().zip(expected) {
                assert_eq!(i64::from(hit.number), key, "{query}");
                assert!((f64::from(hit.score) / score - 1.0).abs() < 0.02, "{query}: {} for {score}", hit.score);
                compared += 1;
            }
        }
        assert!(compared > 1000);
    }

    #[test]
    fn a_rare_form_of_a_word_counts_for_no_more_than_a_common_one() {
        let texts = ["house x x", "house haus x", "haus x x", "house haus haus", "house x x"];
        let mut db = index(texts.into_iter().chain(["x"; 20]).map(String::from));
        let scores: Vec<f32> = hits(&mut db, "house OR haus", (0, 100)).iter().map(|hit| hit.score).collect();
        let [once, with_both, in_the_other, twice, _] = scores[..] else { panic!("{scores:?}") };
        assert!(once == with_both && once == in_the_other && twice > once);
    }

    #[test]
    fn a_length_is_kept_to_within_a_fortieth_or_one_token() {
        for tokens in (0..2_000_000).step_by(997).chain(0..200) {
            let kept = length(length_byte(tokens));
            assert!((kept - tokens as f32).abs() < tokens as f32 / 40.0 + 0.5, "{tokens} became {kept}");
        }
    }
}
