//! Cobertura's XML. Its DTD is never fetched.

use std::error::Error;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Hits;
use crate::report::Raw;

type Fault = Box<dyn Error>;

pub fn parse(text: &str) -> Result<Raw, String> {
    let mut reader = Reader::from_str(text);
    read(&mut reader).map_err(|fault| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        format!("{fault}, at line {}", before.filter(|&byte| byte == b'\n').count() + 1)
    })
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Raw, Fault> {
    reader.config_mut().expand_empty_elements = true;
    let mut raw = Raw::default();
    loop {
        match reader.read_event()? {
            Event::Start(element) => match element.name().0 {
                // Clover's and JaCoCo's reports go by the same file names.
                "project" | "report" => return Err("it is not in Cobertura's format".into()),
                "source" => {
                    let text = reader.read_text(element.name())?.into_inner();
                    raw.sources.push(unescape(text.trim())?.into());
                }
                "class" => raw.files.push((attribute(&element, "filename")?, Hits::new())),
                // They repeat lines of their class.
                "methods" => _ = reader.read_to_end(element.name())?,
                "line" => raw
                    .count(&attribute(&element, "number")?, &attribute(&element, "hits")?)
                    .ok_or("a <line> is outside any <class>, or has no numbers")?,
                _ => {}
            },
            Event::End(element) if element.name().0 == "coverage" => return Ok(raw),
            Event::Eof => return Err("it ends before </coverage>".into()),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Result<String, Fault> {
    let found = element.try_get_attribute(name)?;
    let found = found.ok_or_else(|| format!("a <{}> has no `{name}`", element.name().0))?;
    Ok(found.normalized_value(XmlVersion::Implicit1_0)?.into())
}
