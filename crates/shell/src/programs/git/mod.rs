//! Git: its own options, aliases, and the table of its commands.

mod history;
mod output;
mod worktree;

use std::path::Path;

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, GitAction, Hazard, Pathspecs};

use super::{Call, run_nested};
use crate::holes;
use crate::machine::Shell;
use crate::options::{Options, Syntax};

/// One git command, with its arguments read.
pub struct Git<'a, 's, 'w> {
    shell: &'s mut Shell<'w>,
    call: &'a Call<'a>,
    options: Options<'a>,
}

/// The name, the options that matter or take a value, and what it does.
type Subcommand = (&'static str, &'static str, fn(&mut Git));

static SUBCOMMANDS: &[Subcommand] = &[
    ("update-index", "--add --cacheinfo= --chmod=", worktree::update_index),
    ("lfs", "--no-rewrite", history::lfs),
    ("add stage", "--all --force --update --dry-run --pathspec-from-file=", worktree::add),
    (
        "commit",
        "-m= -F= -C= -c= -t= -S=? -u=? --message= --file= --author= --date= --fixup= \
         --squash= --trailer= --cleanup= --reuse-message= --template= --all --dry-run",
        worktree::commit,
    ),
    (
        "checkout",
        "-b= -B= --orphan= --force --ours --theirs --merge --patch --conflict= --pathspec-from-file=",
        worktree::checkout,
    ),
    (
        "switch",
        "-c= -C= --create= --force-create= --orphan= --force --discard-changes",
        worktree::switch,
    ),
    (
        "restore",
        "-s= --source= --staged --worktree --patch --ours --theirs --pathspec-from-file=",
        worktree::restore,
    ),
    ("reset", "--hard --soft --mixed --merge --keep", worktree::reset),
    ("read-tree", "--reset", worktree::read_tree),
    ("checkout-index", "--force --all --prefix=", worktree::checkout_index),
    ("clean", "-e= --exclude= --force --dry-run --interactive", worktree::clean),
    ("rm", "--force --cached --dry-run", worktree::remove),
    ("mv", "--force --dry-run", worktree::rename),
    ("apply", "--reverse --check --cached", worktree::apply),
    ("worktree", "-b= -B= --force", worktree::worktree),
    ("submodule", "--force", worktree::submodule),
    (
        "stash",
        "-m= --message= --include-untracked --all --keep-index --staged --patch",
        history::stash,
    ),
    (
        "branch",
        "-u= --delete --force --move --copy --remotes --set-upstream-to= --format= --sort=",
        history::branch,
    ),
    ("rebase", "--continue --quit --edit-todo --show-current-patch", history::rebase),
    ("pull merge", "-m= -s= -X= --rebase=? --autostash", history::merge),
    ("update-ref", "-m=", history::update_ref),
    (
        "push",
        "-o= --push-option= --repo= --receive-pack= --force --force-with-lease=? --force-if-includes \
         --follow-tags --delete --mirror --prune --dry-run --all --branches",
        history::push,
    ),
    ("reflog", "--dry-run --expire= --expire-unreachable=", history::reflog),
    ("gc prune", "--prune=? --dry-run --expire=", history::prune),
    ("filter-branch filter-repo", "--dry-run --analyze", history::filter),
];

/// Commands that need no look-up in the aliases, which cannot shadow them.
const HARMLESS: &str = "status log diff show fetch cherry-pick revert rev-parse rev-list \
    ls-files ls-tree ls-remote cat-file blame grep remote config tag describe help init clone shortlog \
    merge-base for-each-ref show-ref symbolic-ref check-ignore diff-tree bisect am notes version archive \
    format-patch range-diff count-objects fsck hash-object name-rev cherry";

pub fn run(shell: &mut Shell, call: &Call) -> String {
    let global =
        call.options(Syntax::Leading("-C= -c= --git-dir= --work-tree= --namespace= --config-env="));
    let Some((name, args)) = global.split_first().filter(|_| !global.has("--help --version"))
    else {
        return String::new();
    };
    shell.subshell(|shell| {
        let named_tree = shell.variables.get("GIT_WORK_TREE").map(str::to_owned);
        let tree = global.value("--work-tree").or(named_tree.as_deref());
        for dir in global.values("-C").into_iter().chain(tree).filter(|dir| !dir.is_empty()) {
            shell.variables.set("PWD", shell.absolute(dir));
        }
        if let Some((_, known, act)) = SUBCOMMANDS.iter().find(|(names, ..)| is_listed(names, name))
        {
            let options = Options::parse(args, Syntax::Gnu(known));
            if !options.has("-h --help") {
                act(&mut Git { shell, call, options });
            }
        } else if !is_listed(HARMLESS, name)
            && let Some(alias) = alias(shell, &global, name)
        {
            let line = alias.strip_prefix('!').map_or_else(|| format!("git {alias}"), Into::into);
            return run_nested(
                shell,
                &[&["sh", "-c", &format!("{line} \"$@\""), "git"], args].concat(),
                call.stdin,
            );
        }
        output::of(shell, call, name, args)
    })
}

/// `git diff | patch -R` is a discard by other means.
pub fn patch(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu("-p= -i= -d= --reverse --dry-run"));
    if options.has("-R --reverse") && !options.has("--dry-run") {
        run_nested(shell, &["git", "apply", "-R"], call.stdin);
    }
}

fn alias(shell: &mut Shell, global: &Options, name: &str) -> Option<String> {
    let prefix = format!("alias.{name}=");
    let given =
        global.values("-c").into_iter().rev().find_map(|setting| setting.strip_prefix(&prefix));
    let dir = shell.variable("PWD");
    // Asking costs a process, so it costs much fuel too.
    let stored = || {
        (holes::is_known(name) && shell.spend(100_000))
            .then(|| shell.around.git_alias(Path::new(&dir), name))?
    };
    given.map(Into::into).or_else(stored).map(|alias| holes::sanitize(&alias).into())
}

impl Git<'_, '_, '_> {
    fn act(&mut self, action: GitAction) {
        self.shell.affect(".", |dir| Effect::Git { dir, action: action.clone() });
    }

    fn hazard(&mut self, hazard: Hazard) {
        self.call.hazard(self.shell, hazard);
    }

    fn has(&self, names: &str) -> bool {
        self.options.has(names)
    }

    /// A pathspec that is not known may be any.
    fn pathspecs(&mut self, operands: &[&str]) -> Pathspecs {
        if self.has("--pathspec-from-file") {
            return Vec::new();
        }
        let choices = operands.iter().flat_map(|operand| self.shell.choices(operand));
        choices.map(|spec| holes::loose_pattern(&spec)).collect()
    }
}
