use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_cowork::Policy;
use interlinked_cowork::package::{CLOUD, Package, build};
use serde::Serialize;

use crate::installer::own_binary;
use crate::ui::{Hint, Ui};

/// Build the plugin, as an archive to upload and as a folder
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder that does not exist yet
    #[arg(long, alias = "output", value_name = "FOLDER")]
    out: PathBuf,
    /// A JSON file with `deniedTools` and `deniedPaths`
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Also carry this interlinked-hook, which is built for another system
    #[arg(long, value_name = "FILE")]
    binary: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Report(Package);

impl Args {
    pub fn run(self, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let policy = self.policy.as_deref().map(Policy::read).transpose();
        let policy = policy.hint(r#"write it as {"schema": 1, "deniedPaths": ["/a/path"]}"#)?;
        let guards = [vec![own_binary()?], self.binary].concat();
        let package = build(&self.out, &policy.unwrap_or_default(), &guards)
            .hint("nothing was made; --out takes a new folder, and --binary an interlinked-hook")?;
        if !package.platforms.contains(&CLOUD) {
            ui.warn(format!(
                "a cloud session will refuse every call until you add a {CLOUD} build with --binary"
            ));
        }
        ui.report(&Report(package))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Package { archive, sha256, platforms, .. } = &self.0;
        writeln!(f, "Built {} for {}.", archive.display(), platforms.join(", "))?;
        writeln!(f, "SHA-256: {sha256}")?;
        writeln!(f, "Upload it in Claude Desktop, under Customize > Plugins.")?;
        writeln!(f, "It is unproven in Cowork: see that a call is refused before you rely on it.")
    }
}
