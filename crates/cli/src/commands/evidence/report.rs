//! A preview, written out for programs and for people.

use escrow::Brief;
use judge::{Evidence, EvidencePreview, Exhibit, Fact};
use normalize::{CheckState, File, Seen, authorship_line};
use serde_json::{Value, json};

use crate::render::text;

/// The facts and the evidence, part by part. Nothing in it changes unless the evidence does.
pub(super) fn to_json(brief: &Brief, preview: &EvidencePreview) -> Value {
    let fact = |fact: &Fact| {
        json!({
            "fact": fact.kind.name(),
            "standing": fact.standing.name(),
            "code": fact.refusal.map(|refusal| refusal.code()),
            "advice": fact.advice(),
            "link": fact.link_in(brief),
        })
    };
    let exhibits = preview.evidence.iter().flat_map(|evidence| &evidence.exhibits);
    let parts: Vec<Value> = exhibits.map(|exhibit| exhibit_json(brief, exhibit)).collect();
    let mut report = parts.first().cloned().unwrap_or(json!({}));
    report["parts"] = if parts.len() > 1 { parts.into() } else { json!([]) };
    report["link"] = brief.proof_url.as_str().into();
    report["evidence_type"] = brief.evidence.name().into();
    report["standing"] = preview.standing().name().into();
    report["facts"] = preview.facts.iter().map(fact).collect();
    report["authorship_line"] = brief.prove_authorship.then(|| authorship_line(brief.worker)).into();
    report["digest"] = preview.dossier.as_ref().map(|dossier| dossier.digest().to_string()).into();
    report
}

fn exhibit_json(brief: &Brief, exhibit: &Exhibit) -> Value {
    let pull = exhibit.pin.pull.as_ref().map(|pull| {
        let checks = exhibit.checks.as_ref().map(|checks| (checks.state(), checks.failures.lines()));
        let failed = checks.clone().filter(|(state, _)| *state == CheckState::Failed);
        json!({
            "repository": pull.repository,
            "repository_id": pull.repository_id,
            "number": pull.number,
            "base": pull.base,
            "head": pull.head,
            "title": pull.title,
            "description": pull.description,
            "state": exhibit.state.map(|state| state.phrase()),
            "merged": exhibit.state == Some(normalize::PullState::Merged),
            "has_moved_on": exhibit.has_moved_on,
            "checks": checks.map_or(CheckState::None, |(state, _)| state).phrase(),
            "failed_checks": failed.into_iter().flat_map(|(_, names)| names).collect::<Vec<_>>(),
        })
    });
    let diff = exhibit.diff.as_ref().map(|diff| {
        json!({
            "files": diff.files.iter().map(file_json).collect::<Value>(),
            "not_shown_whole": diff.unseen(),
            "may_have_more_files": diff.may_have_more_files(),
        })
    });
    json!({
        "link": exhibit.link,
        "commits": exhibit.commits.as_ref().map(|it| json!({ "repository": it.repository, "base": it.base, "head": it.head })),
        "pull": pull,
        "diff": diff,
        "issue": exhibit.pin.issue.as_ref().or(brief.source_text.as_ref()).map(|issue| json!({ "title": issue.title, "body": issue.body })),
        "page": exhibit.pin.page,
        "source_page": null,
    })
}

fn file_json(file: &File) -> Value {
    json!({
        "path": file.path,
        "previous_path": Some(&file.previous_path).filter(|path| !path.is_empty()),
        "status": file.status,
        "additions": file.additions,
        "deletions": file.deletions,
        "shown": file.seen.phrase(),
        "patch": file.patch,
    })
}

/// What the judge reads, and the files that it does not see whole.
pub(super) fn print(preview: &EvidencePreview) {
    if let Some(dossier) = &preview.dossier {
        out!("{}", text::block(dossier.text()));
        out!("Digest  {}", dossier.digest());
    }
    let files = preview.evidence.iter().flat_map(Evidence::diffs).flat_map(|diff| &diff.files);
    for file in files.filter(|file| file.seen != Seen::Whole) {
        out!("UNSEEN  {}: {}", text::line(&file.path), file.seen.phrase());
    }
}
