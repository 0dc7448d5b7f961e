//! `rewind --session`.

use interlinked_testkit::World;
use serde_json::json;

use crate::authorship_support::{play, project, tree};

const POEM: &str =
    "you seq 1 20 | sed 's/$/./' > poem.txt && git add poem.txt && git commit -qm poem";

/// Checks that taking back session `a` from `script` gives what the others' lines alone give.
#[track_caller]
fn check(script: &str) {
    let (with, without) = (project(), project());
    let others = script.lines().map(str::trim).filter(|line| !line.starts_with('a'));
    play(&without, &format!("{POEM}\n{}", others.collect::<Vec<_>>().join("\n")));
    play(&with, &format!("{POEM}\n{script}"));
    assert_ne!(tree(&with), tree(&without));
    // The second time there is nothing left to do.
    for _ in 0..2 {
        let report = with.run("interlinked rewind --session a --force --json", "");
        assert_eq!((report.code, &report.json()["left"]), (Some(0), &json!([])), "{report}");
        assert_eq!(tree(&with), tree(&without), "{script}");
    }
}

fn rewind(world: &World, arguments: &str) -> String {
    let run = world.run(&format!("interlinked rewind --session {arguments}"), "");
    let mut text = world.scrub(&run.to_string());
    for id in world.sh("git for-each-ref --format='%(refname:lstrip=3)' refs/interlinked").lines() {
        text = text.replace(id, "<id>");
    }
    text
}

#[test]
fn created_deleted_moved_and_chmodded_files_come_back() {
    check(
        r#"you chmod 600 notes.txt && ln -s README.md link && printf '\0\377\r\n' > "$(printf 'odd\377')"
        a Write deep/er/new.txt text
        a! rm notes.txt link odd*
        a mv legacy attic
        a chmod +x package.json
        a/sub Edit src/app.ts 3000 4000
        a rm README.md && mkdir README.md && echo text > README.md/inner
        b Write theirs.txt text"#,
    );
}

#[test]
fn other_lines_of_the_same_file_stay() {
    check(
        "b Edit poem.txt 1. one.
        a Edit poem.txt 5. five.
        you sed -i s/^9./nine./ poem.txt
        a sed -i s/^13./thirteen./ poem.txt
        a Edit poem.txt five. FIVE.
        b Edit poem.txt 17. seventeen.
        you chmod +x poem.txt",
    );
}

#[test]
fn what_it_changed_back_itself_is_no_conflict() {
    check(
        "a Edit poem.txt 5. five.
        a Edit poem.txt five. 5.
        a Edit poem.txt 15. fifteen.
        b Edit poem.txt 5. cinq.",
    );
}

#[test]
fn work_that_it_discarded_comes_back() {
    check("a! git reset -q --hard \n a! git clean -qfd docs \n b Edit poem.txt 5. five.");
}

#[test]
fn a_call_without_a_reported_end_is_taken_back() {
    check("a~ Edit poem.txt 15. fifteen. \n a~ Write new.txt text \n a~ rm README.md");
}

#[test]
fn a_moved_file_goes_back_with_the_edits_of_others() {
    let world = project();
    play(&world, POEM);
    let expected = world.read("poem.txt").replace("17.", "seventeen.");
    play(
        &world,
        "a git mv poem.txt ode.txt \n a Edit ode.txt 5. five. \n b Edit ode.txt 17. seventeen.",
    );
    for _ in 0..2 {
        let report = world.run("interlinked rewind --session a --force --json", "");
        assert_eq!(report.json()["left"], json!([]));
        assert_eq!(world.read("poem.txt"), expected);
        assert!(!world.path("ode.txt").exists());
    }
}

/// Everyone edits lines of their own in one file, while `a` also does what it likes with others.
#[test]
fn random_interleavings_come_apart() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut files = vec!["README.md".to_owned(), "package.json".into(), "legacy/old.ts".into()];
        let mut script = String::from("a Write first.txt text\n");
        for step in 0..24 {
            let (at, new) = (rng.usize(..files.len()), format!("file-{step}"));
            let (file, who) = (files[at].clone(), rng.usize(..3));
            let line = 2 * (3 * rng.usize(..3) + who) + 1;
            script += &match rng.u8(..9) {
                0 => format!("a echo {step} >> {file}"),
                1 => format!("a chmod {} {file}", ["600", "755"][step % 2]),
                2 => {
                    files[at].clone_from(&new);
                    format!("a mv {file} {new}")
                }
                3 => {
                    format!("a cp {file} {}", files.iter().find(|it| **it != file).unwrap_or(&new))
                }
                4 if files.len() > 1 => format!("a rm {}", files.remove(at)),
                5 => {
                    files.push(new.clone());
                    format!("a Write {new} {step}")
                }
                _ => format!("{} sed -i {line}s/$/{step}/ poem.txt", ["a", "b", "you"][who]),
            };
            script.push('\n');
        }
        check(&script);
    }
}

#[test]
fn build_output_does_not_hold_up_the_rest() {
    let world = project();
    play(&world, "a rm -r dist \n a Write new.txt text \n you mkdir dist && date > dist/app.js");
    let report = world.run("interlinked rewind --session a --force --json", "").json();
    assert_eq!(report["left"], json!([{ "path": "dist/app.js", "reason": "rebuilt" }]));
    assert!(!world.path("new.txt").exists());
}

