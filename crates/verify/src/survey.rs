//! One run of the checks over a scope.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use interlinked_checkers::{Report, Run, Toolbox};
use interlinked_config::{Config, Severity as Trouble};
use interlinked_model::{Finding, Severity};
use interlinked_project::Project;
use interlinked_source::{Suppressions, handles};

use crate::{Choice, Exemptions, Gap, Scope, each_source, sources};

/// Nobody waits on a hook here, and in CI a compiler starts cold.
const BUDGET: Duration = Duration::from_secs(600);
const REPEATED: &str = "repeated_implementation";

#[derive(Debug, Default)]
pub struct Survey {
    /// Sorted by place.
    pub findings: Vec<Finding>,
    pub suppressed: usize,
    pub gaps: Vec<Gap>,
    /// The checks that ran, in whole or in part.
    pub checks: BTreeSet<String>,
    /// The files that some check looked at.
    pub files: BTreeSet<String>,
    /// By checker, the files that one of its runs got to.
    reached: BTreeMap<String, BTreeSet<String>>,
    /// A checker, and a file that one of its runs left out.
    unreached: BTreeSet<(String, String)>,
    built_in: Vec<&'static str>,
    runs: Vec<Run>,
}

impl Survey {
    pub fn take(
        project: &Project,
        config: &Config,
        scope: &Scope,
        choice: &Choice,
        exemptions: &Exemptions,
    ) -> Self {
        let mut survey = Self::default();
        survey.note_settings(config);
        survey.run_built_in(project, config, scope, choice);
        survey.run_checkers(project, config, scope, choice);
        survey.note_idle(scope, choice);
        survey.findings.retain(|finding| scope.admits(finding));
        survey
            .findings
            .sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        survey.suppress(project, exemptions);
        survey
    }

    /// By checker, the files that the project's own settings keep from it.
    pub fn left_out(&self) -> BTreeMap<&str, Vec<&String>> {
        let mut left_out = BTreeMap::<_, Vec<_>>::new();
        for (check, file) in self.unreached.iter().filter(|it| !self.has_reached(&it.0, &it.1)) {
            left_out.entry(check.as_str()).or_default().push(file);
        }
        left_out
    }

    /// Whether `finding` would have been found, were it still there. The `new` findings may have
    /// kept a checker from getting to it.
    pub(crate) fn would_show(&self, finding: &Finding, new: &[Finding], is_gone: bool) -> bool {
        let Finding { check, file, .. } = finding;
        let is_built_in = self.built_in.contains(&check.as_str());
        // A twin may be in any file.
        let is_near = |other: &str| other == file || check == REPEATED;
        let is_blind = self.gaps.iter().any(|gap| match &gap.check {
            Some(failed) => failed == check,
            None => {
                is_built_in
                    && gap.path.as_deref().is_none_or(|it| is_near(it) || file.starts_with(it))
            }
        });
        if is_blind || is_gone {
            return !is_blind;
        }
        if is_built_in {
            let breaks = |it: &Finding| it.check == "syntax_error" && is_near(&it.file);
            return self.files.contains(file) && !new.iter().any(breaks);
        }
        let runs = || self.runs.iter().filter(|run| run.check == *check);
        let hides = |run: &Run| new.iter().any(|it| it.check == *check && run.hides(it, finding));
        // A checker also finds fault with its settings, which are not among its files.
        (self.has_reached(check, file) || runs().any(|run| !run.checks(file))) && !runs().any(hides)
    }

    pub(crate) fn has_failed(&self, check: &str) -> bool {
        self.gaps.iter().any(|gap| gap.check.as_deref() == Some(check))
    }

    fn has_reached(&self, check: &str, file: &str) -> bool {
        self.reached.get(check).is_some_and(|files| files.contains(file))
    }

    /// A check that someone set up, and that does not run, has not passed.
    fn note_settings(&mut self, config: &Config) {
        for problem in &config.problems {
            let is_lost = match problem.severity {
                Trouble::Broken => problem.source.contains("guard-rules"),
                Trouble::Invalid | Trouble::Untrusted => problem.key.starts_with("quality_checks"),
                Trouble::Unknown | Trouble::Unsupported => false,
            };
            self.gaps.extend(is_lost.then(|| Gap::of("quality_checks", None, problem)));
        }
    }

