//! Finds and runs a package's own way of measuring coverage.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use interlinked_checkers::process;
use interlinked_model::text::shell_quote;
use interlinked_project::{Project, json};

use crate::ui::Hint;

const SCRIPTS: [&str; 4] = ["coverage", "test:coverage", "test:cov", "cov"];

/// A package's files, one of which must be there; a program; and the line, with `{}` for that
/// program. Of rows with the same files, the first whose program is installed counts.
#[rustfmt::skip]
const RECIPES: &[(&str, &str, &str)] = &[
    ("package.json", "vitest", "{} run --coverage --coverage.reporter=lcovonly"),
    ("package.json", "jest", "{} --coverage --coverageReporters=lcovonly"),
    ("package.json", "c8", "{} --reporter=lcovonly npm test"),
    ("Cargo.toml", "cargo-llvm-cov", "{} llvm-cov --workspace --lcov --output-path target/lcov.info"),
    ("pyproject.toml setup.cfg setup.py pytest.ini tox.ini", "coverage", "{} run -m pytest && {} xml"),
];

/// Each of these tools would otherwise fetch what it lacks.
const OFFLINE: [(&str, &str); 4] = [
    ("CARGO_LLVM_COV_SETUP", "no"),
    ("CARGO_NET_OFFLINE", "true"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("npm_config_yes", "false"),
];

/// In the nearest folder at or above the current one that has a way. Returns the lines that ran.
pub fn run(project: &Project, timeout: Duration) -> anyhow::Result<Vec<String>> {
    let start = std::env::current_dir()?;
    let folders = start.ancestors().take_while(|folder| folder.starts_with(&project.root));
    let (folder, lines) = (folders.map(|folder| (folder, lines(project, folder))))
        .find(|(_, lines)| !lines.is_empty())
        .ok_or_else(|| {
            anyhow!("no `coverage` script or coverage tool is installed for this package")
        })
        .hint(
            "install vitest, jest, c8, cargo-llvm-cov or coverage.py, or write a report yourself",
        )?;
    for line in &lines {
        let mut command = interlinked_scenarios::shell(line, folder);
        let output = process::output(command.envs(OFFLINE), timeout)
            .with_context(|| format!("`{line}` did not finish"))
            .hint("give it longer with --timeout")?;
        if output.status != Some(0) {
            return Err(anyhow!("`{line}` failed: {}", output.complaint()))
                .hint("run it yourself to see all that it says");
        }
    }
    Ok(lines)
}

fn lines(project: &Project, folder: &Path) -> Vec<String> {
    let manifest = json::read(&folder.join("package.json")).ok().flatten().unwrap_or_default();
    let script = SCRIPTS.into_iter().find(|name| manifest["scripts"][name].is_string());
    let for_kind = |rows: &[(&str, &str, &str)]| match (rows[0].0, script) {
        ("package.json", Some(script)) => Some(format!("npm run {script}")),
        (files, _) if !files.split(' ').any(|file| folder.join(file).is_file()) => None,
        _ => rows.iter().find_map(|(_, name, line)| {
            let program = program(project, folder, name)?;
            let program = Path::new(".").join(program.strip_prefix(folder).unwrap_or(&program));
            Some(line.replace("{}", &shell_quote(&program.to_string_lossy())))
        }),
    };
    RECIPES.chunk_by(|a, b| a.0 == b.0).filter_map(for_kind).collect()
}

/// The project's own, before any on the `PATH`.
fn program(project: &Project, folder: &Path, name: &str) -> Option<PathBuf> {
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(&project.root));
    let own = folders
        .flat_map(|it| ["node_modules/.bin", ".venv/bin", "venv/bin"].map(|bin| it.join(bin)));
    let on_path = std::env::split_paths(project.env.get("PATH").unwrap_or_default());
    own.chain(on_path).map(|bin| bin.join(name)).find(|path| path.is_file())
}
