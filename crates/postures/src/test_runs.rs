//! When an agent last ran tests, by the record. In doubt, a command counts as a run.

use std::io;
use std::path::Path;

use interlinked_evidence::Log;
use interlinked_model::Verdict;
use interlinked_model::text::is_listed;
use interlinked_shell::simple_commands;
use jiff::Timestamp;

const RUNNERS: &str = "ava bats c8 cypress gotestsum jest mocha nox nyc playwright py.test pytest tox unittest vitest";
/// Programs whose arguments say what they run.
const LAUNCHERS: &str = "bash bazel bun bunx cargo coverage deno docker env go hatch interlinked \
    just make mise nice node npm npx nx pdm pipenv pnpm poetry python python3 sh task time timeout \
    turbo uv uvx xvfb-run yarn";
/// In the name of a task, script or flag.
const SIGNS: &str = "ci cov coverage e2e nextest spec t tarpaulin test tests";

/// The time of the latest run by any agent, looking no further back than `since`.
pub fn latest(data_dir: &Path, since: Timestamp) -> io::Result<Option<Timestamp>> {
    let mut was_stopped = None;
    for entry in Log::new(data_dir).newest_first()? {
        let Ok(entry) = entry? else { continue };
        let row = entry.row;
        let Some(time) = row.time().filter(|_| !row.is_imported()) else { continue };
        if time.as_millisecond() < since.as_millisecond() {
            break;
        }
        if row.verdict().is_some_and(Verdict::stops) {
            was_stopped = Some(row);
            continue;
        }
        let command = row.get("tool_input").and_then(|input| input["command"].as_str());
        // Some clients report no call's end, so a start that was not refused counts too.
        let is_call = row.kind().starts_with("tool_use")
            && !was_stopped.take().is_some_and(|verdict| verdict.judges(&row));
        if is_call && command.or(row.text("summary")).is_some_and(runs_tests) {
            return Ok(Some(time));
        }
    }
    Ok(None)
}

fn runs_tests(line: &str) -> bool {
    let has =
        |list, word: &str| word.split(['/', ':', '-', '_', '.', ' ']).any(|it| is_listed(list, it));
    simple_commands(line).unwrap_or_default().iter().any(|command| {
        let Some((path, arguments)) = command.words.split_first() else { return false };
        let program = path.rsplit('/').next().unwrap_or(path);
        let is_script = path.contains('/') && program != "test";
        let launches = is_listed(LAUNCHERS, program) || program.starts_with("python3.");
        let installs = arguments.iter().any(|word| is_listed("add build i install", word));
        is_listed(RUNNERS, program)
            || is_script && has(SIGNS, path)
            || (launches || is_script)
                && !installs
                && arguments.iter().any(|word| has(SIGNS, word) || has(RUNNERS, word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_run_from_a_mention() {
        for (run, mention) in [
            ("cd api && RUST_LOG=1 cargo test -q | tail", "cargo build --tests"),
            ("npm run test:unit", "npm install vitest"),
            ("uv run pytest -x", "grep pytest pyproject.toml"),
            (".venv/bin/python -m unittest", "git commit -m 'cargo test'"),
            ("timeout 60 go test ./...", "test -f go.mod"),
            ("./scripts/run-tests.sh", "cat tests/cart.test.ts"),
            ("bash -lc 'make test'", "echo make test"),
        ] {
            assert!(runs_tests(run), "{run}");
            assert!(!runs_tests(mention), "{mention}");
        }
    }
}
