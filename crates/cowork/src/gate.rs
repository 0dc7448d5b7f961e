//! Judges a call where there is no project, no settings and no memory of the session.

use std::path::Path;

use interlinked_config::GuardConfig;
use interlinked_guard::{History, Judgement, is_remote_scratch, judge_in, read_shell};
use interlinked_model::text::{is_listed, shell_quote};
use interlinked_model::{Action, Effect, Event, Objection, Target, ToolCall, Verdict};
use interlinked_project::{Project, files};

use crate::Policy;
use crate::touch::{Act, Touch, arguments, touches};

/// These run on another machine than the hook does, so its disk says nothing of them.
const DISTANT_SHELLS: &str = "mcp__workspace__bash mcp__remote-devices__device_bash";

const LEAVE_IT: &str = "Leave it as it is, unless the person agrees.";

/// Claude's own Write refuses a file that the session has not read.
struct HasRead(bool);

impl History for HasRead {
    fn is_own(&self, _: &Path) -> bool {
        false
    }

    fn has_read(&self, _: &Path) -> bool {
        self.0
    }
}

/// `plugin` is the plugin's folder, which the guard protects as its own.
pub fn judge(project: &Project, plugin: &Path, policy: &Policy, event: &Event) -> Judgement {
    let Some(call) = &event.call else { return Judgement::default() };
    let distant = call.input["command"].as_str().filter(|_| is_listed(DISTANT_SHELLS, &call.name));
    let line = if let Action::Shell(line) = &call.action { Some(&**line) } else { distant };
    // Only a denied path needs each command's arguments, which take a reading of their own.
    let line = line.filter(|_| !policy.denied_paths.is_empty());
    let reading = line.map(|line| read_shell(project, &event.cwd, line));
    let action = distant.map(|line| Action::Shell(format!("ssh cowork {}", shell_quote(line))));
    let call = ToolCall { action: action.unwrap_or(call.action.clone()), ..call.clone() };
    let event = Event { call: Some(call.clone()), ..event.clone() };

    let is_file_tool = matches!(call.action, Action::Change(_));
    let (root, data_dir) = (project.root.clone(), files::resolve(plugin));
    let config = GuardConfig { root, data_dir, ..GuardConfig::default() };
    let mut judgement = judge_in(project, &config, &event, &HasRead(is_file_tool));
    if is_file_tool {
        // There is no snapshot to wait for.
        judgement.saved();
    }

    // A person's folders lie anywhere but in the one that the hook starts in.
    let mut touches = touches(&judgement.effects);
    let loses_outside = |it: &Touch| {
        matches!(it.act, Act::Replace | Act::Delete)
            && it.exists != Some(false)
            && !it.path.starts_with(&project.root)
            && !it.path.starts_with("/dev")
    };
    if is_file_tool || !touches.iter().any(loses_outside) {
        judgement.objections.retain(|objection| objection.rule != "files.outside");
    }
    judgement.objections.extend(distant.and_then(|_| unseen_delete(&judgement.effects)));
    let is_about_files =
        |it: &&mut Objection| it.verdict == Verdict::Ask && it.rule.starts_with("files.");
    // The usual advice is to use git, which a folder of documents has none of.
    for objection in judgement.objections.iter_mut().filter(is_about_files) {
        objection.instead = LEAVE_IT.into();
    }
    touches.extend(reading.iter().flat_map(|it| arguments(&it.commands, &event.cwd)));
    judgement.objections.extend(forbidden(policy, &call.name, &touches));
    judgement.objections.sort_by_key(|objection| std::cmp::Reverse(objection.verdict));
    judgement
}

/// To delete one file on a server is routine, but this machine holds the person's own folders.
fn unseen_delete(effects: &[Effect]) -> Option<Objection> {
    let gone = effects.iter().find_map(|effect| match effect {
        Effect::Delete { target: Target::Remote { path, .. }, recursive: false } => {
            Some(path).filter(|path| !is_remote_scratch(path))
        }
        _ => None,
    })?;
    Some(Objection {
        verdict: Verdict::Ask,
        rule: "files.delete".into(),
        risk: format!("This would delete {gone}, which may be the only copy"),
        instead: LEAVE_IT.into(),
    })
}

fn forbidden(policy: &Policy, tool: &str, touches: &[Touch]) -> Option<Objection> {
    let names_tool = |denied: &String| denied.trim().eq_ignore_ascii_case(tool);
    let (rule, what) = if policy.denied_tools.iter().any(names_tool) {
        ("cowork.denied-tool", tool.into())
    } else {
        let is_reached = |place: &&_| touches.iter().any(|touch| touch.reaches(place));
        (
            "cowork.denied-path",
            policy.denied_paths.iter().map(AsRef::as_ref).find(is_reached)?.to_string_lossy(),
        )
    };
    Some(Objection {
        verdict: Verdict::Deny,
        rule: rule.into(),
        risk: format!("The person's policy forbids {what}"),
        instead: "Do without it, and say so.".into(),
    })
}
