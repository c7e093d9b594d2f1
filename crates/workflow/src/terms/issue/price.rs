//! The prices that an issue puts on its milestones. They are in any currency, so only their proportions are used.

/// Amounts are counted in millionths.
const DECIMALS: usize = 6;
const MAX_DIGITS: usize = 18;
const SYMBOLS: [char; 6] = ['$', '€', '£', '¥', '₹', '%'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Price {
    amount: u128,
    /// Every word and sign beside the number, so that "up to $5" is not comparable with "$5".
    unit: String,
}

impl Price {
    /// Reads a text that has one number in it.
    pub(super) fn of(text: &str) -> Option<Self> {
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (before, after) = (&text[..start], &text[end..]);
        let thousands = after.strip_prefix(['k', 'K']).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let mut unit = [before, thousands.unwrap_or(after)].concat().to_lowercase();
        unit.retain(|c| c.is_alphabetic() || SYMBOLS.contains(&c));
        let unit = match unit.as_str() {
            "$" | "$usd" | "us$" | "usd$" => "usd".into(),
            "€" => "eur".into(),
            _ => unit,
        };
        let amount = number(&text[start..end], matches!(unit.as_str(), "usd" | "eur"))?;
        let is_signed = before.trim_end_matches(SYMBOLS).ends_with(['-', '.']);
        (!is_signed).then(|| Self { amount: amount * if thousands.is_some() { 1000 } else { 1 }, unit })
    }

    /// The price that a line sets apart, as in "Parser ($500)" or "Effort: 56 hours, 5600 USD", if it has just one.
    pub(super) fn within(line: &str) -> Option<Self> {
        let has_currency = |part: &&str| {
            let is_code = |word: &str| word.len() >= 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
            let is_currency =
                |word: &str| is_code(word) && word != "FTE" || ["Coin", "tokens"].contains(&word);
            let words = || part.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            words().count() <= 2 && (part.contains(SYMBOLS) || words().any(is_currency))
        };
        let parts = line.split([':', '：', '(', ')', '[', ']', '—', '–', ';']);
        let parts = parts.flat_map(|part| part.split(", ")).flat_map(|part| part.split(" - "));
        let parts = parts.filter_map(|part| part.split(" upon ").next()?.split(" on ").next());
        let mut prices = parts.filter(has_currency).filter_map(Self::of);
        prices.next().filter(|_| prices.next().is_none())
    }

    pub(super) fn unit(&self) -> &str {
        &self.unit
    }

    pub(super) fn is_percentage(&self) -> bool {
        self.unit == "%"
    }
}

/// Reads `1,500.50`, `1.500,50` or `1 500`. `1.500` is read only in a currency that has no thousandths.
fn number(text: &str, has_cents: bool) -> Option<u128> {
    let is_mark = |c: char| !c.is_ascii_digit();
    if text.len() > MAX_DIGITS || text.contains(|c| is_mark(c) && !",.' \u{a0}\u{202f}’".contains(c)) {
        return None;
    }
    let (whole, fraction) =
        match text.rfind([',', '.']).map(|at| (&text[..at], &text[at..=at], &text[at + 1..])) {
            Some((whole, mark, last)) if last.len() != 3 || whole == "0" => {
                (!whole.contains(mark)).then_some((whole, last))?
            }
            Some((whole, ".", last)) if whole.contains(',') => (whole, last),
            Some((whole, ".", _)) if !has_cents && !whole.contains('.') => return None,
            _ => (text, ""),
        };
    let is_grouped = whole.split(is_mark).skip(1).all(|group| group.len() == 3);
    let digits = format!("{}{fraction:0<DECIMALS$}", whole.replace(is_mark, ""));
    digits.parse().ok().filter(|_| is_grouped && fraction.len() <= DECIMALS)
}

/// Whole percentages in the prices' proportions: each is rounded down, and what is left goes to those that lost most.
/// `None` if the prices cannot be compared, are not the `total` that the issue states, or leave a milestone nothing.
pub(super) fn percentages(prices: &[&Price], total: Option<&Price>) -> Option<Vec<u8>> {
    let first = prices.first()?;
    let sum: u128 = prices.iter().map(|price| price.amount).sum();
    let is_whole = !first.is_percentage() || sum.abs_diff(100_000_000) <= 1_000_000;
    let is_total = total.is_none_or(|total| total.unit != first.unit || total.amount == sum);
    if sum == 0 || !is_whole || !is_total || prices.iter().any(|price| price.unit != first.unit) {
        return None;
    }
    let mut shares: Vec<u8> = prices.iter().map(|price| (price.amount * 100 / sum) as u8).collect();
    let mut losses: Vec<u128> = prices.iter().map(|price| price.amount * 100 % sum).collect();
    for _ in shares.iter().sum::<u8>()..100 {
        let most = (0..losses.len()).rev().max_by_key(|&at| losses[at])?;
        (shares[most], losses[most]) = (shares[most] + 1, 0);
    }
    (!shares.contains(&0)).then_some(shares)
}
