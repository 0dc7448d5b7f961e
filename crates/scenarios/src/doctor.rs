//! What would keep a policy from working, found without running any of it.

use std::fmt;
use std::path::Path;

use interlinked_model::text::is_listed;
use interlinked_obligations::{self as obligations, Book, Standing};
use interlinked_project::Project;
use interlinked_project::files::is_program;
use interlinked_project::json::is_remark;
use interlinked_shell::simple_commands;
use serde::Serialize;

use crate::{Case, Mode, Package, Policy, Tree};

const BUILT_IN: &str = ": . [ echo exec exit export false kill printf read set test trap true wait";

#[derive(Debug, Serialize)]
pub struct Check {
    pub id: &'static str,
    pub status: Outcome,
    pub details: Vec<String>,
    /// `not-evaluated` when it depends on `prerequisites` that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    prerequisites: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Warn,
    Fail,
}

type Remark = (Outcome, String);

pub fn doctor(
    project: &Project,
    policy: &Policy,
    tree: &Tree,
    book: &Result<Book, obligations::Error>,
) -> Vec<Check> {
    let packages = || policy.projects.iter();
    let damage = book.as_ref().err().map(|it| (Outcome::Fail, format!("{it}; {}", it.next_step())));
    let receipts = match book {
        Ok(book) => check("receipts", policy.cases().filter_map(|it| receipt(it, tree, book))),
        Err(_) => Check {
            evaluation: Some("not-evaluated"),
            prerequisites: &["ledger"],
            ..check("receipts", [(Outcome::Warn, "not evaluated without the ledger".into())])
        },
    };
    vec![
        check("policy", unknown_keys(policy)),
        check("toolchain", packages().flat_map(|package| toolchain(project, package))),
        check("mapping", packages().flat_map(|package| mapping(package, tree))),
        check("ledger", damage),
        receipts,
    ]
}

fn check(id: &'static str, remarks: impl IntoIterator<Item = Remark>) -> Check {
    let (outcomes, details): (Vec<_>, _) = remarks.into_iter().unzip();
    let status = outcomes.into_iter().max().unwrap_or(Outcome::Pass);
    Check { id, status, details, evaluation: None, prerequisites: &[] }
}

fn unknown_keys(policy: &Policy) -> Vec<Remark> {
    let places = [("the policy".to_owned(), &policy.unknown)].into_iter();
    let places = places.chain(policy.projects.iter().map(|it| (it.id.clone(), &it.unknown)));
    let mut remarks = Vec::new();
    for (place, keys) in places.chain(policy.cases().map(|it| (it.name(), &it.scenario.unknown))) {
        let keys = keys.keys().filter(|key| !is_remark(key));
        remarks.extend(keys.map(|key| (Outcome::Warn, format!("{place}: `{key}` is ignored"))));
    }
    remarks
}

fn toolchain(project: &Project, package: &Package) -> Vec<Remark> {
    let folder = project.root.join(&package.root);
    if !folder.is_dir() {
        return vec![(
            Outcome::Fail,
            format!("{}: there is no folder {}", package.id, package.root),
        )];
    }
    let absent = package.shared.iter().filter(|shared| !folder.join(shared).exists());
    let mut remarks: Vec<_> = absent
        .map(|it| (Outcome::Fail, format!("{}: {it} is shared, and absent", package.id)))
        .collect();
    // What a scenario starts may be made by the preparation, which gets no such benefit of doubt.
    let commands = package.scenarios.iter().map(|it| (&it.command, !package.prepare.is_empty()));
    for (line, may_be_built) in package.prepare.iter().map(|line| (line, false)).chain(commands) {
        let remark = first_program(project, &folder, line, may_be_built);
        remarks.extend(remark.map(|(outcome, what)| (outcome, format!("`{line}`: {what}"))));
    }
    remarks
}

fn first_program(
    project: &Project,
    folder: &Path,
    line: &str,
    may_be_built: bool,
) -> Option<Remark> {
    let Ok(commands) = simple_commands(line) else {
        return Some((Outcome::Fail, "it is not valid shell".into()));
    };
    let search_path = || project.env.get("PATH").unwrap_or_default().split(':');
    commands.iter().find_map(|command| {
        let program = command.words.first().filter(|word| !is_listed(BUILT_IN, word))?;
        let moves_path = command.assignments.iter().any(|(name, _)| name == "PATH");
        if program == "cd" || program.contains('$') || moves_path {
            Some((Outcome::Warn, "what it starts is known only when it runs".into()))
        } else if !program.contains('/') {
            let is_found = search_path().any(|dir| is_program(&folder.join(dir).join(program)));
            (!is_found).then(|| (Outcome::Fail, format!("{program} is not on the PATH")))
        } else if is_program(&folder.join(program)) {
            None
        } else if may_be_built {
            Some((Outcome::Warn, format!("{program} is not there, unless `prepare` makes it")))
        } else {
            Some((Outcome::Fail, format!("{program} is not an executable file")))
        }
    })
}

fn mapping(package: &Package, tree: &Tree) -> Vec<Remark> {
    let outcome = if package.mode == Mode::Required { Outcome::Fail } else { Outcome::Warn };
    let idle = package.cases().filter(|case| !tree.files().any(|file| case.covers(file)));
    let idle = idle.map(|it| (Outcome::Fail, format!("{}: `affects` match no file", it.name())));
    let unmapped = package.unmapped(tree).into_iter();
    idle.chain(unmapped.map(|file| (outcome, format!("{file} is in no scenario")))).collect()
}

fn receipt(case: Case, tree: &Tree, book: &Book) -> Option<Remark> {
    match case.obligation(tree).map(|obligation| book.standing(&obligation)) {
        Ok(Standing::Met) => None,
        Ok(standing) => Some((Outcome::Warn, format!("{} is {standing}", case.name()))),
        Err(error) => Some((Outcome::Fail, error.to_string())),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
        })
    }
}
