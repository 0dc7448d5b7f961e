//! Whatever happens to the logs, the index and the sieve change no answer.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use flate2::Compression;
use flate2::write::GzEncoder;
use interlinked_index::{Error, FtsQuery, Index, State, Update, Updated};
use interlinked_reader::{Budget, Coverage, Filter, Reader, Text};
use serde_json::{Value, json};
use tempfile::TempDir;

const PIECES: &[&str] = &[
    "a", "B", "n", "u", " ", "\"", "\\", "\n", "\t", "/", ":", ",", "<", "é", "É", "ж", "Ж", "日",
    "本", "😀", "\x1b", "error", "Error", "text",
];

/// A data folder, and the rows that its one source holds.
struct Logs {
    dir: TempDir,
    rows: Vec<Value>,
    archives: u32,
    rng: Rng,
}

impl Logs {
    fn new(seed: u64) -> Self {
        Self {
            dir: TempDir::new().unwrap(),
            rows: Vec::new(),
            archives: 0,
            rng: Rng::with_seed(seed),
        }
    }

    fn live(&self) -> PathBuf {
        self.dir.path().join("activity.jsonl")
    }

    fn index(&self) -> Index {
        Index::new(self.dir.path())
    }

    fn write(&self, bytes: impl AsRef<[u8]>) {
        let mut file = fs::File::options().append(true).create(true).open(self.live()).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
    }

    /// Some rows are escaped as Python, Go and PHP do it.
    fn append(&mut self, count: usize, padding: usize) {
        for _ in 0..count {
            let text: String = (0..12).map(|_| self.rng.choice(PIECES).unwrap()).copied().collect();
            let (number, kind) = (self.rows.len(), ["one", "Two"][self.rng.usize(..2)]);
            let row = json!({ "n": number, "ts": number, "type": kind, "text": [text], "pad": "-".repeat(padding) });
            let escape = |unit| match unit {
                0x2f => r"\/".into(),
                0x3c | 0x80.. => format!(r"\u{unit:04X}"),
                _ => char::from(unit as u8).to_string(),
            };
            let line = row.to_string();
            let line = if self.rng.u8(..4) == 0 {
                line.encode_utf16().map(escape).collect()
            } else {
                line
            };
            self.write(line + "\n");
            self.rows.push(row);
        }
    }

    /// Archives about the first half of the live file, in members that end anywhere.
    fn rotate(&mut self) {
        let text = fs::read(self.live()).unwrap();
        let Some(cut) = text[..text.len() / 2].iter().rposition(|&byte| byte == b'\n') else {
            return;
        };
        let members = text[..=cut].chunks(70_000).flat_map(|piece| {
            let mut member = GzEncoder::new(Vec::new(), Compression::fast());
            member.write_all(piece).unwrap();
            member.finish().unwrap()
        });
        self.archives += 1;
        let archive =
            self.dir.path().join(format!("archive/activity-{:04}.jsonl.gz", self.archives));
        fs::create_dir_all(archive.parent().unwrap()).unwrap();
        fs::write(archive, members.collect::<Vec<_>>()).unwrap();
        // Here a rotation may die, or be seen by a reader.
        assert_eq!(self.found(&Filter::default()).0.len(), self.rows.len());
        fs::write(self.live(), &text[cut + 1..]).unwrap();
    }

    fn update(&self) -> Updated {
        self.index().update(&Update::default(), |_, _| ()).unwrap()
    }

    fn reader(&self) -> Reader {
        interlinked_index::reader(self.dir.path(), Path::new("/"))
    }

    fn found(&self, filter: &Filter) -> (Vec<u64>, Coverage) {
        let mut numbers = Vec::new();
        let coverage = self
            .reader()
            .each(filter, |record| numbers.extend(record.row.get("n").unwrap().as_u64()));
        (numbers, coverage)
    }

