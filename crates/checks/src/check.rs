//! What a unit needs of a check, be it an outside checker or those that are built in.

use interlinked_checkers::{Report, Run, Toolbox, Unchecked, Undone};
use interlinked_model::Finding;

pub trait Check {
    fn id(&self) -> &str;
    /// Names its unit.
    fn name(&self) -> String;
    /// Those that call for it.
    fn files(&self) -> &[String];
    /// Whether `file` is of a kind that it checks, or is set up by.
    fn depends_on(&self, file: &str) -> bool;

    /// Whether a change to `file` may change what it finds, as that of a schema or of an included
    /// text does.
    fn may_read(&self, file: &str) -> bool {
        self.depends_on(file)
    }
    /// What it finds in the project, or with `undone`, would have found before those edits.
    /// `files` takes the place of its own.
    fn run(&self, files: Vec<String>, undone: Option<&Undone>) -> Result<Report, Unchecked>;
    /// Whether it looks no further once it has met this.
    fn stops_at(&self, finding: &Finding) -> bool;
    /// Whether it could not have seen `then` for as long as `first` was there.
    fn hides(&self, first: &Finding, then: &Finding) -> bool;
}

pub struct Outside<'a> {
    pub toolbox: &'a Toolbox<'a>,
    pub run: Run,
    /// Why no program may be started here, if none may.
    pub ban: Option<&'a str>,
}

impl Check for Outside<'_> {
    fn id(&self) -> &str {
        &self.run.check
    }

    fn name(&self) -> String {
        self.run.name()
    }

    fn files(&self) -> &[String] {
        &self.run.files
    }

    fn depends_on(&self, file: &str) -> bool {
        self.run.depends_on(file)
    }

    fn may_read(&self, file: &str) -> bool {
        self.run.may_build() || self.depends_on(file)
    }

    fn run(&self, files: Vec<String>, undone: Option<&Undone>) -> Result<Report, Unchecked> {
        let mut run = self.run.clone();
        run.files = files;
        match (self.ban, undone) {
            (Some(why), _) => Err(Unchecked::Refused(why.into())),
            (None, Some(undone)) => self.toolbox.run_before(&run, undone),
            (None, None) => self.toolbox.run(&run),
        }
    }

    fn stops_at(&self, finding: &Finding) -> bool {
        self.run.stops_at(finding)
    }

    fn hides(&self, first: &Finding, then: &Finding) -> bool {
        self.run.hides(first, then)
    }
}
