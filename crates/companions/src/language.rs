//! Each language's habits in naming and laying out code and tests.

use interlinked_model::text::is_listed;

const TEST_FOLDERS: &str = "test tests __tests__ spec specs e2e cypress";
/// What lies in these is not the product's own logic.
const OTHER_FOLDERS: &str = "__mocks__ bench benches benchmarks doc docs example examples fixtures \
    generated migrations mocks scripts testdata testing";
/// Entry points and set-up, which are tested from outside if at all.
const OTHER_NAMES: &str =
    "__main__.py build.rs conftest.py main.go main.rs manage.py noxfile.py setup.py";
/// Between the dots of a name, as in `vite.config.ts`.
const OTHER_MARKS: &str = "bench config d gen generated min pb setup stories";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Rust,
    /// TypeScript and JavaScript, whose tests may be in either.
    Script,
    Python,
    Go,
}

impl Language {
    pub fn of(file: &str) -> Option<Self> {
        match file.rsplit_once('.')?.1 {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "go" => Some(Self::Go),
            other => is_listed("ts tsx mts cts js jsx mjs cjs", other).then_some(Self::Script),
        }
    }

    /// `None` also for tests, examples, tools' settings and the like.
    pub fn of_source(file: &str) -> Option<Self> {
        let is_other = is_test(file)
            || is_listed(OTHER_NAMES, name(file))
            || file.split('/').any(|part| part.starts_with('.'))
            || folders(file).any(|folder| is_listed(OTHER_FOLDERS, folder))
            || marks(file).any(|mark| is_listed(OTHER_MARKS, mark));
        Self::of(file).filter(|_| !is_other)
    }

    pub fn of_test(file: &str) -> Option<Self> {
        Self::of(file).filter(|_| is_test(file))
    }

    /// Whether a line may hold something to run. A coverage report has the last word.
    pub fn may_execute(self, line: &str) -> bool {
        let line = line.trim();
        let is_remark = ["//", "/*", "* ", "#"].iter().any(|start| line.starts_with(start));
        line.contains(char::is_alphanumeric) && !is_remark && !is_import(line)
    }

    pub(crate) fn starts_function(self, line: &str) -> bool {
        let line = line.trim();
        let has = |word| line.split([' ', '(', '*']).any(|it| it == word);
        let is_arrow = || line.contains("=>") && line.contains(" = ") && !has("type");
        self.may_execute(line)
            && match self {
                Self::Rust => has("fn") && !line.ends_with([';', ',']),
                Self::Script => !has("declare") && (has("function") || has("return") || is_arrow()),
                Self::Python => has("def") && !line.ends_with("..."),
                Self::Go => line.starts_with("func "),
            }
    }

    /// The function or type that a line declares at the top level, where tests use such a name
    /// without naming its file.
    pub(crate) fn declared(self, line: &str) -> Option<&str> {
        let starts: &[_] = match self {
            Self::Rust => &["pub fn ", "pub async fn ", "pub struct ", "pub enum "],
            Self::Go => &["func ", "type "],
            Self::Script | Self::Python => &[],
        };
        let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
        // After a method's receiver.
        let rest = if rest.starts_with('(') { rest.split_once(") ")?.1 } else { rest };
        rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|it| !it.is_empty())
    }

    pub(crate) fn has_inline_test(self, text: &str) -> bool {
        let signs: &[_] = match self {
            Self::Rust => &["#[cfg(test)]", "#[test]", "::test]", "/// ```"],
            Self::Script => &["import.meta.vitest"],
            Self::Python => &[">>> ", "def test_"],
            Self::Go => &[],
        };
        signs.iter().any(|sign| text.contains(sign))
    }

    pub(crate) fn place_for_test(self, file: &str) -> String {
        let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
        match self {
            Self::Rust => "a `#[cfg(test)]` module in the file".into(),
            Self::Script => format!("{stem}.test.{extension}"),
            Self::Python => format!("test_{}.py", subject(file)),
            Self::Go => format!("{stem}_test.go"),
        }
    }
}

pub fn is_test(file: &str) -> bool {
    let stem = stem(file);
    folders(file).any(|folder| is_listed(TEST_FOLDERS, folder))
        || marks(file).any(|mark| is_listed("test spec cy e2e e2e-spec", mark))
        || is_listed("test tests", stem)
        || without_affix(stem) != stem
}

/// What a source file is called, or what a test is called after.
pub fn subject(file: &str) -> &str {
    match without_affix(stem(file)) {
        stem if is_listed("__init__ index lib mod test tests", stem) => {
            let is_telling = |folder: &&str| *folder != "src" && !is_listed(TEST_FOLDERS, folder);
            folders(file).find(is_telling).unwrap_or(stem)
        }
        stem => stem,
    }
}

pub fn is_import(line: &str) -> bool {
    let first = line.trim_start().trim_start_matches("pub ").split(' ').next().unwrap_or_default();
    is_listed("from import mod package use", first)
        || [" from '", " from \"", "require(", "import("].iter().any(|sign| line.contains(sign))
}

fn without_affix(stem: &str) -> &str {
    let suffix = || stem.strip_suffix("_test").or(stem.strip_suffix("_tests"));
    stem.strip_prefix("test_").or_else(suffix).unwrap_or(stem)
}

fn name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

fn stem(file: &str) -> &str {
    name(file).split('.').next().unwrap_or_default()
}

fn marks(file: &str) -> impl Iterator<Item = &str> {
    name(file).split('.').skip(1)
}

/// The innermost first.
fn folders(file: &str) -> impl Iterator<Item = &str> {
    file.rsplit('/').skip(1)
}
