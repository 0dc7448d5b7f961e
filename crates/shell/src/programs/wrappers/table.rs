//! The programs that run another command, and where in their arguments it stands.

use super::{Form, Runs, Wrapper};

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

const ENGINE: Wrapper = Wrapper {
    names: "docker podman nerdctl",
    options: DOCKER,
    skips: 1,
    dir: "-w --workdir",
    runs: Runs::Contained,
    ..W
};

const DOCKER: &str = "-H= -c= -f= -p= -e= -u= -w= -v= -l= -m= -h= -a= --rm --detach --interactive --tty \
    --no-TTY --no-tty --privileged --init --read-only --publish-all --no-deps --build --service-ports --quiet \
    --quiet-pull --remove-orphans --use-aliases --no-healthcheck --oom-kill-disable --sig-proxy --debug \
    --tls --tlsverify --verbose --compatibility --dry-run --replace --latest --help *=";
pub const KUBECTL: &str = "-n= -c= -f= -k= -l= -o= -s= --namespace= --container= --context= --cluster= \
    --kubeconfig= --user= --as= --server= --token= --filename= --selector= --field-selector= --output= \
    --request-timeout= --timeout= --grace-period= --image= --cache-dir= --as-group= -v=";
const NODE: &str = "-C= -F= -p= -w= -c= --dir= --cwd= --prefix= --filter= --package= --workspace= --call= --registry= \
    --loglevel= --cache= --node-options=";
const PYTHON: &str = "-C= -n= -p= -w= --directory= --project= --with= --python= --package= --extra= \
    --group= --env-file= --from= --name= --prefix= --spec= --only-group= --no-group= --index= \
    --index-url= --with-editable= --color=";

pub static WRAPPERS: &[Wrapper] = &[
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
    Wrapper { names: "time gtime", options: "-f= -o= --format= --output=", ..W },
    Wrapper { names: "stdbuf", options: "-i= -o= -e= --input= --output= --error=", ..W },
    Wrapper { names: "strace ltrace", options: "-o= -e= -p= -s= -u= --output=", ..W },
    Wrapper { names: "exec", options: "-a=", ..W },
    Wrapper {
        names: "nohup setsid caffeinate unbuffer chronic busybox toybox coreutils fakeroot xvfb-run \
            cross-env shx corepack unshare systemd-run proxychains pkexec wsl spring symfony",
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
    // A script is often named after the program that it starts.
    Wrapper {
        names: "npm pnpm yarn",
        verbs: "run|run-script",
        options: NODE,
        form: Form::Script,
        ..W
    },
    Wrapper { names: "yarn", verbs: "workspace", skips: 1, form: Form::Script, ..W },
    Wrapper { names: "concurrently", options: "-n= -c= -p= --names=", form: Form::Lines, ..W },
    Wrapper { names: "nix", verbs: "develop|shell", form: Form::After("-c --command"), ..W },
    Wrapper {
        names: "cargo k3s k0s microk8s minikube",
        verbs: "sqlx|kubectl",
        form: Form::Verb,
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
        options: "--command=",
        line: "--command",
        form: Form::AfterDashes,
        ..W
    },
    Wrapper { names: "dotenv", verbs: "run", options: "-f=", ..W },
    Wrapper { names: "dotenv dotenv-cli env-cmd", options: "-e= -f= -v= -c=", ..W },
    Wrapper { names: "railway", verbs: "run", options: "-s= -e= --service= --environment=", ..W },
    Wrapper { names: "ddev lando", verbs: "exec|.", ..W },
    Wrapper { names: "sail ddev lando", ..W },
    Wrapper {
        names: "ssh",
        options: "-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w=",
        skips: 1,
        form: Form::Joined,
        runs: Runs::Remotely,
        ..W
    },
    Wrapper { verbs: "exec", runs: Runs::Remotely, ..ENGINE },
    Wrapper { verbs: "container exec", runs: Runs::Remotely, ..ENGINE },
    Wrapper { verbs: "run", ..ENGINE },
    Wrapper { verbs: "container run", ..ENGINE },
    Wrapper { verbs: "compose exec|run", runs: Runs::AsService, ..ENGINE },
    Wrapper {
        names: "docker-compose podman-compose",
        verbs: "exec|run",
        runs: Runs::AsService,
        ..ENGINE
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
