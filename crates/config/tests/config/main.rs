mod custom;
mod layers;
mod protected;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_testkit::World;
use jiff::Timestamp;

/// A repository with these files in `.interlinked`, not yet committed.
fn world(files: &[(&str, &str)]) -> World {
    let world = World::empty();
    for (name, text) in files {
        world.write(&format!(".interlinked/{name}"), text);
    }
    world
}

fn project(world: &World) -> Project {
    Project::discover(&world.project, world.env().into_iter().collect())
}

fn load(world: &World) -> Config {
    Config::load(&project(world))
}

fn now() -> Timestamp {
    "2027-01-01T00:00:00Z".parse().unwrap()
}

fn problems(world: &World) -> String {
    let problems = load(world).check(&project(world), now());
    let lines = problems.iter().map(|problem| format!("{:?} {problem}\n", problem.severity));
    lines.collect::<String>().replace(".interlinked/", "")
}
