//! Payment card numbers.

use super::Word;
use crate::text::is_listed;

/// What else has long numbers, of which one in ten passes the Luhn check.
const OTHER_NUMBERS: &str = "barcode booking case ean gtin id imei invoice isbn order package parcel ref reference \
    serial shipment sku ticket track tracking transaction";
const PAYING: &str = "amex card charge credit debit mastercard pay visa";

/// Digits, whole or in groups, that start as a card does, are as long and pass the Luhn check.
pub(super) fn card_number<'t>(at: &Word<'t>) -> Option<&'t str> {
    if !at.word.starts_with(['2', '3', '4', '5', '6'])
        || at.before.strip_suffix('.').is_some_and(|whole| whole.ends_with(|c: char| c.is_ascii_digit()))
    {
        return None;
    }
    let mut digits = heapless::Vec::<u8, 19>::new();
    let mut end = 0;
    for group in crate::text::prefix(at.onward, 32).split([' ', '-']) {
        let number = super::leading(group, |c| c.is_ascii_alphanumeric());
        if number.len() < 3 || !number.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        digits.extend_from_slice(number.as_bytes()).ok()?;
        end += number.len();
        if is_issued(&digits) && passes_luhn(&digits) {
            let mut said = at.earlier().take(4).map(str::to_lowercase);
            let named = said.find(|word| is_listed(OTHER_NUMBERS, word) || is_listed(PAYING, word));
            let is_card = named.map_or(digits.len() > 13, |word| is_listed(PAYING, &word));
            return is_card.then(|| &at.onward[..end]);
        }
        if number.len() < group.len() {
            return None;
        }
        end += 1;
    }
    None
}

/// By the issuers' prefixes and lengths. No card starts with 20 or 21, which spares timestamps of this century.
fn is_issued(digits: &[u8]) -> bool {
    match digits {
        [b'2', b'2'..=b'7', ..] | [b'5', ..] => digits.len() == 16,
        [b'3', b'4' | b'7', ..] => digits.len() == 15,
        [b'3', ..] => matches!(digits.len(), 14 | 16),
        [b'4', ..] => matches!(digits.len(), 13 | 16 | 19),
        [b'6', ..] => digits.len() >= 16,
        _ => false,
    }
}

fn passes_luhn(digits: &[u8]) -> bool {
    let weighted = digits.iter().rev().enumerate().map(|(position, digit)| u32::from(digit - b'0') << (position % 2));
    weighted.map(|value| value / 10 + value % 10).sum::<u32>().is_multiple_of(10)
}

#[cfg(test)]
mod tests {
    use super::super::samples::check;

    #[test]
    fn cards_are_found_and_other_numbers_left() {
        check(&[
            "pay with «4111 1111 1111 1111» 123, please",
            "«5500-0000-0000-0004», or «378282246310005».",
            "order 4111111111111112 at 1771198200000 in 20260216093005_add_users.sql",
            "where is invoice 5500000000000004",
            "call 555 123 4567 about 0.4111111111111111",
        ]);
    }
}
