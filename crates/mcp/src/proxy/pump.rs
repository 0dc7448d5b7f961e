//! Copies bytes in one direction.

use std::fs::File;
use std::os::fd::BorrowedFd;

use jiff::Timestamp;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{self, Errno, retry_on_intr};

use super::lines::Lines;
use super::{Happening, Report, Side};

const CHUNK: usize = 64 << 10;

/// Copies until either end closes, and reports each line of `side`. Once `ending` closes, it
/// copies only what is already waiting, since a process that the server left behind may hold
/// `from` open for ever.
pub(super) fn copy(
    from: BorrowedFd,
    to: BorrowedFd,
    mut ending: Option<BorrowedFd>,
    side: Side,
    report: &Report,
) {
    let tell = |line| drop(report.send((Timestamp::now(), Happening::Said(side, line))));
    let mut lines = Lines::default();
    let mut buffer = vec![0; CHUNK];
    let mut left = u64::MAX;
    while left > 0 {
        if has_ended(from, ending) {
            (ending, left) = (None, io::ioctl_fionread(from).unwrap_or(0));
            continue;
        }
        let chunk = match io::read(from, &mut buffer[..]) {
            Err(Errno::INTR | Errno::AGAIN) => continue,
            Ok(0) | Err(_) => break,
            Ok(count) => &buffer[..count],
        };
        left = left.saturating_sub(chunk.len() as u64);
        // Reported first, so that a request is on record before its answer can be.
        lines.feed(chunk, tell);
        if write_all(to, chunk).is_err() {
            break;
        }
    }
    lines.finish(tell);
}

/// Waits until `from` can be read, or `ending` has closed.
fn has_ended(from: BorrowedFd, ending: Option<BorrowedFd>) -> bool {
    let watch = |fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
    let mut watched: Vec<_> = [from].into_iter().chain(ending).map(watch).collect();
    let _ = retry_on_intr(|| poll(&mut watched, None));
    watched.get(1).is_some_and(|ending| !ending.revents().is_empty())
}

/// Also waits on a descriptor that the client has made non-blocking.
fn write_all(to: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match retry_on_intr(|| io::write(to, bytes)) {
            Err(Errno::AGAIN) => drop(poll(&mut [PollFd::new(&to, PollFlags::OUT)], None)),
            written => bytes = &bytes[written?..],
        }
    }
    Ok(())
}

/// Closes one of our standard streams, so that the client learns that the server closed its own.
pub(super) fn close(replace: fn(File) -> io::Result<()>) {
    if let Ok(nothing) = File::options().read(true).write(true).open("/dev/null") {
        let _ = replace(nothing);
    }
}
