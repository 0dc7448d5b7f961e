//! What stands in the way of a file of ours. Nothing here writes.

use std::io;
use std::path::Path;

use interlinked_project::files;
use interlinked_project::git::Repository;
use rustix::fs::Access;
use rustix::io::Errno;

/// Fails as a write to `path` would, which need not exist yet. It finds the cause that SQLite
/// or another process keeps to itself.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let nearest = path.ancestors().find(|path| path.symlink_metadata().is_ok());
    let nearest = nearest.unwrap_or(Path::new("."));
    if nearest != path && !nearest.is_dir() {
        return Err(Errno::NOTDIR.into());
    }
    rustix::fs::access(nearest, Access::READ_OK | Access::WRITE_OK)?;
    let disk = rustix::fs::statvfs(nearest)?;
    let lacks_blocks = disk.f_blocks > 0 && disk.f_bavail == 0;
    let lacks_inodes = disk.f_files > 0 && disk.f_favail == 0;
    if lacks_blocks || lacks_inodes { Err(Errno::NOSPC.into()) } else { Ok(()) }
}

/// Whether git tracks the file, or the symlink, at `path`.
pub fn is_tracked(path: &Path) -> bool {
    let Some((folder, name)) = path.parent().zip(path.file_name()) else { return false };
    let path = files::resolve(folder).join(name);
    Repository::containing(&path).is_some_and(|repository| {
        let name = path.strip_prefix(&repository.top).unwrap_or(&path);
        repository.tracks_any(&[name]).unwrap_or(false)
    })
}
