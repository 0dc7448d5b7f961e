//! Builds the plugin: a folder, and the same as an archive for uploading.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use interlinked_clients::COWORK;
use interlinked_model::text::sha256_hex;
use serde::Serialize;
use serde_json::{Map, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Error, Policy};

const NAME: &str = "interlinked-cowork";
const LAUNCHER: &str = include_str!("../plugin/launch.sh");
/// Where hooks run in a cloud session.
pub const CLOUD: &str = "linux-x86_64";

/// How a program for each platform starts, and the number of its processor at an offset. The
/// launcher has the same names.
const PLATFORMS: [(&str, &[u8], usize, &[u8]); 4] = [
    (CLOUD, b"\x7fELF", 18, &[0x3e, 0]),
    ("linux-aarch64", b"\x7fELF", 18, &[0xb7, 0]),
    ("macos-x86_64", b"\xcf\xfa\xed\xfe", 4, &[7, 0, 0, 1]),
    ("macos-aarch64", b"\xcf\xfa\xed\xfe", 4, &[12, 0, 0, 1]),
];

#[derive(Debug, Serialize)]
pub struct Package {
    pub archive: PathBuf,
    pub sha256: String,
    pub folder: PathBuf,
    pub platforms: Vec<&'static str>,
}

/// A file of the plugin, and its mode.
type Member = (String, Vec<u8>, u32);

/// Makes `output`, which must not exist. Of several `guards` for one platform, the last counts.
pub fn build(output: &Path, policy: &Policy, guards: &[PathBuf]) -> Result<Package, Error> {
    let guards =
        guards.iter().map(|path| read_guard(path)).collect::<Result<BTreeMap<_, _>, _>>()?;
    let platforms = guards.keys().copied().collect();
    let mut members = texts(policy);
    // Cowork refuses a plugin that has a `bin` folder.
    members.extend(
        guards
            .into_iter()
            .map(|(platform, bytes)| (format!("guard/{platform}/interlinked-hook"), bytes, 0o755)),
    );

    let parent = output.parent().map_or(Ok(()), fs::create_dir_all);
    parent.and_then(|()| fs::create_dir(output)).map_err(Error::file("make", output))?;
    let (folder, archive) = (output.join(NAME), output.join(format!("{NAME}.plugin")));
    let written = write(&members, &folder, &archive).and_then(|()| fs::read(&archive));
    let bytes = written.inspect_err(|_| drop(fs::remove_dir_all(output)));
    let sha256 = sha256_hex(&bytes.map_err(Error::file("write to", output))?);
    Ok(Package { archive, sha256, folder, platforms })
}

fn read_guard(path: &Path) -> Result<(&'static str, Vec<u8>), Error> {
    let bytes = fs::read(path).map_err(Error::file("read", path))?;
    let holds = |at: usize, part: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(part));
    let fits =
        PLATFORMS.into_iter().find(|(_, start, at, kind)| holds(0, start) && holds(*at, kind));
    let why = "it is not a program for Linux or macOS on x86-64 or ARM64";
    Ok((fits.ok_or_else(|| Error::unusable(path, why))?.0, bytes))
}

fn texts(policy: &Policy) -> Vec<Member> {
    let manifest = json!({
        "name": NAME,
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Stops calls that would lose your work, and keeps a receipt of each decision",
        "author": { "name": "interlinked" },
        "license": env!("CARGO_PKG_LICENSE"),
    });
    let hooks = COWORK.hooks.iter().map(|hook| {
        let command = format!(r#"sh "${{CLAUDE_PLUGIN_ROOT}}/scripts/launch.sh" {}"#, hook.event);
        (hook.event.to_owned(), json!([(COWORK.element)(hook, command)]))
    });
    let documents = [
        (".claude-plugin/plugin.json", manifest),
        ("hooks/hooks.json", json!({ "hooks": hooks.collect::<Map<_, _>>() })),
        (Policy::FILE, json!(policy)),
    ];
    let documents = documents.map(|(name, it)| (name.into(), format!("{it:#}\n").into(), 0o644));
    documents.into_iter().chain([("scripts/launch.sh".into(), LAUNCHER.into(), 0o755)]).collect()
}

/// The archive has no times in it, so the same parts give the same hash.
fn write(members: &[Member], folder: &Path, archive: &Path) -> io::Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for (name, bytes, mode) in members {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, bytes)?;
        fs::set_permissions(&path, Permissions::from_mode(*mode))?;
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name, options.unix_permissions(*mode))?;
        zip.write_all(bytes)?;
    }
    zip.finish()?.sync_all()
}
