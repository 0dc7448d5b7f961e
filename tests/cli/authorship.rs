//! Whose work a call would lose. `src/app.ts` and `notes.txt` hold a person's unsaved work, and
//! `src/util.ts` is as git has it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use interlinked_testkit::World;

use crate::authorship_support::{play, project};

/// Plays each script in a project of its own.
macro_rules! scripts {
    ($($name:ident: $script:expr;)*) => {$(
        #[test]
        fn $name() {
            play(&project(), $script);
        }
    )*};
}

scripts! {
    a_new_file_is_its_writers_alone: "
        a Write one.txt text
        a echo text > two.txt && echo more >> two.txt
        a Edit two.txt more less
        b? rm one.txt
        b? rm two.txt
        a? rm one.txt notes.txt
        a rm one.txt two.txt";
    a_subagent_works_for_its_session: "
        a/sub Write one.txt text
        a Edit one.txt text word
        a/other rm one.txt";
    a_new_folder_is_own_until_someone_adds_to_it: "
        a mkdir tools && echo a > tools/a.sh && cp -r legacy tools/
        you echo mine > tools/b.sh
        a? rm -rf tools
        you rm tools/b.sh
        a rm -rf tools";
    an_edit_to_a_clean_file_may_be_discarded: "
        a Edit src/util.ts double twice
        a sed -i s/twice/doubled/ src/util.ts
        a? git reset --hard
        a git checkout src/util.ts
        a Edit src/util.ts double again
        a git restore src/util.ts";
    a_clean_file_may_have_other_line_ends_than_in_git: "
        you git config core.autocrlf true && rm src/util.ts && git checkout -q src/util.ts
        a Edit src/util.ts double twice
        a git restore src/util.ts";
    a_failed_command_still_made_its_files: "
        a echo text > one.txt; false
        a rm one.txt";
    an_edit_before_makes_it_shared: "
        a Edit src/app.ts 3000 4000
        a? git checkout src/app.ts
        a echo more >> notes.txt
        a? rm notes.txt";
    an_edit_between_makes_it_shared: "
        a Write one.txt text
        you echo mine >> one.txt
        a Edit one.txt text word
        a? rm one.txt";
    an_edit_after_makes_it_shared: "
        a Write one.txt text
        a Write two.txt text
        you printf TEXT > one.txt
        b echo more >> two.txt
        a? rm one.txt
        a? rm two.txt
        b? rm two.txt";
    an_edit_while_an_edit_tool_waits_makes_it_shared: "
        a< Edit src/util.ts double twice
        you echo mine >> src/util.ts
        a> Edit src/util.ts double twice
        a? git checkout src/util.ts";
    overlapping_calls_leave_a_file_to_nobody: "
        a< date >> one.txt
        b< uname >> one.txt
        a> date >> one.txt
        a? rm one.txt
        b> uname >> one.txt
        a? rm one.txt
        b? rm one.txt";
    overlapping_calls_of_one_session_do_not: "
        a/x< date >> one.txt
        a/y< uname >> one.txt
        a/x> date >> one.txt
        a/y> uname >> one.txt
        a rm one.txt";
    a_call_that_never_ran_casts_no_doubt: "
        a date > one.txt
        b? rm one.txt
        c< date >> one.txt
        c Stop
        a uname >> one.txt
        a rm one.txt";
    a_refused_call_claims_nothing: "
        a< Write one.txt text
        a< date > two.txt
        you echo mine > one.txt && echo mine > two.txt
        a? rm one.txt
        a Stop
        a? rm two.txt";
    a_call_without_an_end_counts_if_it_did_what_it_said: "
        a~ Write one.txt text
        a~ Edit one.txt text word
        a~ mv one.txt two.txt
        a~ date > three.txt
        a? rm three.txt
        a rm two.txt";
    someone_elses_staged_version_makes_it_shared: "
        you echo mine >> src/util.ts && git add src/util.ts && git restore -W -s HEAD src/util.ts
        a Edit src/util.ts double twice
        a? git checkout HEAD -- src/util.ts";
    its_own_staged_version_does_not: "
        a Edit src/util.ts double twice
        a git add src/util.ts
        a Edit src/util.ts twice doubled
        a git checkout HEAD -- src/util.ts";
    a_commit_is_a_fresh_start: "
        a Edit src/app.ts 3000 4000
        a git commit -qam both
        a Edit src/app.ts 4000 5000
        you git reset -q HEAD~
        a? git checkout src/app.ts
        you git reset -q HEAD@{1}
        a git checkout src/app.ts";
    ownership_follows_a_move: "
        a Write drafts/one.txt text
        a mv drafts final && mv notes.txt final.txt
        a git mv src/util.ts src/math.ts
        a Edit src/math.ts double twice
        a? rm final.txt
        a rm -r final src/math.ts";
    a_copy_of_someone_elses_work_is_still_theirs: "
        a cp notes.txt one.txt
        a cat notes.txt > two.txt && echo more >> two.txt
        a mv notes.txt ~/../notes.txt
        a mv ~/../notes.txt three.txt
        a? rm one.txt
        a? rm two.txt
        a? rm three.txt";
    a_rewrite_through_a_temporary_file_is_an_edit: "
        a sed s/double/twice/ src/util.ts > util.new && mv util.new src/util.ts
        a git checkout src/util.ts";
    a_file_that_was_read_may_be_replaced: "
        a? Write notes.txt new
        a Read notes.txt
        b? Write notes.txt new
        a? rm notes.txt
        a Edit notes.txt Untracked Some
        a Write notes.txt new
        a Write notes.txt newer
        a cat src/app.ts
        a echo new > src/app.ts";
    a_glimpse_is_not_a_read: "
        a head -1 src/app.ts
        a grep host src/app.ts
        a sed -i s/3000/4000/ src/app.ts
        a? Write src/app.ts new
        a< Read notes.txt
        a? Write notes.txt new";
    a_read_is_of_the_bytes_that_were_there: "
        a Read notes.txt
        you echo more >> notes.txt
        a? Write notes.txt new";
    strict_mode_asks_about_own_work_too: "
        you interlinked mode strict
        a Write one.txt text
        a? rm one.txt";
    a_damaged_record_makes_work_someone_elses: "
        a Write one.txt text
        you find .git/interlinked/authorship -type f -exec truncate -s 9 {} +
        a? rm one.txt
        a Write two.txt text
        a rm two.txt";
}

