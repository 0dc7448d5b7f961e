//! Programs that run another command.

use interlinked_model::text::is_listed;

use super::{Call, run_nested};
use crate::holes;
use crate::machine::{Place, Shell};
use crate::options::{Options, Syntax};
use crate::syntax::is_name;

struct Wrapper {
    names: &'static str,
    /// The words that must come first, such as `compose exec|run`.
    verbs: &'static str,
    options: &'static str,
    /// How many operands come before the command, such as a duration or a host.
    skips: usize,
    /// Options whose value is the folder to run in.
    dir: &'static str,
    /// Options whose value is a line of shell to run.
    line: &'static str,
    /// Options with which it runs nothing.
    idle: &'static str,
    form: Form,
    runs: Runs,
}

#[derive(PartialEq)]
enum Form {
    Argv,
    /// The operands are joined and given to a shell.
    Joined,
    /// Options and operands mix, and the command follows `--`.
    AfterDashes,
}

#[derive(PartialEq)]
enum Runs {
    /// In this very shell, so that `builtin cd` counts.
    Inline,
    Here,
    /// On the host or in the container that the first operand names.
    Remotely,
    /// In a new container.
    Contained,
}

const W: Wrapper = Wrapper {
    names: "",
    verbs: "",
    options: "",
    skips: 0,
    dir: "",
    line: "",
    idle: "",
    form: Form::Argv,
    runs: Runs::Here,
};

pub const DOCKER: &str = "-H= -c= -f= -p= -e= -u= -w= -v= -l= -m= --host= --context= --config= --file= \
    --project-name= --project-directory= --profile= --env= --env-file= --user= --workdir= --volume= \
    --mount= --name= --network= --publish= --entrypoint= --platform= --label= --memory= --cpus= \
    --index= --log-level= --add-host= --volumes-from= --volumes";
pub const KUBECTL: &str = "-n= -c= -f= -k= -l= -o= -s= --namespace= --container= --context= --cluster= \
    --kubeconfig= --user= --as= --server= --token= --filename= --selector= --field-selector= --output= \
    --request-timeout= --timeout= --grace-period= --image=";
const NODE: &str =
    "-C= -F= -p= -w= -c= --dir= --cwd= --prefix= --filter= --package= --workspace= --call=";
const PYTHON: &str = "-C= -n= -p= -w= --directory= --project= --with= --python= --package= --extra= \
    --group= --env-file= --from= --name= --prefix= --spec=";

static WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "command builtin noglob nocorrect", runs: Runs::Inline, ..W },
    Wrapper {
        names: "sudo doas run0",
        options: "-u= -g= -h= -p= -C= -D= -R= -T= -U= --user= --group= --host= --prompt= --chdir=",
        dir: "-D --chdir",
        idle: "-l -v --list --validate",
        ..W
    },
    Wrapper {
        names: "env genv",
        options: "-u= -C= -S= -P= --unset= --chdir= --split-string=",
        dir: "-C --chdir",
        line: "-S --split-string",
        ..W
    },
    Wrapper {
        names: "timeout gtimeout",
        options: "-s= -k= --signal= --kill-after=",
        skips: 1,
        ..W
    },
    Wrapper { names: "nice ionice", options: "-n= -c= --adjustment= --class=", ..W },
    Wrapper {
        names: "time gtime stdbuf strace ltrace",
        options: "-f=? -o= -e= -i= --format= --output=",
        ..W
    },
    Wrapper { names: "exec", options: "-a=", ..W },
    Wrapper {
        names: "nohup setsid caffeinate unbuffer chronic busybox toybox coreutils fakeroot xvfb-run \
            cross-env shx corepack unshare systemd-run proxychains pkexec wsl",
        ..W
    },
    Wrapper { names: "taskset chrt chroot gosu su-exec", skips: 1, ..W },
    Wrapper { names: "sshpass", options: "-p= -f=", ..W },
    Wrapper {
        names: "flock",
        options: "-w= -E= -c= --timeout= --command=",
        skips: 1,
        line: "-c --command",
        ..W
    },
    Wrapper {
        names: "su runuser script nix-shell",
        options: "-c= -s= -u= --command= --shell= --run=",
        line: "-c --command --run",
        form: Form::AfterDashes,
        ..W
    },
    Wrapper { names: "watch", options: "-n= --interval=", form: Form::Joined, ..W },
    Wrapper {
        names: "tmux",
        verbs: "new|new-session|new-window|split-window|send-keys|send",
        options: "-s= -n= -t= -c= -x= -y= -L= -S=",
        form: Form::Joined,
        ..W
    },
    Wrapper { names: "npx pnpx bunx", options: NODE, line: "-c --call", ..W },
    Wrapper {
        names: "npm pnpm yarn bun",
        verbs: "exec|x|dlx",
        options: NODE,
        dir: "-C --dir --cwd",
        line: "-c --call",
        ..W
    },
    Wrapper { names: "uvx", options: PYTHON, ..W },
    Wrapper {
        names: "uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba",
        verbs: "run",
        options: PYTHON,
        dir: "--directory",
        ..W
    },
    Wrapper { names: "uv", verbs: "tool run", options: PYTHON, ..W },
    Wrapper { names: "bundle composer rbenv pyenv asdf", verbs: "exec", ..W },
    Wrapper { names: "direnv", verbs: "exec", skips: 1, ..W },
    Wrapper { names: "mise aws-vault", verbs: "exec|x", form: Form::AfterDashes, ..W },
    Wrapper {
        names: "doppler op infisical dotenvx devbox",
        verbs: "run",
        form: Form::AfterDashes,
        ..W
    },
    Wrapper { names: "dotenv env-cmd", options: "-e= -f= -v=", ..W },
    Wrapper { names: "railway", verbs: "run", options: "-s= -e= --service= --environment=", ..W },
    Wrapper { names: "sail", ..W },
    Wrapper {
        names: "ssh",
        options: "-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w=",
        skips: 1,
        form: Form::Joined,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "docker podman nerdctl docker-compose",
        verbs: "exec",
        options: DOCKER,
        skips: 1,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "docker podman",
        verbs: "compose|container exec",
        options: DOCKER,
        skips: 1,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "docker podman",
        verbs: "compose run",
        options: DOCKER,
        skips: 1,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "docker-compose",
        verbs: "run",
        options: DOCKER,
        skips: 1,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "docker podman nerdctl",
        verbs: "run",
        options: DOCKER,
        skips: 1,
        runs: Runs::Contained,
        ..W
    },
    Wrapper {
        names: "kubectl oc",
        verbs: "exec|run",
        options: KUBECTL,
        form: Form::AfterDashes,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "heroku",
        verbs: "run",
        options: "-a= -r= --app= --remote=",
        form: Form::Joined,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper {
        names: "fly flyctl vagrant gcloud",
        verbs: "ssh|compute",
        options: "-a= -C= -c= --app= --command=",
        line: "-C -c --command",
        form: Form::AfterDashes,
        runs: Runs::Remotely,
        ..W
    },
    // Anything that is not their own command is a script or an installed program.
    Wrapper { names: "pnpm yarn", options: NODE, dir: "-C --dir --cwd", ..W },
];

