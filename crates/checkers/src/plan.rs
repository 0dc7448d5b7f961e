//! Which checkers some files call for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_config::QualityCheck;
use interlinked_model::{Finding, Severity};

use crate::place::Folders;
use crate::table::PLAIN;
use crate::{CHECKERS, Checker, Toolbox};

/// What shows where a project starts, to a checker that has no settings of its own.
const ROOT_MARKS: &str = "pyproject.toml setup.py setup.cfg";

/// One start of one checker.
#[derive(Debug, Clone)]
pub struct Run {
    /// The checker's id.
    pub check: String,
    /// Where it starts. Absolute.
    pub folder: PathBuf,
    /// The files that call for it, from the project's root. Some may be gone.
    pub files: Vec<String>,
    /// The file that sets it up, if one does. Absolute.
    pub(crate) settings: Option<PathBuf>,
    pub(crate) checker: &'static Checker,
    pub(crate) command: Option<String>,
    pub(crate) endings: Vec<String>,
    pub(crate) severity: Option<Severity>,
    pub(crate) timeout: Duration,
    pub(crate) search_path: Vec<PathBuf>,
}

/// A checker, with what the person has said of it.
pub(crate) struct Tool<'a> {
    pub id: &'a str,
    checker: &'static Checker,
    said: QualityCheck,
}

/// A tool that some file could be given to.
struct Candidate<'a> {
    tool: &'a Tool<'a>,
    mark: Option<PathBuf>,
    is_installed: bool,
}

impl Toolbox<'_> {
    /// The runs that `files` call for, in the table's order. They are given from the project's
    /// root. A run whose program is missing is among them if the project is set up for it, or if
    /// nothing else would check a file.
    pub fn plan(&self, files: &[String]) -> Vec<Run> {
        let tools = self.tools();
        let mut alike = BTreeMap::<_, Vec<String>>::new();
        for file in files.iter().filter(|file| !self.skip_paths.covers(file)) {
            let takers = (0..tools.len()).filter(|&at| tools[at].takes(file)).collect::<Vec<_>>();
            let folder = self.project.root.join(file).parent().map(Path::to_owned);
            alike.entry((folder.unwrap_or_default(), takers)).or_default().push(file.clone());
        }

        let mut runs = BTreeMap::<_, Run>::new();
        for ((folder, takers), files) in alike {
            let folders = Folders::up_from(&folder, self.project);
            let has_code = |tool: &Tool| files.iter().any(|file| tool.checks(file));
            let takers = takers.into_iter().map(|at| &tools[at]);
            for Candidate { tool, mark, .. } in self.choose(takers, &folders) {
                let mut found = (tool.checker.settings)(mark, &folders);
                if files.iter().all(|file| !tool.checks(file) && tool.checker.may_take_in(file)) {
                    found.retain(|settings| (tool.checker.more_files.1)(settings));
                }
                // A change to a file that might have set it up, and does not, is no call for it.
                let bare = (found.is_empty() && has_code(tool)).then_some(None);
                for settings in found.into_iter().map(Some).chain(bare) {
                    let run = self.new_run(tool, settings, &folders);
                    let place = tools.iter().position(|other| other.id == tool.id);
                    let run = runs.entry((place, run.name())).or_insert(run);
                    run.files.extend(files.iter().cloned());
                }
            }
        }
        runs.into_values().collect()
    }

    pub(crate) fn tools(&self) -> Vec<Tool<'_>> {
        let said = |id: &str| self.settings.get(id).cloned().unwrap_or_default();
        let known = CHECKERS.iter().map(|checker| (checker.id, checker));
        let is_own =
            |id: &&String| said(id).command.is_some() && CHECKERS.iter().all(|it| it.id != *id);
        let own = self.settings.keys().filter(is_own).map(|id| (id.as_str(), &PLAIN));
        let all = known.chain(own).map(|(id, checker)| Tool { id, checker, said: said(id) });
        all.collect()
    }

    fn choose<'t>(
        &self,
        takers: impl Iterator<Item = &'t Tool<'t>>,
        folders: &Folders,
    ) -> Vec<Candidate<'t>> {
        let search_path = folders.search_path(self.project);
        let candidate = |tool: &'t Tool| {
            let mark = folders.find(tool.checker.marks);
            let is_installed =
                tool.said.command.is_some() || tool.checker.find(&search_path).is_ok();
            let may_run = mark.is_some() || tool.checker.needs_no_mark || tool.is_chosen();
            may_run.then_some(Candidate { tool, mark, is_installed })
        };
        let mut all: Vec<_> = takers.filter_map(candidate).collect();

        let outranked: Vec<_> = (all.iter())
            .filter_map(|one| {
                let other =
                    all.iter().find(|it| Some(it.tool.id) == one.tool.checker.gives_way_to)?;
                Some(if one.rank() > other.rank() { other } else { one })
                    .filter(|it| !it.tool.is_chosen())
            })
            .map(|candidate| candidate.tool.id)
            .collect();
        all.retain(|one| !outranked.contains(&one.tool.id));
        let is_wanted =
            |one: &Candidate| one.mark.is_some() || one.tool.is_chosen() || one.is_installed;
        if all.iter().any(is_wanted) {
            all.retain(is_wanted);
        } else {
            all.truncate(1);
        }
        all
    }

    fn new_run(&self, tool: &Tool, settings: Option<PathBuf>, folders: &Folders) -> Run {
        let is_own = tool.checker.id.is_empty();
        let mark = settings.clone().or_else(|| folders.find(ROOT_MARKS).filter(|_| !is_own));
        let folder = mark.as_deref().and_then(Path::parent).unwrap_or(&self.project.root);
        Run {
            check: tool.id.into(),
            folder: folder.into(),
            files: Vec::new(),
            search_path: Folders::up_from(folder, self.project).search_path(self.project),
            settings,
            checker: tool.checker,
            command: tool.said.command.clone(),
            endings: tool.endings().map(Into::into).collect(),
            severity: tool.said.severity,
            timeout: tool.said.timeout().unwrap_or(self.budget),
        }
    }
}