    fn run_built_in(&mut self, project: &Project, config: &Config, scope: &Scope, choice: &Choice) {
        let settings = config.quality_checks();
        self.built_in = choice.built_in(&settings);
        self.gaps.extend(scope.unlisted.iter().map(Gap::from));
        if self.built_in.is_empty() || !scope.chosen.iter().any(|file| handles(file)) {
            return;
        }
        let seeks_twins = self.built_in.contains(&REPEATED);
        let files = if seeks_twins { &scope.all } else { &scope.chosen };
        let (read, unread) = each_source(&project.root, files, |file, source| {
            let findings = scope.chosen.contains(file).then(|| source.findings());
            (file, findings, seeks_twins.then(|| source.fingerprints()))
        });
        self.gaps.extend(unread.iter().filter(|it| scope.chosen.contains(&it.file)).map(Gap::from));

        let prints = read.iter().filter_map(|(file, _, prints)| Some((*file, prints.as_ref()?)));
        let mut found = interlinked_source::repeated(&prints.collect::<Vec<_>>());
        for (file, findings, _) in read {
            self.files.extend(findings.is_some().then(|| file.to_owned()));
            found.extend(findings.into_iter().flatten());
        }
        for finding in found.into_iter().filter(|it| self.built_in.contains(&it.check.as_str())) {
            let said = settings.get(&finding.check).and_then(|it| it.severity);
            self.findings.push(Finding { severity: said.unwrap_or(finding.severity), ..finding });
        }
        self.checks.extend(self.built_in.iter().map(|id| (*id).to_owned()));
    }

    fn run_checkers(&mut self, project: &Project, config: &Config, scope: &Scope, choice: &Choice) {
        let toolbox = Toolbox::new(project, config).with_budget(BUDGET);
        let files: Vec<_> = scope.chosen.iter().chain(&scope.gone).cloned().collect();
        for run in toolbox.plan(&files).into_iter().filter(|run| choice.admits(&run.check)) {
            let folder = (run.folder != project.root).then(|| project.display(&run.folder));
            match toolbox.run(&run) {
                Ok(report) => self.add_report(run, folder, report),
                Err(unchecked) => self.gaps.push(Gap::of(&run.check, folder, unchecked)),
            }
        }
    }

    fn add_report(&mut self, run: Run, folder: Option<String>, report: Report) {
        let Report { findings, unreached, is_whole } = report;
        // Were that finding held back or suppressed, all that it hides would pass for clean.
        let keeps_out = |first: &Finding, file: &String| {
            let then = Finding { file: file.clone(), severity: Severity::Error, ..first.clone() };
            run.hides(first, &then)
        };
        let is_obstacle = |it: &&Finding| {
            is_whole && run.stops_at(it) || unreached.iter().any(|file| keeps_out(it, file))
        };
        let missed: BTreeSet<_> = unreached.iter().collect();
        let reached = run.files.iter().filter(|it| run.checks(it) && !missed.contains(it));
        self.files.extend(reached.clone().cloned());
        self.reached.entry(run.check.clone()).or_default().extend(reached.cloned());
        if let Some(Finding { file, line, .. }) = findings.iter().find(is_obstacle) {
            let reason = format!("it could not get past the error at {file}:{line}");
            self.gaps.push(Gap::of(&run.check, folder, reason));
        } else {
            self.unreached.extend(unreached.into_iter().map(|file| (run.check.clone(), file)));
        }
        // Two runs of one checker, as for two tsconfigs, may share files.
        let is_news = |finding: &Finding| !self.findings.contains(finding);
        let is_first = self.checks.insert(run.check.clone());
        let news: Vec<_> = findings.into_iter().filter(|it| is_first || is_news(it)).collect();
        self.findings.extend(news);
        self.runs.push(run);
    }

    /// To have checked nothing is a pass only if nothing that we check has changed.
    fn note_idle(&mut self, scope: &Scope, choice: &Choice) {
        if scope.is_changes {
            return;
        }

        let idle =
            choice.only.iter().filter(|id| !self.checks.contains(*id) && !self.has_failed(id));
        let reason = "no file here calls for it, or `quality_checks` has it off";
        let idle: Vec<_> = idle.map(|id| Gap::of(id, None, reason)).collect();
        self.gaps.extend(idle);
        if self.files.is_empty() && self.gaps.is_empty() {
            let path = scope.path.to_str().filter(|path| !path.is_empty()).map(Into::into);
            let reason = "no check applies to any file, outside those ignored and in `skip_paths`";
            self.gaps.push(Gap { check: None, path, reason: reason.into() });
        }
    }

    fn suppress(&mut self, project: &Project, exemptions: &Exemptions) {
        let all = std::mem::take(&mut self.findings);
        for findings in all.chunk_by(|a, b| a.file == b.file) {
            let text = sources::read(&project.root, &findings[0].file).unwrap_or_default();
            let comments = Suppressions::of(&text);
            let stands =
                |it: &&Finding| !comments.cover(&it.check, it.line) && !exemptions.cover(it);
            self.findings.extend(findings.iter().filter(stands).cloned());
        }
        self.suppressed = all.len() - self.findings.len();
    }
}
