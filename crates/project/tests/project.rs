use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use interlinked_project::git::{Index, Repository};
use interlinked_project::{Environment, Project, files, json};
use interlinked_testkit::World;

fn project(start: &Path) -> Project {
    Project::discover(start, Environment::default())
}

#[test]
fn discovery_takes_the_nearest_folder_and_stops_at_git() {
    let world = World::new();
    world.sh("mkdir -p .interlinked app/.interlinked app/src && git init -q vendor/lib");
    assert_eq!(project(&world.path("src")).root, world.project);
    assert_eq!(project(&world.path("app/src")).root, world.path("app"));
    assert_eq!(project(&world.path("vendor/lib")).root, world.path("vendor/lib"));

    world.sh("git worktree add -q linked");
    let linked = project(&world.path("linked/src"));
    assert_eq!(linked.root, world.path("linked"));
    assert_eq!(linked.repository.unwrap().common_dir(), world.path(".git"));
}

#[test]
fn committed_files_are_known_in_every_index_format() {
    for (init, tune) in [
        ("", "true"),
        ("", "git update-index --skip-worktree .a"),
        ("", "git update-index --index-version 4"),
        ("", "git update-index --split-index"),
        ("--object-format=sha256", "true"),
    ] {
        let world = World::empty();
        world.sh(&format!("rm -rf .git && git init -q {init}"));
        for name in [".a", ".interlinked/config.json", ".interlinked/guard-rules.local.json", "z"] {
            world.write(name, "{}");
        }
        world.write(&format!(".b/{}", "long".repeat(50)), "");
        world.sh(&format!("git add -A && {tune}"));
        world.write(".interlinked/config.local.json", "{}");

        let project = project(&world.project);
        let committed = |name: &str| project.is_committed(&project.config_dir.join(name));
        assert!(committed("config.json") && committed("guard-rules.local.json"), "{init} {tune}");
        assert!(!committed("config.local.json"), "{init} {tune}");
    }
}

#[test]
fn a_committed_symlink_commits_what_lies_behind_it() {
    let world = World::new();
    world.sh("mkdir shipped && ln -s shipped .interlinked && git add .interlinked");
    assert!(project(&world.project).is_committed(&world.path(".interlinked/config.local.json")));
}

#[test]
fn the_index_shows_files_that_status_hides() {
    let world = World::new();
    world.sh("git update-index --assume-unchanged README.md");
    world.sh("git update-index --skip-worktree src/util.ts");
    let mut index = Index::open(&Repository::at(&world.project).unwrap()).unwrap();
    let mut unwatched = Vec::new();
    while let Some(entry) = index.next_entry().unwrap() {
        unwatched.extend(entry.unwatched.then(|| String::from_utf8(entry.path.clone()).unwrap()));
    }
    assert_eq!(unwatched, ["README.md", "src/util.ts"]);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_symlink() {
    let world = World::empty();
    world.sh("echo old > real && chmod 640 real && ln -s real link");
    files::write_preserving(&world.path("link"), b"new").unwrap();
    assert_eq!(world.read("real"), "new");
    assert!(world.path("link").is_symlink());
    assert_eq!(world.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn runtime_files_are_never_written_through_a_symlink() {
    let world = World::empty();
    world.write("victim", "mine");
    symlink("victim", world.path("log")).unwrap();
    assert!(files::open_append(&world.path("log")).is_err());
    files::write_private(&world.path("log"), b"ours").unwrap();
    assert_eq!(world.read("victim"), "mine");
}

#[test]
fn json_is_read_as_people_save_it() {
    let parse = |bytes: &[u8]| match json::parse(Path::new("a.json"), bytes) {
        Ok(value) => value.map_or("nothing".into(), |value| value.to_string()),
        Err(error) => error.to_string(),
    };
    assert_eq!(parse(b"\xef\xbb\xbf{\r\n// why\r\n\"a\": [1,],\r\n}"), r#"{"a":[1]}"#);
    assert_eq!(parse(b" \n"), "nothing");
    assert_eq!(parse(b"\xff\xfe{\0}\0"), "cannot read a.json: it is UTF-16; save it as UTF-8");
    assert!(parse(b"{\n\"a\": 1\n\"b\": 2}").contains("at line 2, column 7"));
}
