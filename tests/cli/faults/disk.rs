//! A world whose home is a file system of its own. It needs a mount namespace.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use interlinked_testkit::World;
use walkdir::{DirEntry, WalkDir};

use crate::support::world;

/// Where only our own files change.
const OURS: [&str; 6] = [
    ".interlinked",
    "shop/logs",
    ".local",
    ".git/interlinked",
    ".git/objects",
    ".git/refs/interlinked",
];
const PLENTY: Room = Room { blocks: 1 << 16, inodes: 1 << 16 };

/// The mode and the bytes of each file, by its path from the home.
pub type Files = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub struct Disk {
    pub world: World,
}

#[derive(Clone, Copy)]
pub struct Room {
    pub blocks: u64,
    pub inodes: u64,
}

impl Disk {
    /// Its first state is saved as `new`.
    pub fn new() -> Self {
        let disk = Self { world: world().with_unsaved_work() };
        disk.world.sh("rm .git/hooks/*.sample");
        disk.save("new");
        disk.world.sh("mount -t tmpfs tmpfs ~");
        disk
    }

    pub fn save(&self, name: &str) {
        self.outside(&format!("rm -rf {name} && cp -a home {name}"));
    }

    pub fn restore(&self, name: &str) {
        self.outside(&format!(
            "umount -l home && mount -t tmpfs -o mode=755 tmpfs home && cp -a {name}/. home"
        ));
    }

    pub fn used(&self) -> Room {
        let disk = rustix::fs::statvfs(&self.world.home).unwrap();
        Room { blocks: disk.f_blocks - disk.f_bfree, inodes: disk.f_files - disk.f_ffree }
    }

    pub fn with_blocks<T>(&self, blocks: u64, work: impl FnOnce() -> T) -> T {
        self.with_room(Room { blocks, ..PLENTY }, work)
    }

    /// Where a folder takes a block, as on ext4, a full disk also refuses new names.
    pub fn with_inodes<T>(&self, inodes: u64, work: impl FnOnce() -> T) -> T {
        self.with_room(Room { inodes, ..PLENTY }, work)
    }

    fn with_room<T>(&self, free: Room, work: impl FnOnce() -> T) -> T {
        let leave = |free: Room| {
            let used = self.used();
            let (blocks, inodes) = (used.blocks + free.blocks, used.inodes + free.inodes);
            self.outside(&format!("mount -o remount,nr_blocks={blocks},nr_inodes={inodes} home"));
        };
        leave(free);
        let result = work();
        leave(PLENTY);
        result
    }

    pub fn with_read_only<T>(&self, folder: &str, work: impl FnOnce() -> T) -> T {
        let folder = self.world.path(folder);
        self.outside(&format!("mount --bind -o ro {0} {0}", folder.display()));
        let result = work();
        self.outside(&format!("umount -l {}", folder.display()));
        result
    }

    /// All that is the person's: the home, the work tree, and git's own state.
    pub fn files(&self) -> Files {
        let is_theirs = |entry: &DirEntry| !OURS.iter().any(|ours| entry.path().ends_with(ours));
        let entries = WalkDir::new(&self.world.home).into_iter().filter_entry(is_theirs);
        let files = entries.map(Result::unwrap).filter(|entry| !entry.file_type().is_dir());
        let read = |path: &Path| {
            let name = path.strip_prefix(&self.world.home).unwrap().into();
            (name, (path.metadata().unwrap().mode(), fs::read(path).unwrap()))
        };
        files.map(|entry| read(entry.path())).collect()
    }

    fn outside(&self, line: &str) {
        let mut shell = self.world.command("/bin/sh");
        let run = shell.current_dir(&self.world.root).args(["-c", line]).output().unwrap();
        assert!(run.status.success(), "{line}: {}", String::from_utf8_lossy(&run.stderr));
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let mut umount = self.world.command("umount");
        let _ = umount.current_dir("/").arg("-l").arg(&self.world.home).status();
    }
}
