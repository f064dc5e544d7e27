//! `teak activity` and `teak undo`.

use anyhow::Result;
use clap::Args;
use jiff::{Span, Timestamp, ZonedDateTime, civil::DateTime, tz::TimeZone};
use teak_proto::pb;

use crate::{
    client::Client,
    output::{self, bold, dim, one_line},
};

#[derive(Args)]
pub struct Activity {
    /// Only what this key, app, device or browser did
    #[arg(short, long, value_name = "NAME_OR_ID")]
    client: Option<String>,
    /// From this long ago or this time on: 2h, 3d, 2026-03-01 or "2026-03-01 09:30"
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<i64>,
    /// How many to show
    #[arg(short = 'n', long, default_value_t = 20, value_parser = clap::value_parser!(i64).range(1..=100))]
    limit: i64,
    /// Go on where the last page ended
    #[arg(long, allow_hyphen_values = true)]
    cursor: Option<String>,
}

impl Activity {
    pub async fn run(self, client: &Client) -> Result<()> {
        let (client_id, client_name) = id_or_name(self.client);
        let (limit, cursor) = (Some(self.limit), self.cursor.unwrap_or_default());
        let request = pb::ListActivityRequest { since: self.since, client_id, client_name, cursor, limit };
        let page = client.core.activity().list_activity(request).await?.into_inner();
        client.show(&page, |page| page.items.iter().map(|item| entry(item, item.undone)).collect())?;
        match page.page_info.and_then(|info| info.next_cursor) {
            _ if client.json => {}
            Some(cursor) => output::hint(&format!("There are more. Add: --cursor {cursor}")),
            None if page.items.is_empty() => output::hint("No activity found."),
            None => {}
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Undo {
    /// Entries from `teak activity`
    #[arg(value_name = "ID", conflicts_with_all = ["client", "since", "until"])]
    ids: Vec<String>,
    /// Only what this key, app, device or browser did
    #[arg(short, long, value_name = "NAME_OR_ID")]
    client: Option<String>,
    /// Everything from this long ago or this time on: 2h, 3d, 2026-03-01 or "2026-03-01 09:30"
    #[arg(long, value_name = "TIME", value_parser = time, required_unless_present = "ids")]
    since: Option<i64>,
    /// Nothing later than this
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<i64>,
    /// Show what would be undone, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Undo {
    pub async fn run(self, client: &Client) -> Result<()> {
        let Self { ids, client: whose, since, until, dry_run } = self;
        let (client_id, client_name) = id_or_name(whose);
        let request = pb::UndoActivityRequest { ids, since, until, client_id, client_name, dry_run };
        let spinner = output::spinner(if dry_run { "Checking" } else { "Undoing" });
        let report = client.core.activity().undo_activity(request).await?.into_inner();
        drop(spinner);
        client.show(&report, |report| reported(report, dry_run))
    }
}

fn entry(entry: &pb::Activity, marked_undone: bool) -> String {
    let mark = if marked_undone { "  undone" } else { "" };
    let facts = format!("{}  {}  {}{mark}", entry.id, output::time(entry.at), one_line(&entry.client_name, 60));
    format!("{}\n  {}\n", bold(one_line(&entry.summary, usize::MAX)), dim(facts))
}

/// The outcome comes last, where a long list cannot push it off the screen.
fn reported(report: &pb::UndoActivityResponse, dry_run: bool) -> String {
    let mut text: String = report.items.iter().map(|item| entry(item, false)).collect();
    let unlisted = report.undone.saturating_sub(report.items.len() as u64);
    if unlisted > 0 {
        text += &format!("… and {unlisted} more\n");
    }
    if !report.conflicts.is_empty() {
        text += if dry_run { "Would be left as it is:\n" } else { "Left as it is:\n" };
    }
    for conflict in &report.conflicts {
        text += &format!("  {}  {}\n", dim(one_line(&conflict.id, 64)), one_line(&conflict.reason, usize::MAX));
    }
    let verb = if dry_run { "Would undo" } else { "Undid" };
    text += &match report.undone {
        0 => format!("{verb} nothing.\n"),
        1 => format!("{verb} 1 entry.\n"),
        count => format!("{verb} {count} entries.\n"),
    };
    text.extend(report.activity_id.as_ref().map(|id| format!("To take this back: teak undo {id}\n")));
    text
}

fn id_or_name(client: Option<String>) -> (Option<String>, Option<String>) {
    match client {
        Some(id) if id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) => (Some(id), None),
        name => (None, name),
    }
}

/// Unix milliseconds. A time with no offset is in this machine's zone, and a date alone is its first moment.
fn time(text: &str) -> Result<i64, &'static str> {
    // Only a number as long as an entry's `at`: a `2` that lacks its unit would otherwise reach back to 1970.
    let exact = text.parse().ok().filter(|_| text.len() == 13).and_then(|at| Timestamp::from_millisecond(at).ok());
    let ago = || Some(ZonedDateTime::now().checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp());
    let local = || Some(text.parse::<DateTime>().ok()?.to_zoned_datetime(TimeZone::system()).ok()?.timestamp());
    let at = exact.or_else(|| text.parse().ok()).or_else(ago).or_else(local);
    at.map(Timestamp::as_millisecond).ok_or("write how long ago, as 30m, 2h or 3d, or a time, as \"2026-03-01 09:30\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_a_while_ago_or_a_date_but_never_a_short_number() {
        assert_eq!(time("2026-03-01T09:30:00Z"), time("1772357400000"));
        assert_eq!(output::time(time("2026-03-01 09:30").unwrap()), "2026-03-01 09:30:00");
        assert_eq!(output::time(time("2026-03-01").unwrap()), "2026-03-01 00:00:00");
        assert!(["3d", "2h", "30m"].map(|ago| time(ago).unwrap()).is_sorted());
        assert!(["2", "2026", "", "soon"].iter().all(|text| time(text).is_err()));
    }
}
