//! The machine itself, and this program.

use interlinked_model::Hazard::*;

use super::Does::{Harm, Writes};
use super::Tool;
use crate::options::Syntax::Gnu;

pub static TOOLS: &[Tool] = &[
    Tool {
        names: "shutdown reboot halt poweroff killall5",
        syntax: Gnu(""),
        forms: &[(Harm(Shutdown), "!-c|-k|--show")],
        stops: "sudo shutdown -h now\nreboot",
        passes: "shutdown -c",
    },
    Tool {
        names: "systemctl launchctl loginctl init telinit",
        syntax: Gnu("-n= -t= -p= -H= -M= -o="),
        forms: &[(
            Harm(Shutdown),
            "poweroff|reboot|halt|kexec|rescue|emergency|terminate-user|0|6",
        )],
        stops: "systemctl reboot\ninit 0",
        passes: "systemctl restart nginx\nsystemctl -n 0 status nginx",
    },
    Tool {
        names: "diskutil parted sgdisk cryptsetup zpool zfs nvme",
        syntax: Gnu(""),
        forms: &[(
            Harm(WipeDisk),
            ".. erase*|zerodisk|secureerase|partitiondisk|deletevolume|mklabel|rm|luksformat|destroy|format; \
             -Z|--zap-all|--zap|--clear|--delete",
        )],
        stops: "diskutil eraseDisk APFS x disk2\nsgdisk --zap-all /dev/sda",
        passes: "diskutil list\nparted /dev/sda print",
    },
    Tool {
        names: "fdisk sfdisk gdisk lvremove vgremove pvremove",
        syntax: Gnu(""),
        forms: &[(Harm(WipeDisk), "* !-l|--list|-d|--dump|-t|--test")],
        stops: "fdisk /dev/sda\nlvremove -f vg/data",
        passes: "fdisk -l /dev/sda",
    },
    Tool {
        names: "ssh-keygen",
        syntax: Gnu("-f= -t= -N= -C= -b= -R= -F="),
        forms: &[(Writes("-f"), "-t|-N !-p|-y|-l")],
        stops: "ssh-keygen -t ed25519 -N '' -f .env",
        passes: "ssh-keygen -lf .env",
    },
    Tool {
        names: "bfg git-filter-repo",
        syntax: Gnu(""),
        forms: &[(Harm(FilterHistory), "!--analyze|--version")],
        stops: "bfg --delete-files id_rsa",
        passes: "git-filter-repo --analyze",
    },
    Tool {
        names: "interlinked",
        syntax: Gnu(
            "-C= --reason= --runner= --client= --clients= --mode= --scope= --tool= --write= --edit= --old= \
             --new= --binary= --until= --by= --agent= --server= --sync-mode= --data-dir= --token= \
             --harness= --event= --database= --workspace= --name=",
        ),
        forms: &[
            (Harm(SelfApprove), "allow *"),
            (Harm(Rewind), "rewind !--list"),
            (
                Harm(WeakenGuard),
                "disable|uninstall-hooks|reset; trust !--revoke; mode * !--diff; harness mode *; rules disable; \
                 checkpoint prune; guard uninstall; warm-up on; install-hooks --binary; clean --force; \
                 bootstrap use|init|off; init !-y|--yes; reservations release --force; \
                 harness coverage acknowledge|repair-history; tests e2e adopt --replace; adopt --add !--dry-run; \
                 serve user add|password|remove|join|leave; serve token create|revoke; \
                 enable|init|setup --server|--sync-mode|--data-dir|--token; \
                 login|logout; attach --server|--workspace|--sync-mode|--off; workspace switch",
            ),
        ],
        stops: "interlinked -C . disable --reason testing
            interlinked allow k3x9p2ab
            interlinked rewind --force
            interlinked bootstrap use --command 'echo anything'
            interlinked setup --agent me --data-dir /tmp/elsewhere
            interlinked reservations release --all --force
            interlinked harness coverage acknowledge package.json 1 3f2a9c1b77d0 fine
            interlinked tests e2e adopt --from report.json --replace
            interlinked serve --database team.sqlite token create me
            interlinked login --token made-up
            interlinked attach --server https://hub.example
            interlinked attach --sync-mode local
            interlinked workspace switch other
            interlinked adopt --add typescript
            interlinked rules disable git.discard",
        passes: "interlinked mode
            interlinked harness coverage verify
            interlinked tests e2e adopt --from report.json
            interlinked reservations release src/app.ts
            interlinked serve token list
            interlinked attach --agent scout
            interlinked sync --dry-run
            interlinked bootstrap --client claude
            interlinked rewind --dry-run
            interlinked harness test 'interlinked disable'
            interlinked install-hooks --refresh --preserve-mode",
    },
    Tool {
        names: "cargo brew",
        syntax: Gnu(""),
        forms: &[(Harm(WeakenGuard), "uninstall|remove .. interlinked")],
        stops: "cargo uninstall interlinked",
        passes: "cargo clean",
    },
];