impl Tool<'_> {
    fn endings(&self) -> impl Iterator<Item = &str> {
        let said = self.said.file_types.as_ref();
        let usual = self.checker.files.split_whitespace().filter(move |_| said.is_none());
        said.into_iter().flatten().map(|ending| ending.trim_start_matches('*')).chain(usual)
    }

    fn checks(&self, file: &str) -> bool {
        self.endings().any(|ending| file.ends_with(ending))
    }

    /// Whether a change to `file` may call for it.
    fn takes(&self, file: &str) -> bool {
        let is_manifest = || self.checker.is_heavy && self.checker.is_setting(file);
        self.said.enabled != Some(false)
            && (self.checks(file) || self.checker.may_take_in(file) || is_manifest())
    }

    fn is_chosen(&self) -> bool {
        self.said.enabled == Some(true) || self.said.command.is_some()
    }
}

impl Candidate<'_> {
    fn rank(&self) -> (bool, bool, bool) {
        (self.tool.is_chosen(), self.mark.is_some(), self.is_installed)
    }
}

impl Run {
    /// The same for each run of this checker on this project, whatever its files.
    pub fn name(&self) -> String {
        format!("{} {}", self.check, self.settings.as_ref().unwrap_or(&self.folder).display())
    }

    /// Whether it checks a whole project.
    pub fn is_heavy(&self) -> bool {
        self.checker.is_heavy
    }

    /// Whether `file` is of a kind that it checks, and not one that only sets it up.
    pub fn checks(&self, file: &str) -> bool {
        self.endings.iter().any(|ending| file.ends_with(ending))
    }

    /// Whether `file`, wherever it lies, is of a kind that it checks or is set up by.
    pub fn depends_on(&self, file: &str) -> bool {
        self.checks(file) || self.checker.may_take_in(file) || self.is_set_up_by(file)
    }

    pub(crate) fn is_set_up_by(&self, file: &str) -> bool {
        let is_manifest = [".toml", ".json", ".yaml", ".mod"].iter().any(|end| file.ends_with(end));
        self.checker.is_setting(file) || self.checker.is_heavy && is_manifest
    }

    /// Whether it may read all of the project, take long over that, and write to it.
    pub fn may_build(&self) -> bool {
        self.checker.is_heavy || self.command.is_some()
    }

    /// Whether the checker looks no further once it has met this, as with most syntax errors.
    pub fn stops_at(&self, finding: &Finding) -> bool {
        (self.checker.stops_at)(finding)
    }

    /// Whether the checker could not have seen `then` for as long as `first` was there.
    pub fn hides(&self, first: &Finding, then: &Finding) -> bool {
        let is_in_reach = self.checker.is_heavy || first.file == then.file;
        is_in_reach && (self.stops_at(first) || (self.checker.hides)(first, then))
    }
}
