//! What an enforcing posture refuses before a call. Under any other, no file is touched here.

use std::path::Path;

use interlinked_companions::{EXEMPT, Language, Tests};
use interlinked_config::{Config, Posture, Stance};
use interlinked_guard::Judgement;
use interlinked_model::text::{printable, shorten};
use interlinked_model::{Decision, Effect, EventKind, GitAction, Target, Verdict};
use interlinked_obligations::{Obligation, gate, kind};
use interlinked_project::git::{Repository, Uncommitted};
use interlinked_project::{Project, files};

use crate::caller::Call;
use crate::edits::Edits;

/// A rule's id, and the words for the agent.
type Refusal = (&'static str, String);

pub fn enforce(call: &Call, config: &Config, judgement: &Judgement, decision: &mut Decision) {
    let Call { project, event, .. } = call;
    let effects = &judgement.effects;
    if event.kind != EventKind::BeforeTool
        || decision.verdict == Verdict::Deny
        || effects.is_empty()
    {
        return;
    }
    let posture = config.posture();
    let refusal = untested(project, config, posture, effects)
        .or_else(|| premature_commit(call, config, posture, effects));
    if let Some((rule, text)) = refusal {
        let message = printable(&format!("interlinked [{rule}] {text}")).into();
        let (rule, checkpoint) = (Some(rule.into()), decision.checkpoint.take());
        *decision = Decision { verdict: Verdict::Deny, rule, message, code: None, checkpoint };
    }
}

fn untested(
    project: &Project,
    config: &Config,
    posture: Posture,
    effects: &[Effect],
) -> Option<Refusal> {
    if posture.test_first != Stance::Enforce {
        return None;
    }
    let write = |effect: &Effect| {
        let Effect::Write { target: Target::Path(path), text, .. } = effect else { return None };
        let file = files::resolve(path).strip_prefix(&project.root).ok()?.to_str()?.to_owned();
        Some((file, text.iter().map(|it| &*it.new).collect::<String>()))
    };
    let writes: Vec<_> = effects.iter().filter_map(write).collect();
    // A call that writes a test too is taken at its word, and looked at once it has run.
    if writes.iter().any(|(file, _)| Language::of_test(file).is_some()) {
        return None;
    }
    let (tests, skipped) = (Tests::of(project), config.skip_paths(project));
    let is_new = |file: &String| !project.root.join(file).exists() && !skipped.covers(file);
    writes.iter().filter(|(file, _)| is_new(file)).find_map(|(file, text)| {
        let place = tests.missing_for(file, text)?;
        let text = format!(
            "{file} is new and has no test. Write one first, such as {place}, or put `{EXEMPT}` \
             in a comment if it needs none."
        );
        Some(("test_first", text))
    })
}

fn premature_commit(
    Call { client, project, event, .. }: &Call,
    config: &Config,
    posture: Posture,
    effects: &[Effect],
) -> Option<Refusal> {
    let kinds = [(kind::COVERAGE, posture.coverage), (kind::SCENARIO, posture.scenarios)];
    if kinds.iter().all(|(_, stance)| *stance != Stance::Enforce) {
        return None;
    }
    let repository = project.repository.as_ref()?;
    let actions = effects.iter().filter_map(|effect| match effect {
        Effect::Git { dir: Target::Path(dir), action } => Some((files::resolve(dir), action)),
        _ => None,
    });
    let is_ours = |dir: &Path| Repository::containing(dir).as_ref() == Some(repository);
    let actions: Vec<_> = actions.filter(|(dir, _)| is_ours(dir)).collect();
    actions.iter().find(|(_, action)| match action {
        GitAction::Gather { paths, .. } => !paths.is_empty(),
        other => matches!(other, GitAction::Commit { .. }),
    })?;

    Edits::new(client, project, event).inspect(Edits::catch_up);
    let Some(mut owed) = gate::owed(project, &config.data_dir) else {
        let text =
            "What is owed is unknown. Run `interlinked metrics evidence status`, then commit.";
        return Some(("obligations", text.into()));
    };
    owed.retain(|obligation| kinds.contains(&(&obligation.kind, Stance::Enforce)));
    owed.first()?;
    // When git cannot say what the commit would hold, it may hold anything.
    if let Ok(mut changes) = repository.uncommitted_below(&project.root) {
        changes.retain(|it| actions.iter().any(|(dir, action)| takes(project, dir, action, it)));
        owed.retain(|obligation| changes.iter().any(|change| obligation.is_about(&change.file)));
    }
    let first = owed.first()?;
    let name = |it: &Obligation| it.detector.clone().unwrap_or_else(|| it.file.clone());
    let names: Vec<_> = owed.iter().filter(|it| it.kind == first.kind).map(name).collect();
    let names = shorten(&names.join(", "), 200).into_owned();
    Some(match &*first.kind {
        kind::COVERAGE => (
            "coverage_debt",
            format!(
                "No test is known to run the new lines in {names}. Test them, then run `interlinked \
                 metrics coverage warm`, or `status` there after your own coverage run."
            ),
        ),
        _ => (
            "e2e_scenarios",
            format!("{names} must pass on these changes first. Run `interlinked tests e2e run`."),
        ),
    })
}

/// Whether git, doing `action` in `dir`, would put `change` into the next commit.
fn takes(project: &Project, dir: &Path, action: &GitAction, change: &Uncommitted) -> bool {
    let names_it = |spec: &String| {
        spec.contains(['*', '?', '[', ':'])
            || project.root.join(&change.file).starts_with(files::resolve(&dir.join(spec)))
    };
    match action {
        GitAction::Commit { all } => change.is_staged || *all && !change.is_untracked,
        GitAction::Stage { paths, untracked, .. } | GitAction::Gather { paths, untracked } => {
            (*untracked || !change.is_untracked) && (paths.is_empty() || paths.iter().any(names_it))
        }
        _ => false,
    }
}
