//! The daemon's socket, on which each connection is one line of JSON each way.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_project::Project;
use jiff::Timestamp;
use rustix::fs::Mode;
use rustix::net;
use rustix::process::umask;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How long a daemon may take to answer before it counts as a zombie.
const PATIENCE: Duration = Duration::from_secs(3);
const MAX_LINE: u64 = 64 << 10;

/// Every request gets a [`Status`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Status,
    Stop,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    pub version: String,
    pub program: PathBuf,
    pub started_at: Timestamp,
    /// Whether its program has been replaced since, so that it is about to restart.
    pub outdated: bool,
}

/// A socket that this process has bound. Dropping it removes its file.
pub struct Bound {
    pub listener: UnixListener,
    path: PathBuf,
    inode: u64,
}

pub fn path(project: &Project) -> PathBuf {
    project.config_dir.join("harness.sock")
}

pub fn ask(path: &Path, request: Request) -> io::Result<Status> {
    let stream = by_short_path(path, |path| UnixStream::connect(path))?;
    send(&stream, &request)?;
    receive(&stream, PATIENCE)
}

/// Whether any process accepts connections there, be it ours or not.
pub fn is_live(path: &Path) -> bool {
    by_short_path(path, |path| UnixStream::connect(path)).is_ok()
}

/// Ends the daemon's pause. A daemon that has stopped accepting cannot hold up the caller.
pub fn knock(path: &Path) {
    let _ = by_short_path(path, |path| {
        let socket = net::socket(net::AddressFamily::UNIX, net::SocketType::STREAM, None)?;
        rustix::io::ioctl_fionbio(&socket, true)?;
        Ok(net::connect(&socket, &net::SocketAddrUnix::new(path)?)?)
    });
}

pub fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

pub fn receive<T: DeserializeOwned>(stream: &UnixStream, patience: Duration) -> io::Result<T> {
    stream.set_read_timeout(Some(patience))?;
    let mut line = String::new();
    BufReader::new(stream.take(MAX_LINE)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

impl Bound {
    /// Replaces a socket that nothing listens on, and nothing else. `None` when one is live.
    pub fn new(path: PathBuf) -> io::Result<Option<Self>> {
        if let Ok(found) = path.symlink_metadata() {
            if !found.file_type().is_socket() {
                return Err(io::Error::other("something that is not a socket is there"));
            }
            match by_short_path(&path, |path| UnixStream::connect(path)) {
                Ok(_) => return Ok(None),
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                    fs::remove_file(&path)?;
                }
                Err(error) => return Err(error),
            }
        }
        let mask = umask(Mode::from_raw_mode(0o177));
        let listener = by_short_path(&path, |path| UnixListener::bind(path));
        umask(mask);
        let listener = listener?;
        Ok(Some(Self { listener, inode: path.symlink_metadata()?.ino(), path }))
    }

    pub fn is_in_place(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|found| found.ino() == self.inode)
    }
}

impl Drop for Bound {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// A socket's address holds only 104 bytes on macOS, so a longer path is reached through a
/// symlink to its folder that lasts for the one call.
fn by_short_path<T>(path: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return open(path) };
    if path.as_os_str().len() < 100 {
        return open(path);
    }
    let link = tempfile::Builder::new().make_in("/tmp", |link| symlink(folder, link))?;
    open(&link.path().join(name))
}
