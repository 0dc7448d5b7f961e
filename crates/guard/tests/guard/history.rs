//! What a verdict comes to once a snapshot holds what is at risk.

use std::path::Path;

use interlinked_config::{Config, Mode};
use interlinked_guard::{History, judge_in};
use interlinked_model::{Event, ToolCall};
use interlinked_project::Project;

use crate::support::dirty;

/// It wrote `notes.txt` and `.env`, and has read `src/app.ts`.
struct Session;

impl History for Session {
    fn is_own(&self, file: &Path) -> bool {
        file.ends_with("notes.txt") || file.ends_with(".env")
    }

    fn has_read(&self, file: &Path) -> bool {
        file.ends_with("src/app.ts")
    }
}

#[test]
fn a_snapshot_lifts_what_the_mode_allows() {
    let world = dirty();
    let project = Project::discover(&world.project, world.env().into_iter().collect());
    let mut config = Config::load(&project).guard;
    for (command, expected) in [
        ("rm notes.txt", "pass pass ask"),
        ("echo new > src/app.ts", "pass pass ask"),
        ("rm src/app.ts", "warn ask ask"),
        ("rm -r notes.txt docs", "warn ask ask"),
        ("git stash drop", "warn ask ask"),
        ("rm .env", "ask ask ask"),
        ("rm \"$FILE\"", "ask ask ask"),
    ] {
        let verdicts = [Mode::Lenient, Mode::Balanced, Mode::Strict].map(|mode| {
            config.mode = mode;
            let event = Event::before(ToolCall::shell(command), world.project.clone());
            let mut judgement = judge_in(&project, &config, &event, &Session);
            assert!(judgement.verdict().stops() && !judgement.at_risk.is_empty(), "{command}");
            judgement.saved();
            judgement.verdict().to_string()
        });
        assert_eq!(verdicts.join(" "), expected, "{command}");
    }
}