    /// Searches for a piece of some row, and compares with a plain look at every row.
    fn check(&mut self) {
        let text = |row: &Value| row["text"][0].as_str().unwrap().to_owned();
        let chars: Vec<_> = text(&self.rows[self.rng.usize(..self.rows.len())]).chars().collect();
        let needle: String =
            chars.iter().skip(self.rng.usize(..12)).take(self.rng.usize(1..9)).collect();
        let (any_case, since) =
            (self.rng.bool(), self.rng.bool().then(|| self.rng.usize(..self.rows.len())));
        let kind = self.rng.bool().then(|| "TWO".to_owned());
        let fold = |text: &str| if any_case { text.to_lowercase() } else { text.into() };
        let holds = |row: &&Value| {
            let strings = [text(row), row["type"].as_str().unwrap().into()];
            strings.iter().any(|string| fold(string).contains(&fold(&needle)))
                && (kind.is_none() || row["type"] == "Two")
        };
        let rows = self.rows[since.unwrap_or(0)..].iter().filter(holds);
        let expected: Vec<_> = rows.map(|row| row["n"].as_u64().unwrap()).collect();

        let filter = Filter {
            text: Some(if any_case { Text::any_case(&needle) } else { Text::literal(&needle) }),
            since: since.map(|second| jiff::Timestamp::from_second(second as i64).unwrap()),
            kind: kind.clone(),
            ..Filter::default()
        };
        let (found, coverage) = self.found(&filter);
        assert_eq!(found, expected, "{filter:?}");
        assert!(
            coverage.complete && coverage.index_problem.is_none() && coverage.bad_rows == 0,
            "{coverage:?}"
        );

        let page = self.reader().newest(&filter, 2, 40);
        let numbers: Vec<_> =
            page.records.iter().filter_map(|r| r.row.get("n")?.as_u64()).collect();
        assert_eq!(numbers, expected.iter().rev().skip(2).take(40).copied().collect::<Vec<_>>());
        assert_eq!(page.has_more, expected.len() > 42);
    }
}

fn holding(text: &str) -> Filter {
    Filter { text: Some(Text::literal(text)), ..Filter::default() }
}

#[test]
fn through_appends_partial_updates_and_rotations() {
    for seed in 0..3 {
        let mut logs = Logs::new(seed);
        let mut inserted = 0;
        for _ in 0..12 {
            logs.append(40, 1500 * seed as usize);
            if logs.rng.u8(..3) == 0 {
                logs.rotate();
            }
            let update = Update {
                scope: Filter { live_only: logs.rng.bool(), ..Filter::default() },
                budget: Some(Budget::new(1, logs.rng.u64(1..70))),
                rebuild: false,
            };
            inserted += logs.index().update(&update, |_, _| ()).unwrap().inserted;
            (0..6).for_each(|_| logs.check());
        }
        let last = logs.update();
        assert!(last.complete);
        assert_eq!(inserted + last.inserted, logs.rows.len() as u64, "each row is indexed once");
        assert_eq!(logs.index().status().state, State::Current);
        logs.index().verify().unwrap();
    }
}

#[test]
fn a_rare_term_is_found_in_one_block_also_after_rotation() {
    let mut logs = Logs::new(0);
    logs.append(100, 4000);
    logs.write("{\"n\":7,\"text\":\"one of a kind\"}\n");
    logs.rows.push(Value::Null);
    logs.append(300, 4000);
    logs.update();
    for _ in 0..2 {
        for needle in ["one of a kind", "f a", "k"] {
            let (found, coverage) = logs.found(&holding(needle));
            assert_eq!(found, [7]);
            assert!(coverage.scanned_bytes < 40_000, "{needle}: {coverage:?}");
        }
        logs.rotate();
    }
    assert_eq!(logs.update().read_bytes, 0);
}

#[test]
fn a_log_of_many_jobs_gives_each_row_once_and_in_order() {
    let mut logs = Logs::new(0);
    logs.append(90, 70_000);
    logs.append(1, 3 << 20);
    logs.append(9, 10);
    assert_eq!(logs.found(&Filter::default()).0, (0..100).collect::<Vec<_>>());
    let page = logs.reader().newest(&Filter::default(), 0, 1000);
    assert!(page.records.iter().filter_map(|r| r.row.get("n")?.as_u64()).eq((0..100).rev()));
}

#[test]
fn a_row_too_long_to_read_hides_no_other() {
    let mut logs = Logs::new(0);
    logs.append(1, 0);
    logs.write([&vec![b'x'; 33 << 20][..], b"\n"].concat());
    logs.append(1, 0);
    assert_eq!(logs.update().bad_rows, 1);
    let (found, coverage) = logs.found(&Filter::default());
    assert_eq!((found, coverage.bad_rows), (vec![0, 1], 1));
    assert_eq!(logs.index().status().state, State::Current);
}

