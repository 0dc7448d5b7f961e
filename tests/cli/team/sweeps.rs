//! What goes beyond one file: git commands that take in another's work, and stale reads.

use super::{claude, codex, let_pass, project};

#[test]
fn git_is_asked_about_only_while_it_would_take_an_active_agents_work() {
    let world = project();
    world.sh("git branch other");
    let (mine, theirs) = (claude(&world, "a"), codex(&world, "b"));
    let sweeps =
        ["git stash", "git add -A", "git commit -am x", "git switch other", "git rebase other"];
    let are_silent = || sweeps.iter().for_each(|command| mine.begins(command).is_silence());
    mine.does("echo mine >> README.md");
    world.sh("echo '// the person' >> legacy/old.ts");
    theirs.does("cat src/app.ts");
    are_silent();

    theirs.does("echo '// theirs' >> src/app.ts");
    let_pass(&world, 60);
    for command in sweeps {
        let says = format!(
            "[team.sweep] This would sweep up unsaved work of {}: src/app.ts.",
            theirs.name()
        );
        mine.begins(command).is("ask", &[&says]);
    }
    mine.does("git add README.md && git commit -qm mine");

    // Their part of a file stays theirs when someone adds to it.
    mine.does("echo '// mine' >> src/app.ts");
    mine.begins("git stash").is("ask", &["src/app.ts"]);
    world.sh("git commit -qm both src/app.ts");
    mine.does("echo '// mine again' >> src/app.ts");
    are_silent();
}

#[test]
fn an_agent_that_has_gone_is_not_asked_about() {
    let world = project();
    let [mine, ended, silent] = ["a", "b", "c"].map(|id| claude(&world, id));
    ended.does("echo b > b.txt");
    silent.does("echo c > c.txt");
    mine.begins("git stash").is_silence();
    mine.begins("git stash -u").is("ask", &["b.txt", "c.txt"]);
    ended.says("SessionEnd");
    assert!(!mine.begins("git stash -u").1.contains("b.txt"));
    let_pass(&world, 16 * 60);
    mine.begins("git stash -u").is_silence();
}

#[test]
fn an_agent_is_told_once_that_what_it_read_has_changed() {
    let world = project();
    let [reader, writer, stranger] = ["a", "b", "c"].map(|id| claude(&world, id));
    let edit = "echo '// more' >> src/app.ts";
    reader.does("head -c 5 src/app.ts src/util.ts README.md");
    writer.does("sed -i s/export/declare/ src/app.ts src/util.ts");
    world.sh("echo 'By the person.' >> README.md");

    // A call that is stopped does not count as the one telling.
    reader.begins(edit).is("deny", &["[team.reserved]"]);
    writer.says("SessionEnd");
    let says = format!(
        "[team.stale-read] Since you last read it, {} has changed src/app.ts.",
        writer.name()
    );
    reader.begins(edit).is("warn", &[&says]);
    reader.does(edit);

    reader.does("cat src/util.ts");
    reader.does("echo more | tee -a src/util.ts README.md");
    reader.says("SessionEnd");
    stranger.does(edit);
}

#[test]
fn subagents_that_work_side_by_side_are_told_of_each_other() {
    let world = project();
    let [parent, one, two] = ["a", "a/1", "a/2"].map(|id| claude(&world, id));
    parent.does("echo parent >> README.md");
    two.does("cat src/app.ts");
    one.does("echo '// one' >> src/app.ts");
    let_pass(&world, 60);
    let says = format!("unsaved work of {}: src/app.ts.", one.name());
    two.begins("git stash").is("ask", &[&says]);
    one.begins("git stash").is_silence();
    parent.begins("git stash").is_silence();

    one.says("SubagentStop");
    two.begins("git stash").is_silence();
    let edit = "echo '// two' >> src/app.ts";
    two.begins(edit).is("warn", &[&format!("{} has changed src/app.ts", one.name())]);
    two.does(edit);
}

#[test]
fn work_that_was_formatted_and_then_committed_is_saved() {
    let world = project();
    let (mine, theirs) = (claude(&world, "a"), codex(&world, "b"));
    theirs.does("echo '// theirs' | tee -a src/app.ts src/util.ts");
    world.sh("echo '// formatted' | tee -a src/app.ts src/util.ts");
    world.sh("GIT_COMMITTER_DATE=\"@$(($(date +%s) + 2)) +0000\" git commit -qm theirs src/app.ts");
    world.sh("echo '// generated' >> src/app.ts");
    mine.begins("git commit -am x").is("ask", &[": src/util.ts."]);
}
