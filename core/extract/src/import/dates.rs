//! Dates as exports and spreadsheets spell them, as Unix milliseconds. One that names no zone is taken as UTC.

use std::sync::LazyLock;

use jiff::{Timestamp, civil::DateTime, tz::Offset};
use regex::{Captures, Regex};

use super::Sink;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch, which Kindles and spreadsheets write.
const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

/// Applies to text in lower case.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: (?<morning> 上午|午前|오전 ) | (?<afternoon> 下午|午後|오후 ) )? \s*
        (?<hour> [0-9]{1,2} ) : (?<minute> [0-9]{2} ) (?: : (?<second> [0-9]{2} ) (?: [.,] (?<fraction> [0-9]+ ) )? )?
        (?: \s* (?<half> [ap] ) \.? \s? m \.? )?
        (?: \s* (?<zone> gmt|utc|ces?t|[ecmp][sd]t ) )?
        (?: \s* (?<sign> [-+] ) (?<hours> [0-9]{1,2} ) (?: :? (?<minutes> [0-9]{2} ) )? (?-u:\b) )?";
    Regex::new(pattern).unwrap()
});

/// `None` also for a date that can be read two ways, such as 03/04/2024.
pub fn parse(text: &str) -> Option<i64> {
    match readings(text) {
        [Some(one), Some(other)] => (one == other).then_some(one),
        [one, other] => one.or(other),
    }
}

pub fn unreadable(text: &str) -> String {
    let fault = match readings(text) {
        [Some(_), Some(_)] => "is ambiguous, since the day or the month may come first",
        _ => "could not be read",
    };
    format!("its date '{}' {fault}, and was not used", text.trim().chars().take(60).collect::<String>())
}

/// Settles from all the dates of a column whether the day or the month comes first.
#[derive(Default)]
pub struct Order {
    day_first: u64,
    month_first: u64,
    ambiguous: Option<String>,
}

impl Order {
    pub fn observe(&mut self, cell: &str) {
        match readings(cell) {
            [Some(_), None] => self.day_first += 1,
            [None, Some(_)] => self.month_first += 1,
            [one, other] if one != other && self.ambiguous.is_none() => self.ambiguous = Some(cell.into()),
            _ => {}
        }
    }

    /// Warns if it has to guess.
    pub fn is_day_first(&self, sink: &mut Sink) -> bool {
        let is_settled = (self.day_first == 0) != (self.month_first == 0);
        let Some(example) = self.ambiguous.as_ref().filter(|_| !is_settled) else { return self.day_first > 0 };
        sink.options.is_day_first.unwrap_or_else(|| {
            // Wherever dates are written with dots, the day comes first.
            let is_dotted = example.trim_start_matches(|mark: char| mark.is_ascii_digit()).starts_with('.');
            let is_day_first = is_dotted || self.day_first > self.month_first;
            let first = if is_day_first { "day" } else { "month" };
            sink.warn(format!(
                "dates such as '{example}' are ambiguous, and were read with the {first} first; \
                 set the date order to choose"
            ));
            is_day_first
        })
    }
}

/// Also reads what a spreadsheet makes of a date that it takes for a number.
pub fn parse_cell(cell: &str, is_day_first: bool) -> Option<i64> {
    /// Spreadsheets count days from the end of 1899.
    const DAYS_TO_1970: f64 = 25_569.0;
    let groups: Vec<_> = cell.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let has_thousands = groups.len() > 2 && groups[1..].iter().all(|group| group.len() == 3);
    let number = if has_thousands { groups.concat() } else { cell.replace(',', ".") };
    match number.parse::<f64>() {
        // As seconds, it would lie in 1970.
        Ok(days @ 30_000.0..60_000.0) => Some(((days - DAYS_TO_1970) * 86_400.0).round() as i64 * 1000),
        Ok(_) => parse(&number),
        Err(_) => {
            let [day_first, month_first] = readings(cell);
            if is_day_first { day_first.or(month_first) } else { month_first.or(day_first) }
        }
    }
}

