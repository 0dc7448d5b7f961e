use std::path::Path;

/// What a path's name says about its content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Plain,
    /// Files of this name often hold a credential and often do not, as with `.npmrc` and
    /// `.pem`. The content decides.
    Possible,
    Secret,
}

/// Ends of paths, by whole components. The folders hold little else than secrets.
const SECRET: &str = ".aws .aws/credentials .aws/sso/cache .azure .azure/accessTokens.json \
    .azure/msal_token_cache.json .cargo/credentials .cargo/credentials.toml \
    .claude/.credentials.json .codex/auth.json .config/gcloud .config/gcloud/credentials.db \
    .config/gcloud/access_tokens.db application_default_credentials.json .config/gh/hosts.yml \
    .config/sops/age/keys.txt .docker/config.json .dev.vars .gem/credentials .gemini/oauth_creds.json \
    .git-credentials .gnupg secring.gpg .htpasswd .kube .kube/config kubeconfig .my.cnf .netrc _netrc \
    .password-store .pgpass .s3cfg .ssh .vault-token credentials.tfrc.json credentials.json \
    secrets.json secrets.yaml secrets.yml secrets.toml etc/shadow etc/gshadow";
const POSSIBLE: &str = ".envrc .npmrc .pypirc .yarnrc.yml config.local.json terraform.tfstate";
/// Those of both lists whose lines are `name=value`, as an env file's are.
const ASSIGNING: &str = ".aws/credentials .cargo/credentials credentials.toml .dev.vars .envrc \
    .my.cnf .npmrc .pypirc .s3cfg secrets.toml";
const SECRET_EXTENSIONS: &str = "jks kdbx keystore p12 p8 pfx ppk";
const POSSIBLE_EXTENSIONS: &str = "key pem tfvars";
/// Parts of a name that mark a file as a model to copy, or as code about such a file.
const NOT_SECRET: &str = "d default defaults dist enc example examples go gpg js md mjs pub py rb rs \
    sample schema template tmpl tpl ts vault";

pub fn secrecy(path: &Path) -> Secrecy {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return Secrecy::Plain };
    let name = name.to_ascii_lowercase();
    let has = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);

    let is_ssh_key = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
        .iter()
        .any(|k| name.starts_with(k))
        || folder == ".ssh"
            && !["config", "known_hosts", "authorized_keys"].iter().any(|n| name.starts_with(n));
    let is_cloud_key = extension == "json"
        && ["service-account", "service_account", "serviceaccount", "client_secret"]
            .iter()
            .any(|kind| name.starts_with(kind));
    let is_model = name.split(['.', '-', '_']).any(|part| has(NOT_SECRET, part));

    if ends_in(path, SECRET) || folder == "private-keys-v1.d" {
        Secrecy::Secret
    } else if is_model {
        Secrecy::Plain
    } else if is_env(&name) || is_ssh_key || is_cloud_key || has(SECRET_EXTENSIONS, extension) {
        Secrecy::Secret
    } else if ends_in(path, POSSIBLE) || has(POSSIBLE_EXTENSIONS, extension) {
        Secrecy::Possible
    } else {
        Secrecy::Plain
    }
}

/// Whether it may hold a secret that stands after no `=`, as a private key or a JSON file does.
pub fn has_bare_secrets(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let assigns = is_env(&name) || name.ends_with(".tfvars") || ends_in(path, ASSIGNING);
    !assigns && secrecy(path) != Secrecy::Plain
}

fn is_env(name: &str) -> bool {
    [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || name.ends_with(".env")
        || name == ".env~"
}

fn ends_in(path: &Path, list: &str) -> bool {
    let text = path.to_string_lossy();
    let is_whole = |rest: &str| rest.is_empty() || rest.ends_with('/');
    list.split(' ').any(|end| text.strip_suffix(end).is_some_and(is_whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_decide() {
        let check = |expected: Secrecy, paths: &str| {
            for path in paths.split_whitespace() {
                assert_eq!(secrecy(Path::new(path)), expected, "{path}");
            }
        };
        check(
            Secrecy::Secret,
            ".env app/.env.production .ENV prod.env /h/.ssh /h/.ssh/deploy id_ed25519 \
             /h/.aws/credentials /h/.kube/config service-account-prod.json a.p12 /h/.vault-token",
        );
        check(Secrecy::Possible, ".npmrc tls/server.pem site.key .envrc");
        check(
            Secrecy::Plain,
            ".env.example .env.local.sample example.env .env.d.ts src/env.ts /h/.ssh/id_rsa.pub \
             /h/.ssh/config /h/.ssh/known_hosts /h/.aws/config credentials.rs my.aws environment",
        );
    }
}
