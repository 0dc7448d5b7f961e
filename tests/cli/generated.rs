//! Files in the tree that are rendered from the code, and must not fall behind it.

use std::fs;
use std::path::Path;

use interlinked_clients::{Block, CLIENTS, Client, Entrance, Scope};
use interlinked_config::{FILES, KEYS};
use interlinked_conformance::Documented;
use interlinked_guard::RULES;
use interlinked_model::EventKind;

use crate::support::pinned_clients;

const REFRESH: &str = "REFRESH_GENERATED=1 cargo test --test cli generated";

/// Each file's path, and what it should hold.
fn generated() -> Vec<(String, String)> {
    let mut files = vec![("docs/config-keys.md".into(), keys()), ("docs/rules.md".into(), rules())];
    files.push(("docs/clients.md".into(), clients()));
    files.push(("docs/briefing.md".into(), briefing()));
    files.extend(FILES.iter().filter(|file| !file.is_personal).map(|file| {
        (format!("docs/schema/{}", file.name()), format!("{:#}\n", file.family.schema()))
    }));
    files
}

#[test]
fn generated_files_are_fresh() {
    let mut stale = Vec::new();
    for (name, text) in generated() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os("REFRESH_GENERATED").is_some() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
        } else if fs::read_to_string(&path).ok() != Some(text) {
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "stale: {}\nto refresh, run: {REFRESH}", stale.join(", "));
}

fn heading(title: &str) -> String {
    format!("# {title}\n\n<!-- Generated. To refresh: {REFRESH} -->\n\n")
}

/// `page` with a row for each client in the table that it marks as generated.
fn with_table(page: &str, heading: &str, row: fn(&Client) -> String) -> String {
    let (before, rest) = page.split_once("<!-- Generated").unwrap();
    let after = &rest[rest.find("|\n\n").unwrap() + 2..];
    let rule = "|---".repeat(heading.matches(" |").count());
    let rows: String = CLIENTS.iter().map(|client| row(client)).collect();
    format!(
        "{before}<!-- Generated table. To refresh: {REFRESH} -->\n\n{heading}\n{rule}|\n{rows}{after}"
    )
}

fn clients() -> String {
    let heading =
        "| Client | Name | Hooks go in | An ask is | Context comes with | Conformance in CI |";
    with_table(include_str!("../../docs/clients.md"), heading, support_row)
}

fn briefing() -> String {
    let heading = "| Client | The card reaches the model | Without it, the turn is stopped by \
        | If the hook program is broken |";
    with_table(include_str!("../../docs/briefing.md"), heading, identity_row)
}

fn identity_row(client: &Client) -> String {
    let event = |kind| client.hook_for(kind).map_or("", |hook| hook.event);
    let entrance = match client.door.entrance {
        Entrance::Once(kind @ EventKind::SessionStart) => format!("with `{}`", event(kind)),
        Entrance::Once(kind) => format!("with the first `{}`", event(kind)),
        Entrance::Always(kind) => format!("with every `{}`", event(kind)),
        Entrance::Rules(folder) => format!("from a file in `{folder}/`"),
        Entrance::Closed => "**never**".into(),
    };
    let on_prompt = client.door.block.map(|block| {
        let answer = match block {
            Block::Decision => "`decision: block`",
            Block::Discontinue => "`continue: false`",
            Block::Status => "exit 2",
            Block::FollowUp | Block::Continue => unreachable!("these only continue a turn"),
        };
        format!("{answer} on `{}`", event(EventKind::Prompt))
    });
    let on_calls = client.may_skip_prompts.then(|| "a deny of every tool call".into());
    let stop = on_prompt.into_iter().chain(on_calls).collect::<Vec<_>>().join(", and ");
    let broken = match (client.door.block.is_some(), client.may_skip_prompts) {
        (true, false) => "the prompt is blocked",
        (true, true) => "the prompt is blocked, or else only reads run",
        (false, _) => "only reads run",
    };
    let proof = if client.measured_on.is_some() { "" } else { " (unproven)" };
    format!("| {}{proof} | {entrance} | {stop} | {broken} |\n", client.title)
}

