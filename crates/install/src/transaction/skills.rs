//! Keeps the copies of our skills in step with the clients in the manifest.

use interlinked_project::files::resolve;

use super::Transaction;
use crate::Error;
use crate::skills::{self, FOLDERS, SKILLS, State};

impl Transaction<'_> {
    /// Also writes the skills. They are personal at every scope, since they describe the commands
    /// of this person's release.
    pub fn include_skills(&mut self) {
        self.wants_skills = true;
    }

    /// The folders that get the skills, from the project's root.
    pub fn skill_folders(&self) -> Vec<&'static str> {
        let is_read =
            |folder: &&str| self.recorded().into_iter().any(|c| skills::folder(c) == *folder);
        FOLDERS.into_iter().filter(|folder| self.wants_skills && is_read(folder)).collect()
    }

    /// Whatever the transaction is for, copies go with the last client that reads them.
    pub(super) fn stage_skills(&mut self) -> Result<(), Error> {
        let project = self.places.project;
        // One of the folders is often a link to the other.
        let real = |folder: &str| resolve(&project.root.join(folder));
        let read: Vec<_> = self.recorded().into_iter().map(skills::folder).map(real).collect();
        for folder in FOLDERS {
            let is_read = read.contains(&real(folder));
            for skill in &SKILLS {
                let path = skill.path(project, folder);
                match skill.state(project, folder) {
                    State::Theirs if is_read || !self.originals.knows(&path) => {}
                    State::Theirs => {
                        self.originals.forget(&path, &mut self.stage);
                        self.set_personal(&path, false)?;
                    }
                    _ if is_read && self.wants_skills => {
                        self.edit(&path, None, skills::stamped(skill.text).into())?;
                        self.set_personal(&path, true)?;
                    }
                    _ if is_read => {}
                    _ => {
                        self.restore(&path, None)?;
                        self.set_personal(&path, false)?;
                    }
                }
            }
        }
        Ok(())
    }
}
