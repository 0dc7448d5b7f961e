//! The installed command: one line of POSIX sh that runs the hook, and stands in when it cannot.
//!
//! **The line is frozen.** Codex trusts a hook by the hash of its text, so any change here makes
//! every person's guard go silent until they approve it again.
//!
//! Variables are written `${x:-}` throughout, because Grok Build also runs Claude Code's hooks,
//! expands `$x` itself, and skips the hook when that is unset.

use std::path::Path;

use interlinked_model::text::shell_quote;
use interlinked_model::{Decision, EventKind, Verdict};

use crate::{Client, Hook, Scope, encode};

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
const NOT_ENABLED: &str = "interlinked is not enabled here, so nothing is guarded. \
    Install it and run: interlinked enable";

/// What still runs while the hook is broken, as an extended regular expression.
const RECOVERY: &str = "interlinked (disable|(doctor|harness status)( --json)?|\
    harness (re)?start( --json| --verbose){0,2}|install-hooks --refresh --preserve-mode)";

pub fn render(client: &Client, hook: &Hook, scope: Scope, binary: &Path, home: &Path) -> String {
    let mut line = run_hook(client, hook, &program(scope, binary, home));
    line += &enter_our_folder(client);
    // Silence on WorktreeCreate fails it anyway, so there is nothing to stand down to.
    if hook.kind != EventKind::WorktreeCreate {
        line += HONOUR_MARKER;
    }
    line + &spare_teammates(hook) + &fail(client, hook)
}

/// A committed line must work for teammates, whose homes differ.
fn program(scope: Scope, binary: &Path, home: &Path) -> String {
    match binary.strip_prefix(home) {
        Ok(rest) if scope == Scope::Project => {
            format!(r#""${{HOME:-}}"/{}"#, shell_quote(&rest.to_string_lossy()))
        }
        _ => shell_quote(&binary.to_string_lossy()).into(),
    }
}

/// The hook reads stdin directly. Its output is held until its status is known, since a client
/// runs the call when stray text comes before a deny.
fn run_hook(client: &Client, hook: &Hook, program: &str) -> String {
    let (runner, event) = (client.id, hook.event);
    let (answered, failed, blocked) = (EXIT_OFFSET, EXIT_OFFSET + 1, EXIT_OFFSET + 2);
    // On a gating event the hook never merely fails, which would let the call run.
    let failure = if hook.kind.gates() { String::new() } else { format!("{failed})exit 1;;") };
    format!(
        "o=$({program} --runner {runner} --event {event} {FLAG});case $? in \
         {answered})printf %s \"${{o:-}}\";exit 0;;{failure}{blocked})exit 2;;esac;"
    )
}

/// The same search as `Project::discover`. `h` is the folder. In the C locale, `grep` and `tr`
/// take any bytes, and `sort` and `expr` order them the same way everywhere.
fn enter_our_folder(client: &Client) -> String {
    let start = client.project_variable.map(|name| format!(r#"cd -P "${{{name}:-.}}";"#));
    format!(
        "export LC_ALL=C;{}\
         until [ -d .interlinked ]||[ -e .git ]||[ . -ef .. ];do cd -P ..||break;done;\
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
fn spare_teammates(hook: &Hook) -> String {
    let shown = matches!(hook.kind, EventKind::SessionStart | EventKind::WorktreeCreate);
    let status = u8::from(shown);
    format!(r#"[ -e "${{h:-}}"/{MANIFEST} ]||{{ echo '{NOT_ENABLED}'>&2;exit {status};}};"#)
}

fn fail(client: &Client, hook: &Hook) -> String {
    let warn = format!(r#"w='{BROKEN}';echo "${{w:-}}">&2;"#);
    match hook.kind {
        EventKind::BeforeTool | EventKind::PermissionRequest => {
            format!("{warn}{}||{};exit 0", is_read_or_recovery(client), deny(client, hook))
        }
        EventKind::WorktreeCreate => warn + "exit 2",
        _ => warn + "exit 1",
    }
}

/// Reduces the payload to every `command` and `tool_name` member and its opening brace, sorted,
/// and matches all of that at once. Text inside a JSON string has its quotes escaped, so it yields
/// nothing; a member nested in a tool's arguments yields one too many; and a payload that the
/// hook had begun to read lacks the brace.
fn is_read_or_recovery(client: &Client) -> String {
    let reads = client.read_tools.join("|");
    let members = r#"grep -Eo '^\{|"(tool_name|command)" *: *("[^"]*")?'|sort|tr -d '\n'"#;
    format!(
        r#"{members}|grep -Eqx '("tool_name" *: *"({reads})|"command" *: *"{RECOVERY}""tool_name" *: *"Bash)"\{{'"#
    )
}

fn deny(client: &Client, hook: &Hook) -> String {
    let decision = Decision { verdict: Verdict::Deny, message: "%s".into(), ..Decision::PASS };
    format!(r#"printf '{}' "${{w:-}}""#, encode(client, hook.event, &decision).stdout)
}
