//! A link as somebody measured it, to be played back.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::Link;
use crate::error::{LabError, within};
use crate::files::read_text;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Each column's name, and its highest value.
const COLUMNS: [(&str, f64); 3] = [("time_s", 1e10), ("rtt_ms", 60_000.0), ("drop_rate", 1.0)];

/// A link's round trip and loss over time.
///
/// It is read from CSV with the columns `time_s`, `rtt_ms` and `drop_rate` (from 0 to 1), in any
/// order and among any others. A row holds until the next, and the whole is played in a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkTrace {
    name: String,
    /// In order of time, from 0.
    rows: Vec<[f64; 3]>,
}

impl LinkTrace {
    /// Reads a file of at most 64 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LabError> {
        let path = path.as_ref();
        Self::parse(&read_text(path, MAX_FILE_BYTES)?, &path.display().to_string())
    }

    /// Reads CSV text. `name` is for messages.
    pub fn parse(text: &str, name: &str) -> Result<Self, LabError> {
        let mut reader = ReaderBuilder::new();
        reader.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter(text));
        let mut columns = None;
        let mut rows: Vec<[f64; 3]> = Vec::new();
        for record in reader.from_reader(text.as_bytes()).records() {
            let record = record.map_err(|cause| LabError::new(format!("{name}: {cause}")))?;
            if record.iter().all(str::is_empty) || is_comment(&record) {
                continue;
            }
            let read = match columns {
                None => find_columns(&record).map(|found| columns = Some(found)),
                Some(columns) => read_row(&record, columns, rows.last()).map(|row| rows.push(row)),
            };
            read.map_err(|cause| {
                LabError::new(format!("{name}:{}: {cause}", line_of(&record, text)))
            })?;
        }
        let [start, ..] = *rows.first().ok_or(LabError::new(format!("{name}: it has no rows")))?;
        rows.iter_mut().for_each(|[time, ..]| *time -= start);
        Ok(Self { name: name.to_owned(), rows })
    }

    /// What it was loaded as.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The length of one loop. The last row holds for as long as the mean of the others.
    pub(crate) fn seconds(&self) -> f64 {
        match self.rows[..] {
            [_, .., [last, ..]] if last > 0.0 => last + last / (self.rows.len() - 1) as f64,
            _ => 1.0,
        }
    }

    /// `base`, with the delay and the loss that the trace has at this time on top.
    pub fn on_top_of(&self, base: Link, seconds: f64) -> Link {
        let time = seconds.rem_euclid(self.seconds());
        let row = self.rows.partition_point(|[start, ..]| *start <= time).saturating_sub(1);
        let [_, rtt_ms, drop_rate] = self.rows[row];
        let loss_percent = 100.0 - (100.0 - base.loss_percent) * (1.0 - drop_rate);
        Link { rtt_ms: base.rtt_ms + rtt_ms, loss_percent, ..base }
    }
}

/// Whichever of a spreadsheet's separators stands beside a column's name.
fn delimiter(text: &str) -> u8 {
    let lowered = text.to_ascii_lowercase();
    let header = lowered.lines().find(|line| line.contains("rtt_ms") && !line.starts_with('#'));
    header.and_then(|line| line.bytes().find(|byte| b",;\t".contains(byte))).unwrap_or(b',')
}

/// A row that starts with a spreadsheet's `#N/A` still has numbers in it.
fn is_comment(record: &StringRecord) -> bool {
    let is_word = |cell: &str| cell.parse::<f64>().is_err();
    record[0].starts_with('#') && (record[0].starts_with("# ") || record.iter().all(is_word))
}

fn find_columns(header: &StringRecord) -> Result<[usize; 3], String> {
    let mut columns = [0; 3];
    for (column, (name, _)) in columns.iter_mut().zip(COLUMNS) {
        let mut found = (0..header.len()).filter(|it| header[*it].eq_ignore_ascii_case(name));
        *column = found.next().filter(|_| found.next().is_none()).ok_or_else(|| {
            format!("the header needs one {name} column; write time_s,rtt_ms,drop_rate")
        })?;
    }
    Ok(columns)
}

fn read_row(
    record: &StringRecord,
    columns: [usize; 3],
    last: Option<&[f64; 3]>,
) -> Result<[f64; 3], String> {
    let mut row = [0.0; 3];
    for ((value, column), (name, highest)) in row.iter_mut().zip(columns).zip(COLUMNS) {
        let cell = record.get(column).unwrap_or_default();
        let number =
            cell.parse().map_err(|_| format!("{name} is {cell:?}; it must be a number"))?;
        *value = within(number, 0.0..=highest).map_err(|cause| format!("{name}: {cause}"))?;
    }
    match last {
        Some([earlier, ..]) if *earlier > row[0] => Err(format!("time_s goes back from {earlier}")),
        _ => Ok(row),
    }
}

/// The reader's position is where it began to look, which may be blank lines earlier.
fn line_of(record: &StringRecord, text: &str) -> usize {
    let (before, after) = text.split_at(record.position().map_or(0, |it| it.byte() as usize));
    let skipped = after.lines().take_while(|line| line.is_empty());
    1 + before.matches('\n').count() + skipped.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "time_s,rtt_ms,drop_rate\n10,30,0\n11,200,0.5\n12,40,1\n";

    #[test]
    fn row_holds_until_the_next_and_the_whole_loops() {
        let trace = LinkTrace::parse(CLEAN, "it").unwrap();
        let base = Link::with_rtt_ms(5.0).rough(0.0, 10.0);
        let at = |seconds| trace.on_top_of(base, seconds);
        assert_eq!(
            [0.0, 0.99, 1.0, 2.9, 3.0].map(|it| at(it).rtt_ms),
            [35.0, 35.0, 205.0, 45.0, 35.0]
        );
        assert_eq!([0.0, 1.0, 2.0].map(|it| at(it).loss_percent), [10.0, 55.0, 100.0]);
    }

    #[test]
    fn file_from_a_spreadsheet_is_the_same_trace() {
        let saved = "\u{feff}Note, RTT_ms,time_s,drop_rate\r\n# a comment\r\n\"a, b\",30,10,0\r\n\r\n,200,11,.5\r\n,,,\r\n,40,12,1";
        assert_eq!(LinkTrace::parse(saved, "it"), LinkTrace::parse(CLEAN, "it"));
        for separator in [";", "\t"] {
            let saved = CLEAN.replace(',', separator);
            assert_eq!(LinkTrace::parse(&saved, "it"), LinkTrace::parse(CLEAN, "it"));
        }
    }

    #[test]
    fn fault_is_named_with_its_line() {
        for (from, to, message) in [
            ("rtt_ms", "ping", "it:1: the header needs one rtt_ms column"),
            ("11,200", "\n# late\n11,slow", "it:5: rtt_ms is \"slow\""),
            ("11,", "#N/A,", "it:3: time_s is \"#N/A\""),
            ("0.5", "50", "it:3: drop_rate: 50 is out of range"),
            ("12,", "9,", "it:4: time_s goes back from 11"),
        ] {
            for ending in ["\n", "\r\n"] {
                let text = CLEAN.replace(from, to).replace('\n', ending);
                let error = LinkTrace::parse(&text, "it").unwrap_err().to_string();
                assert!(error.starts_with(message), "{error}");
            }
        }
    }
}
