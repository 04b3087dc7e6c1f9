//! Reads a JSON list of whole numbers, eight bytes at a time.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Reads the list after the first `key` into `numbers`, and returns the text before and after the list.
/// `None` unless it is written as programs write it, with at most one space after a colon or comma.
pub fn lift<'a, N: TryFrom<u64>>(
    text: &'a [u8],
    key: &[u8],
    numbers: &mut Vec<N>,
) -> Option<(&'a [u8], &'a [u8])> {
    let (before, list) = text.split_at(memchr::memmem::find(text, key)? + key.len());
    let list = list.strip_prefix(b" ").unwrap_or(list).strip_prefix(b"[")?;
    let end = memchr::memchr(b']', list)?;
    numbers.clear();
    let mut start = 0;
    // Commas are found apart from the digits, so that no number waits for the one before it.
    let (words, tail) = list[..end].as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let mut commas = bytes_equal_to(b',', u64::from_le_bytes(*word));
        while commas != 0 {
            let comma = index * 8 + commas.trailing_zeros() as usize / 8;
            numbers.push(number(list, start, comma)?.try_into().ok()?);
            start = comma + 1;
            commas &= commas - 1;
        }
    }
    let last_commas = (end - tail.len()..end).filter(|&at| list[at] == b',');
    for stop in last_commas.chain((end > 0).then_some(end)) {
        numbers.push(number(list, start, stop)?.try_into().ok()?);
        start = stop + 1;
    }
    Some((before, &list[end + 1..]))
}

/// The top bit of each byte of `word` that is `byte`.
#[inline]
fn bytes_equal_to(byte: u8, word: u64) -> u64 {
    let (difference, low) = (word ^ (EACH_BYTE * u64::from(byte)), EACH_BYTE * 0x7f);
    !(((difference & low) + low) | difference | low)
}

#[inline(always)]
fn number(text: &[u8], start: usize, end: usize) -> Option<u64> {
    let length = end - start;
    if let (1..=8, Some(word)) = (length, text[start..].first_chunk::<8>()) {
        let digits = (u64::from_le_bytes(*word) ^ (EACH_BYTE * 0x30)) << (64 - 8 * length);
        if (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80) == 0 {
            // Neighbours are joined into numbers of two digits, then four, then eight.
            let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
            return Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32);
        }
    }
    unusual_number(&text[start..end])
}

fn unusual_number(text: &[u8]) -> Option<u64> {
    let digits = text.strip_prefix(b" ").unwrap_or(text);
    digits.first()?;
    digits.iter().try_fold(0u64, |sum, &digit| {
        let digit = char::from(digit).to_digit(10)?;
        sum.checked_mul(10)?.checked_add(digit.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(list: &str) -> Option<Vec<u64>> {
        let mut numbers = Vec::new();
        lift(
            format!("n:{list}, the rest").as_bytes(),
            b"n:",
            &mut numbers,
        )?;
        Some(numbers)
    }

    #[test]
    fn numbers_of_every_length_are_read() {
        let numbers: Vec<u64> = (0..20).map(|cut| u64::MAX / 10u64.pow(cut)).collect();
        assert_eq!(read(&format!("{numbers:?}")).unwrap(), numbers);
        assert_eq!(
            read(&format!("{numbers:?}").replace(' ', "")).unwrap(),
            numbers
        );
        assert_eq!(read("[]").unwrap(), [0; 0]);
    }

    #[test]
    fn anything_else_is_left_to_the_full_parser() {
        for list in [
            "[1,]",
            "[,1]",
            "[1.0]",
            "[-1]",
            "[1 2]",
            "[1:]",
            "[é]",
            "[18446744073709551616]",
            "[1",
        ] {
            assert_eq!(read(list), None, "{list}");
        }
    }
}
