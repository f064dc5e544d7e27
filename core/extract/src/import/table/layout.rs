//! Finds the table in a text: its separator, its header and the line where its rows start.

use super::{
    columns::{Field, is_known, key_of},
    rows::cells_of,
};
use crate::import::{Options, dates, links::is_link};

/// The last wins a tie, so a table of one column is split at tabs, which no address has.
const SEPARATORS: &[u8] = b"|;,\t";
const SAMPLE_LINES: usize = 100;

pub struct Layout {
    pub separator: u8,
    /// The header and all before it.
    pub lines_above: usize,
    /// A key for each column. Those that the file does not name are guessed.
    pub header: Vec<String>,
}

impl Layout {
    pub fn find(head: &str, options: &Options) -> Option<Self> {
        let lines: Vec<_> = head.lines().take(SAMPLE_LINES).collect();
        // Excel's way to name the separator.
        let declared = lines.first()?.trim_start_matches('"').strip_prefix("sep=");
        let separators = declared.and_then(|rest| rest.get(..1)).map_or(SEPARATORS, str::as_bytes);
        let tables: Vec<_> = separators.iter().map(|&separator| Sample::new(&lines, separator)).collect();
        let first_link = tables.iter().filter_map(|table| Some(table.first_link()?.0)).min().unwrap_or(lines.len());
        let named = tables.iter().flat_map(|table| (0..first_link).filter_map(move |line| table.with_header_at(line)));
        let layout = named.max_by_key(Self::likelihood).or_else(|| {
            let is_expected =
                options.source.as_deref() == Some("csv") || options.file_name.to_lowercase().ends_with(".csv");
            tables.iter().filter_map(|table| table.by_content(&lines, is_expected)).max_by_key(Self::likelihood)
        })?;
        // A lone word such as "Links" may as well be a heading in a list or in prose.
        let is_column = layout.header == ["url"] || (layout.lines_above == first_link && first_link < lines.len());
        (layout.header.len() > 1 || (is_column && options.source.as_deref() != Some("links"))).then_some(layout)
    }

    fn likelihood(&self) -> (usize, usize) {
        (self.header.iter().filter(|key| is_known(key)).count(), self.header.len())
    }
}

/// The first lines, as one separator splits them.
struct Sample {
    separator: u8,
    rows: Vec<Vec<String>>,
}

impl Sample {
    fn new(lines: &[&str], separator: u8) -> Self {
        Self { separator, rows: lines.iter().map(|line| cells_of(line, separator)).collect() }
    }

    /// Its line and its column.
    fn first_link(&self) -> Option<(usize, usize)> {
        let mut rows = self.rows.iter().enumerate();
        rows.find_map(|(line, cells)| Some((line, cells.iter().position(|cell| is_link(cell))?)))
    }

    fn keys_at(&self, line: usize) -> Vec<String> {
        self.rows[line].iter().map(|name| key_of(name)).collect()
    }

    /// If that line names a URL column.
    fn with_header_at(&self, line: usize) -> Option<Layout> {
        let header = self.keys_at(line);
        Field::Url.position_in(&header)?;
        Some(Layout { separator: self.separator, lines_above: line + 1, header })
    }

    /// If most rows have a link in the same column, whatever that is called.
    fn by_content(&self, lines: &[&str], is_expected: bool) -> Option<Layout> {
        let (line, column) = self.first_link()?;
        let first = &self.rows[line];
        let rows = || self.rows[line..].iter().filter(|cells| filled_cells(cells) > 0);
        let fitting = rows().filter(|cells| cells.len() > 1 && cells.get(column).is_some_and(|cell| is_link(cell)));
        if first.len() < 2 || fitting.count() * 2 <= rows().count() {
            return None;
        }
        let header_line =
            (0..line).find(|&above| self.rows[above].len() == first.len() && filled_cells(&self.rows[above]) > 1);
        // A list may have commas in its addresses, or a bar before each title and more of them inside it.
        let is_list = column == 0
            && match self.separator {
                b'\t' => false,
                b'|' => true,
                _ => {
                    !is_expected
                        && lines[line..].iter().map(|text| text.trim()).all(|text| text.is_empty() || is_link(text))
                }
            };
        if is_list && header_line.is_none() {
            return None;
        }
        let mut header = header_line.map_or_else(|| vec![String::new(); first.len()], |above| self.keys_at(above));
        header[column] = "link".into();
        for (index, cell) in first.iter().enumerate() {
            let (field, key) = match cell.parse::<f64>() {
                Ok(..1e8) => continue,
                _ if cell.is_empty() || is_link(cell) || is_known(&header[index]) => continue,
                _ if dates::parse_cell(cell, false).is_some() && !cell.starts_with(char::is_alphabetic) => {
                    (Field::Created, "created")
                }
                _ => (Field::Title, "title"),
            };
            if field.position_in(&header).is_none() {
                header[index] = key.into();
            }
        }
        Some(Layout { separator: self.separator, lines_above: header_line.map_or(line, |above| above + 1), header })
    }
}

fn filled_cells(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}
