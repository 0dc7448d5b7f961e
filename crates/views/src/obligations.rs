//! What is still owed, by the ledger of obligations.

use std::path::Path;

use interlinked_obligations::{Book, Standing, read};
use interlinked_project::Project;
use interlinked_reader::Reader;
use serde::Serialize;

use crate::Evidence;

#[derive(Debug, Serialize)]
pub struct Obligations {
    pub open: Vec<Obligation>,
}

#[derive(Debug, Serialize)]
pub struct Obligation {
    pub id: String,
    pub kind: String,
    pub file: String,
    pub session: String,
    pub state: Standing,
}

/// Of the latest obligation for each file or scenario.
#[derive(Debug, Serialize)]
pub struct Totals {
    pub open: usize,
    /// Those that were withdrawn with their subject included.
    pub closed: usize,
}

/// `within` is an absolute file or folder.
pub fn open(project: &Project, reader: &Reader, within: &Path) -> Evidence<Obligations> {
    let name = within.strip_prefix(&project.root).ok().and_then(Path::to_str);
    book(project, reader).map(|book| {
        let wanted = book.owed().chain(book.inherited()).filter(|one| {
            project.root.join(&one.file).starts_with(within)
                || name.is_some_and(|it| one.is_about(it))
        });
        let open = wanted.map(|one| Obligation {
            id: one.id(),
            kind: one.kind.clone(),
            file: one.file.clone(),
            session: one.session_id.clone(),
            state: book.standing(one),
        });
        Obligations { open: open.collect() }
    })
}

pub fn totals(project: &Project, reader: &Reader) -> Evidence<Totals> {
    book(project, reader).map(|book| {
        let owed = book.owed().count();
        Totals { open: owed + book.inherited().count(), closed: book.all().count() - owed }
    })
}

fn book(project: &Project, reader: &Reader) -> Evidence<Book> {
    Evidence::from(read(project, reader.dir())).and_then(|book| match book.rows {
        0 => Evidence::not_recorded("nothing has written obligations"),
        _ => Evidence::Available(book),
    })
}
