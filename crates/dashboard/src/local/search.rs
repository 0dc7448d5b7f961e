use interlinked_reader::{Field, Filter, Page, Reader, Record};
use jiff::Timestamp;

use crate::data::{Hit, Hits};

pub fn search(reader: &Reader, text: &str, since: Option<Timestamp>, offset: usize) -> Hits {
    let text = Hits::needle(text);
    // Given the time, the reader would go through all that is older to fill a page.
    let filter = Filter { text: Some(text.clone()), ..Filter::default() };
    let Page { records, has_more, coverage } = reader.newest(&filter, offset, Hits::PAGE);
    let is_recent = |record: &&Record| record.time() >= since;
    let is_imported = |record: &Record| record.get(Field::Origin) == Some("imported");
    let may_go_on = records.last().is_some_and(|last| is_recent(&last) || is_imported(last));

    Hits {
        hits: Hit::all(records.iter().filter(is_recent), &text),
        next: (has_more && may_go_on).then_some(offset + Hits::PAGE),
        caveat: super::caveat(&coverage),
    }
}
