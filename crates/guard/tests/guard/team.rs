use std::path::{Path, PathBuf};

use interlinked_guard::{History, Reserved, Rule, Team};
use jiff::{SignedDuration, Timestamp};

use crate::support::{dirty, judgement_in, rules_in};

/// The company in which the examples of the `team.` rules are judged.
struct Company;

pub fn history_for(rule: &Rule) -> &'static dyn History {
    if rule.id.starts_with("team.") { &Company } else { &() }
}

impl History for Company {
    fn is_own(&self, _: &Path) -> bool {
        false
    }

    fn has_read(&self, _: &Path) -> bool {
        false
    }

    fn team(&self) -> Option<&dyn Team> {
        Some(self)
    }
}

impl Team for Company {
    fn reservations(&self, paths: &[PathBuf]) -> Vec<Reserved> {
        let since = Timestamp::now();
        let expires_at = since + SignedDuration::from_mins(5);
        let reserved = |path: &PathBuf| {
            let blocks = path.ends_with("legacy") || path.ends_with("legacy/old.ts");
            let (path, holder) = (path.clone(), "claude-3f2a.91bc".into());
            (blocks || path.ends_with("README.md")).then_some(Reserved {
                path,
                holder,
                since,
                expires_at,
                blocks,
            })
        };
        paths.iter().filter_map(reserved).collect()
    }

    fn has_others(&self) -> bool {
        true
    }

    fn worker_on(&self, file: &Path) -> Option<String> {
        (file.ends_with("src/app.ts") || file.ends_with("theirs.txt")).then(|| "codex-77e0".into())
    }

    fn changed_by(&self, file: &Path) -> Option<String> {
        self.worker_on(file)
    }
}

#[test]
fn a_sweep_is_what_git_would_really_take() {
    let world = dirty();
    world.write("drafts/theirs.txt", "untracked\n");
    world.sh("rm src/util.ts && git branch legacy && git push -q origin main:only-there");
    let sweeps = "git add .
        git add -u
        git add '*.ts'
        git add drafts
        cd src && git add .
        git stash push src/app.ts
        git stash -u -- drafts
        git commit --all -m x
        git commit -am x --trailer 'Closes: 7'
        git commit -m x .
        git commit -m x -- src
        git add $(git diff --name-only)
        git ls-files -m | xargs git add
        gh pr checkout 12
        gh -R example/shop pr checkout 12
        gh issue develop 7 --checkout
        git checkout main
        git checkout legacy
        git checkout only-there
        git switch -
        git rebase --abort
        git pull -r origin main
        git merge --autostash main";
    let passes = "git add src/app.ts
        git add -u drafts
        git add -A -- . ':!src' ':!drafts'
        git add -n .
        git stash -- drafts
        git stash list
        git commit -m x
        git commit -m x docs src/app.ts
        git commit -m x $FLAGS
        git add $(find docs -name '*.md')
        ls docs | grep md | xargs git add
        gh pr checkout --help
        git switch feat/login
        git checkout feat/login
        git checkout src/util.ts
        git pull --rebase=false
        git pull --no-rebase
        git merge main";
    for (calls, expected) in [(sweeps, "team.sweep"), (passes, "pass")] {
        for call in calls.lines().map(str::trim) {
            assert_eq!(rules_in(&world, call, &Company), expected, "{call}");
        }
    }
}

#[test]
fn a_call_reserves_what_it_writes_and_no_more() {
    let world = dirty();
    let cases = [
        ("echo a > a.txt; sed -i s/a/b/ src/util.ts", "a.txt src/util.ts"),
        ("mv src/util.ts legacy/", "legacy/util.ts src/util.ts"),
        ("rm -r docs", "docs"),
        ("git rm -r legacy", "legacy"),
        ("cp \"$(ls /tmp | head -1)\" src/; chmod 755 src; mkdir -p lib", ""),
        ("npm test > test.log; rm -rf node_modules; echo a > /tmp/a", ""),
        ("cat src/app.ts", ""),
    ];
    for (call, expected) in cases {
        let reserves = judgement_in(&world, call, &Company).reserves;
        let names = reserves.iter().map(|path| path.strip_prefix(&world.project).unwrap());
        let names: Vec<_> = names.map(|name| name.to_str().unwrap()).collect();
        assert_eq!(names.join(" "), expected, "{call}");
    }
}
