//! Streams XML in bounded memory. No DTD is loaded and no entity is expanded.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::input::Bytes;
use super::limits::MAX_PIECE_BYTES;
use crate::text::one_line;

const MAX_DEPTH: usize = 256;
/// Text beyond this is skipped.
const KEPT_TEXT_BYTES: usize = 256 << 10;
const CDATA_START: &[u8] = b"<![CDATA[";
const CDATA_END: &[u8] = b"]]>";

pub struct Xml<'a> {
    reader: Reader<Window<'a>>,
    tag: Vec<u8>,
    /// The length of the name that `tag` begins with.
    name_length: usize,
    scratch: Vec<u8>,
    depth: usize,
    /// The current element is `<empty/>`, so its end is yet to be reported.
    is_empty: bool,
}

impl<'a> Xml<'a> {
    /// Hands `read` the document, standing on its root element. An error names the line.
    pub fn parse<T>(mut bytes: Bytes<'a>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(declared_encoding(bytes.fill_buf()?).unwrap_or(UTF_8)))
            .bom_override(true)
            .strip_bom(true)
            .build(bytes);
        let mut xml = Self {
            reader: Reader::from_reader(Window::new(Box::new(text))),
            tag: Vec::new(),
            name_length: 0,
            scratch: Vec::new(),
            depth: 0,
            is_empty: false,
        };
        let read = xml.step(None).and_then(|_| read(&mut xml));
        read.with_context(|| format!("line {}", xml.reader.get_ref().line()))
    }

    /// How many elements are open. The root stands at 1.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Moves to the next element at any level inside the one that was current at `depth`. False at that one's end.
    pub fn next_within(&mut self, depth: usize) -> Result<bool> {
        while self.depth >= depth {
            if self.step(None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the end of the current element.
    pub fn skip(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.next_within(depth)? {}
        Ok(())
    }

    /// Moves to the end of the current element, and gives the text in it but for that of `unwanted` children.
    pub fn text(&mut self, unwanted: &[&str]) -> Result<String> {
        let (depth, mut text) = (self.depth, String::new());
        while self.depth >= depth {
            if self.step(Some(&mut text))? && unwanted.iter().any(|n| n.as_bytes() == self.name()) {
                self.skip()?;
            }
        }
        Ok(text.trim().replace("\r\n", "\n"))
    }

    /// The current element's name, without a namespace prefix.
    pub fn name(&self) -> &[u8] {
        let name = &self.tag[..self.name_length];
        name.rsplit(|&byte| byte == b':').next().unwrap_or(name)
    }

    /// The current element's values for these attributes.
    pub fn attributes<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<Cow<'_, str>>; N]> {
        let mut values = [const { None }; N];
        let tag = std::str::from_utf8(&self.tag)?;
        let mut attributes = quick_xml::events::attributes::Attributes::new(tag, self.name_length);
        for attribute in attributes.with_checks(false) {
            let attribute = attribute?;
            if let Some(at) = names.iter().position(|n| *n == attribute.key.into_inner()) {
                // Test runners write references that XML forbids, such as `&#0;`. Those stay as they are.
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                values[at] = Some(value.unwrap_or(attribute.value));
            }
        }
        Ok(values)
    }

    /// Moves to the next start (true) or end (false) of an element, adding the text before it to `text`.
    fn step(&mut self, mut text: Option<&mut String>) -> Result<bool> {
        if std::mem::take(&mut self.is_empty) {
            self.depth -= 1;
            return Ok(false);
        }
        loop {
            // The parser would hold a run of text in memory whole, and captured output can be gigabytes.
            self.reader.get_mut().pass_text(text.as_deref_mut())?;
            self.scratch.clear();
            let (tag, is_empty): (BytesStart, _) =
                match self.reader.read_event_into(&mut self.scratch) {
                    Ok(Event::Start(tag)) => (tag, false),
                    Ok(Event::Empty(tag)) => (tag, true),
                    Ok(Event::End(_)) => {
                        self.depth -= 1;
                        return Ok(false);
                    }
                    Ok(Event::DocType(declaration)) if declaration.contains("<!ENTITY") => {
                        bail!("it declares XML entities, which faultline does not expand")
                    }
                    Ok(Event::Eof) if self.depth == 0 => bail!("it holds no XML element"),
                    Ok(Event::Eof) => bail!("it is cut off"),
                    Ok(_) => continue,
                    Err(quick_xml::Error::Syntax(_)) if self.reader.get_ref().has_ended() => {
                        bail!("it is cut off")
                    }
                    Err(quick_xml::Error::Io(cause)) => bail!("{cause}"),
                    Err(error) => bail!("{}", one_line(&format!("{:#}", anyhow!(error)), 200)),
                };
            self.depth += 1;
            ensure!(
                self.depth <= MAX_DEPTH,
                "its elements nest deeper than the limit of {MAX_DEPTH}"
            );
            self.name_length = tag.name().into_inner().len();
            self.is_empty = is_empty;
            self.tag.clear();
            self.tag.extend_from_slice(tag.as_bytes());
            return Ok(true);
        }
    }
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let declaration = head.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = &declaration[..memchr::memchr(b'>', declaration)?];
    let value = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = value.split(|byte| matches!(byte, b'"' | b'\'')).nth(1)?;
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(label)?.output_encoding())
}

/// A buffered reader that can look ahead, counts lines, and limits the size of a tag.
struct Window<'a> {
    text: Box<dyn Read + 'a>,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    earlier_lines: usize,
    tag_bytes: usize,
}

