//! The address of a web server.

use sandbox::native::Url;

pub(crate) fn read(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give an address that starts with http:// or https://")
}
