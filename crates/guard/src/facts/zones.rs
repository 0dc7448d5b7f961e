//! Which part of the machine a path lies in.

use std::path::{Path, PathBuf};

use interlinked_model::text::is_listed;
use interlinked_project::FOLDER;

use super::Facts;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    /// The project, or one that is linked to it.
    Project,
    /// A temp folder, a client's own notes, or a device that stores nothing.
    Scratch,
    /// Our own files, and the settings that make clients run us.
    Guard,
    /// Inside a `.git`.
    Git,
    Disk,
    Outside,
}

/// From a project's root or the home.
const SETTINGS: &str = ".claude/settings.json .claude/settings.local.json .codex/hooks.json \
    .codex/config.toml .gemini/settings.json .cursor/hooks.json .github/hooks/hooks.json \
    .factory/hooks.json .windsurf/hooks.json .agents/hooks.json .opencode/plugins/interlinked.ts \
    .pi/extensions/interlinked.js .pi/agent/extensions/interlinked.js \
    opencode/plugins/interlinked.ts hooks/interlinked.json .factory/settings.json \
    .kimi-code/config.toml crush.json .codeium/windsurf/hooks.json .devin/hooks.json \
    .devin/hooks.v1.json .config/devin/config.json .gemini/config/hooks.json \
    .github/copilot/settings.json .github/copilot/settings.local.json .grok/disabled-hooks \
    .grok/rules/interlinked-identity.md .local/state/interlinked/user-hooks.json";
/// In the home. Claude Code's memory is in `projects/<name>/memory`.
const CLIENT_NOTES: &str = ".claude/plans .claude/todos .claude/tasks .claude/agent-memory .claude/tmp \
    .codex/memories .codex/plans .codex/tmp .cursor/plans .gemini/tmp .copilot/session-state \
    .factory/specs .gemini/antigravity/brain .grok/sessions .kimi-code/sessions \
    .local/share/opencode/plans";
const TEMP: &str =
    "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm";
const SYSTEM: &str = "/Applications /Library /System /Users /Volumes /bin /boot /dev /etc /home /lib /lib64 \
    /mnt /nix /opt /private /private/etc /private/var /proc /root /sbin /srv /sys /usr /usr/bin /usr/lib \
    /usr/local /usr/sbin /usr/share /var /var/lib";
const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper loop";

/// The places that paths are compared with, free of symlinks as those paths are.
pub struct Landmarks {
    home: Option<PathBuf>,
    temp: Option<PathBuf>,
    /// The top of the repository when the project is one package in it.
    top: PathBuf,
    guard: Vec<PathBuf>,
}

