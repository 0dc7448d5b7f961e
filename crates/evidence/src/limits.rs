//! Keeps a write of ours from hanging or killing the hook that makes it.

use std::fs::{File, TryLockError};
use std::io;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};

/// Takes `file`'s `flock`, which closing it releases. It polls, because the system call has
/// no timeout and a holder that was suspended must not hold up every agent.
pub fn lock(file: &File, deadline: Instant) -> io::Result<()> {
    let mut pause = Duration::from_micros(50);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                return Err(io::Error::new(
                    io::ErrorKind::TimedOut,
                    "another process holds its lock",
                ));
            }
            Err(TryLockError::WouldBlock) => thread::sleep(pause),
        }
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