#[test]
fn a_conflict_names_the_files_and_changes_nothing() {
    let world = project();
    play(&world, POEM);
    play(
        &world,
        "a Edit poem.txt 5. five.
        a Write new.txt text
        a rm README.md
        a Edit src/util.ts double twice
        b Edit poem.txt five. cinq.
        you echo mine | tee -a new.txt README.md",
    );
    let before = tree(&world);
    insta::assert_snapshot!(rewind(&world, "a --force"), @r"
    exit 1
    --- stderr
    error: nothing was changed, because later changes conflict with those of session a in README.md, new.txt, poem.txt
    hint: take the later changes out and try again, or put a whole file back with `interlinked rewind <checkpoint> -- <file>`
    ");
    assert_eq!(tree(&world), before);
}

#[test]
fn someone_elses_folder_in_the_way_is_a_conflict() {
    let world = project();
    play(&world, "a rm README.md \n b Write README.md/theirs.txt text");
    let before = tree(&world);
    assert!(rewind(&world, "a --force").starts_with("exit 1"));
    assert_eq!(tree(&world), before);
}

#[test]
fn it_says_what_it_cannot_take_back() {
    let world = project();
    play(
        &world,
        "you mkdir many && cd many && seq 2100 | xargs touch
        a rm -r many
        a echo PORT=1 >> .env
        a Edit src/util.ts double twice
        you rm src/util.ts
        a< date >> notes.txt
        b date >> notes.txt
        a> date >> notes.txt
        a Write new.txt text
        a~ date > date.txt
        a Stop",
    );
    insta::assert_snapshot!(rewind(&world, "a --force"), @r"
    exit 0
    --- stdout
    The rewind of session a changed 1 file:
      delete  new.txt
    Cannot be taken back:
      .env         no copy of it is kept: it is secret or large, or the copy expired
      date.txt     it changed during a call that never reported its end
      many         too many files to follow
      notes.txt    someone else changed it during the same call
      src/util.ts  it has been moved or deleted since
    Changes that it made through formatters, builds or scripts are unknown, and stay.
    To undo: interlinked rewind <id>
    ");
    assert!(world.read(".env").contains("PORT") && !world.path("new.txt").exists());
}

#[test]
fn it_can_be_previewed_and_rewound() {
    let world = project();
    play(&world, "agent-1 Write new.txt text \n agent-1 Edit src/app.ts 3000 4000");
    let before = tree(&world);
    insta::assert_snapshot!(rewind(&world, "ag --dry-run"), @r"
    exit 0
    --- stdout
    The rewind of session agent-1 would change 2 files:
      delete  new.txt
      modify  src/app.ts
    Changes that it made through formatters, builds or scripts are unknown, and stay.
    ");
    assert!(rewind(&world, "ag").starts_with("exit 1"), "it went ahead with nobody to ask");
    assert_eq!(tree(&world), before);

    let report = world.run("interlinked rewind --session ag --force --json", "").json();
    assert_ne!(tree(&world), before);
    world.sh(&format!("interlinked rewind {} --force", report["safety_checkpoint"]));
    assert_eq!(tree(&world), before);
    world.sh("interlinked rewind --session ag --force");
    assert!(!world.path("new.txt").exists());
}

#[test]
fn a_second_rewind_takes_back_what_came_after_the_first() {
    check(
        "a Edit poem.txt 15. fifteen.
        b Edit poem.txt 11. eleven.
        a Edit poem.txt fifteen. FIFTEEN.
        you interlinked rewind --session a --force || true
        b Edit poem.txt 15. quinze.
        a Edit poem.txt 19. nineteen.",
    );
}

#[test]
fn the_id_must_name_one_session() {
    let world = project();
    insta::assert_snapshot!(rewind(&world, "ab"), @r"
    exit 1
    --- stderr
    error: no changes are recorded for a session ab
    hint: `interlinked status` lists the recent sessions
    ");
    play(&world, "ab Write 1.txt text \n abc Write 2.txt text");
    insta::assert_snapshot!(rewind(&world, "a"), @r"
    exit 1
    --- stderr
    error: several sessions start with a: ab, abc
    hint: give more of the id
    ");
    world.sh("interlinked rewind --session ab --force");
    assert!(!world.path("1.txt").exists() && world.path("2.txt").exists());
}

#[test]
fn inside_another_repository_it_works_and_can_be_rewound() {
    for kind in ["true", "git add library && git commit -qm submodule"] {
        let world = project();
        world.sh(&format!("git clone -q . library && {kind}"));
        let before = tree(&world);
        play(&world, "a Edit library/src/app.ts 3000 4000\na Write library/new.txt text");
        let after = tree(&world);
        world.sh("interlinked rewind --session a --force");
        assert_eq!(tree(&world), before, "{kind}");
        world.sh("interlinked rewind --force");
        assert_eq!(tree(&world), after, "{kind}");
    }
}

#[test]
fn what_another_repository_encrypts_stays_out_of_this_one() {
    let world = project();
    world.sh("git clone -q . library && mkdir library/.git/git-crypt");
    play(&world, "a Write library/new.txt MARKER");
    assert!(rewind(&world, "a --force").contains("library/new.txt  a secret file"));
    assert!(!world.sh("git cat-file --batch --batch-all-objects").contains("MARKER"));
}

#[test]
fn half_an_entry_in_the_journal_hides_no_other() {
    let world = project();
    let before = tree(&world);
    let tear = r#"you for journal in .git/interlinked/authorship/v1/journals/*; do printf '{"session":"a","sub' >> $journal; done"#;
    play(&world, &format!("a Write one.txt text\n{tear}\na Write two.txt text\n{tear}"));
    world.sh("interlinked rewind --session a --force");
    assert_eq!(tree(&world), before);
}
