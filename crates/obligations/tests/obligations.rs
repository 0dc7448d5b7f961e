use interlinked_obligations::{Error, Ledger, Obligation, Receipt, Standing, gate, read};
use interlinked_project::Project;
use interlinked_testkit::World;

const LEDGER: &str = ".interlinked/obligations.jsonl";

fn project(world: &World) -> Project {
    Project::discover(&world.project, world.env().into_iter().collect())
}

fn debt(hash: &str) -> Obligation {
    Obligation { required: true, ..Obligation::new("coverage", "src/a.rs", hash) }
}

fn with_ledger(world: &World, change: impl FnOnce(&mut Ledger)) {
    let project = project(world);
    let mut ledger = Ledger::open_damaged(&project, &project.config_dir).unwrap();
    change(&mut ledger);
    ledger.commit().unwrap();
}

/// The hashes that are owed, which the hook's list must agree on.
fn owed(world: &World) -> Result<Vec<String>, Error> {
    let project = project(world);
    let owed = read(&project, &project.config_dir).map(|book| book.owed_of("coverage"));
    assert_eq!(gate::owed(&project, &project.config_dir).as_ref(), owed.as_ref().ok());
    Ok(owed?.into_iter().map(|it| it.content_hash).collect())
}

#[test]
fn only_a_whole_and_clean_receipt_for_the_same_bytes_meets_an_obligation() {
    let fault = || vec!["fault".to_owned()];
    for (hash, receipt, standing) in [
        ("a", Receipt::clean("ran"), Standing::Met),
        ("b", Receipt::clean("ran"), Standing::Stale),
        ("a", Receipt { unavailable: fault(), ..Receipt::default() }, Standing::Unavailable),
        ("a", Receipt { findings: fault(), ..Receipt::default() }, Standing::Failed),
    ] {
        let world = World::empty();
        with_ledger(&world, |ledger| ledger.owe(&debt("a")));
        with_ledger(&world, |ledger| ledger.file(&debt(hash), receipt));
        with_ledger(&world, |ledger| assert_eq!(ledger.book().standing(&debt("a")), standing));
        assert_eq!(owed(&world).unwrap().is_empty(), standing == Standing::Met);
    }
}

#[test]
fn a_withdrawal_is_no_receipt_for_the_bytes() {
    let world = World::empty();
    with_ledger(&world, |ledger| ledger.withdraw(&debt("a"), "gone"));
    with_ledger(&world, |ledger| ledger.owe(&debt("a")));
    assert_eq!(owed(&world).unwrap(), ["a"]);
}

#[test]
fn saying_the_same_again_adds_no_row_and_no_secret_is_kept() {
    let world = World::empty();
    for _ in 0..3 {
        with_ledger(&world, |ledger| {
            ledger.owe(&debt("a"));
            ledger.file(&debt("a"), Receipt::clean("ran psql postgres://me:hunter2hunter2@db/x"));
        });
    }
    assert_eq!(world.read(LEDGER).lines().count(), 2);
    assert!(!world.read(LEDGER).contains("hunter2"));
}

#[test]
fn rows_that_this_checkout_did_not_write_meet_nothing() {
    let world = World::empty();
    with_ledger(&world, |ledger| {
        ledger.owe(&debt("a"));
        ledger.file(&debt("b"), Receipt::clean("ran"));
    });
    let altered = world.read(LEDGER).replace(r#""forContentHash":"b""#, r#""forContentHash":"a""#);
    world.write(LEDGER, altered + r#"{"op":"discharge","id":"coverage:src/a.rs"}"#);
    with_ledger(&world, |_| ());
    assert_eq!(owed(&world).unwrap(), ["a"]);
}

#[test]
fn an_unreadable_row_leaves_the_answer_unknown_until_it_is_set_aside() {
    for row in [r#"{"op":"op"#, r#"{"op":"forgive"}"#, r#"{"version":2,"op":"escalate","id":""}"#] {
        let world = World::empty();
        with_ledger(&world, |ledger| ledger.owe(&debt("a")));
        world.write(LEDGER, world.read(LEDGER) + row);
        with_ledger(&world, |ledger| ledger.owe(&debt("b")));
        assert!(matches!(owed(&world), Err(Error::Damaged(damage)) if damage.line == 2), "{row}");
        with_ledger(&world, |ledger| assert_eq!(ledger.repair().len(), 1));
        assert_eq!(owed(&world).unwrap(), ["b"]);
        assert!(world.read(LEDGER).contains(row));
    }
}

#[test]
fn writers_side_by_side_lose_nothing() {
    let world = World::empty();
    std::thread::scope(|scope| {
        for n in 0..16 {
            let (world, file) = (&world, format!("src/{n}.rs"));
            scope.spawn(move || with_ledger(world, |it| it.owe(&Obligation { file, ..debt("a") })));
        }
    });
    assert_eq!(owed(&world).unwrap().len(), 16);
}
