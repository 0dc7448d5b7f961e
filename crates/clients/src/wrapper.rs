//! The installed command: one line of POSIX sh that runs the hook, and stands in when it cannot.
//!
//! **The line is frozen.** Codex trusts a hook by the hash of its text, so any change here makes
//! every person's guard go silent until they approve it again.
//!
//! Variables are written `${x:-}` throughout, because Grok Build also runs Claude Code's hooks,
//! expands `$x` itself, and skips the hook when that is unset.

use std::path::Path;

use interlinked_model::EventKind;
use interlinked_model::text::shell_quote;

use crate::{Client, Exit, Hook, Reply, Scope};

/// How a client departs from handing the line to a POSIX shell as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// Gemini CLI 0.61.0 replaces `${x:-}` with nothing as it loads its settings.
    ExpandsDefaults,
    /// It replaces `$x` itself, also between single quotes.
    ExpandsInQuotes,
    /// Its payloads have each field under two spellings.
    RepeatsFields,
    /// It has a shell of its own, whose `cd` may take no options.
    PlainCd,
    /// It documents no exit status but 0.
    OnlyStatusZero,
}

/// With this flag the hook adds [`EXIT_OFFSET`] to its exit status. An empty file exits 0 and a
/// text file 2, so the plain statuses cannot show that it was the hook that answered.
pub const FLAG: &str = "--wrapped";
pub const EXIT_OFFSET: u8 = 80;

/// Set by `enable` and `doctor` on their samples, which are judged but leave no trace.
pub const SELF_TEST: &str = "INTERLINKED_SELF_TEST";

/// The file whose presence shows that this person enabled the project.
pub const MANIFEST: &str = "installer-manifest.json";

const BROKEN: &str = "interlinked: its hook is missing or broken, so only reads may run. \
    Reinstall it, then run: interlinked install-hooks --refresh --preserve-mode";
const NO_IDENTITY: &str = "identity not loaded: service_unavailable: the hook of interlinked is \
    missing or broken. Reinstall it, then run: interlinked install-hooks --refresh --preserve-mode";
const NOT_ENABLED: &str = "interlinked is not enabled here, so nothing is guarded. \
    Install it and run: interlinked enable";

/// What still runs while the hook is broken, as an extended regular expression.
const RECOVERY: &str = "interlinked (disable|(doctor|harness status)( --json)?|\
    harness (re)?start( --json| --verbose){0,2}|install-hooks --refresh --preserve-mode)";

pub fn render(client: &Client, hook: &Hook, scope: Scope, binary: &Path, home: &Path) -> String {
    let mut line = run_hook(client, hook, &program(client, scope, binary, home));
    if !hook.neutral.is_empty() {
        line += "exec 3>&1;";
    }
    line += &enter_our_folder(client);
    // Silence on WorktreeCreate fails it anyway, so there is nothing to stand down to.
    if hook.kind != EventKind::WorktreeCreate {
        line += &HONOUR_MARKER.replace("exit 0", &pass(hook));
    }
    line += &spare_teammates(client, hook);
    line += &block_prompt(client, hook).unwrap_or_default();
    line += &fail(client, hook);
    if client.quirks.contains(&Quirk::ExpandsDefaults) { line.replace(":-}", "-}") } else { line }
}

/// What is in every line for this hook, and in no other.
pub fn signature(client: &Client, hook: &Hook) -> String {
    format!("--runner {} --event {} {FLAG}", client.id, hook.event)
}

