//! Names of repositories, and of accounts on GitHub.

use normalize::text::trim;

/// A repository's name in lower case, from that or from a link into it.
pub fn repository(text: &str) -> Result<String, String> {
    normalize::parse_repository(text).map_err(|error| error.sentence().into())
}

/// A login, with or without its `@`, or the link to its profile.
pub fn login(text: &str) -> Result<String, String> {
    let text = trim(text).trim_matches(['<', '>', '`', '"', '\'']);
    let link = ["https://", "http://", "www."].iter().fold(text, |link, start| without(link, start));
    let login = match without(link, "github.com/") {
        path if path.len() < link.len() => {
            path.split(['?', '#']).next().unwrap_or(path).trim_end_matches('/')
        }
        _ => text.strip_prefix('@').unwrap_or(text),
    };
    // An enterprise's managed accounts have an underscore.
    let is_login = login.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_login && (1..=39).contains(&login.len()) {
        Ok(login.into())
    } else {
        Err("Give a GitHub user name, like octocat, or the link to its profile.".into())
    }
}

fn without<'a>(text: &'a str, start: &str) -> &'a str {
    text.split_at_checked(start.len())
        .filter(|(own, _)| own.eq_ignore_ascii_case(start))
        .map_or(text, |it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_reads_the_same_however_it_is_pasted() {
        for text in ["Octo-cat", " @Octo-cat\n", "`@Octo-cat`", "https://www.GitHub.com/Octo-cat/?tab=stars"]
        {
            assert_eq!(login(text).as_deref(), Ok("Octo-cat"), "{text}");
        }
        for text in ["", "@", "octo cat", "../repos/a/b", "github.com/octo/app", "a@b.org", "renovate[bot]"] {
            assert!(login(text).is_err(), "{text}");
        }
    }
}
