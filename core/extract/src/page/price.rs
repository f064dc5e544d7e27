//! Prices, as shops in different countries write them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub amount: f64,
    /// ISO 4217.
    pub currency: Option<String>,
}

impl Price {
    pub(super) fn new(amount: f64, currency: Option<&str>) -> Option<Self> {
        let is_code = |code: &&str| code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic());
        let currency = currency.map(str::trim).filter(is_code).map(str::to_ascii_uppercase);
        (amount.is_finite() && amount >= 0.0).then_some(Self { amount, currency })
    }

    /// The first number in a text such as `$1,299.00` or `1.299,00 €`.
    pub(super) fn read(text: &str, currency: Option<&str>) -> Option<Self> {
        let is_part = |c: char| c.is_ascii_digit() || ".,'’ \u{a0}\u{202f}".contains(c);
        let number = text[text.find(|c: char| c.is_ascii_digit())?..].split(|c| !is_part(c)).next()?;
        let number = number.trim_end_matches(|c: char| !c.is_ascii_digit());
        let point = number.rfind(['.', ',']).filter(|&at| {
            let (whole, mark, fraction) = (&number[..at], &number[at..=at], &number[at + 1..]);
            // A lone comma before three digits parts thousands. A lone full stop is decimal, as schema.org says.
            let parts_thousands = mark == "," && fraction.len() == 3 && !whole.contains('.');
            !whole.contains(mark) && !parts_thousands
        });
        let kept = |(at, c): (usize, char)| if Some(at) == point { Some('.') } else { c.is_ascii_digit().then_some(c) };
        // `$` and `¥` stand for several currencies each.
        let signs = [('€', "EUR"), ('£', "GBP"), ('₹', "INR"), ('₩', "KRW")];
        let by_sign =
            signs.iter().find(|(sign, _)| text.contains(*sign) || currency.is_some_and(|c| c.contains(*sign)));
        let price = Self::new(number.char_indices().filter_map(kept).collect::<String>().parse().ok()?, currency)?;
        Some(Self { currency: price.currency.or(by_sign.map(|(_, code)| (*code).into())), ..price })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_reads_the_same_in_every_country() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..2000 {
            let digits = random.u32(1..9);
            let (whole, cents) = (random.u64(..10u64.pow(digits)), random.u64(..100));
            let (group, point) =
                random.choice([(",", "."), (".", ","), ("\u{a0}", ","), ("'", "."), ("", ".")]).unwrap();
            let mut written = whole.to_string();
            for at in (1..written.len()).rev().skip(2).step_by(3) {
                written.insert_str(at, group);
            }
            let text = format!("from € {written}{point}{cents:02} each");
            let expected = Price::new(format!("{whole}.{cents:02}").parse().unwrap(), Some("EUR"));
            assert_eq!(Price::read(&text, None), expected, "{text}");
        }
    }

    #[test]
    fn whole_amounts_and_nonsense() {
        let amount = |text| Price::read(text, None).map(|price| price.amount);
        assert_eq!([amount("$1,299"), amount("1.234.567"), amount("12,-")], [1299.0, 1_234_567.0, 12.0].map(Some));
        assert_eq!([amount("free"), amount(&"9".repeat(400))], [None, None]);
    }
}
