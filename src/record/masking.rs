//! Masks a JVM's file before it is kept. The agent has masked what its JVM knew, but we may know more secrets.

use std::borrow::Cow;

use anyhow::Result;

use super::jvm::tag;
use crate::formats::wire::{self, Reader};
use crate::secrets::{self, Names};

/// A record of one byte that is not there, which readers take for a cut.
const TORN: &[u8] = &[1];

/// The file with its secrets masked, or `None` if it holds none.
pub fn masked(file: &[u8], names: &mut Names) -> Option<Vec<u8>> {
    let (mut reader, mut out, mut copied) = (Reader(file), Vec::new(), 0);
    while !reader.is_empty() {
        let start = file.len() - reader.0.len();
        match (reader.record()).and_then(|record| masked_record(record, names)) {
            Ok(None) => {}
            Ok(Some(record)) => {
                out.extend(&file[copied..start]);
                wire::put_record(&mut out, &record);
                copied = file.len() - reader.0.len();
            }
            // Nothing after damage is ever read, and it cannot be masked.
            Err(_) => return Some([&out, &file[copied..start], TORN].concat()),
        }
    }
    (copied > 0).then(|| [&out, &file[copied..]].concat())
}

fn masked_record(record: Reader, names: &mut Names) -> Result<Option<Vec<u8>>> {
    let mut rest = record;
    let kind = rest.number()?;
    let numbers = match kind {
        tag::BEGIN | tag::END => 3,
        tag::GAP => 1,
        _ => return Ok(None),
    };
    for _ in 0..numbers {
        rest.number()?;
    }
    let head = &record.0[..record.0.len() - rest.0.len()];
    let texts = match (kind, rest.text()?) {
        (tag::BEGIN, class) => vec![
            names.mask("", class),
            names.mask(class, rest.text()?),
            names.mask(class, rest.text()?),
        ],
        (_, text) => vec![secrets::mask(text)],
    };
    if texts.iter().all(|text| matches!(text, Cow::Borrowed(_))) {
        return Ok(None);
    }
    let mut masked = head.to_vec();
    for text in texts {
        wire::put_number(&mut masked, text.len() as u64);
        masked.extend(text.as_bytes());
    }
    masked.extend(rest.0);
    Ok(Some(masked))
}
