//! Which files `verify` looks at.

use insta::assert_snapshot;

use super::{found, project, stub, verify};

#[test]
fn what_is_not_the_projects_own_is_left_out() {
    let stub = stub("total");
    let world = project(&[
        (".gitignore", "dist/\n"),
        (".interlinked/config.json", r#"{"skip_paths": ["legacy"]}"#),
        ("legacy/a.js", &stub),
        ("vendor/a.js", &stub),
        ("dist/a.js", &stub),
        ("api.js", &format!("// @generated\n{stub}")),
        ("deleted.js", &stub),
    ]);
    world.write("untracked.js", [b"// caf\xe9\r\n", stub.as_bytes()].concat());
    world.sh("rm deleted.js && ln -s untracked.js link.js && mkfifo pipe.js");
    assert_eq!(verify(&world, ""), found(&["untracked.js:2 placeholder_body"]));
}

#[test]
fn a_path_narrows_the_run_from_wherever_it_is_given() {
    let world = project(&[("app/a.js", &stub("a")), ("app2/b.js", &stub("b"))]);
    for arguments in ["app", "./app/a.js", "-C app .", "-C app2 ../app/", "-C ~ code/shop/app"] {
        assert_eq!(
            verify(&world, arguments),
            found(&["app/a.js:1 placeholder_body"]),
            "{arguments}"
        );
    }
    assert_snapshot!(world.run("interlinked verify ap", ""), @"
    exit 1
    --- stderr
    error: cannot find ap: No such file or directory (os error 2)
    hint: name a file or folder on this machine
    ");
}

#[test]
fn changed_means_other_bytes_than_the_commit() {
    let world = project(&[("old.js", &stub("a")), ("edited.js", ""), ("README.md", "")]);
    world.sh("touch -t 200001010000 old.js && echo more > README.md");
    assert_eq!(verify(&world, "--changed"), found(&[]));

    world.sh("git switch -qc topic && cp old.js edited.js && git commit -qam edit");
    world.sh("cp old.js staged.js && git add staged.js && cp old.js new.js");
    let [edited, new, staged] =
        ["edited", "new", "staged"].map(|it| format!("{it}.js:1 placeholder_body"));
    assert_eq!(verify(&world, "--changed"), found(&[&new, &staged]));
    assert_eq!(verify(&world, "--base main"), found(&[&edited, &new, &staged]));
    assert_snapshot!(world.run("interlinked verify --base trunk", ""), @r#"
    exit 1
    --- stderr
    error: "trunk" names no commit that shares history with HEAD
    hint: name a branch or commit; a shallow clone may have to fetch it
    "#);

    world.sh("rm -rf .git edited.js staged.js new.js && git init -q");
    assert_eq!(verify(&world, "--changed"), found(&["old.js:1 placeholder_body"]));
}

#[test]
fn a_changed_file_is_compared_with_all_others() {
    let total = format!("function total(a) {{ {} }}\n", "log(a.b + 1, a.c);".repeat(9));
    let world = project(&[("old.js", &total)]);
    world.write("new.js", &total);
    let arguments = "--changed --only repeated_implementation";
    assert_eq!(verify(&world, arguments), found(&["new.js:1 repeated_implementation"]));
}

#[test]
fn it_works_outside_git() {
    let stub = stub("total");
    let files = [
        (".gitignore", "dist/\n"),
        ("dist/a.js", &stub),
        ("env/pyvenv.cfg", ""),
        ("env/a.js", &stub),
        ("src/a.js", &stub),
    ];
    let world = project(&files);
    world.sh("rm -rf .git");
    for path in ["", "src"] {
        assert_eq!(verify(&world, path), found(&["src/a.js:1 placeholder_body"]));
    }
    assert!(!world.path(".interlinked").exists());
    assert_snapshot!(world.run("interlinked verify --changed", ""), @"
    exit 1
    --- stderr
    error: there is no git repository to say what changed
    hint: leave out --changed and --base to check all files
    ");
}
