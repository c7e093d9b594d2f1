//! Reads a case back out of a prompt.

use judge::fence::{heading, unquote};
use normalize::Seen;

pub(crate) struct Submission {
    pub(crate) is_graded: bool,
    pub(crate) criteria: Vec<String>,
    pub(crate) files: Vec<File>,
    sections: Vec<Section>,
}

pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) previous_path: Option<String>,
    pub(crate) status: String,
    pub(crate) patch: String,
    pub(crate) is_whole: bool,
}

struct Section {
    heading: String,
    text: String,
}

impl Submission {
    pub(crate) fn read(prompt: &str) -> Option<Self> {
        let sections = sections(prompt)?;
        let (mut criteria, mut files) = (Vec::new(), Vec::<File>::new());
        // A row of a table of milestones is drafted as its name and then its deliverable.
        let milestone = sections.iter().find(|section| section.heading == heading::MILESTONE);
        let label = milestone.map(|title| format!("{}: ", title.text)).unwrap_or_default();
        for Section { heading, text } in &sections {
            if heading.starts_with(heading::CRITERION) {
                criteria.push(text.strip_prefix(&label).unwrap_or(text).to_owned());
            } else if let Some(summary) = heading.strip_prefix(heading::FILE) {
                files.push(File {
                    path: text.clone(),
                    previous_path: None,
                    status: summary.split(',').next()?.into(),
                    patch: String::new(),
                    is_whole: summary.ends_with(Seen::Whole.phrase()),
                });
            } else if heading == heading::PREVIOUS_PATH {
                files.last_mut()?.previous_path = Some(text.clone());
            } else if heading == heading::PATCH {
                files.last_mut()?.patch.clone_from(text);
            }
        }
        let is_graded = !prompt.rsplit_once("\n</untrusted-")?.1.contains("\"decision\"");
        (!criteria.is_empty()).then_some(Self { is_graded, criteria, files, sections })
    }

    /// The text under a heading, in all parts of the work.
    pub(crate) fn text(&self, heading: &str) -> Option<String> {
        let sections = self.sections.iter().filter(|section| section.heading == heading);
        sections.map(|section| section.text.clone()).reduce(|all, next| all + "\n\n" + &next)
    }

    /// The rest of the heading that starts with `start`. `None` too if the parts of the work differ in it.
    pub(crate) fn summary(&self, start: &str) -> Option<&str> {
        let mut found = self.sections.iter().filter_map(|section| section.heading.strip_prefix(start));
        found.next().filter(|first| found.all(|other| other == *first))
    }

    pub(crate) fn is_pull(&self) -> bool {
        self.sections.iter().any(|section| section.heading.starts_with(heading::DIFF))
    }

    /// Whether every changed file is listed under its full path. Validators' filter turns `…` into three dots.
    pub(crate) fn lists_every_file(&self) -> bool {
        self.text(heading::MORE_FILES).is_none()
            && !self
                .files
                .iter()
                .flat_map(File::paths)
                .any(|path| path.starts_with('…') || path.starts_with("..."))
    }
}

impl File {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.path.as_str()).chain(self.previous_path.as_deref())
    }

    /// The patch's lines that start with `sign`, without it.
    pub(crate) fn lines(&self, sign: char) -> impl Iterator<Item = &str> {
        self.patch.lines().filter_map(move |line| line.strip_prefix(sign))
    }
}

fn sections(prompt: &str) -> Option<Vec<Section>> {
    let fenced = prompt.split('\n').skip_while(|line| !line.starts_with("<untrusted-")).skip(1);
    let mut sections: Vec<(&str, Vec<String>)> = Vec::new();
    for line in fenced.take_while(|line| !line.starts_with("</untrusted-")) {
        match unquote(line) {
            Some(text) => sections.last_mut()?.1.push(text),
            None => sections.push((line.strip_prefix('[')?.strip_suffix(']')?, Vec::new())),
        }
    }
    Some(
        sections
            .into_iter()
            .map(|(heading, lines)| Section { heading: heading.into(), text: lines.join("\n") })
            .collect(),
    )
}
