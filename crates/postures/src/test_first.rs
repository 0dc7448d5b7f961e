//! A new source file should come with a test.

use interlinked_companions::EXEMPT;
use interlinked_config::Stance;
use interlinked_model::{Advice, Edit};
use interlinked_project::files;

use crate::{Scene, advice, some_of};

pub fn after_edits(scene: &Scene, edits: &[Edit]) -> Vec<Advice> {
    if scene.posture.test_first == Stance::Quiet {
        return Vec::new();
    }
    let skipped = scene.config.skip_paths(scene.project);
    let new = edits.iter().filter(|edit| edit.before.is_none() && !skipped.covers(&edit.file));
    let new = new.filter(|edit| moved_from(edits, edit).is_none());
    let said = untested(scene, new.filter_map(|it| Some((&*it.file, it.after.clone()?))));
    // The stop has its own topic, and looks again.
    said.map(|it| Advice { topic: format!("{} written", it.topic), is_enforced: false, ..it })
        .into_iter()
        .collect()
}

/// Catches what the hook could not refuse, since it did not know a command's output beforehand.
pub fn at_stop(scene: &Scene, code: &[&str]) -> Vec<Advice> {
    let Scene { project, posture, .. } = scene;
    let repository = project.repository.as_ref().filter(|_| posture.test_first == Stance::Enforce);
    let changes = repository.and_then(|it| it.uncommitted_below(&project.root).ok());
    let changes = changes.unwrap_or_default();
    let gone: Vec<_> = changes.iter().filter(|it| !project.root.join(&it.file).exists()).collect();
    let committed =
        |file| repository?.names_in(&project.root, &["show", &format!("HEAD:./{file}")]).ok();
    let gone: Vec<_> = gone.iter().filter_map(|it| committed(&it.file)?.pop()).collect();

    let new = changes.iter().filter(|it| it.is_new && code.contains(&&*it.file));
    let new = new.filter_map(|it| {
        let text =
            String::from_utf8(files::read_optional(&project.root.join(&it.file)).ok()??).ok()?;
        (!gone.contains(&text)).then_some((&*it.file, text))
    });
    untested(scene, new).into_iter().collect()
}

/// The deleted file that `edit` made again under another name.
pub fn moved_from<'e>(edits: &'e [Edit], edit: &Edit) -> Option<&'e Edit> {
    let is_origin = |other: &&Edit| other.after.is_none() && other.before == edit.after;
    edits.iter().find(is_origin).filter(|_| edit.before.is_none())
}

fn untested<'f>(scene: &Scene, new: impl Iterator<Item = (&'f str, String)>) -> Option<Advice> {
    let missing =
        new.filter_map(|(file, text)| Some((file, scene.tests.missing_for(file, &text)?)));
    let (files, places): (Vec<_>, Vec<_>) = missing.unzip();
    let text = format!(
        "No test goes with the new {}. Add one, such as {}, or put `{EXEMPT}` in a comment of a \
         file that needs none.",
        some_of(&files),
        places.first()?,
    );
    Some(advice("test_first", scene.posture.test_first, &files.join(" "), &text))
}
