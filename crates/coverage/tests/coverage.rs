//! The files in `reports/` are what the tools in their names wrote for a project in `/ci/shop`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use interlinked_coverage::Coverage;
use interlinked_testkit::World;

const SOURCES: [&str; 3] = ["src/cart.ts", "src/shop/cart.py", "src/lib.rs"];
const TYPESCRIPT: &str = "2:1 3:0 5:1";
const PYTHON: &str = "1:1 2:1 3:0 4:1";
const RUST: &str = "1:1 2:1 3:0 4:1 5:1 6:1";

fn world() -> World {
    let world = World::empty();
    SOURCES.iter().for_each(|file| world.write(file, "code\n"));
    world
}

fn sample(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/reports/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn hits(world: &World, file: &str) -> String {
    let coverage = Coverage::find(&world.project, [file]);
    if let Some(error) = coverage.unreadable.first() {
        return error.to_string();
    }
    let Some(measured) = coverage.of(file) else { return "not listed".into() };
    measured.hits.iter().map(|(line, n)| format!("{line}:{n}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn reads_what_real_tools_write_here_or_elsewhere() {
    for (name, place, file, expected) in [
        ("vitest.info", "coverage/lcov.info", SOURCES[0], TYPESCRIPT),
        ("vitest.xml", "coverage/cobertura-coverage.xml", SOURCES[0], TYPESCRIPT),
        ("coverage-py.info", "coverage.lcov", SOURCES[1], PYTHON),
        ("coverage-py.xml", "coverage.xml", SOURCES[1], PYTHON),
        ("llvm-cov.info", "lcov.info", SOURCES[2], RUST),
        ("llvm-cov.xml", "cobertura.xml", SOURCES[2], RUST),
    ] {
        let (world, text) = (world(), sample(name));
        let here = text.replace("/ci/shop", world.project.to_str().unwrap());
        let on_windows = text.replace("/ci/shop", r"C:\ci\shop").replace("src/", r"src\");
        for text in [
            here,
            text.replace('\n', "\r"),
            format!("\u{feff}{}", on_windows.replace('\n', "\r\n")),
            text,
        ] {
            world.write(place, &text);
            assert_eq!(hits(&world, file), expected, "{text}");
        }
    }
}

#[test]
fn a_package_has_its_own_report() {
    let world = world();
    world.write("web/src/cart.ts", "code\n");
    world.write("web/coverage/lcov.info", sample("vitest.info"));
    assert_eq!(hits(&world, "web/src/cart.ts"), TYPESCRIPT);
    assert_eq!(hits(&world, "src/cart.ts"), "not listed");
}

#[test]
fn names_start_at_any_source_root() {
    let world = world();
    let sources = format!("<source>/gone</source><source>{}/src</source>", world.project.display());
    let class =
        r#"<class filename="shop/cart.py"><lines><line number="7" hits="2"/></lines></class>"#;
    world.write("coverage.xml", format!("<coverage>{sources}{class}{class}</coverage>"));
    assert_eq!(hits(&world, SOURCES[1]), "7:4");
}

#[test]
fn a_dependency_does_not_pass_for_the_project() {
    let world = world();
    let record = |file| format!("SF:{file}\nDA:1,9\nend_of_record\n");
    let files = ["/ci/shop/src/cart.ts", "/ci/shop/src/shop/cart.py", "/crates/log/src/lib.rs"];
    world.write("lcov.info", files.map(record).concat());
    assert_eq!(hits(&world, "src/cart.ts"), "1:9");
    assert_eq!(hits(&world, "src/lib.rs"), "not listed");
}

#[test]
fn a_damaged_report_is_named_and_not_half_read() {
    for (text, cause) in [
        ("SF:src/lib.rs\nDA:1,1\n", "it is cut short"),
        ("SF:src/lib.rs\nDA:1,many\nend_of_record\n", "line 2 is not lcov"),
        ("", "it lists no file"),
        ("error: no tests ran\n", "line 1 is not lcov"),
        ("<coverage>\n<class filename='src/lib.rs'/>", "it ends before </coverage>, at line 2"),
        ("<coverage><project/></coverage>", "it is not in Cobertura's format, at line 1"),
    ] {
        let world = world();
        world.write("lcov.info", text);
        assert_eq!(hits(&world, "src/lib.rs"), format!("cannot read lcov.info: {cause}"));
    }
}

#[test]
fn a_report_is_stale_once_other_bytes_arrive_however_old_they_are() {
    let world = world();
    let date = |name, at| File::open(world.path(name)).unwrap().set_modified(at).unwrap();
    let share = || Coverage::find(&world.project, SOURCES).of(SOURCES[0]).unwrap().share(2..=3);
    world.write("lcov.info", sample("vitest.info"));
    assert_eq!(share(), Some(0.5));
    date("lcov.info", SystemTime::now() - Duration::from_secs(60));
    date(SOURCES[0], SystemTime::UNIX_EPOCH);
    assert_eq!(share(), None);
}
