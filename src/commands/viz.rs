use std::fs::File;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Subcommand;
use interlinked_config::Config;
use interlinked_dashboard::{Local, serve};
use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use serde_json::json;

use crate::flags::project_at;
use crate::record::reader;
use crate::ui::{Hint, Ui};

/// See the record in a browser
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Serve the dashboard on this machine, until interrupted
    Serve {
        /// The port on 127.0.0.1; 0 takes any that is free
        #[arg(long, default_value_t = 6403)]
        port: u16,
        /// Show the project in this folder, like -C
        #[arg(long, hide = true, value_name = "FOLDER")]
        root: Option<PathBuf>,
        /// Put a secret in the address, so that this machine's other users cannot read it
        #[arg(long)]
        private: bool,
    },
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Command::Serve { port, root, private } = self.command;
        let project = project_at(root.as_deref(), project)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))
            .hint("choose another with --port, or any free one with --port 0")?;
        let path = if private { format!("/{}/", secret()?) } else { "/".into() };
        let url = format!("http://{}{path}", listener.local_addr()?);
        if !project.is_set_up() {
            ui.warn("nothing is recorded here; to start, run: interlinked enable");
        }
        let text = format!("The dashboard is at {url}\nCtrl-C stops it.");
        ui.announce(&json!({ "url": url }), text)?;

        let (reader, data_dir) = (reader(&project), Config::load(&project).data_dir);
        serve(listener, &path, Local::new(project, data_dir, reader))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn secret() -> anyhow::Result<String> {
    let mut bytes = [0; 32];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(sha256_hex(&bytes)[..32].into())
}
