//! The tarball of a release. It is laid out like `/usr/local`, so unpacking it there installs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::{cargo, checkout, run};

const PROGRAMS: [&str; 2] = ["interlinked", "interlinked-hook"];
const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];
/// Where each shell looks, under `share`.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/interlinked"),
    ("fish", "fish/vendor_completions.d/interlinked.fish"),
    ("zsh", "zsh/site-functions/_interlinked"),
];

/// Builds both programs for this machine, and packs them in `target/dist`.
pub fn build() -> Result<PathBuf> {
    run(cargo().args(["build", "--release", "--locked", "--bins"]))?;
    let metadata = run(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let target = Path::new(metadata["target_directory"].as_str().context("no target folder")?);
    pack(&target.join("release"), &target.join("dist"))
}

/// Packs the programs that are in `built`, with their man pages and completions, into `out`.
pub fn pack(built: &Path, out: &Path) -> Result<PathBuf> {
    let host = run(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let name = format!("interlinked-{}-{}", env!("CARGO_PKG_VERSION"), host.trim());
    fs::create_dir_all(out)?;
    let staging = tempfile::tempdir_in(out)?;
    let place = |path: &str| -> Result<PathBuf> {
        let path = staging.path().join(&name).join(path);
        fs::create_dir_all(path.parent().context("no folder")?)?;
        Ok(path)
    };

    for program in PROGRAMS {
        let copied = fs::copy(built.join(program), place(&format!("bin/{program}"))?);
        copied.with_context(|| format!("cannot copy {program} from {}", built.display()))?;
    }
    for document in DOCUMENTS {
        fs::copy(checkout().join(document), place(&format!("share/doc/interlinked/{document}"))?)?;
    }
    let interlinked = || Command::new(built.join("interlinked"));
    run(interlinked().args(["man", "--out"]).arg(place("share/man/man1")?))?;
    for (shell, path) in COMPLETIONS {
        let script = run(interlinked().args(["completions", shell]))?;
        fs::write(place(&format!("share/{path}"))?, script)?;
    }

    // An entry for a folder would change the mode of the person's own, or replace their symlink.
    let mut files = Vec::new();
    for entry in WalkDir::new(staging.path()).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(staging.path())?.to_owned());
        }
    }
    let tarball = out.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    // Unpacked by root, the files would otherwise belong to whoever has the builder's user id.
    tar.args(["--owner=root:0", "--group=root:0", "-czf"]).arg(&tarball);
    // macOS would add a `._` twin of each file.
    run(tar.arg("-C").arg(staging.path()).args(files).env("COPYFILE_DISABLE", "1"))?;
    Ok(tarball)
}
