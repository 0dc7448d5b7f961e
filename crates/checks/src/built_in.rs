//! The built-in checks, as one [`Check`].

use std::collections::BTreeMap;

use interlinked_checkers::{Report, Unchecked, Undone};
use interlinked_config::{Config, QualityCheck};
use interlinked_feedback::{Spool, changed_at};
use interlinked_model::Finding;
use interlinked_project::{Project, files};
use interlinked_source::{CHECKS, Fingerprints, Source, handles, repeated};
use interlinked_verify::{Scope, each_source};
use jiff::Timestamp;

use crate::check::Check;

pub const ID: &str = "built_in";
pub const SYNTAX_ERROR: &str = "syntax_error";
const REPEATED: &str = "repeated_implementation";

/// Each file's, and when that was last changed.
type Cache = BTreeMap<String, (Option<Timestamp>, Fingerprints)>;

pub struct BuiltIn<'a> {
    project: &'a Project,
    config: &'a Config,
    spool: &'a Spool,
    settings: BTreeMap<String, QualityCheck>,
    files: Vec<String>,
}

impl<'a> BuiltIn<'a> {
    /// `None` when none of `files` calls for it.
    pub fn new(
        project: &'a Project,
        config: &'a Config,
        spool: &'a Spool,
        files: &[String],
    ) -> Option<Self> {
        let files: Vec<_> = files.iter().filter(|file| handles(file)).cloned().collect();
        (!files.is_empty()).then(|| Self {
            project,
            config,
            spool,
            settings: config.quality_checks(),
            files,
        })
    }

    fn is_on(&self, id: &str) -> bool {
        let is_default = || CHECKS.iter().any(|check| check.id == id && check.is_default);
        self.settings.get(id).and_then(|said| said.enabled).unwrap_or_else(is_default)
    }

    fn parse(&self, file: &str, undone: Option<&Undone>) -> Option<Source> {
        if let Some(before) = undone.and_then(|undone| undone.get(file)) {
            return Source::parse(file, before.as_ref()?);
        }
        let bytes = files::read_optional(&self.project.root.join(file)).ok()??;
        Source::parse(file, &String::from_utf8_lossy(&bytes))
    }

    /// Functions in `own` that have a twin anywhere in the project.
    fn twins(&self, own: &BTreeMap<&str, Fingerprints>) -> Result<Vec<Finding>, Unchecked> {
        if !self.is_on(REPEATED) || own.values().all(|prints| *prints == Fingerprints::default()) {
            return Ok(Vec::new());
        }
        let cache = self.whole_project()?;
        let others = cache.iter().map(|(file, (_, prints))| (file.as_str(), prints));
        let all: BTreeMap<_, _> = others.chain(own.iter().map(|(file, it)| (*file, it))).collect();
        let twins = repeated(&Vec::from_iter(all)).into_iter();
        Ok(twins.filter(|finding| own.contains_key(&*finding.file)).collect())
    }

    fn whole_project(&self) -> Result<Cache, Unchecked> {
        let name = format!("fingerprints-v{}.json", Fingerprints::VERSION);
        let scope =
            Scope::of(self.project, self.config).map_err(|it| Unchecked::Failed(it.to_string()))?;
        let time = |file: &str| changed_at(&self.project.root.join(file));
        let mut cache: Cache = self.spool.load(&name).unwrap_or_default();
        cache.retain(|file, (at, _)| scope.all.contains(file) && *at == time(file));
        let stale: Vec<_> = scope.all.iter().filter(|file| !cache.contains_key(*file)).collect();
        let take = |file: &str, source: &Source| (file.into(), (time(file), source.fingerprints()));
        let (read, _) = each_source(&self.project.root, stale, take);
        if !read.is_empty() {
            cache.extend(read);
            self.spool.save(&name, &cache)?;
        }
        Ok(cache)
    }
}

impl Check for BuiltIn<'_> {
    fn id(&self) -> &str {
        ID
    }

    fn name(&self) -> String {
        ID.into()
    }

    fn files(&self) -> &[String] {
        &self.files
    }

    fn depends_on(&self, file: &str) -> bool {
        handles(file)
    }

    fn run(&self, files: Vec<String>, undone: Option<&Undone>) -> Result<Report, Unchecked> {
        let (mut report, mut prints) = (Report::default(), BTreeMap::new());
        for file in files.iter().filter(|file| handles(file)) {
            let source = self.parse(file, undone);
            report.unreached.extend(source.as_ref().and_then(Source::limit).map(|_| file.clone()));
            report.findings.extend(source.iter().flat_map(Source::findings));
            prints.insert(file.as_str(), source.map(|it| it.fingerprints()).unwrap_or_default());
        }
        report.findings.retain(|finding| self.is_on(&finding.check));
        report.findings.extend(self.twins(&prints)?);
        for finding in &mut report.findings {
            let said = self.settings.get(&finding.check).and_then(|said| said.severity);
            finding.severity = said.unwrap_or(finding.severity);
        }
        Ok(report)
    }

    fn stops_at(&self, _: &Finding) -> bool {
        false
    }

    fn hides(&self, first: &Finding, then: &Finding) -> bool {
        first.check == SYNTAX_ERROR && then.check != SYNTAX_ERROR && first.file == then.file
    }
}
