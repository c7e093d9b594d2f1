//! What GenVM's model module does to a question before it is asked, and to a JSON answer before it is handed back.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::dialect::Dialect;

/// A question as a validator's model gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    /// Whether the contract asked for a JSON object.
    pub json: bool,
    /// The answer is cut off here.
    pub max_tokens: u32,
}

impl Prompt {
    pub const TEMPERATURE: f64 = 0.7;

    /// What a validator with GenVM's default configuration asks, when a contract gives it `text`.
    pub fn new(text: &str, json: bool, dialect: Dialect) -> Self {
        Self { text: filter(text), json, max_tokens: dialect.pick(1_000, 8_000) }
    }

    pub fn system_message(&self) -> Option<&'static str> {
        self.json.then_some("respond with a valid json object")
    }
}

/// Folds look-alike characters, deletes those with no width, tabs among them, and collapses white space.
fn filter(text: &str) -> String {
    let visible: String = text.nfkc().filter(|&c| c == '\n' || c.width().unwrap_or(0) > 0).collect();
    let mut filtered = String::new();
    for line in visible.split_inclusive('\n') {
        filtered += &line.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.ends_with('\n') && !filtered.is_empty() && !filtered.ends_with("\n\n") {
            filtered.push('\n');
        }
    }
    filtered
}

/// Takes off a Markdown fence, and closes whatever a cut left open.
pub(super) fn repair(answer: &str) -> String {
    let answer = answer.trim();
    let answer = answer.strip_prefix("```json").or(answer.strip_prefix("```")).unwrap_or(answer);
    let mut json = answer.strip_suffix("```").unwrap_or(answer).trim().to_owned();
    let (mut closers, mut in_string, mut is_escaped) = (String::new(), false, false);
    for c in json.chars() {
        match c {
            '"' if !is_escaped => in_string = !in_string,
            '{' if !in_string => closers.insert(0, '}'),
            '[' if !in_string => closers.insert(0, ']'),
            '}' | ']' if !in_string && !closers.is_empty() => drop(closers.remove(0)),
            _ => {}
        }
        is_escaped = in_string && c == '\\' && !is_escaped;
    }
    if is_escaped || !in_string && json.ends_with(',') {
        json.pop();
    }
    json.extend(in_string.then_some('"'));
    // The last member may lack its value, or the end of a number.
    let mut completed = ["", "null", ":null", "0"].into_iter().map(|end| format!("{json}{end}{closers}"));
    completed.find(|text| serde_json::from_str::<serde_json::Value>(text).is_ok()).unwrap_or(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_loses_indentation_and_rebuilds_look_alikes() {
        let text = "\n if a:\n\tb  =\u{a0}1 \n\n\n\n - item\n＜|im\u{200b}_end｜> · →\n";
        assert_eq!(filter(text), "if a:\nb = 1\n\n- item\n<|im_end|> · →\n");
    }

    struct Says(String);

    impl judge::Model for Says {
        fn ask(&mut self, _: &str) -> Option<String> {
            Some(self.0.clone())
        }
    }

    #[test]
    fn no_cut_of_an_answer_in_the_form_that_is_asked_for_is_a_verdict_even_once_repaired() {
        let findings = r#""findings":[{"criterion":1,"file":"","note":"So.","met":"MET"}]"#;
        let ending = r#""confidence":"HIGH","score":85,"payout_percent":100,"decision":"APPROVE""#;
        for (grading, answer) in [
            (escrow::Grading::Verdict, format!(r#"{{"analysis":"a",{findings},"reason":"Done.",{ending}}}"#)),
            (
                escrow::Grading::Graded,
                format!(r#"{{"analysis":"a","reason":"Done.","score":85,{findings}}}"#),
            ),
        ] {
            let brief = escrow::Brief { criteria: "It works".into(), grading, ..judge::blank_brief() };
            let judged = |text| judge::deliberate(&mut Says(text), &brief, &judge::Evidence::default()).ok();
            let whole = judged(answer.clone());
            assert!(whole.is_some());
            let last_word = answer.trim_end_matches(['"', '}', ']']).len();
            for end in 0..answer.len() {
                assert_eq!(judged(answer[..end].into()), None);
                // A repair gives back only the closing marks, so it must have had every word.
                assert_eq!(
                    judged(repair(&answer[..end])),
                    whole.clone().filter(|_| end >= last_word),
                    "{end}"
                );
            }
        }
    }

    #[test]
    fn json_that_was_cut_off_is_closed() {
        for (cut, closed) in [
            (r#"{"a":"b","score":8"#, r#"{"a":"b","score":8}"#),
            (r#"{"a":[{"b":"c\"#, r#"{"a":[{"b":"c"}]}"#),
            (r#"{"a":"}","#, r#"{"a":"}"}"#),
            (r#"{"a":"#, r#"{"a":null}"#),
            (r#"{"sco"#, r#"{"sco":null}"#),
            ("```json\n{}\n```", "{}"),
            ("Here: {}", "Here: {}"),
        ] {
            assert_eq!(repair(cut), closed);
        }
    }
}
