//! A search index that says where rows are not, so that the reader can skip most of the record.
//!
//! A source's files, read end to end, are cut into blocks of whole rows. For each block, SQLite's
//! FTS5 keeps which runs of four bytes occur in its strings, and nothing of the text itself.
//! [`Index::update`] adds blocks, and [`reader`] gives a reader that asks the index for candidate
//! blocks and then reads those, and all that is not indexed yet, from the logs.
//!
//! Blocks are placed by their offset in the whole source, which rotation does not change. The
//! index can be deleted at any time, and one that is missing, behind or unreadable only makes a
//! search slower.

mod block;
mod cut;
mod error;
mod fts;
mod layout;
mod plan;
mod query;
mod source;
mod status;
mod store;
mod terms;
mod update;

use std::path::Path;

use interlinked_reader::Reader;

pub use error::Error;
pub use fts::FtsQuery;
pub use status::{SourceStatus, State, Status};
pub use store::Index;
pub use update::{Update, Updated};

/// The record in `data_dir`, read through its index whenever it has one.
pub fn reader(data_dir: &Path, root: &Path) -> Reader {
    Reader::new(data_dir, root).guided_by(Index::new(data_dir))
}
