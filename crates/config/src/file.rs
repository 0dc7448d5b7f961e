use std::path::PathBuf;

use interlinked_project::Project;

/// Every configuration file, from the weakest to the strongest: a person's own settings win
/// over the team's.
pub const FILES: &[File] = &[
    Family::Config.team(),
    Family::Checks.team(),
    Family::Guard.team(),
    Family::Distilled.team(),
    Family::Overrides.team(),
    Family::Config.personal(),
    Family::Checks.personal(),
    Family::Guard.personal(),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct File {
    pub family: Family,
    pub is_personal: bool,
}

/// A team file and its personal twin, which take the same keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Config,
    Checks,
    Guard,
    Distilled,
    Overrides,
}

impl File {
    pub fn name(self) -> String {
        [self.family.stem(), if self.is_personal { ".local.json" } else { ".json" }].concat()
    }

    pub fn path(self, project: &Project) -> PathBuf {
        project.config_dir.join(self.name())
    }
}

impl Family {
    pub const fn team(self) -> File {
        File { family: self, is_personal: false }
    }

    pub const fn personal(self) -> File {
        File { family: self, is_personal: true }
    }

    pub fn stem(self) -> &'static str {
        match self {
            Self::Config => "config",
            Self::Checks => "check-policy",
            Self::Guard => "guard-rules",
            Self::Distilled => "distilled-rules",
            Self::Overrides => "distilled-rules.overrides",
        }
    }

    /// What the ids of this family's keys start with.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Config => "",
            Self::Checks => "checks.",
            Self::Guard => "guard.",
            Self::Distilled => "distilled.",
            Self::Overrides => "overrides.",
        }
    }

    /// The TypeScript tool's keys that have no meaning here.
    pub fn unsupported(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Config => "cloud_governor harness",
            Self::Checks => "checks coverage_ratchet defaults metrics mutation_gate overrides",
            Self::Guard => {
                "auto_coordination content_scanner curl_mcp_detection diff_aware error_memory \
                 per_edit_mutation policy_classifier project_specific project_wide_checks \
                 scratchpad_guard"
            }
            Self::Distilled | Self::Overrides => "",
        };
        names.split_whitespace()
    }
}
