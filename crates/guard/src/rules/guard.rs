//! Rules that keep the guard itself working.

use interlinked_model::Verdict::{Ask, Deny};

use super::Rule;

pub static WEAKEN: Rule = Rule {
    id: "guard.weaken",
    verdict: Ask,
    summary: "Changing the guard's config, logs, programs or refs, or the clients' settings",
    risk: "This would change the guard itself ({})",
    instead: "Look with `interlinked status`; changes are for the person.",
    replaces: "",
    stops: r#"interlinked disable
        echo {} > .claude/settings.json
        Edit {"file_path": ".interlinked/guard-rules.json"}"#,
    passes: "interlinked doctor
        cat .claude/settings.json",
};

pub static REWIND: Rule = Rule {
    id: "guard.rewind",
    verdict: Ask,
    summary: "An agent taking the work tree back to a checkpoint, or undoing a session",
    risk: "This would take files back to an earlier state ({})",
    instead: "Show the person what it lists with `--dry-run`.",
    replaces: "",
    stops: "interlinked rewind --force
        interlinked rewind --session 3f9a01c2",
    passes: "interlinked rewind --dry-run
        interlinked checkpoint list",
};

pub static SELF_APPROVE: Rule = Rule {
    id: "guard.self-approve",
    verdict: Deny,
    summary: "An agent granting its own ask. It cannot be switched off",
    risk: "Only a person can grant an ask ({})",
    instead: "Tell them the code, and wait.",
    replaces: "",
    stops: "interlinked allow 1a2b3c4d",
    passes: "echo 'interlinked allow 1a2b3c4d'",
};

pub static UNREADABLE: Rule = Rule {
    id: "guard.unreadable",
    verdict: Ask,
    summary: "A command that does not parse and names a destructive program. In strict mode, any that cannot be read",
    risk: "The command cannot be read: {}",
    instead: "Mend the syntax, or split it into plain commands.",
    replaces: "",
    stops: r#"rm -rf "docs"#,
    passes: r#"echo "unclosed"#,
};

pub static TOO_LARGE: Rule = Rule {
    id: "guard.too-large",
    verdict: Deny,
    summary: "A command past the limits: 1 MiB, 64 levels of nesting, or too much expansion. It cannot be switched off",
    risk: "The command is too large to judge: {}",
    instead: "Split it, and write long text with a file tool.",
    replaces: "",
    stops: "echo {a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}",
    passes: "echo {1..100000}",
};
