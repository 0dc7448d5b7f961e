//! What a view has added up, as a table or as JSON.

use interlinked_reader::Coverage;
use serde::Serialize;
use serde_json::json;

use super::report_coverage;
use crate::ui::{Ui, columns};

/// Groups of records, of which the first `limit` are shown.
pub struct Table<T> {
    pub rows: Vec<T>,
    pub limit: usize,
    pub coverage: Coverage,
    /// What to say if no source has ever held such rows. That is not the same as no match.
    pub not_recorded: Option<&'static str>,
}

impl<T: Serialize> Table<T> {
    pub fn new((rows, coverage): (Vec<T>, Coverage), limit: usize) -> Self {
        let not_recorded = coverage.sources.is_empty().then_some("Nothing is recorded here.");
        Self { rows, limit, coverage, not_recorded }
    }

    pub fn report<const N: usize>(
        mut self,
        ui: &mut Ui,
        heading: [&str; N],
        cells: impl Fn(&T) -> [String; N],
    ) -> anyhow::Result<()> {
        let total = self.rows.len();
        self.rows.truncate(self.limit);
        let Self { rows, coverage, not_recorded, .. } = self;
        let not_recorded = not_recorded.filter(|_| total == 0);
        report_coverage(ui, &coverage);
        let availability = not_recorded.map_or("available", |_| "not-recorded");
        let report = json!({ "availability": availability, "rows": rows, "total": total, "coverage": coverage });
        ui.report_as(&report, || match (total, total - rows.len()) {
            (0, _) => not_recorded.unwrap_or("Nothing matches.").into(),
            (_, rest) => {
                let table =
                    columns([heading.map(String::from)].into_iter().chain(rows.iter().map(cells)));
                if rest > 0 { format!("{table}and {rest} more") } else { table }
            }
        })
    }
}