fn support_row(client: &Client) -> String {
    let home = if client.is_user_only() { "~/" } else { "" };
    let file = client.usual_file(Scope::Local).path;
    let ask = if client.can_ask { "asked" } else { "denied" };
    let moments = Documented::of(client).context.join(", ");
    let moments = if moments.is_empty() { "never" } else { &moments };
    let pinned = pinned_clients().find(|(program, _)| *program == client.program);
    let tried = pinned.map_or("**unproven**", |(_, version)| version);
    let Client { title, short_name, .. } = client;
    format!("| {title} | `{short_name}` | `{home}{file}` | {ask} | {moments} | {tried} |\n")
}

fn keys() -> String {
    let mut page = heading("Configuration keys");
    page += "[Configuration](configuration.md) explains the files, their order and trust.\n";
    for file in FILES.iter().filter(|file| !file.is_personal) {
        page += &format!("\n## {}\n\n", file.name());
        page +=
            "| Key | Takes | Default | Meaning | Needs trust when it |\n|---|---|---|---|---|\n";
        for key in KEYS.iter().filter(|key| key.family == file.family) {
            let default = key.default().map(|value| format!("`{value}`")).unwrap_or_default();
            let variables = key.variables.iter().map(|name| format!("`{name}`"));
            let about = match variables.collect::<Vec<_>>().join(" or ").as_str() {
                "" if key.is_personal => {
                    format!("{} Personal only: never from a committed file.", key.about)
                }
                "" => key.about.into(),
                variables => format!("{} Overridden by {variables}.", key.about),
            };
            let (name, takes, power) = (key.name(), key.takes(), key.power().unwrap_or_default());
            page += &format!("| `{name}` | {takes} | {default} | {about} | {power} |\n");
        }
        let unsupported: Vec<_> = file.family.unsupported().map(|key| format!("`{key}`")).collect();
        if !unsupported.is_empty() {
            page +=
                &format!("\nNot supported, and reported if present: {}.\n", unsupported.join(", "));
        }
    }
    page
}

fn rules() -> String {
    let mut page = heading("Rules");
    page += "A refusal names its rule in brackets. `interlinked rules disable ID` switches one off, \
        and [Configuration](configuration.md) shows how to add your own. The examples are also \
        the rules' tests. They are judged in a project with a changed `src/app.ts`, an untracked \
        `notes.txt` and `docs/`, an ignored `data/` and `.env`, a stash entry and a branch \
        `wip/unpushed`. For the `team.` rules, another agent made those changes to `src/app.ts` \
        and holds `legacy/old.ts`, and the caller's subagent holds `README.md`.\n\n| Rule | Verdict | About |\n|---|---|---|\n";
    for rule in RULES {
        let anchor = rule.id.replace('.', "");
        page += &format!("| [`{}`](#{anchor}) | {} | {} |\n", rule.id, rule.verdict, rule.summary);
    }
    for rule in RULES {
        page += &format!(
            "\n## {}\n\n{}: **{}**. {}\n",
            rule.id, rule.summary, rule.verdict, rule.instead
        );
        let examples: [(_, Vec<_>); 2] =
            [("Stops", rule.stops().collect()), ("Passes", rule.passes().collect())];
        for (title, calls) in examples.iter().filter(|(_, calls)| !calls.is_empty()) {
            page += &format!("\n{title}:\n\n```sh\n{}\n```\n", calls.join("\n"));
        }
        let aliases: Vec<_> = rule.aliases().map(|alias| format!("`{alias}`")).collect();
        if !aliases.is_empty() {
            page += &format!("\nAlso answers to {}.\n", aliases.join(", "));
        }
    }
    page
}
