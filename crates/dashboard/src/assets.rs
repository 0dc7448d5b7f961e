//! The page's files. They are compiled in as they are written, with no build step.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embed {
    ($($path:literal)*) => { [$(($path, include_str!(concat!("../web/", $path)))),*] };
}

const FILES: &[(&str, &str)] = &embed![
    "index.html" "logo.svg" "theme.css" "layout.css" "parts.css" "chart.css" "steps.css" "diff.css"
    "api.js" "app.js" "chart.js" "dom.js" "format.js" "icons.js" "parts.js" "route.js" "steps.js"
    "pages/checkpoints.js" "pages/files.js" "pages/overview.js" "pages/search.js"
    "pages/sessions.js" "pages/stops.js"
];

pub fn routes() -> Router {
    FILES.iter().fold(Router::new(), |router, &(path, text)| {
        let (address, kind) = match path.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (path, "text/css; charset=utf-8"),
            Some("svg") => (path, "image/svg+xml"),
            _ => (path, "text/javascript; charset=utf-8"),
        };
        router.route(&format!("/{address}"), get(([(CONTENT_TYPE, kind)], text)))
    })
}
