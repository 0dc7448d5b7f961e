//! MCP tools, of which we know only the name and the arguments.

mod arguments;
mod name;

use interlinked_model::{Effect, Hazard};
use serde_json::Value;

use self::arguments::Arguments;
use self::name::Name;
use crate::effects::Site;

/// Arguments that say what a tool with several jobs is to do.
const VERB_ARGUMENTS: &str = "action operation operation_name op verb method";
/// Arguments that say what kind of thing it is done to.
const KIND_ARGUMENTS: &str = "kind resource resource_type resourceType";

pub fn effects(site: &Site, server: &str, tool: &str, input: &Value) -> Vec<Effect> {
    let arguments = Arguments(input);
    if ["dry_run", "dryRun"].iter().any(|name| input[name] == true) {
        return Vec::new();
    }
    if let Some(effects) = arguments.effects(site, &Name::new(tool), &Name::new(server)) {
        return effects;
    }
    let kind = arguments.text(KIND_ARGUMENTS).unwrap_or_default();
    let is_bulk = arguments.text("labelSelector label_selector").is_some() || input["all"] == true;
    let verb = arguments.text(VERB_ARGUMENTS).filter(|verb| verb.len() < 64);
    let destroys = |act: &str| {
        let name = Name::new(&format!("{act} {kind}"));
        name.destroys(is_bulk) || name.has("push") && (name.has("force") || input["force"] == true)
    };
    let mut acts = [tool.to_owned()].into_iter().chain(verb.map(|verb| format!("{tool} ({verb})")));
    let harmful = acts.find(|act| destroys(act));
    harmful.map(|act| Effect::hazard(Hazard::DestructiveTool, act)).into_iter().collect()
}

/// For a client's own tool that we have no entry for, whose name alone proves nothing.
pub fn effects_of_arguments(site: &Site, tool: &str, input: &Value) -> Vec<Effect> {
    Arguments(input).effects(site, &Name::new(tool), &Name::new("")).unwrap_or_default()
}
