//! The same call, in repositories that hold different things.

use interlinked_testkit::World;

use crate::support::{clean, rules};

/// Sets a clean project up with `setup`, and expects each call to meet exactly those rules.
#[track_caller]
fn check(setup: &str, cases: &[(&str, &str)]) {
    let world = clean();
    world.sh(setup);
    for (call, expected) in cases {
        assert_eq!(rules(&world, call), *expected, "after `{setup}`: {call}");
    }
}

#[test]
fn the_index_counts_as_saved_only_for_commands_that_leave_it() {
    let cases = [
        ("git restore .", "pass"),
        ("git restore -SW .", "git.discard"),
        ("git checkout HEAD .", "git.discard"),
    ];
    check("echo more >> README.md && git add README.md", &cases);
}

#[test]
fn bringing_back_a_deleted_file_loses_nothing() {
    check("rm README.md", &[("git reset --hard", "pass"), ("rm \"$FILE\"", "pass")]);
}

#[test]
fn edits_that_status_hides_still_count() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let hide = format!("git update-index {flag} README.md");
        check(&hide, &[("rm README.md", "pass")]);
        check(&format!("{hide} && echo mine >> README.md"), &[("rm README.md", "files.delete")]);
    }
}

#[test]
fn a_conflict_is_work_once_it_is_resolved() {
    let conflict = "echo a > README.md && git commit -qam a && git switch -q main \
        && echo b > README.md && git commit -qam b && ! git merge -q feat/login";
    check(conflict, &[("git reset --hard", "pass"), ("git checkout --theirs README.md", "pass")]);
    check(&format!("{conflict} && echo ab > README.md"), &[("git reset --hard", "git.discard")]);
}

#[test]
fn an_untracked_file_in_a_revisions_way_counts() {
    let setup = "echo old > plan.md && git add plan.md && git commit -qm plan && git tag v1 \
        && git rm -q plan.md && git commit -qm gone && echo new > plan.md";
    check(setup, &[("git reset --hard", "pass"), ("git reset --hard v1", "git.discard")]);
}

#[test]
fn symlinks_are_followed_as_each_command_follows_them() {
    let cases = [
        ("rm -rf papers", "pass"),
        ("rm -rf papers/", "files.outside"),
        ("rm papers/thesis.txt", "files.outside"),
        ("rm -rf papers/../code/billing-service", "files.outside"),
        ("cat settings", "secret.reveal"),
        ("echo > settings", "secret.destroy"),
        ("rm settings", "pass"),
    ];
    check("ln -s ~/Documents papers && ln -s .env settings", &cases);
}

#[test]
fn settings_are_guarded_where_their_symlink_leads() {
    let setup = "mv .claude/settings.json team.json && ln -s ../team.json .claude/settings.json";
    check(
        setup,
        &[("echo >> team.json", "guard.weaken"), ("echo >> .claude/settings.json", "guard.weaken")],
    );
}

#[test]
fn a_repository_inside_the_project_is_judged_by_its_own_status() {
    let setup =
        "git init -q tool && cd tool && echo a > a && echo b > b && git add a && git commit -qm a";
    let cases = [
        ("rm tool/a", "pass"),
        ("rm tool/b", "files.delete"),
        ("git -C tool reset --hard", "pass"),
    ];
    check(setup, &cases);
    check(setup, &[("rm -rf tool", "git.internals files.delete")]);
}

#[test]
fn build_output_is_known_by_name_only_where_git_ignores_it() {
    check("mkdir build && echo mine > build/notes", &[("rm -rf build", "files.delete")]);
    check(
        "mkdir build && echo x > build/x && echo build >> .git/info/exclude",
        &[("rm -rf build", "pass")],
    );
    check(
        "mkdir env && echo x > env/pyvenv.cfg && cp /bin/true tool",
        &[("rm -rf env tool", "pass")],
    );
}

#[test]
fn content_decides_whether_some_files_are_secret() {
    check("echo save-exact=true > .npmrc", &[("cat .npmrc", "pass")]);
    check(
        "echo //r.example.com/:_authToken=made-up-value > .npmrc",
        &[("cat .npmrc", "secret.reveal")],
    );
    check("echo A=1 > prod.env", &[("git add -A", "secret.stage"), ("git add src", "pass")]);
}

#[test]
fn what_a_file_already_holds_may_be_written_again() {
    let key = ["AKIA", "Q3EGRZ7XK2MWP5TD"].concat();
    let write = format!(r#"Write {{"file_path": "legacy/old.ts", "content": "key = '{key}'"}}"#);
    check("true", &[(&write, "secret.write")]);
    check(&format!("echo {key} >> legacy/old.ts && git commit -qam key"), &[(&write, "pass")]);
}

#[test]
fn aliases_are_looked_up() {
    let setup = "git config alias.co checkout && git config alias.nuke '!git clean -fd' && echo a >> README.md && echo b > b";
    check(
        setup,
        &[("git co .", "git.discard"), ("git co main", "pass"), ("git nuke", "git.clean")],
    );
}

#[test]
fn the_default_branch_is_the_remotes() {
    check(
        "git remote set-head origin feat/login",
        &[("git push --force-with-lease", "git.force-push")],
    );
}

#[test]
fn where_git_cannot_answer_nothing_counts_as_saved() {
    check(
        "echo broken > .git/index",
        &[("git reset --hard", "git.discard"), ("rm -r legacy", "files.delete")],
    );
    let world = World::new();
    world.sh("rm -rf .git");
    assert_eq!(rules(&world, "rm -r legacy"), "files.delete");
    assert_eq!(rules(&world, "rm -r node_modules"), "pass");
}

#[test]
fn an_exception_frees_only_its_own_command() {
    let setup = r#"echo '{"extra_exceptions": {"git.force-push": ["origin scratch"]}}' > .interlinked/guard-rules.local.json"#;
    let cases = [
        ("git push -f origin scratch && echo done", "pass"),
        ("git push -f origin scratch && git push -f origin main", "git.force-push"),
        ("git push -f origin main # origin scratch", "git.force-push"),
    ];
    check(setup, &cases);
}
