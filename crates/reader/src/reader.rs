use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::pass::Pass;
use crate::{Budget, Coverage, Filter, Guide, Listing, Record};

/// The logs of one data folder. Each read lists the folder anew, so a reader can be kept.
#[derive(Debug, Clone)]
pub struct Reader {
    pub(crate) dir: PathBuf,
    pub(crate) root: Arc<Path>,
    pub(crate) scope: Scope,
    /// Whether `dir` names one file instead.
    pub(crate) is_file: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Scope {
    Everything,
    Guided(Arc<dyn Guide>),
    Within(Budget),
}

#[derive(Debug)]
pub struct Page {
    /// Newest first.
    pub records: Vec<Record>,
    pub has_more: bool,
    pub coverage: Coverage,
}

impl Reader {
    /// Files that rows name are shown from `root`.
    pub fn new(data_dir: &Path, root: &Path) -> Self {
        Self { dir: data_dir.into(), root: root.into(), scope: Scope::Everything, is_file: false }
    }

    pub fn guided_by(self, guide: impl Guide + 'static) -> Self {
        Self { scope: Scope::Guided(Arc::new(guide)), ..self }
    }

    /// Reads directly, with no guide, and only so much.
    pub fn within(self, budget: Budget) -> Self {
        Self { scope: Scope::Within(budget), ..self }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn list(&self) -> Listing {
        if self.is_file { Listing::of_file(&self.dir) } else { Listing::of(&self.dir) }
    }

    /// Every record that `filter` accepts: source by source, each in the order it was written.
    pub fn each(&self, filter: &Filter, mut visit: impl FnMut(Record)) -> Coverage {
        self.each_until(filter, |record| {
            visit(record);
            ControlFlow::Continue(())
        })
    }

    /// The same, until `visit` has enough.
    pub fn each_until(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Record) -> ControlFlow<()>,
    ) -> Coverage {
        let (mut pass, streams) = Pass::begin(self, filter);
        let mut streams = streams.iter().enumerate();
        let _ = streams.try_for_each(|(at, stream)| pass.forwards(at, stream, &mut visit));
        pass.finish()
    }

    /// Up to `limit` of the newest records, after the first `offset`. Each source is read from its
    /// end, and the sources are merged by time.
    pub fn newest(&self, filter: &Filter, offset: usize, limit: usize) -> Page {
        self.newest_where(filter, offset, limit, |_| true)
    }

    /// The same, of the records that also pass `test`.
    pub fn newest_where(
        &self,
        filter: &Filter,
        offset: usize,
        limit: usize,
        mut test: impl FnMut(&Record) -> bool,
    ) -> Page {
        let wanted = offset.saturating_add(limit).saturating_add(1);
        let (mut pass, streams) = Pass::begin(self, filter);
        let read = |(at, stream)| pass.backwards(at, stream, wanted, &mut test);
        let mut merged = merge(streams.iter().enumerate().map(read).collect()).skip(offset);
        let records = merged.by_ref().take(limit).collect();
        Page { records, has_more: merged.next().is_some(), coverage: pass.finish() }
    }
}

/// Always takes the list whose next record is the latest. No list is reordered, so one page
/// follows on from another even where a clock was set back.
fn merge(lists: Vec<Vec<Record>>) -> impl Iterator<Item = Record> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    let head = |list: &[Record], at: usize| list.first().map(|record| (record.time(), Reverse(at)));
    let heads = lists.iter().enumerate().filter_map(|(at, list)| head(list.as_slice(), at));
    let mut heads: BinaryHeap<_> = heads.collect();
    std::iter::from_fn(move || {
        let (_, Reverse(at)) = heads.pop()?;
        let record = lists[at].next();
        heads.extend(head(lists[at].as_slice(), at));
        record
    })
}
