//! Making a run, and putting what it found in the project's terms.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::Command;

use interlinked_model::Finding;
use interlinked_model::path::tidy;
use interlinked_model::text::{sha256_hex, shorten};

use crate::adjust::Site;
use crate::litter::Litter;
use crate::read::{self, Found, Reading};
use crate::shadow::Shadow;
use crate::table::OFFLINE;
use crate::{Report, Run, Toolbox, Unchecked, process};

/// Well within what a command line holds.
const FILES_AT_ONCE: usize = 200;
const MAX_MESSAGE: usize = 400;

impl Toolbox<'_> {
    pub fn run(&self, run: &Run) -> Result<Report, Unchecked> {
        self.run_in(run, None)
    }

    pub(crate) fn run_in(&self, run: &Run, shadow: Option<&Shadow>) -> Result<Report, Unchecked> {
        let there = |path: &Path| shadow.map_or_else(|| path.into(), |shadow| shadow.twin(path));
        let (root, folder) = (there(&self.project.root), there(&run.folder));
        let program = match run.command {
            Some(_) => "/bin/sh".into(),
            None => run.checker.find(&run.search_path)?,
        };
        let name_there = |file: &String| {
            let path = Some(root.join(file)).filter(|path| run.checks(file) && path.is_file())?;
            Some(path.strip_prefix(&folder).map_or(path.clone(), |it| Path::new(".").join(it)))
        };
        let files: Vec<_> = run.files.iter().filter_map(name_there).collect();

        let home = self.project.private_dir().ok_or(Unchecked::Failed("HOME is not set".into()))?;
        let kept = home.join("checkers-v1").join(&sha256_hex(run.name().as_bytes())[..16]);
        let cache = shadow.map_or_else(|| kept.clone(), Shadow::scratch);
        for folder in [&home, &cache] {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        }
        let take_turn = || process::take_turn(&home.join("checkers.lock"), run.timeout);
        let _turn = run.may_build().then(take_turn).transpose()?;

        let is_copy = shadow.is_some();
        let _litter =
            run.checker.lock_file.map(|lock| Litter::expect(lock, &folder, &kept, is_copy));
        let site =
            Site { run, folder: &folder, files: &files, cache: &cache, is_copy, is_narrow: false };
        let (reading, is_whole) = self.gather(&program, site)?;
        let places =
            Places { toolbox: self, root: &root, folder: &folder, top: &there(self.project.top()) };
        Ok(Report { is_whole, ..places.report(run, reading) })
    }

    /// What all the starts that a run takes have found, and whether that is of the whole project.
    fn gather(&self, program: &Path, mut site: Site) -> Result<(Reading, bool), Unchecked> {
        if site.run.checker.is_heavy {
            match self.start(program, &site)? {
                Reading { is_too_wide: true, .. } => site.is_narrow = true,
                reading => return Ok((reading, true)),
            }
        }
        let mut all = Reading::default();
        let mut pending: Vec<_> = site.files.chunks(FILES_AT_ONCE).collect();
        while let Some(files) = pending.pop() {
            let reading = self.start(program, &Site { files, ..site })?;
            match (reading.failure, files) {
                (None, _) => all.found.extend(reading.found),
                (Some(why), _) if site.run.command.is_none() => return Err(Unchecked::Failed(why)),
                // A person's own command may say no more than that it objects.
                (Some(why), [file]) => all.found.push(Found::at_top_of(file, why)),
                (Some(_), _) => pending.extend(files.chunks(1)),
            }
        }
        Ok((all, false))
    }

    fn start(&self, program: &Path, site: &Site) -> Result<Reading, Unchecked> {
        let Run { checker, .. } = site.run;
        let mut command = Command::new(program);
        let search_path = std::env::join_paths(&site.run.search_path).unwrap_or_default();
        command.current_dir(site.folder).envs(self.project.env.iter()).envs(OFFLINE);
        command.env("PATH", search_path).env("PWD", site.folder);
        match &site.run.command {
            Some(line) if checker.is_heavy || line.contains("$@") => {
                command.args(["-c", line, "sh"]).args(site.files.iter().take(FILES_AT_ONCE));
            }
            Some(line) => {
                command.args(["-c", &format!("{line} \"$@\""), "sh"]).args(site.files);
            }
            None => (checker.adjust)(site, command.args(checker.arguments.split_whitespace())),
        }
        let output = process::output(&mut command, site.run.timeout)?;
        if matches!(output.status, None | Some(126 | 127)) {
            return Err(Unchecked::Failed(output.complaint()));
        }
        let reading =
            if site.run.command.is_some() { read::any_tool } else { checker.read }(&output);
        match &reading.failure {
            Some(why) if checker.is_heavy && !reading.is_too_wide => {
                Err(Unchecked::Failed(why.clone()))
            }
            _ => Ok(reading),
        }
    }
}

/// Where a run took place.
struct Places<'a> {
    toolbox: &'a Toolbox<'a>,
    top: &'a Path,
    root: &'a Path,
    folder: &'a Path,
}

impl Places<'_> {
    fn report(&self, run: &Run, reading: Reading) -> Report {
        let finding = |found: Found| {
            let settings = run.settings.as_deref().and_then(Path::file_name).map(Path::new);
            let file = self.name(found.path.as_deref().or(settings)?)?;
            let words: Vec<_> = found.message.split_whitespace().collect();
            let message = words.join(" ").replace(&format!("{}/", self.top.display()), "");
            Some(Finding {
                check: run.check.clone(),
                code: found.code,
                severity: run.severity.unwrap_or(found.severity),
                line: found.line.max(1),
                column: found.column.max(1),
                message: shorten(&message, MAX_MESSAGE).into(),
                group: None,
                file: Some(file).filter(|file| !self.toolbox.skip_paths.covers(file))?,
            })
        };
        let mut findings: Vec<_> = reading.found.into_iter().filter_map(finding).collect();
        findings.sort_by_cached_key(|it| (it.file.clone(), it.line, it.column, it.message.clone()));
        findings.dedup();

        let is_unreached = |file: &&String| {
            let path = self.root.join(file);
            run.checks(file)
                && path.exists()
                && reading.reach.as_ref().is_some_and(|it| !it.has(&path, self.folder))
        };
        let unreached = run.files.iter().filter(is_unreached).cloned().collect();
        Report { findings, unreached, is_whole: false }
    }

    /// From the project's root. A checker that follows a link out of a copy names the original.
    fn name(&self, printed: &Path) -> Option<String> {
        let path = tidy(&self.folder.join(printed));
        let inside = path.strip_prefix(self.root).or(path.strip_prefix(&self.toolbox.project.root));
        Some(inside.ok()?.to_string_lossy().into())
    }
}
