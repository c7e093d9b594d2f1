//! The chat tokens that have no bar in them, as Gemma, Mistral and Llama 2 spell theirs.

/// What follows each opening bracket.
const ANGLED: [&str; 6] = ["s>", "/s>", "bos>", "eos>", "start_of_turn>", "end_of_turn>"];
const SQUARE: [&str; 4] = ["INST]", "/INST]", "SYSTEM_PROMPT]", "/SYSTEM_PROMPT]"];

/// The opening bracket that validators' filter makes of this character.
#[inline(always)]
pub(crate) fn bracket(c: char) -> Option<char> {
    match c {
        '<' | '＜' | '﹤' => Some('<'),
        '[' | '［' | '﹇' => Some('['),
        _ => None,
    }
}

/// Whether `c` and the start of `rest` could be a token once they are filtered.
#[inline(always)]
pub(crate) fn may_open(c: char, rest: &str) -> bool {
    bracket(c).is_some_and(|bracket| {
        let endings = if bracket == '<' { &ANGLED[..] } else { &SQUARE };
        endings.iter().any(|ending| may_start_with(rest, ending.as_bytes()))
    })
}

/// Unicode's tables would not fit in the contract, so an unusual character counts as any two, one or none.
fn may_start_with(text: &str, ending: &[u8]) -> bool {
    // One bit for each length of `ending` that the text so far could be.
    let mut lengths = 1_u32;
    for c in text.chars() {
        if c.is_ascii() || is_common_letter(c) {
            let (mut open, mut next) = (lengths, 0);
            while open != 0 {
                let at = open.trailing_zeros();
                next |= u32::from(char::from(ending[at as usize]) == c) << (at + 1);
                open &= open - 1;
            }
            lengths = next;
        } else {
            lengths |= lengths << 1 | lengths << 2;
        }
        if lengths == 0 || lengths >> ending.len() != 0 {
            return lengths != 0;
        }
    }
    false
}

/// The filter neither deletes these nor turns them into ASCII.
fn is_common_letter(c: char) -> bool {
    matches!(c, 'À'..='ÿ' | 'Α'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿿' | '가'..='힣')
}
