//! Answers an event in the Cowork plugin. It changes nothing in a project, so the project's own
//! hooks may handle the same call.

use std::path::Path;

use interlinked_clients::{Reply, encode};
use interlinked_cowork::{PLUGIN_VARIABLE, Policy, Receipt, judge};

use crate::arguments::Arguments;
use crate::boundary::Stage;
use crate::caller::{self, Call};

pub fn answer(arguments: &Arguments, stage: &Stage) {
    let Call { client, project, event, .. } = match caller::receive(arguments) {
        Ok(call) => call,
        Err(reply) => return stage.set(reply),
    };
    let mut judgement = None;
    if event.kind.gates() {
        let plugin = Path::new(project.env.get(PLUGIN_VARIABLE).unwrap_or("."));
        match Policy::read(&plugin.join(Policy::FILE)) {
            Ok(policy) => judgement = Some(judge(&project, plugin, &policy, &event)),
            Err(error) => {
                let message = format!(
                    "interlinked [hook.failed] The guard {error}. Ask the person to package the \
                     plugin again, or to remove it."
                );
                return stage.set(Reply::deny(client, &event.native, &message));
            }
        }
    }
    let decision = judgement.as_ref().map(|judgement| judgement.decision(None));
    stage.set(decision.map(|it| encode(client, &event.native, &it)).unwrap_or_default());
    // A receipt that cannot be written changes no verdict, and the report shows the gap.
    let _ = Receipt::new(&event, judgement.as_ref()).append(&project.env);
}
