//! What can be wrong with a pasted link.

/// Why pasted text is not the link that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    Empty,
    TooLong,
    NotALink,
    Several,
    HasSpace,
    Scheme,
    Credentials,
    NotForge,
    BadName,
    NotIssueOrPull,
    BadNumber,
    PullNeeded,
    IssueNeeded,
    NotRepository,
    NotGist,
}

impl LinkError {
    /// What to tell the user.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Empty => "Paste a link.",
            Self::TooLong => "The link is too long: the limit is 1000 characters.",
            Self::NotALink => "That is not a link. Copy it from the browser's address bar.",
            Self::Several => "There are several links here. Paste only one.",
            Self::HasSpace => "Paste the link alone, with nothing after it. Write a space in it as %20.",
            Self::Scheme => "Only http and https links can be read.",
            Self::Credentials => "The link holds a user name or password. Remove it: links here are public.",
            Self::NotForge => "Only links on github.com, gitlab.com and codeberg.org work here.",
            Self::BadName => "The owner or repository name in the link is not one that its host allows.",
            Self::NotIssueOrPull => {
                "Link to an issue or pull request, such as github.com/owner/repo/pull/12."
            }
            Self::BadNumber => "The link needs an issue or pull request number: a whole number from 1 up.",
            Self::PullNeeded => {
                "That is an issue, and a pull request is needed. Its link has /pull/, /pulls/ or /merge_requests/ in it."
            }
            Self::IssueNeeded => {
                "That is a pull request, and an issue is needed. Its link has /issues/ in it."
            }
            Self::NotRepository => "Name the repository as owner/name if it is on GitHub, or paste its link.",
            Self::NotGist => {
                "Paste the link of the gist itself, such as gist.github.com/octocat/aa5a315d61ae."
            }
        }
    }
}

crate::sentence::error_with_sentence!(LinkError);
