//! Rules about the other agents in a checkout.
//!
//! Their examples are judged beside an active agent that made the changes in `src/app.ts` after
//! the caller read it. It holds `legacy/old.ts`, and the caller's own subagent holds `README.md`.

use interlinked_model::Verdict::{Ask, Deny, Warn};

use super::Rule;

pub static RESERVED: Rule = Rule {
    id: "team.reserved",
    verdict: Deny,
    summary: "Writing, moving or deleting a file that another agent holds",
    risk: "This is reserved by {}",
    instead: "Do other work first, or write to them: `interlinked send NAME MESSAGE`.",
    replaces: "",
    stops: r#"Edit {"file_path": "legacy/old.ts"}
        sed -i s/export/import/ legacy/old.ts
        git mv legacy attic"#,
    passes: "cat legacy/old.ts
        echo 'export {};' > legacy/new.ts",
};

pub static SHARED: Rule = Rule {
    id: "team.shared",
    verdict: Warn,
    summary: "Writing a file that the agent's own parent or subagent holds, or an agent that cannot be identified",
    risk: "This goes ahead, but is reserved by {}",
    instead: "Keep their changes, or write to them: `interlinked send NAME MESSAGE`.",
    replaces: "",
    stops: "echo '## Usage' >> README.md",
    passes: "grep shop README.md",
};

pub static STALE: Rule = Rule {
    id: "team.stale-read",
    verdict: Warn,
    summary: "Editing a file that another agent has changed since this one last read it",
    risk: "Since you last read it, {}",
    instead: "Read it again, and check that your edit still fits.",
    replaces: "",
    stops: r#"Edit {"file_path": "src/app.ts"}"#,
    passes: r#"Edit {"file_path": "src/util.ts"}"#,
};

pub static SWEEP: Rule = Rule {
    id: "team.sweep",
    verdict: Ask,
    summary: "A stash, branch switch, rebase, wide `git add` or `git commit -a` that would take in an active agent's unsaved work",
    risk: "This would sweep up unsaved work of {}",
    instead: "Name only your own files, or let them commit first.",
    replaces: "cohort-git-stash cohort-git-rebase cohort-git-switch-branch",
    stops: "git stash
        git add -A
        git add src
        git commit -am done
        git switch main
        git checkout -b topic
        git rebase main
        git pull --rebase",
    passes: "git add src/util.ts && git commit -m done
        git add docs
        git stash push -u notes.txt
        git rebase --continue",
};
