use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use interlinked_evidence::runtime::{mark, sightings};
use jiff::Timestamp;
use tempfile::TempDir;

#[test]
fn a_sighting_is_rewritten_only_when_old_or_older_than_the_install() {
    let dir = TempDir::new().unwrap();
    let dir = dir.path();
    fs::write(dir.join("hook-runtime.json"), r#"{"providers":{}}"#).unwrap();
    let at = |second| Timestamp::from_second(second).unwrap();
    let fire = |client: &str, second| {
        mark(dir, client, "Stop", at(second)).unwrap();
        sightings(dir)[client].last_seen.as_second()
    };
    assert_eq!([fire("a", 100), fire("a", 159), fire("a", 160)], [100, 100, 160]);
    assert_eq!([fire("b", 161), fire("a", 162)], [161, 160]);

    let manifest = File::create(dir.join("installer-manifest.json")).unwrap();
    manifest.set_modified(UNIX_EPOCH + Duration::from_secs(163)).unwrap();
    assert_eq!([fire("a", 164), fire("a", 165)], [164, 164]);
}