/// Commands of pnpm and yarn that share a name with a program that we know.
const PACKAGE_COMMANDS: &str = "rm install unlink env set ls";

/// `None` when the call wraps no command.
pub fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let mut named = WRAPPERS.iter().filter(|wrapper| is_listed(wrapper.names, call.name));
    let (wrapper, options, before) = named.find_map(|wrapper| wrapper.read(call))?;
    let lines: Vec<&str> =
        options.iter().flat_map(|options| options.values(wrapper.line)).collect();
    let has = |names: &str| options.iter().any(|options| options.has(names));
    let mut command = &options.last()?.operands[..];
    if wrapper.form == Form::AfterDashes {
        command = &command[options.last()?.before_dashes.unwrap_or(command.len())..];
    }
    let assigns =
        |word: &&&str| word.split_once('=').is_some_and(|(name, _)| is_name(name)) || **word == "-";
    let count =
        if wrapper.form == Form::Joined { 0 } else { command.iter().take_while(assigns).count() };
    let (assignments, command) = command.split_at(count);

    match (call.name, command.first()) {
        _ if has(wrapper.idle) => return Some(String::new()),
        ("command", Some(_)) if has("-v -V") => {
            return Some(run_nested(shell, &["which", command[0]], ""));
        }
        ("env", None) if lines.is_empty() => return Some(shell.environment()),
        ("pnpm" | "yarn", Some(word))
            if wrapper.verbs.is_empty() && is_listed(PACKAGE_COMMANDS, word) =>
        {
            return None;
        }
        ("ssh" | "su" | "sudo", _) | (_, Some(_)) => {}
        (_, None) if lines.is_empty() => return None,
        (_, None) => {}
    }
    let inner = |shell: &mut Shell| {
        for (name, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            shell.variables.export(name, holes::plain(value));
        }
        match (&lines[..], command) {
            ([], []) => run_nested(shell, &["sh"], call.stdin),
            ([], _) if wrapper.form != Form::Joined => run_nested(shell, command, call.stdin),
            _ => {
                run_nested(shell, &["sh", "-c", &[&lines, command].concat().join(" ")], call.stdin)
            }
        }
    };
    Some(match wrapper.runs {
        Runs::Inline => inner(shell),
        Runs::Here => {
            shell.in_dir(options.iter().find_map(|options| options.value(wrapper.dir)), inner)
        }
        Runs::Contained if !has("-v --volume --mount --volumes-from") => {
            shell.elsewhere(Place::Throwaway, inner)
        }
        Runs::Remotely | Runs::Contained => {
            if call.name == "ssh" {
                shell.send(call.stdin);
            }
            let place = Place::Remote(shell.quote(&[before.unwrap_or(call.name)]));
            shell.elsewhere(place, inner)
        }
    })
}

impl Wrapper {
    /// The options around each verb and skipped operand, and the last operand skipped. What is
    /// left in the last options is the command. `None` when the verbs differ.
    fn read<'a>(&self, call: &Call<'a>) -> Option<(&Self, Vec<Options<'a>>, Option<&'a str>)> {
        let mut stages = Vec::new();
        let (mut rest, mut skipped) = (call.args.to_vec(), None);
        let verbs = self.verbs.split_whitespace().map(Some);
        for verb in verbs.chain(std::iter::repeat_n(None, self.skips)) {
            let options = Options::parse(&rest, Syntax::Leading(self.options));
            let (first, after) = options.split_first()?;
            match verb {
                Some(verb) if !verb.split('|').any(|verb| verb == first) => return None,
                Some(_) => {}
                None => skipped = Some(first),
            }
            rest = after.to_vec();
            stages.push(options);
        }
        let syntax = if self.form == Form::AfterDashes { Syntax::Gnu } else { Syntax::Leading };
        stages.push(Options::parse(&rest, syntax(self.options)));
        Some((self, stages, skipped))
    }
}