impl Facts<'_> {
    fn landmarks(&self) -> &Landmarks {
        self.landmarks.get_or_init(|| {
            let project = self.project;
            let home = project.env.home().map(|home| self.resolve(home));
            let top = project.repository.as_ref().map(|repository| &repository.top);
            let top =
                top.filter(|top| Some(*top) != home.as_ref()).unwrap_or(&project.root).clone();
            let programs = std::env::current_exe().into_iter();
            let programs = programs.flat_map(|own| {
                ["interlinked", "interlinked-hook"].map(|name| own.with_file_name(name))
            });
            let guard = [
                Some(project.config_dir.clone()),
                project.private_dir(),
                Some(self.config.data_dir.clone()),
            ];
            Landmarks {
                temp: project
                    .env
                    .get("TMPDIR")
                    .map(|dir| self.resolve(dir.as_ref()))
                    .filter(|dir| dir.parent().is_some()),
                guard: guard
                    .into_iter()
                    .flatten()
                    .filter(|dir| !top.starts_with(dir))
                    .chain(programs)
                    .collect(),
                home,
                top,
            }
        })
    }

    /// `path` must be resolved. The home and the project are never temp, wherever they live.
    pub fn zone(&self, path: &Path) -> Zone {
        let Landmarks { home, temp, top, guard } = self.landmarks();
        let has = |name: &str| path.iter().any(|component| component == name);
        let in_home = home.as_ref().and_then(|home| path.strip_prefix(home).ok());
        let in_project =
            [top].into_iter().chain(&self.config.linked_projects).any(|dir| path.starts_with(dir));
        let in_temp =
            TEMP.split(' ').map(Path::new).chain(temp.as_deref()).any(|dir| path.starts_with(dir));

        if guard.iter().any(|own| path.starts_with(own)) {
            Zone::Guard
        } else if in_temp && !in_project && in_home.is_none() || in_home.is_some_and(is_client_note)
        {
            Zone::Scratch
        } else if has(FOLDER) || self.settings().any(|file| file == path) || is_settings(path) {
            Zone::Guard
        } else if has(".git") {
            Zone::Git
        } else if in_project {
            Zone::Project
        } else if let Ok(device) = path.strip_prefix("/dev").map(Path::to_string_lossy) {
            let is_disk = DISKS.split(' ').any(|kind| device.starts_with(kind));
            if is_disk { Zone::Disk } else { Zone::Scratch }
        } else {
            Zone::Outside
        }
    }

    /// Where the settings files that exist as symlinks really are. Each costs the hook a `stat`,
    /// so only the project's files of Claude Code and Codex are followed.
    fn settings(&self) -> impl Iterator<Item = PathBuf> {
        self.settings_paths()
            .take(4)
            .filter(|file| file.is_symlink())
            .map(|file| self.resolve(&file))
    }

    fn settings_paths(&self) -> impl Iterator<Item = PathBuf> {
        let bases = [Some(&self.project.root), self.landmarks().home.as_ref()];
        bases.into_iter().flatten().flat_map(|base| SETTINGS.split(' ').map(|file| base.join(file)))
    }

    /// One of the guard's own files that exists below `dir`.
    pub fn guard_file_in(&self, dir: &Path) -> Option<PathBuf> {
        let own = self.landmarks().guard.iter().cloned();
        own.chain(self.settings_paths()).find(|file| file.starts_with(dir) && file.exists())
    }

    /// Whether deleting `dir` takes the home, the project's history or a system tree.
    pub fn is_vital(&self, dir: &Path) -> bool {
        let history = self.project.repository.as_ref().map(|repository| &repository.git_dir);
        [self.landmarks().home.as_ref(), history]
            .into_iter()
            .flatten()
            .any(|vital| vital.starts_with(dir))
            || self.is_top_of_system(dir)
    }

    /// Whether emptying `dir` wipes the home or the system.
    pub fn is_top_of_system(&self, dir: &Path) -> bool {
        dir.parent().is_none()
            || self.landmarks().home.as_deref() == Some(dir)
            || is_listed(SYSTEM, &dir.to_string_lossy())
    }

    /// Whether the project or the home lies below `dir`.
    pub fn encloses_work(&self, dir: &Path) -> bool {
        let Landmarks { home, top, .. } = self.landmarks();
        [Some(top), home.as_ref()]
            .into_iter()
            .flatten()
            .any(|work| work != dir && work.starts_with(dir))
    }
}

/// Whether a path on another machine is temporary, or a build's, going by its name.
pub fn is_remote_scratch(path: &str) -> bool {
    let below = |dir: &str| {
        path.strip_prefix(dir).is_some_and(|rest| rest.len() > 1 && rest.starts_with('/'))
    };
    !path.contains("..")
        && (TEMP.split(' ').any(below) || super::is_always_disposable(path.as_ref()))
}

fn is_settings(path: &Path) -> bool {
    SETTINGS.split(' ').any(|file| path.ends_with(file))
        || path.ends_with("claude-code/managed-settings.json")
        // `doctor --fix` turns this into configuration.
        || path.ends_with(".claude/interlinked-session.json")
        || path.ends_with("bin/interlinked")
        || path.ends_with("bin/interlinked-hook")
}

fn is_client_note(from_home: &Path) -> bool {
    CLIENT_NOTES.split(' ').any(|dir| from_home.starts_with(dir))
        || from_home.starts_with(".claude/projects")
            && from_home.iter().nth(3).is_some_and(|dir| dir == "memory")
}
