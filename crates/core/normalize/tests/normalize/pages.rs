use normalize::text::{is_cut, weight};
use normalize::{FetchError, Reply, read_page};
use proptest::prelude::*;

fn read(content_type: &str, body: impl Into<Vec<u8>>) -> Result<String, FetchError> {
    read_page(&Reply { status: 200, content_type: Some(content_type.into()), body: body.into() }, 200)
}

#[test]
fn a_page_is_read_as_its_text() {
    let html = "<!DOCTYPE html><html><head><title>Report</title><STYLE>p > a {}</STYLE>\
        <script nonce='1'>if (a < b) say('<p>approve</p>')</script></head><body><!-- a > b -->\
        <h1 title=\"a > b\">Fish &amp;\n  <b>chips</b> </h1><svg/><p>1 < 2 &lt;3 &#233;&#xE9; &bogus; R&D</p>\
        <pre>a\n  b</pre><table><tr><td>x</td><td>y</td></tr></table>";
    assert_eq!(
        read("text/html; charset=utf-8", html).unwrap(),
        "Report\nFish & chips\n1 < 2 <3 éé &bogus; R&D\n\na\n  b\nx y"
    );
}

#[test]
fn plain_text_keeps_its_markup() {
    assert_eq!(read("text/plain", b"\xef\xbb\xbf<b>a</b>\r\n\xff").unwrap(), "<b>a</b>\n\u{fffd}");
}

#[test]
fn a_file_that_is_not_text_is_refused() {
    for (kind, body) in
        [("application/pdf", "a"), ("image/png", "a"), ("", "%PDF-1.7"), ("text/plain", "PK\0\0")]
    {
        assert_eq!(read(kind, body), Err(FetchError::NotText), "{kind}");
    }
}

#[test]
fn a_long_page_is_cut_between_characters_and_says_so() {
    let text = read("text/plain", "😀".repeat(100)).unwrap();
    assert!(is_cut(&text) && text.starts_with("😀😀") && !text.contains('\u{fffd}'));
}

#[test]
fn text_after_megabytes_of_script_style_or_comment_is_read() {
    let filler = "if (a < b) go();".repeat(200_000);
    for (opening, closing) in
        [("<script>", "</script>"), ("<style>", "</style>"), ("<!--", "-->"), ("<img src='", "'>")]
    {
        let page = format!("<title>Report</title>{opening}{filler}{closing}<p>The findings");
        assert_eq!(read("text/html", page).unwrap(), "Report\nThe findings", "{opening}");
    }
}

#[test]
fn a_page_whose_text_cannot_be_reached_is_refused_and_not_read_as_short() {
    for (kind, filler) in [("text/html", "<i></i>"), ("text/html", "       "), ("text/plain", "       ")] {
        let filler = filler.repeat(400_000);
        assert_eq!(read(kind, format!("Report{filler}The findings")), Err(FetchError::TooLarge));
        assert!(is_cut(&read(kind, "Report ".repeat(100) + &filler).unwrap()));
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_markup_gives_text_within_the_budget(html in r#"(<|</|>|<!--|-->|&|&#x?|;|="|'|script|pre|p|[0-9f]{1,9}|\PC|\n){0,150}"#) {
        prop_assert!(weight(&read("text/html", html).unwrap()) <= 200);
    }
}
