use std::ops::ControlFlow;

use interlinked_reader::{Filter, Reader};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Evidence;

/// Every row of a source that keeps state, oldest first. One row that cannot be read makes all of
/// it unavailable, since the state without that row may be any other.
pub fn read<T: DeserializeOwned>(reader: &Reader, source: &str) -> Evidence<Vec<T>> {
    let (mut rows, mut problem) = (Vec::new(), None);
    let coverage = reader.each_until(&Filter::of_source(source), |record| {
        match T::deserialize(Value::Object(record.row.fields().clone())) {
            Ok(row) => rows.push(row),
            Err(error) => {
                let (path, offset) = (record.path, record.offset);
                problem = Some(format!("in {path}, the row at byte {offset} is invalid: {error}"));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    });
    let unread = coverage.bad_row_samples.iter().chain(&coverage.unreadable).next();
    match problem.or(unread.map(ToString::to_string)) {
        Some(problem) => Evidence::unavailable(problem),
        None if rows.is_empty() => Evidence::not_recorded(format!("nothing has written {source}")),
        None => Evidence::Available(rows),
    }
}
