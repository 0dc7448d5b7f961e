use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread;

use interlinked_evidence::{Entry, GENESIS, Log, Row};
use interlinked_model::Decision;
use serde_json::json;
use tempfile::TempDir;

use crate::rows;

/// A verdict as the TypeScript tool writes and hashes it.
const THEIR_VERDICT: &str = r#"{"schema_version":5,"ts":"2026-03-04T09:15:02.120Z","agent":"wren","workspace_key":"main","project_key":"main","type":"guard_block","tool":"Bash","summary":"BLOCKED: not here","session":"s-71","hook":"PreToolUse","cwd":"/srv/shop","guard_decision":"block","guard_rule_id":"shop-no-seed","guard_severity":"high","guard_category":null,"guard_reason":"BLOCKED: not here","guard_warnings":null,"tool_use_id":"call-9","previousHash":"0000000000000000000000000000000000000000000000000000000000000000","hash":"c704198816bff2daa34795d97f2d4cd33fd7423246e4186f652907a39326c36d"}"#;

fn new_log() -> (TempDir, Log) {
    let dir = TempDir::new().unwrap();
    let log = Log::new(&dir.path().join("data"));
    (dir, log)
}

fn call(command: &str) -> Vec<Row> {
    let input = json!({ "command": command, "numbers": [0.1 + 0.2, 1e300, u64::MAX] });
    rows("PreToolUse", json!({ "tool_name": "Bash", "tool_input": input }), Some(&Decision::PASS))
}

fn add(log: &Log, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(log.path().parent().unwrap()).unwrap();
    let mut file = File::options().create(true).append(true).open(log.path()).unwrap();
    file.write_all(bytes.as_ref()).unwrap();
}

/// The good rows, oldest first, once their chain is checked; and what is wrong with the others.
fn read(log: &Log) -> (Vec<Row>, Vec<&'static str>) {
    let (mut rows, mut problems) = (Vec::new(), Vec::new());
    let bytes = fs::read(log.path()).unwrap();
    for entry in log.newest_first().unwrap() {
        match entry.unwrap() {
            Ok(Entry { offset, line, row }) => {
                assert!(bytes[offset as usize..].starts_with(line.as_bytes()));
                rows.insert(0, row);
            }
            Err(bad) => problems.insert(0, bad.problem),
        }
    }
    let mut previous = GENESIS;
    for row in rows.iter().filter(|row| row.get("row_version").or(row.get("hash")).is_some()) {
        assert_eq!(row.text("previousHash"), Some(previous));
        previous = row.text("hash").unwrap();
        assert_eq!(previous, row.computed_hash());
    }
    (rows, problems)
}

#[test]
fn the_first_append_makes_a_private_file_that_git_ignores() {
    let (_dir, log) = new_log();
    assert_eq!((log.size(), log.fault(), log.newest_first().unwrap().count()), (0, None, 0));
    log.append(call("ls")).unwrap();
    assert_eq!(read(&log).0.len(), 2);
    assert_eq!(log.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(log.path().with_file_name(".gitignore").is_file());
}

#[test]
fn our_rows_continue_the_typescript_tools_chain() {
    let (_dir, log) = new_log();
    let unchained = json!({ "type": "tool_use", "tool_input": "x".repeat(200_000) });
    add(&log, format!("{THEIR_VERDICT}\n{unchained}\n"));
    log.append(call("ls")).unwrap();
    assert_eq!(read(&log).0.len(), 4);
}

#[test]
fn a_row_torn_anywhere_costs_only_itself() {
    let (_dir, log) = new_log();
    log.append(call("é")).unwrap();
    let whole = fs::read(log.path()).unwrap();
    let second = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    for length in second + 1..whole.len() {
        fs::write(log.path(), &whole[..length]).unwrap();
        log.append(call("next")).unwrap();
        let (rows, problems) = read(&log);
        let lost = usize::from(length < whole.len() - 1);
        assert_eq!((rows.len(), problems.len()), (4 - lost, lost), "at {length}");
    }
}

#[test]
fn bad_rows_hide_no_others() {
    let (_dir, log) = new_log();
    log.append(call("before")).unwrap();
    add(&log, b"\xff\n\n[1]\n{}\n{\"type\":");
    log.append(call("after")).unwrap();
    let (rows, problems) = read(&log);
    assert_eq!(rows.len(), 4);
    assert_eq!(problems, ["is not UTF-8", "is not a JSON object", "has no type", "is cut short"]);
}

#[test]
fn a_writer_that_waited_through_a_rotation_writes_to_the_new_file() {
    let (dir, log) = new_log();
    let mut follower = log.follow(log.newest_first().unwrap()).unwrap();
    log.append(call("old")).unwrap();
    assert_eq!(follower.poll().unwrap().len(), 2);
    log.append(call("last of the old")).unwrap();

    let rotator = File::open(log.path()).unwrap();
    rotator.lock().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| log.append(call("new")).unwrap());
        // Only makes it likely that the writer has the old file open; either order must work.
        thread::sleep(std::time::Duration::from_millis(50));
        fs::rename(log.path(), dir.path().join("old")).unwrap();
        drop(rotator);
    });
    assert_eq!(read(&log).0[0].text("summary"), Some("new"));
    let followed = [follower.poll().unwrap(), follower.poll().unwrap()].concat();
    let summaries: Vec<_> =
        followed.iter().flatten().step_by(2).filter_map(|e| e.row.text("summary")).collect();
    assert_eq!(summaries, ["last of the old", "new"]);
}

#[test]
fn a_follower_waits_for_the_end_of_a_line() {
    let (_dir, log) = new_log();
    let mut follower = log.follow(log.newest_first().unwrap()).unwrap();
    add(&log, r#"{"type":"#);
    assert!(follower.poll().unwrap().is_empty());
    add(&log, "\"notification\"}\n");
    assert_eq!(follower.poll().unwrap()[0].as_ref().unwrap().row.kind(), "notification");
}

#[test]
fn a_lock_that_is_never_released_is_a_fault_until_a_row_lands() {
    let (_dir, log) = new_log();
    log.append(call("ls")).unwrap();
    let holder = File::open(log.path()).unwrap();
    holder.lock().unwrap();
    log.append(call("lost")).unwrap_err();
    assert_eq!(log.fault().unwrap().cause, "another process holds its lock");
    drop(holder);
    log.append(call("ls")).unwrap();
    assert_eq!((log.fault(), log.losses().map(|losses| losses.events)), (None, Some(1)));
}

#[test]
fn a_writer_waits_for_as_long_as_others_get_their_rows_in() {
    let (_dir, log) = new_log();
    log.append(call("ls")).unwrap();
    let mut others = File::options().append(true).open(log.path()).unwrap();
    others.lock().unwrap();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| log.append(call("late")));
        // Longer in all than a holder that writes nothing is waited for.
        for _ in 0..40 {
            others.write_all(b"\n").unwrap();
            thread::sleep(std::time::Duration::from_millis(50));
        }
        others.unlock().unwrap();
        waiting.join().unwrap().unwrap();
    });
    assert_eq!(log.losses(), None);
}

#[test]
fn a_link_in_the_logs_place_is_not_followed() {
    let (dir, log) = new_log();
    let victim = dir.path().join("victim");
    fs::write(&victim, "mine").unwrap();
    fs::create_dir(log.path().parent().unwrap()).unwrap();
    symlink(&victim, log.path()).unwrap();
    log.append(call("ls")).unwrap_err();
    assert_eq!(fs::read_to_string(victim).unwrap(), "mine");
    assert_eq!(log.fault().unwrap().cause, "it is not a regular file");
}
