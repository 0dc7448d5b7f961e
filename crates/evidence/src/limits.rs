//! Keeps a write of ours from hanging or killing the hook that makes it.

use std::fs::{File, TryLockError};
use std::io;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};

/// Takes `file`'s `flock`, which closing it releases. It polls, because the system call has
/// no timeout and a holder that was suspended must not hold up every agent.
///
/// Polling keeps no queue, so on a busy machine one writer can lose to the others for long. It
/// therefore gives up only when the file has not grown for all of `patience`.
pub fn lock(file: &File, patience: Duration) -> io::Result<()> {
    let (mut pause, mut last_change) = (Duration::from_micros(50), None);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => {}
        }
        let length = file.metadata()?.len();
        match last_change.filter(|(known, _)| *known == length) {
            None => last_change = Some((length, Instant::now())),
            Some((_, at)) if at.elapsed() < patience => {}
            Some(_) => {
                let cause = "another process holds its lock";
                return Err(io::Error::new(io::ErrorKind::TimedOut, cause));
            }
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(4));
    }
}

/// Fails if a file may not grow to `length`. A write past `ulimit -f` would kill the hook
/// before it has answered.
pub fn check_size_limit(length: u64) -> io::Result<()> {
    match getrlimit(Resource::Fsize).current {
        Some(limit) if length > limit => Err(rustix::io::Errno::FBIG.into()),
        _ => Ok(()),
    }
}
