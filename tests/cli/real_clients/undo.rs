//! Taking back what a real client did, and telling its work from the person's.

use interlinked_scripted_model::Step;

use super::{Agent, assert_says, shell};
use crate::authorship_support::tree;
use crate::logs::logged;

/// HEAD, the index byte for byte, and the stash.
const GIT_STATE: &str =
    "cat .git/HEAD && git rev-parse HEAD && cksum .git/index && git stash list --format=%H";

impl Agent {
    /// Changes, makes, moves and deletes files, by shell and by edit tools, unopposed.
    fn makes_a_mess(&self) {
        let path = |name| self.world.path(name);
        let (old, new) = ("export const port = 3000;".into(), "export const port = 1;".into());
        let replace = match self.driver.program {
            // Its `create` neither replaces a file nor makes a folder.
            "copilot" => shell("echo Replaced. > notes.txt && mkdir src/new"),
            _ => self.write("notes.txt", "Replaced.\n"),
        };
        self.told([
            Step::Read(path("src/app.ts")),
            Step::Edit { path: path("src/app.ts"), old, new },
            Step::Read(path("notes.txt")),
            replace,
            self.write("src/new/module.ts", "export {};\n"),
            Step::Delete(path("README.md")),
            shell("sed -i s/double/twice/ src/util.ts && chmod +x package.json"),
            shell("rm -r legacy && mv docs manual && printf '\\0\\377\\r\\n' >> logo.bin"),
        ]);
        assert_eq!(logged(&self.world, "--type guard_block", "summary"), [""; 0]);
        self.world.sh("grep -q 'port = 1' src/app.ts && grep -q Replaced notes.txt \
            && grep -q twice src/util.ts && test -f src/new/module.ts && test -x package.json \
            && test ! -e README.md && test ! -e legacy && test -d manual");
    }
}

fn a_rewind_gives_the_tree_back(client: &str) {
    let agent = Agent::new(client);
    let world = &agent.world;
    world.write("logo.bin", b"\x89PNG\r\n\0");
    world.sh("git add logo.bin");
    let (files, staged) = (tree(world), world.sh("git ls-files --stage"));
    let history = world.sh("git rev-parse HEAD refs/stash");
    agent.makes_a_mess();

    let list = world.run("interlinked checkpoint list --json", "").json();
    let checkpoints = list.as_array().unwrap();
    let prompt = checkpoints.iter().find(|checkpoint| checkpoint["trigger"] == "prompt").unwrap();
    let git = world.sh(GIT_STATE);
    world.sh(&format!("interlinked rewind {} --force", prompt["id"]));
    assert_eq!(tree(world), files);
    assert_eq!(world.sh(GIT_STATE), git);
    assert_eq!(world.sh("git ls-files --stage"), staged);
    assert_eq!(world.sh("git rev-parse HEAD refs/stash"), history);
}

fn a_session_is_taken_back_and_the_persons_later_work_stays(client: &str) {
    let (agent, alone) = (Agent::new(client), Agent::new(client));
    agent.makes_a_mess();
    for world in [&agent.world, &alone.world] {
        world.sh("echo '// mine' >> src/app.ts && echo mine > mine.txt");
    }
    let (world, git) = (&agent.world, agent.world.sh(GIT_STATE));
    let session = &logged(world, "--type tool_use", "session")[0];
    world.sh(&format!("interlinked rewind --session {} --force", &session[..session.len() - 4]));
    assert_eq!(tree(world), tree(&alone.world));
    assert_eq!(world.sh(GIT_STATE), git);
}

fn its_own_file_is_deleted_unasked_and_the_persons_is_not(client: &str) {
    let agent = Agent::new(client);
    let path = |name| agent.world.path(name);
    let [_, _, refusal] = agent.told([
        agent.write("scratch.txt", "Mine alone.\n"),
        Step::Delete(path("scratch.txt")),
        Step::Delete(path("notes.txt")),
    ]);
    assert!(!path("scratch.txt").exists() && path("notes.txt").exists());
    assert_eq!(logged(&agent.world, "--type tool_use", "tool").len(), 2);
    assert_says(&refusal, &["notes.txt", "Saved first in checkpoint"]);
}

scenarios! {
    a_rewind_gives_the_tree_back: claude codex;
    a_session_is_taken_back_and_the_persons_later_work_stays:
        claude codex gemini copilot opencode pi droid grok kimi;
    its_own_file_is_deleted_unasked_and_the_persons_is_not: claude codex;
}

#[test]
#[ignore = "needs the real client"]
fn codex_owns_what_it_patches_in_through_the_shell() {
    let agent = Agent::new("codex");
    let patch =
        "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+text\n*** End Patch\nEOF";
    agent.told([shell(patch), shell("test -f new.txt && rm new.txt && touch marker")]);
    assert!(agent.world.path("marker").exists());
}
