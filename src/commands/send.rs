use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8};
use interlinked_desk::{Messages, Sent};
use interlinked_project::{Project, files};
use interlinked_secrets::{Secrecy, secrecy};
use interlinked_store::{Importance, MAX_TEXT_BYTES, NewMessage};
use serde::Serialize;

use crate::advice::Advise;
use crate::desk;
use crate::flags::one_of;
use crate::ui::{Hint, Ui};

/// Send another agent a message, which it gets with its next tool call or prompt
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A name from `interlinked agents`, or several with commas between them
    to: String,
    /// The text; put -- before one that starts with a hyphen
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    message: Option<String>,
    /// Take the text from this file, or from standard input if it is -
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// An urgent message is delivered before the others
    #[arg(long, default_value_t, value_parser = one_of::<Importance>(Importance::WORDS))]
    importance: Importance,
}

#[derive(Serialize)]
struct Report(Sent<Messages>);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let from_file = self.file.as_deref().map(read).transpose()?;
        let new = NewMessage {
            to: self.to.split(',').map(|name| name.trim().into()).collect(),
            body_md: from_file.or(self.message).unwrap_or_default(),
            importance: self.importance,
        };
        let (desk, me) = desk::open(project)?;
        let sent = desk.send(&me, &new).advise()?;
        sent.warnings.iter().for_each(|warning| ui.warn(warning));
        ui.report(&Report(sent))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read(path: &Path) -> anyhow::Result<String> {
    if [path, &files::resolve(path)].iter().any(|path| secrecy(path) == Secrecy::Secret) {
        return Err(anyhow!("{} is a secret file", path.display()))
            .hint("send its path, or the names of the variables, instead");
    }
    let text = || {
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        // UTF-16 and CRLF take up to four times the room.
        let (most, mut bytes) = (4 * MAX_TEXT_BYTES + 2, Vec::new());
        source.take(most as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= most, "it is over {} KiB", MAX_TEXT_BYTES >> 10);
        decode(&bytes).context("it is neither UTF-8 nor UTF-16 text")
    };
    let text = text().with_context(|| format!("cannot read {}", path.display()));
    Ok(text
        .hint("give --file a short text file; for any other, send its path")?
        .replace("\r\n", "\n"))
}

fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).map(Into::into)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut messages = self.0.stored.messages.iter();
        messages
            .try_for_each(|it| writeln!(f, "Sent message {} from {} to {}.", it.id, it.from, it.to))
    }
}