#[test]
fn random_text_is_found_without_bloating_the_index() {
    let mut logs = Logs::new(0);
    let blobs: Vec<String> =
        (0..100).map(|_| (0..4000).map(|_| logs.rng.alphanumeric()).collect()).collect();
    blobs
        .iter()
        .enumerate()
        .for_each(|(n, blob)| logs.write(format!("{}\n", json!({ "n": n, "blob": blob }))));
    assert!(logs.update().index_bytes < 100_000);
    assert_eq!(logs.found(&holding(&blobs[40][100..120])).0, [40]);
}

#[test]
fn a_half_written_row_is_indexed_when_it_is_whole() {
    let logs = Logs::new(0);
    logs.write("{\"n\":0}\n{\"n\":1,\"text\":\"ha");
    assert_eq!(logs.update().inserted, 1);
    logs.write("lves\"}\n");
    assert_eq!(logs.found(&holding("halves")).0, [1]);
    assert_eq!((logs.update().inserted, logs.found(&holding("halves")).0), (1, vec![1]));
}

#[test]
fn a_log_that_changed_is_scanned_and_then_indexed_again() {
    let mut logs = Logs::new(0);
    logs.append(50, 1000);
    logs.update();
    let text = fs::read_to_string(logs.live()).unwrap();
    fs::write(logs.live(), format!("{{\"n\":99,\"text\":\"inserted\"}}\n{text}")).unwrap();
    let (found, coverage) = logs.found(&holding("inserted"));
    assert_eq!((found, coverage.index_problem.is_some()), (vec![99], true));
    assert_eq!((logs.index().status().state, logs.update().inserted), (State::Changed, 51));

    // An edit that keeps the length takes a full check to find.
    fs::write(logs.live(), format!("{{\"n\":99,\"text\":\"modified\"}}\n{text}")).unwrap();
    assert!(logs.found(&holding("inserted")).0.is_empty());
    assert!(matches!(logs.index().verify(), Err(Error::Damaged(_))));
    assert_eq!(logs.found(&holding("modified")).0, [99]);
    assert!(logs.update().rebuilt.is_some());
}

#[test]
fn a_damaged_index_changes_no_answer_and_is_rebuilt() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |file| file.truncate(file.len() / 2),
        |file| file[..100].fill(b'x'),
        |file| file[4096..].fill(0),
        // The place of `user_version`.
        |file| file[63] = 99,
    ];
    for damage in damages {
        let mut logs = Logs::new(0);
        logs.append(100, 0);
        let expected = logs.found(&holding("error")).0;
        logs.update();
        let mut file = fs::read(logs.index().path()).unwrap();
        damage(&mut file);
        fs::write(logs.index().path(), file).unwrap();
        let (found, coverage) = logs.found(&holding("error"));
        assert_eq!((&found, coverage.index_problem.is_some()), (&expected, true));
        assert!(logs.update().rebuilt.is_some());
        let (found, coverage) = logs.found(&holding("error"));
        assert_eq!((found, coverage.index_problem), (expected, None));
    }
}

#[test]
fn narrowing_loses_no_row_that_fts5_accepts() {
    let logs = Logs::new(0);
    let texts = [
        "Compiler import",
        "import the compiler",
        "compile ÉCOLE",
        "a near b",
        "imports; not x",
        "say \"hi\"",
    ];
    for (n, text) in texts.iter().enumerate() {
        logs.write(format!("{}\n", json!({ "n": n, "text": text })));
        logs.update();
    }
    for (query, expected) in [
        ("compiler import", &[0, 1][..]),
        ("\"compiler import\"", &[0]),
        ("compil* NOT import", &[2]),
        ("compil* NOT (import the) AND compiler OR école", &[0, 2]),
        ("NEAR(import compiler, 0)", &[0]),
        ("(x OR b) AND (near OR imports)", &[3, 4]),
        ("^import + the", &[1]),
        ("text: x", &[4]),
        ("\"say \"\"hi\"\"\"", &[5]),
    ] {
        let parsed = FtsQuery::parse(query).unwrap();
        let filter = Filter { text: Some(parsed.implied_text()), ..Filter::default() };
        let page = logs
            .reader()
            .newest_where(&filter, 0, 9, |record| parsed.matches(&record.row).unwrap());
        let found: Vec<_> =
            page.records.iter().rev().filter_map(|r| r.row.get("n")?.as_u64()).collect();
        assert_eq!(found, expected, "{query}");
        assert!(expected.iter().all(|n| logs.found(&filter).0.contains(n)), "{query}");
    }
}
