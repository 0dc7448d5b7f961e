//! Reading the ledger's file, and adding to it.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use interlinked_evidence::{Log, Row};
use interlinked_project::{Project, files};
use interlinked_secrets::redact;

use crate::row::{Key, Origin, Transaction};
use crate::{ABSENT, Book, Damage, Obligation, Receipt, gate};

pub const REPAIR: &str = "interlinked harness coverage repair-history";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use obligations.jsonl: {0}")]
    Io(io::Error),
    #[error("what is owed is unknown: in obligations.jsonl, the row on line {} {}", .0.line, .0.problem)]
    Damaged(Damage),
}

/// The ledger, locked against other writers. Nothing is written before [`Ledger::commit`].
pub struct Ledger<'a> {
    project: &'a Project,
    log: Log,
    key: Key,
    book: Book,
    unwritten: Vec<Transaction>,
    _lock: File,
}

/// Writes nothing, so it works inside a client's sandbox.
pub fn read(project: &Project, data_dir: &Path) -> Result<Book, Error> {
    let log = log(data_dir);
    let attempt = || sound(fold(project, &log, Key::load(project).as_ref())?);
    // A row that is being written looks cut short.
    attempt().or_else(|error| lock(project).map_or(Err(error), |_lock| attempt()))
}

impl<'a> Ledger<'a> {
    pub fn open(project: &'a Project, data_dir: &Path) -> Result<Self, Error> {
        let ledger = Self::open_damaged(project, data_dir)?;
        Ok(Self { book: sound(ledger.book)?, ..ledger })
    }

    /// For adding to what is owed, which goes on while a row is unreadable. Its book may lack
    /// anything.
    pub fn open_damaged(project: &'a Project, data_dir: &Path) -> Result<Self, Error> {
        let (_lock, log) = (lock(project)?, log(data_dir));
        let key = Key::load(project).map_or_else(|| Key::create(project), Ok)?;
        let book = fold(project, &log, Some(&key))?;
        Ok(Self { project, log, key, book, unwritten: Vec::new(), _lock })
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Opens `obligation`, unless the latest of its id says the same.
    pub fn owe(&mut self, obligation: &Obligation) {
        let is_same = |latest: &Obligation| {
            *obligation
                == Obligation { session_id: obligation.session_id.clone(), ..latest.clone() }
        };
        if !self.book.get(&obligation.id()).is_some_and(is_same) {
            self.add(Transaction::Open(obligation.clone()));
        }
    }

    /// Files a receipt for the bytes that `obligation` names, whether or not it meets it.
    pub fn file(&mut self, obligation: &Obligation, mut receipt: Receipt) {
        let Receipt { evidence, findings, unavailable } = &mut receipt;
        for text in findings.iter_mut().chain(unavailable).chain([evidence]) {
            *text = redact(text).into();
        }
        if self.book.receipt(obligation) != Some(&receipt) {
            self.add(Transaction::Receipt {
                id: obligation.id(),
                file: obligation.file.clone(),
                for_content_hash: obligation.content_hash.clone(),
                receipt,
            });
        }
    }

    /// Ends an obligation whose subject is gone. Should its bytes return, they have no receipt.
    pub fn withdraw(&mut self, obligation: &Obligation, reason: &str) {
        let (content_hash, lines) = (ABSENT.into(), Vec::new());
        let gone = Obligation { content_hash, lines, ..obligation.clone() };
        self.owe(&gone);
        self.file(&gone, Receipt::clean(reason));
    }

    /// Gives up on the unreadable lines, which stay in the file.
    pub fn repair(&mut self) -> Vec<Damage> {
        let damage = self.book.damage.clone();
        if !damage.is_empty() {
            let set_aside = damage.iter().map(|line| line.sha256.clone()).collect();
            self.add(Transaction::Repair { set_aside });
        }
        damage
    }

    /// Appends what was added, and brings the hook's list up to date.
    pub fn commit(self) -> Result<Book, Error> {
        if !self.unwritten.is_empty() {
            let rows = self.unwritten.iter().map(|transaction| transaction.to_row(&self.key));
            self.append(rows.collect::<Result<_, _>>().map_err(io::Error::from)?)?;
        }
        if self.book.damage.is_empty() {
            gate::write(self.project, &self.book, self.log.size())?;
        }
        Ok(self.book)
    }

    /// All or none. Half a row, on a full disk, would leave what is owed unknown for good.
    fn append(&self, rows: Vec<Row>) -> io::Result<()> {
        let length = self.log.size();
        self.log.append(rows).inspect_err(|_| {
            if self.log.size() > length {
                let _ = files::open_append(self.log.path()).and_then(|file| file.set_len(length));
            }
        })
    }

    fn add(&mut self, transaction: Transaction) {
        self.book.apply(transaction.clone(), Origin::ThisCheckout);
        self.unwritten.push(transaction);
    }
}

impl Error {
    pub fn next_step(&self) -> String {
        match self {
            Self::Io(_) => "mend that and run this again".into(),
            Self::Damaged(_) => format!("mend that line, or set it aside with `{REPAIR}`"),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(crate) fn log(data_dir: &Path) -> Log {
    Log::named(data_dir, "obligations")
}

/// Not the log's own lock, which each append takes for itself.
pub(crate) fn lock(project: &Project) -> io::Result<File> {
    let nowhere = || io::Error::other("there is no git repository and HOME is not set");
    let dir = project.private_dir().ok_or_else(nowhere)?;
    DirBuilder::new().recursive(true).mode(0o700).create(&dir)?;
    let file = files::open_append(&dir.join("obligations.lock"))?;
    file.lock().map(|()| file)
}

fn fold(project: &Project, log: &Log, key: Option<&Key>) -> io::Result<Book> {
    let Some(bytes) = files::read_optional(log.path())? else { return Ok(Book::default()) };
    let is_tracked = project.repository.is_some() && project.is_committed(log.path());
    Ok(Book::fold(&bytes, key, is_tracked))
}

fn sound(book: Book) -> Result<Book, Error> {
    book.damage.first().cloned().map_or(Ok(book), |damage| Err(Error::Damaged(damage)))
}