/// A committed line must work for teammates, whose homes differ.
fn program(client: &Client, scope: Scope, binary: &Path, home: &Path) -> String {
    let quote = |path: &Path| {
        let word = shell_quote(&path.to_string_lossy()).into_owned();
        if client.quirks.contains(&Quirk::ExpandsInQuotes) {
            word.replace('$', "$''")
        } else {
            word
        }
    };
    match binary.strip_prefix(home) {
        Ok(rest) if scope == Scope::Project => format!(r#""${{HOME:-}}"/{}"#, quote(rest)),
        _ => quote(binary),
    }
}

/// The hook reads stdin directly. Its output is held until its status is known, since a client
/// runs the call when stray text comes before a deny.
fn run_hook(client: &Client, hook: &Hook, program: &str) -> String {
    let arguments = signature(client, hook);
    // Keeps the shell's own complaint out of projects that were never enabled.
    let test = if client.is_user_only() { format!("[ -x {program} ]&&") } else { String::new() };
    let (answered, failed, blocked) = (EXIT_OFFSET, EXIT_OFFSET + 1, EXIT_OFFSET + 2);
    // On a gating event the hook never merely fails, which would let the call run.
    let failure = if hook.kind.gates() { String::new() } else { format!("{failed})exit 1;;") };
    format!(
        "{test}o=$({program} {arguments});case $? in \
         {answered})printf %s \"${{o:-}}\";exit 0;;{failure}{blocked})exit 2;;esac;"
    )
}

/// The same search as `Project::discover`. `h` is the folder. In the C locale, `grep` and `tr`
/// take any bytes, and `sort` and `expr` order them the same way everywhere.
fn enter_our_folder(client: &Client) -> String {
    let start = client.project_variable.map(|name| format!(r#"cd -P "${{{name}:-.}}";"#));
    let cd = if client.quirks.contains(&Quirk::PlainCd) { "cd" } else { "cd -P" };
    format!(
        "export LC_ALL=C;{}\
         until [ -d .interlinked ]||[ -e .git ]||[ . -ef .. ];do {cd} ..||break;done;\
         h=${{INTERLINKED_HOME:-.interlinked}};",
        start.unwrap_or_default()
    )
}

/// A marker counts when it is one flat JSON object, says `"disabled":true`, has not expired, and
/// is not tracked by git. Without an expiry, `m` still starts with `{`. Times are compared by
/// `expr`, because the `[` of older zsh, which Codex uses on macOS, cannot order strings.
const HONOUR_MARKER: &str = concat!(
    "for f in guard-disabled.local.json guard-disabled.json;do ",
    r#"m=$(tr -d ' \t\r\n'<"${h:-}/${f:-}"|"#,
    r#"grep -Ex '\{("[^"]*":("([^"\]|\\.)*"|true|null|[0-9]+)[,}])+');"#,
    r#"case ${m:-} in *'"disabled":true'*\})m=${m#*'"expires_at":'};"#,
    r#"case ${m:-} in \{*|null*):;;\"[0-9]???-??-??T*)expr "${m:-}" \> "$(date -u +\"%FT%T)";;"#,
    r#"*)false;esac&&! git -C "${h:-}" ls-files --error-unmatch "${f:-}"&&exit 0;esac;"#,
    "done >/dev/null 2>&1;",
);

/// Someone who pulled the hook entries but never enabled anything is told so, where the client
/// shows it once or not at all, and is otherwise left alone. Every scope has this, since
/// personal settings files get committed too.
fn spare_teammates(client: &Client, hook: &Hook) -> String {
    if client.is_user_only() {
        return format!(r#"grep -qs '"{}"' "${{h:-}}"/{MANIFEST}||{};"#, client.id, pass(hook));
    }
    let is_shown = matches!(hook.kind, EventKind::SessionStart | EventKind::WorktreeCreate);
    let end = if is_shown { exit_failed(client).into() } else { pass(hook) };
    format!(r#"[ -e "${{h:-}}"/{MANIFEST} ]||{{ echo '{NOT_ENABLED}'>&2;{end};}};"#)
}

/// Whoever has set a vault gets no turn without it, and a broken hook cannot load it.
fn block_prompt(client: &Client, hook: &Hook) -> Option<String> {
    const HAS_VAULT: &str = concat!(
        r#"grep -sv '^ *//' "${h:-}"/config.local.json|"#,
        r#"grep -Eq '"vault_(dir|command)" *: *"'"#,
    );
    let reply = client.door.block.filter(|_| hook.kind == EventKind::Prompt)?.reply(NO_IDENTITY);
    Some(match reply.exit {
        Exit::Blocked => format!("{HAS_VAULT}&&{{ echo '{NO_IDENTITY}'>&2;exit 2;}};"),
        _ => format!("{HAS_VAULT}&&{{ printf %s '{}';exit 0;}};", reply.stdout),
    })
}

fn fail(client: &Client, hook: &Hook) -> String {
    let warn = format!(r#"w='{BROKEN}';echo "${{w:-}}">&2;"#);
    if !matches!(hook.kind, EventKind::BeforeTool | EventKind::PermissionRequest) {
        return warn + if hook.kind.gates() { "exit 2" } else { exit_failed(client) };
    }
    let deny = deny(client, hook);
    let test = match hook.tool {
        None => is_read_or_recovery(client),
        Some(tool) if tool == client.shell_tool => is_recovery(client),
        Some(tool) if client.read_tools.split('|').any(|read| read == tool) => "true".into(),
        Some(_) => "false".into(),
    };
    match hook.neutral {
        "" => format!("{warn}{test}||{deny};exit 0"),
        _ => format!("{warn}{test}&&{};{deny};exit 0", pass(hook)),
    }
}

/// Reduces the payload to every member that names a tool or a command, and its opening brace,
/// sorted, and matches all of that at once. Text inside a JSON string has its quotes escaped, so
/// it yields nothing; a member nested in a tool's arguments yields one too many; and a payload
/// that the hook had begun to read lacks the brace.
fn is_read_or_recovery(client: &Client) -> String {
    let Client { read_tools, shell_tool, fields, .. } = client;
    let place = fields.tool.split(' ').next().unwrap_or_default();
    let (tool, command) = (place.rsplit('/').next().unwrap_or(place), fields.command);
    let members = members(client, &format!("{tool}|{command}"));
    format!(
        r#"{members}|grep -Eqx '("{tool}" *: *"({read_tools})|"{command}" *: *"{RECOVERY}""{tool}" *: *"{shell_tool})"\{{'"#
    )
}

/// The same, for an event that is only about shell commands.
fn is_recovery(client: &Client) -> String {
    let command = client.fields.command;
    format!(r#"{}|grep -Eqx '"{command}" *: *"{RECOVERY}"\{{'"#, members(client, command))
}

fn members(client: &Client, names: &str) -> String {
    let once = if client.quirks.contains(&Quirk::RepeatsFields) { " -u" } else { "" };
    format!(r#"grep -Eo '^\{{|"({names})" *: *("[^"]*")?'|sort{once}|tr -d '\n'"#)
}

/// The reason is on stderr already, where a client that goes by the status looks for it.
fn deny(client: &Client, hook: &Hook) -> String {
    let Reply { stdout, exit, .. } = Reply::deny(client, hook.event, "%s");
    if exit == Exit::Blocked {
        return "exit 2".into();
    }
    format!("printf '{stdout}'{}", r#" "${w:-}""#.repeat(stdout.matches("%s").count()))
}

/// One command that ends the line without an objection. Descriptor 3 is the real output, also
/// where the line has silenced its own.
fn pass(hook: &Hook) -> String {
    match hook.neutral {
        "" => "exit 0".into(),
        answer => format!("{{ printf %s '{answer}'>&3;exit 0;}}"),
    }
}

fn exit_failed(client: &Client) -> &'static str {
    if client.quirks.contains(&Quirk::OnlyStatusZero) { "exit 0" } else { "exit 1" }
}
