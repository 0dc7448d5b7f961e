//! What a run would have found before some edits, also where those made or moved its settings.

use std::path::{Path, PathBuf};

use crate::place::text_of;
use crate::shadow::{Shadow, Undone};
use crate::{Report, Run, Toolbox, Unchecked};

impl Toolbox<'_> {
    /// The project itself is not touched.
    pub fn run_before(&self, run: &Run, undone: &Undone) -> Result<Report, Unchecked> {
        let is_new = |file: &&Path| undone.get(&self.name(file)) == Some(&None);
        let Some(settings) = run.settings.as_deref().filter(is_new) else {
            return self.run_in(run, Some(&Shadow::new(self.project, run, undone)?));
        };
        match self.moved_from(settings, undone) {
            Some(former) => self.run_unmoved(run, undone, former),
            None => self.run_set_up(run, undone),
        }
    }

    /// A file of the same name that the edits removed.
    fn moved_from(&self, settings: &Path, undone: &Undone) -> Option<PathBuf> {
        let text = text_of(settings);
        let all = undone.iter().map(|(file, before)| (self.project.root.join(file), before));
        all.filter(|(path, _)| path.file_name() == settings.file_name() && !path.exists())
            .max_by_key(|(_, before)| before.as_ref() == Some(&text))
            .map(|(path, _)| path)
    }

    fn run_unmoved(
        &self,
        run: &Run,
        undone: &Undone,
        settings: PathBuf,
    ) -> Result<Report, Unchecked> {
        let folder = settings.parent().unwrap_or(&self.project.root).to_owned();
        let former = Run { folder, settings: Some(settings), ..run.clone() };
        let shadow = Shadow::new(self.project, run, undone)?;
        shadow.move_back(&run.folder, &former.folder);
        let mut report = self.run_in(&former, Some(&shadow))?;
        // A message may name a module by its path.
        let [old, new] = [&former, run].map(|it| format!("{}/", self.name(&it.folder)));
        for finding in report.findings.iter_mut().filter(|_| old != "/") {
            finding.message = finding.message.replace(&old, new.trim_start_matches('/'));
        }
        Ok(report)
    }

    /// To set a checker up is not to cause what it finds, so the new settings stay.
    fn run_set_up(&self, run: &Run, undone: &Undone) -> Result<Report, Unchecked> {
        let stays = |file: &String| undone.get(file) == Some(&None) && run.is_set_up_by(file);
        let rest = undone.iter().filter(|(file, _)| !stays(file));
        let rest = rest.map(|(file, before)| (file.clone(), before.clone())).collect();
        let mut report = self.run_in(run, Some(&Shadow::new(self.project, run, &rest)?))?;
        report.findings.retain(|finding| !stays(&finding.file));
        Ok(report)
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.project.root).unwrap_or(path).to_string_lossy().into()
    }
}