fn record(world: &World) -> Vec<PathBuf> {
    let files = world.sh("find .git -path '*/authorship/*' -type f");
    files.lines().map(|file| world.path(file)).collect()
}

#[test]
fn a_call_that_touches_no_file_leaves_nothing() {
    let world = project();
    play(&world, "a git status \n a echo hello \n a Stop");
    assert_eq!(record(&world), [] as [PathBuf; 0]);
}

#[test]
fn the_record_is_private_and_holds_no_secret_file() {
    let world = project();
    play(&world, "a echo PORT=1 >> .env \n a Edit src/util.ts double twice \n a Stop");
    let texts: Vec<_> =
        record(&world).iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    assert!(texts.iter().any(|text| text.contains("const double")));
    assert!(!texts.iter().any(|text| text.contains("made-up-value")));
    for file in record(&world) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[test]
fn calls_that_never_end_do_not_pile_up() {
    let world = project();
    let size_after = |calls: std::ops::Range<u32>| {
        calls.for_each(|call| play(&world, &format!("a< date > {call}.txt")));
        record(&world).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>()
    };
    play(&world, "b< date > slow.txt");
    let (early, late) = (size_after(10..30), size_after(30..70));
    assert!(late < early + 100, "{early} bytes grew to {late}");
    play(&world, "b> date > slow.txt \n b rm slow.txt");
}

#[test]
fn sessions_at_work_together_each_keep_their_own() {
    let world = &project();
    std::thread::scope(|scope| {
        for who in ["a", "b", "c", "d"] {
            let write = |step| format!("{who} echo {step} >> {who}.txt\n");
            let script = (0..8).map(write).collect::<String>();
            scope.spawn(move || play(world, &script));
        }
    });
    play(world, "a? rm b.txt \n a rm a.txt \n b rm b.txt \n c rm c.txt \n d rm d.txt");
}

#[test]
fn the_record_expires() {
    let world = project();
    play(&world, "a Write old.txt text \n a Read notes.txt \n a Stop");
    world.sh("find .git/interlinked/authorship -type f -exec touch -t 200101010000 {} +");
    play(&world, "b Write new.txt words \n b Stop");
    assert!(!record(&world).iter().any(|file| fs::read(file).unwrap() == b"text"));
    play(&world, "a? rm old.txt \n b rm new.txt");
}
