use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_project::Project;
use serde::Serialize;

use crate::ui::{Hint, Ui, columns};

/// Show how long the hook took to answer recent events
///
/// Each time runs from the start of the hook's own code to its answer. Starting the process and
/// writing the record come on top.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many of the latest rows to read
    #[arg(long, value_name = "COUNT", default_value_t = 10_000)]
    limit: usize,
}

#[derive(Serialize)]
struct Report {
    events: Vec<Times>,
}

#[derive(Serialize)]
struct Times {
    client: String,
    event: String,
    count: usize,
    p50_ms: f64,
    p95_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let log = Log::new(&Config::load(project).data_dir);
        let entries =
            log.newest_first().context("cannot read the log").hint("interlinked doctor")?;
        let mut samples: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for entry in entries.take(self.limit) {
            let Ok(entry) = entry? else { continue };
            let text = |field| entry.row.text(field).unwrap_or_default().to_owned();
            if let Some(micros) = entry.row.get("hook_us").and_then(serde_json::Value::as_f64) {
                samples.entry((text("client"), text("hook"))).or_default().push(micros / 1e3);
            }
        }
        let times = |((client, event), mut times): (_, Vec<f64>)| {
            times.sort_by(f64::total_cmp);
            let [p50_ms, p95_ms, p99_ms, max_ms] =
                [50, 95, 99, 100].map(|rank| times[(times.len() * rank).div_ceil(100) - 1]);
            Times { client, event, count: times.len(), p50_ms, p95_ms, p99_ms, max_ms }
        };
        ui.report(&Report { events: samples.into_iter().map(times).collect() })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.events.is_empty() {
            return f.write_str("No event has been timed yet.");
        }
        let heading = ["client", "event", "count", "p50", "p95", "p99", "max"].map(String::from);
        let row = |it: &Times| {
            let [p50, p95, p99, max] =
                [it.p50_ms, it.p95_ms, it.p99_ms, it.max_ms].map(|ms| format!("{ms:.2} ms"));
            [it.client.clone(), it.event.clone(), it.count.to_string(), p50, p95, p99, max]
        };
        f.write_str(&columns([heading].into_iter().chain(self.events.iter().map(row))))
    }
}
