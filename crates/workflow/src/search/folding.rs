//! Text as a search compares it. Unicode's whole tables would be a large part of the app's first load.

/// The plain letter for each small letter from U+00E0 on, or a dot.
const LATIN: &str = "aaaaaa.ceeeeiiiidnooooo.ouuuuy.y.a.a.a.c.c.c.c.d.d.e.e.e.e.e.g.g.g.g.h.h.i.i.i.i.i...j.k..l.l.l.\
    ..l.n.n.n....o.o.o...r.r.r.s.s.s.s.t.t.t.u.u.u.u.u.u.w.y..z.z.z.................................\
    .o..............u.............................a.i.o.u.u.u.u.u..a.a.....g.k.o.o..j....g...n.a...o\
    .a.a.e.e.i.i.o.o.r.r.u.u.s.t...h.......a.e.o.o.o.o.y";
/// The same from U+1E00 on, which has most of Vietnamese.
const MORE_LATIN: &str = ".a.b.b.b.c.d.d.d.d.d.e.e.e.e.e.f.g.h.h.h.h.h.i.i.k.k.k.l.l.l.l.m.m.m.n.n.n.n.o.o.o.o.p.p.r.r.r.r\
    .s.s.s.s.s.t.t.t.t.u.u.u.u.u.v.v.w.w.w.w.w.x.x.y.z.z.zhtwy.......a.a.a.a.a.a.a.a.a.a.a.a.e.e.e.e\
    .e.e.e.e.i.i.o.o.o.o.o.o.o.o.o.o.o.o.u.u.u.u.u.u.u.y.y.y.y";

/// In lower case, and without the accents of Latin and Greek letters.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' => {}
            'ß' => folded += "ss",
            'æ' | 'ǣ' | 'ǽ' => folded += "ae",
            'œ' => folded += "oe",
            _ => folded.push(plain(letter)),
        }
    }
    folded
}

fn plain(letter: char) -> char {
    let from = |first: usize, table: &str| {
        let plain = table.as_bytes().get((letter as usize).checked_sub(first)?)?;
        (*plain != b'.').then_some(char::from(*plain))
    };
    match letter {
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' | 'ϊ' | 'ΐ' => 'ι',
        'ό' => 'ο',
        'ύ' | 'ϋ' | 'ΰ' => 'υ',
        'ώ' => 'ω',
        'ς' => 'σ',
        'ё' => 'е',
        'й' => 'и',
        '‘' | '’' => '\'',
        _ => from(0xe0, LATIN).or(from(0x1e00, MORE_LATIN)).unwrap_or(letter),
    }
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn a_letter_is_found_however_its_accent_is_encoded() {
        let letters = ('À'..='ɏ').chain('Ḁ'..='ỿ').chain('Ά'..='ώ').chain(['Ё', 'Й']);
        for letter in letters.filter(|letter| letter.is_alphabetic()) {
            let apart: String = letter.nfd().collect();
            // Ezh and the long s are the only bases with an accented form that are left out.
            if !apart.starts_with(['Ʒ', 'ʒ', 'ſ']) {
                assert_eq!(folded(&letter.to_string()), folded(&apart), "{letter}");
            }
        }
        assert_eq!(folded("Straße ŁÓDŹ İstanbul Việt ΟΔΌΣ 解析"), "strasse lodz istanbul viet οδοσ 解析");
    }
}
