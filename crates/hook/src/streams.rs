//! What Rust's start-up does for the standard streams, since the hook may run without it.

use std::os::fd::{AsRawFd, IntoRawFd};

use rustix::fs::{Mode, OFlags, open};

#[expect(unsafe_code, reason = "no safe interface ignores a signal")]
pub fn prepare() {
    // A file of ours would otherwise get the number of a closed stream, and what is written to it.
    while let Ok(null) = open("/dev/null", OFlags::RDWR, Mode::empty())
        && null.as_raw_fd() <= libc::STDERR_FILENO
    {
        let _ = null.into_raw_fd();
    }
    // A reader that has gone, be it the client or git, is then an error and not our end.
    // SAFETY: no handler is installed, and no other thread runs yet.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}
