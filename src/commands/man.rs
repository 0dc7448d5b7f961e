use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::Context;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use serde_json::json;

use crate::help::{self, EXIT_STATUSES};
use crate::ui::{Hint, Ui, count};

/// Write a man page for each command, for packaging
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where the pages go; it is made if need be
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let pages = write_all(&self.out)
            .with_context(|| format!("cannot write in {}", self.out.display()))
            .hint("give --out a folder that you can write in")?;
        ui.report_as(&json!({ "pages": pages }), || {
            format!("Wrote {} to {}.", count(pages.len(), "page"), self.out.display())
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Returns the files' names.
fn write_all(folder: &Path) -> io::Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    let write = |command: &Command| {
        let source = concat!("interlinked ", env!("CARGO_PKG_VERSION"));
        let man = Man::new(command.clone()).source(source);
        let mut page = Vec::new();
        man.render(&mut page)?;
        closing_sections(command).to_writer(&mut page)?;
        fs::write(folder.join(man.get_filename()), page).map(|()| man.get_filename())
    };
    help::visible(&help::bare()).into_iter().map(write).collect()
}

/// `clap_mangen` would run the examples together into one paragraph.
fn closing_sections(command: &Command) -> Roff {
    let mut roff = Roff::new();
    let examples: Vec<_> = help::examples(command).collect();
    if !examples.is_empty() {
        roff.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples {
            roff.text([roman(line)]);
        }
        roff.control("fi", []);
    }
    if help::name(command) == command.get_name() {
        roff.control("SH", ["EXIT STATUS"]);
        for (status, meaning) in EXIT_STATUSES {
            roff.control("TP", []).text([roman(*status)]).text([roman(*meaning)]);
        }
    } else {
        roff.control("SH", ["SEE ALSO"]).text([roman("interlinked(1)")]);
    }
    roff
}
