//! Looks in the project's files for what the guard would not let an agent write there.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use interlinked_guard::conflicts;
use interlinked_guard::rules::{CONFLICT_MARKERS, WRITE_SECRET};
use interlinked_project::files;
use interlinked_project::git::{Error, Repository};
use interlinked_secrets::{Secrecy, credentials, secrecy};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Inventory, Kind, ROW, SCAN_ROW};

const MAX_BYTES: u64 = 4 << 20;
/// A longer list would be cut when it is written.
const FINDINGS_TO_A_ROW: usize = 100;

#[derive(Debug, Default, Serialize)]
pub struct Scan {
    pub files_scanned: usize,
    /// Secret, binary, unreadable or over 4 MiB. They are not thereby clean.
    pub files_skipped: usize,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub file: String,
    pub line: Option<usize>,
    pub check_id: String,
    /// What it is, and never the text itself.
    #[serde(alias = "text", default)]
    pub message: String,
}

/// Goes through what git does not ignore in `folders`, which are absolute. Names are from `root`.
pub fn scan(repository: &Repository, root: &Path, folders: &[PathBuf]) -> Result<Scan, Error> {
    let list =
        "--literal-pathspecs ls-files -z --cached --others --exclude-standard --deduplicate --";
    let words = list.split(' ').map(OsStr::new);
    let names = repository.run(words.chain(folders.iter().map(AsRef::as_ref)))?;
    let mut scan = Scan::default();
    for name in names.split(|&byte| byte == 0) {
        let path = repository.top.join(OsStr::from_bytes(name));
        let Some(file) = path.symlink_metadata().ok().filter(Metadata::is_file) else {
            continue;
        };
        let is_wanted = file.len() <= MAX_BYTES && secrecy(&path) == Secrecy::Plain;
        let bytes = is_wanted.then(|| files::read_optional(&path).ok()?).flatten();
        match bytes.filter(|bytes| !bytes.contains(&0)) {
            Some(bytes) => {
                let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
                scan.files_scanned += 1;
                scan.findings.extend(findings(&name, &String::from_utf8_lossy(&bytes)));
            }
            None => scan.files_skipped += 1,
        }
    }
    scan.findings.sort();
    Ok(scan)
}

impl Scan {
    /// The types and fields of the rows that record it: an occurrence for each finding that no
    /// earlier inventory has, wherever in its file that now lies, and then the new inventory.
    pub fn rows(
        &self,
        scope: &str,
        earlier: &[Inventory],
        now: Timestamp,
    ) -> Vec<(&'static str, Map<String, Value>)> {
        let key = |it: &Finding| [&it.file, &it.check_id, &it.message].map(String::clone);
        let known = earlier.iter().flat_map(|it| it.findings.iter().flatten()).map(key);
        let known: BTreeSet<_> = known.collect();
        let new = self.findings.iter().filter(|finding| !known.contains(&key(finding)));
        let occurrences = new.map(|Finding { file, check_id, message, .. }| {
            let (kind, summary) = (Kind::CodebaseExisting, format!("{message} in {file}"));
            let fields = json!({
                "recurrence_kind": kind, "check_id": check_id, "file": file, "message": message,
                "summary": summary,
            });
            (ROW, fields)
        });
        let total = self.findings.len();
        let parts = self.findings.chunks(FINDINGS_TO_A_ROW).chain((total == 0).then_some(&[][..]));
        let inventory = parts.map(|findings| {
            let fields = json!({
                "scope_id": scope, "scan_id": now, "total": total, "findings": findings,
                "summary": format!("{total} in {scope}"),
            });
            (SCAN_ROW, fields)
        });
        let rows = occurrences.chain(inventory);
        rows.filter_map(|(kind, fields)| Some((kind, fields.as_object()?.clone()))).collect()
    }
}

fn findings(file: &str, text: &str) -> Vec<Finding> {
    let finding = |check_id: &str, at: usize, message: &str| Finding {
        file: file.into(),
        line: Some(text[..at].matches('\n').count() + 1),
        check_id: check_id.into(),
        message: message.into(),
    };
    let secrets = credentials(text).into_iter().take(100);
    let secrets = secrets.map(|found| finding(WRITE_SECRET.id, found.span.start, found.kind));
    let is_prose = file.ends_with(".md") || file.ends_with(".mdx");
    let conflict = text.find("<<<<<<<").filter(|_| conflicts(text, is_prose) > 0);
    secrets.chain(conflict.map(|at| finding(CONFLICT_MARKERS.id, at, "conflict markers"))).collect()
}
