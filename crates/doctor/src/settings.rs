//! The settings files that only their own commands load. Those refuse a file with a mistake in it,
//! but work in the background can only pass it over.

use std::io;

use interlinked_config::{Config, Problem, Severity};
use interlinked_evidence::upkeep;
use interlinked_project::{Project, json};
use interlinked_scenarios::{self as scenarios, Policy};
use interlinked_semantic as semantic;
use interlinked_verify::Exemptions;

/// A file as a person would write it, and what is wrong with it.
type Fault = (String, String);

/// One for each such file that cannot be used.
pub fn unusable_settings(project: &Project, config: &Config) -> Vec<Problem> {
    let of_json = |error: json::Error| (project.display(error.path()), error.cause());
    let of_upkeep = |error: io::Error| error.downcast().ok().map(of_json);
    let of_semantic = |error| match error {
        semantic::Error::Json(error) => Some(of_json(error)),
        semantic::Error::Setting { file, fault } => Some((file, fault)),
        _ => None,
    };
    let of_policy = |error| match error {
        scenarios::Error::Json(error) => Some(of_json(error)),
        scenarios::Error::Invalid { file, fault } => Some((file, fault)),
        _ => None,
    };
    let faults: [(Option<Fault>, _); 4] = [
        (
            upkeep::Settings::load(&config.data_dir).err().and_then(of_upkeep),
            "nothing is indexed or rotated unasked",
        ),
        (Policy::load(project).err().and_then(of_policy), "no scenario is checked"),
        (
            semantic::Settings::load(project).err().and_then(of_semantic),
            "`interlinked semantic` does not run",
        ),
        (
            Exemptions::load(project).err().map(of_json),
            "`interlinked verify` does not run, and it silences nothing",
        ),
    ];
    let problem = |(fault, result): (Option<Fault>, _)| {
        let (source, cause) = fault?;
        let message = format!("{cause}; until it is mended, {result}");
        Some(Problem {
            severity: Severity::Broken,
            source,
            key: String::new(),
            position: None,
            message,
        })
    };
    faults.into_iter().filter_map(problem).collect()
}