/// With the day before the month, and with the month before the day.
fn readings(text: &str) -> [Option<i64>; 2] {
    if let Some(date) = punctuated(text.trim()) {
        return readings(&date);
    }
    if let Ok(number) = text.trim().parse() {
        return [since_1970(number); 2];
    }
    if let Ok(time) = text.trim().parse::<Timestamp>() {
        return [Some(time.as_millisecond()); 2];
    }
    let text = text.to_lowercase();
    let clock = CLOCK.captures(&text);
    let date = clock.as_ref().map_or_else(|| text.clone(), |clock| text.replacen(&clock[0], " ", 1));
    let numbers: Vec<_> = date.split(|mark: char| !mark.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    // From the end, since a short weekday can look like a month.
    let month = date.rsplit(|mark: char| !mark.is_alphabetic()).find_map(month_named);
    let at = |year: &str, month: &str, day: &str| instant(year, month, day, clock.as_ref());
    match (month.map(|month| month.to_string()), &numbers[..]) {
        (Some(month), &[year, day]) if year.len() == 4 => [at(year, &month, day); 2],
        (Some(month), &[day, year]) => [at(year, &month, day); 2],
        (None, &[year, month, day]) if year.len() == 4 => [at(year, month, day); 2],
        (None, &[first, second, year]) => [at(year, second, first), at(year, first, second)],
        _ => [None; 2],
    }
}

/// Spells out `20240304` or `202403041706`. As a Unix time, it would lie in the 1970s or centuries ahead.
fn punctuated(text: &str) -> Option<String> {
    let is_date = matches!(text.len(), 8 | 12 | 14)
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && matches!(text[..4].parse::<u16>(), Ok(1990..2100));
    is_date.then(|| {
        let digits = format!("{text:0<14}");
        let [month, day, hour, minute, second] = [4_usize, 6, 8, 10, 12].map(|at| &digits[at..at + 2]);
        format!("{}-{month}-{day} {hour}:{minute}:{second}", &digits[..4])
    })
}

/// The size of the number tells its unit, from seconds to nanoseconds.
fn since_1970(number: f64) -> Option<i64> {
    let milliseconds = match number.abs() {
        ..1e11 => number * 1e3,
        ..1e14 => number,
        ..1e17 => number / 1e3,
        ..1e20 => number / 1e6,
        _ => return None,
    };
    Some(milliseconds as i64)
}

fn month_named(word: &str) -> Option<usize> {
    let is_named = |names: &&str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    MONTHS.iter().position(is_named).map(|index| index + 1)
}

fn instant(year: &str, month: &str, day: &str, clock: Option<&Captures>) -> Option<i64> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    let part = |name: &str| clock.and_then(|clock| clock.name(name)).map_or("", |part| part.as_str());
    let number = |name: &str| part(name).parse::<i8>().unwrap_or(0);
    let hour = match number("hour") {
        hour @ ..12 if part("half") == "p" || !part("afternoon").is_empty() => hour + 12,
        12 if part("half") == "a" || !part("morning").is_empty() => 0,
        hour => hour,
    };
    let zone_hours = match part("zone") {
        "cest" => 2,
        "cet" => 1,
        "edt" => -4,
        "est" | "cdt" => -5,
        "cst" | "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" => -8,
        _ => 0,
    };
    let shift = i32::from(number("hours")) * 3600 + i32::from(number("minutes")) * 60;
    let offset = Offset::from_seconds(zone_hours * 3600 + if part("sign") == "-" { -shift } else { shift }).ok()?;
    let nanoseconds = format!("{:0<9.9}", part("fraction")).parse().ok()?;
    let (month, day) = (month.parse().ok()?, day.parse().ok()?);
    let time = DateTime::new(year, month, day, hour, number("minute"), number("second"), nanoseconds).ok()?;
    Some(offset.to_timestamp(time).ok()?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2024-03-04T17:06:00Z.
    const TIME: i64 = 1_709_571_960_000;

    #[test]
    fn common_spellings_give_the_same_time() {
        for text in [
            "2024-03-04T17:06:00Z",
            "2024-03-04 17:06",
            "2024-03-04T19:06:00.000+0200",
            "2024/3/4 12:06:00 -05:00",
            "Mon, 04 Mar 2024 12:06:00 EST",
            "Mon Mar 04 2024 18:06:00 GMT+0100 (Central European Standard Time)",
            "March 4th, 2024 at 5:06\u{202f}PM",
            "4-Mar-24 17:06",
            "lundi 4 mars 2024 17:06:00",
            "2024年3月4日星期一 下午5:06:00",
            "202403041706",
            "20240304170600",
            "1709571960",
            "1709571960000",
            "1709571960000999",
        ] {
            assert_eq!(parse(text), Some(TIME), "{text}");
        }
    }

    #[test]
    fn what_is_no_date_or_two_dates_is_not_guessed() {
        for text in ["", "soon", "NaN", "2024-02-30", "2024-03-04 25:00", "03/04/2024"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_spreadsheet_may_have_made_a_number_of_a_date() {
        for cell in ["45355.7125", "45355,7125", "1,709,571,960", "1709571960.00", "1.70957196E+09"] {
            assert_eq!(parse_cell(cell, false), Some(TIME), "{cell}");
        }
    }
}
