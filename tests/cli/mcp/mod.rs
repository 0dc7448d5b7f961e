mod proxy;
mod sdk;
pub mod serve;

use interlinked_testkit::World;
use serde_json::Value;

use crate::logs::LOG;

/// The activity log's rows of one type.
fn rows(world: &World, kind: &str) -> Vec<Value> {
    let log = world.read(LOG);
    let rows = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter(|row| row["type"] == kind).collect()
}