impl<'a> Window<'a> {
    fn new(text: Box<dyn Read + 'a>) -> Self {
        Self {
            text,
            buffer: vec![0; 32 << 10].into(),
            start: 0,
            end: 0,
            earlier_lines: 0,
            tag_bytes: 0,
        }
    }

    fn line(&self) -> usize {
        1 + self.earlier_lines + memchr::memchr_iter(b'\n', &self.buffer[..self.start]).count()
    }

    fn has_ended(&self) -> bool {
        self.end == 0
    }

    /// At least `wanted` bytes, unless the text ends first.
    #[inline]
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        self.earlier_lines = self.line() - 1;
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < wanted {
            match self.text.read(&mut self.buffer[self.end..])? {
                0 => break,
                read => self.end += read,
            }
        }
        Ok(())
    }

    /// Moves over text and CDATA to the next tag.
    fn pass_text(&mut self, mut text: Option<&mut String>) -> io::Result<()> {
        self.tag_bytes = 0;
        loop {
            let room = text
                .as_ref()
                .map_or(0, |t| KEPT_TEXT_BYTES.saturating_sub(t.len()));
            let escaped = self.pass_until(b"<", room)?;
            if let Some(text) = &mut text {
                let escaped = String::from_utf8_lossy(&escaped);
                text.push_str(
                    &quick_xml::escape::unescape(&escaped).unwrap_or(Cow::Borrowed(&escaped)),
                );
            }
            if !self.peek(CDATA_START.len())?.starts_with(CDATA_START) {
                return Ok(());
            }
            self.start += CDATA_START.len();
            let literal = self.pass_until(CDATA_END, room)?;
            self.start = self.end.min(self.start + CDATA_END.len());
            if let Some(text) = &mut text {
                text.push_str(&String::from_utf8_lossy(&literal));
            }
        }
    }

    /// Moves to `mark` or the end, and gives at most `room` of the bytes on the way.
    #[inline]
    fn pass_until(&mut self, mark: &[u8], room: usize) -> io::Result<Vec<u8>> {
        let mut kept = Vec::new();
        loop {
            let ahead = self.peek(mark.len())?;
            let found = match mark {
                [byte] => memchr::memchr(*byte, ahead),
                _ => memchr::memmem::find(ahead, mark),
            };
            let found = found.or((ahead.len() < mark.len()).then_some(ahead.len()));
            let passed = found.unwrap_or_else(|| ahead.len() + 1 - mark.len());
            kept.extend_from_slice(&ahead[..passed.min(room - kept.len())]);
            self.start += passed;
            if found.is_some() {
                return Ok(kept);
            }
        }
    }
}

impl BufRead for Window<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.tag_bytes > MAX_PIECE_BYTES {
            let limit = MAX_PIECE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "a tag is longer than the limit of {limit} MiB"
            )));
        }
        self.peek(1)
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.start += amount;
        self.tag_bytes += amount;
    }
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}
