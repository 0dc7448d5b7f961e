//! Files in the tree that are rendered from the code, and must not fall behind it.

use std::fs;
use std::path::Path;

use clap::{Arg, Command};
use interlinked::help::{self, EXIT_STATUSES, JOBS};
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
    files.push(("docs/cli.md".into(), commands()));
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

fn commands() -> String {
    let mut page = heading("Commands");
    page += "`interlinked help <command>` prints the same for one command.\n\n";
    page += "| Job | Commands |\n|---|---|\n";
    for (job, names) in JOBS {
        let links: Vec<_> = names.split(' ').map(|name| format!("[`{name}`](#{name})")).collect();
        page += &format!("| {job} | {} |\n", links.join(" "));
    }
    page += "\n## Conventions\n\n\
        - `-C FOLDER` runs any command as if it had been started there.\n\
        - `--json` prints the result as one JSON value, or as one to a line where it keeps coming. \
        An error goes to stderr as `{\"error\", \"details\"}`, where `details` is the next step.\n\
        - `--dry-run` changes nothing. `--yes` answers the command's question. `--apply` carries \
        out a plan that loses nothing. `--force` deletes, ends or overrides what would otherwise \
        be left alone.\n\
        - `--limit` bounds what is shown or sent, and `--max-mb` and `--max-records` what is read.\n\
        - `WHEN` is a distance from now (`90m`, `1.5h`, `2d`) or a date. `DURATION` is such as \
        `500ms`, `90s` or `10m`.\n\
        - Results go to stdout; warnings, errors and progress to stderr. Progress shows only on a \
        terminal. Only the help has colour, and `NO_COLOR` turns that off.\n\
        - If the reader of a pipe leaves, the command says nothing of it, finishes its changes and \
        exits as it would have.\n\
        - A spelling after \"also\" works too, and the help leaves it out.\n";
    page += "\n## Exit status\n\n| Status | Meaning |\n|---|---|\n";
    page.extend(
        EXIT_STATUSES.iter().map(|(status, meaning)| format!("| {status} | {meaning} |\n")),
    );

    let root = help::bare();
    let search = root.find_subcommand("data").unwrap().find_subcommand("search").unwrap();
    page += "\n## Filters\n\nThe commands that read the record share these.\n\n";
    page.extend(search.get_arguments().filter(is_filter).map(flag_item));
    for name in JOBS.iter().flat_map(|(_, names)| names.split(' ')) {
        page.extend(help::visible(root.find_subcommand(name).unwrap()).into_iter().map(section));
    }
    page
}

fn section(command: &Command) -> String {
    let name = help::name(command).strip_prefix("interlinked ").unwrap();
    let level = if name.contains(' ') { "###" } else { "##" };
    let about = command.get_long_about().or(command.get_about()).unwrap().to_string();
    let sentences = about.split("\n\n").map(|text| format!("{}.", text.trim_end_matches('.')));
    let mut text = format!("\n{level} {name}\n\n{}\n", Vec::from_iter(sentences).join(" "));

    let is_everywhere = |arg: &&Arg| ["folder", "json", "help"].contains(&arg.get_id().as_str());
    let own = command.get_arguments().filter(|it| !it.is_hide_set() && !is_everywhere(it));
    let (filters, own): (Vec<_>, Vec<_>) = own.partition(is_filter);
    let mut items: String = own.into_iter().map(flag_item).collect();
    items.extend(filters.first().map(|_| "- The [filters](#filters)\n"));
    if !items.is_empty() {
        text += &format!("\n{items}");
    }
    let examples: String = help::examples(command).flat_map(|line| [line, "\n"]).collect();
    if !examples.is_empty() {
        text += &format!("\n```sh\n{examples}```\n");
    }
    text
}

fn is_filter(arg: &&Arg) -> bool {
    arg.get_help_heading() == Some("Filters")
}

fn flag_item(arg: &Arg) -> String {
    let quoted = |words: Vec<String>| format!("`{}`", words.join("`, `"));
    let short = arg.get_short().map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    let mut item = format!("- {short}`{arg}`");
    if let Some(aliases) = arg.get_all_aliases() {
        item +=
            &format!(" (also {})", quoted(aliases.iter().map(|it| format!("--{it}")).collect()));
    }
    item += &format!(": {}.", arg.get_help().unwrap());
    if arg.get_action().takes_values() {
        let values =
            Vec::from_iter(arg.get_possible_values().iter().map(|it| it.get_name().into()));
        if !values.is_empty() && !arg.is_hide_possible_values_set() {
            item += &format!(" One of {}.", quoted(values));
        }
        let defaults =
            Vec::from_iter(arg.get_default_values().iter().map(|it| it.display().to_string()));
        if !defaults.is_empty() {
            item += &format!(" Default: {}.", quoted(defaults));
        }
    }
    item + "\n"
}
