//! What a build, an install or a test run makes again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use interlinked_model::text::is_listed;

/// Names that only tools give.
const ALWAYS: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv \
    .hypothesis .ipynb_checkpoints .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .gradle \
    .dart_tool .eslintcache .nyc_output .coverage htmlcov .DS_Store Thumbs.db nohup.out .sass-cache \
    package-lock.json pnpm-lock.yaml yarn.lock bun.lock Cargo.lock go.sum uv.lock poetry.lock";
const ALWAYS_EXTENSIONS: &str = "class egg-info log o obj pid prof pyc pyo tmp tsbuildinfo";
/// Names that people give too, so they count only when git ignores them.
const IF_IGNORED: &str = ".astro .build .cache .docusaurus .expo .output .serverless .terraform .tmp \
    .webpack DerivedData Pods _build _site bin bower_components build cache cmake-build-debug \
    cmake-build-release coverage debug deps dist gen generated lib log logs obj out output pkg \
    playwright-report release storybook-static target temp test-results tmp vendor venv zig-out .zig-cache";
const IF_IGNORED_EXTENSIONS: &str =
    "a aux dll dylib exe jar lcov map out rlib so test tgz war wasm whl";
/// Files by which a folder says that it is a cache or a virtual environment.
const MARKERS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];

/// By name alone. `path` starts at the project's root, whose own name says nothing.
pub fn is_always_disposable(path: &Path) -> bool {
    names_any(path, ALWAYS, ALWAYS_EXTENSIONS)
}

/// For a file or folder that git does not track. `relative` is `path` from the work tree's top.
pub fn is_disposable(path: &Path, relative: &Path, is_ignored: bool) -> bool {
    is_always_disposable(relative)
        || is_ignored && names_any(relative, IF_IGNORED, IF_IGNORED_EXTENSIONS)
        || if path.is_dir() { is_marked(path) } else { is_compiled(path) }
}

pub fn is_marked(dir: &Path) -> bool {
    MARKERS.iter().any(|marker| dir.join(marker).exists())
}

fn names_any(path: &Path, names: &str, extensions: &str) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    path.iter().filter_map(|name| name.to_str()).any(|name| is_listed(names, name))
        || extension.is_some_and(|extension| is_listed(extensions, extension))
}

/// An ELF or Mach-O program, or JavaScript beside the TypeScript that it came from.
fn is_compiled(file: &Path) -> bool {
    let mut magic = [0; 4];
    let is_read =
        file.is_file() && File::open(file).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    is_read && matches!(magic, [0x7f, b'E', b'L', b'F'] | [0xcf, 0xfa, 0xed, 0xfe])
        || file.extension().is_some_and(|extension| extension == "js")
            && file.with_extension("ts").exists()
}
