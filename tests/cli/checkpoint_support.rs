use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use interlinked_testkit::World;
use serde_json::Value;

/// Each file and symlink, with its mode and its escaped bytes.
pub type Files = BTreeMap<PathBuf, String>;

pub fn files(world: &World) -> Files {
    let (mut files, mut pending) = (Files::new(), vec![world.project.clone()]);
    while let Some(path) = pending.pop() {
        let metadata = path.symlink_metadata().unwrap();
        let bytes = if path.ends_with(".git") {
            continue;
        } else if metadata.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|child| child.unwrap().path()));
            continue;
        } else if metadata.is_symlink() {
            fs::read_link(&path).unwrap().into_os_string().into_vec()
        } else {
            fs::read(&path).unwrap()
        };
        let name = path.strip_prefix(&world.project).unwrap().into();
        files.insert(name, format!("{:o} {}", metadata.mode(), bytes.escape_ascii()));
    }
    files
}

/// All of git's state that neither a checkpoint nor a rewind may change.
pub fn git_state(world: &World) -> String {
    world.sh("cd \"$(git rev-parse --git-dir)\"; cksum HEAD index MERGE_HEAD sharedindex.* 2>&1; \
        git for-each-ref | grep -v refs/interlinked/; git log --all --format=%H; git reflog --all")
}

pub fn json(world: &World, line: &str) -> Value {
    serde_json::from_str(&world.sh(&format!("interlinked --json {line}"))).unwrap()
}

/// Takes one by hand, and returns its id.
pub fn checkpoint(world: &World) -> String {
    json(world, "checkpoint")["id"].as_str().unwrap().into()
}

/// Rewinds, and returns the id of the checkpoint that undoes it.
pub fn rewind(world: &World, id: &str) -> Option<String> {
    json(world, &format!("rewind {id} --force"))["safety_checkpoint"].as_str().map(Into::into)
}

/// What a person sees, with `ID` for each id, `SHA` for each object and `TIME` for each time.
pub fn seen(world: &World, line: &str) -> String {
    let text = world.scrub(&world.run(line, "").to_string());
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let mask = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_part(c));
        match (word.len(), word.bytes().all(|byte| byte.is_ascii_hexdigit())) {
            (12, true) => piece.replace(word, "ID"),
            (40, true) => piece.replace(word, "SHA"),
            _ => piece.into(),
        }
    };
    let mut text: String = text.split_inclusive(|c| !is_part(c)).map(mask).collect();
    let is_time = |text: &str| jiff::civil::DateTime::strptime("%F %T", text).is_ok();
    while let Some(at) = (0..text.len()).find(|&at| {
        text.get(at..at + 19).is_some_and(|text| text.starts_with('2') && is_time(text))
    }) {
        text.replace_range(at..at + 19, "TIME");
    }
    text
}

/// Drops every object that no ref keeps.
pub const COLLECT: &str = "git reflog expire --expire=now --all && git gc -q --prune=now";
