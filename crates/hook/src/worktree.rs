//! Claude Code leaves making a worktree to its WorktreeCreate hook whenever there is one. So when
//! the guard has no objection, we make it where Claude Code itself would.

use std::path::{Component, Path};

use interlinked_clients::Reply;
use interlinked_model::EventKind;
use interlinked_project::Project;

pub fn create(project: &Project, name: &str) -> Reply {
    let fail = |cause: &str| {
        Reply::error(
            EventKind::WorktreeCreate,
            &format!("interlinked: cannot make the worktree: {cause}"),
        )
    };
    let Some(repository) = &project.repository else { return fail("this is not a git repository") };
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return fail("its name must be a plain one");
    }
    let dir = repository.top.join(".claude/worktrees").join(name);
    let (path, branch) = (dir.to_string_lossy(), format!("worktree-{name}"));
    if dir.join(".git").exists() {
        return Reply::stdout(format!("{path}\n"));
    }
    let on_new_branch = repository.run(["worktree", "add", "-b", &branch, "--", &path]);
    match on_new_branch.or_else(|_| repository.run(["worktree", "add", "--", &path, &branch])) {
        Ok(_) => Reply::stdout(format!("{path}\n")),
        Err(error) => fail(&error.to_string()),
    }
}
