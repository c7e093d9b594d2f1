//! What headings and lines mean, by their words. Each list is of phrases in lower case, with `|` between them.

use escrow::EvidenceKind;
use normalize::text::is_within;

use super::price::Price;

/// What the text under a heading is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    /// What counts as done.
    Criteria,
    /// What there is to do.
    Tasks,
    /// A grant's milestones.
    Roadmap,
    /// One of them.
    Milestone,
    /// What should have happened, in a bug report.
    Expected,
    Optional,
    /// A template's question.
    Form,
    Pay,
    Background,
    Unknown,
}

/// A short heading has these anywhere in it.
const CRITERIA: &str = "criteria|criterion|acceptance|definition of done|definition done|done when|requirements|deliverables|\
    deliverable|user stories|user story|\
    验收|驗收|完成标准|完成標準|交付物|交付内容|功能要求|任务要求|技术要求|受け入れ条件|受け入れ基準|受入条件|完了条件|完了の定義|成果物|要件|\
    완료 조건|완료 기준|인수 조건|인수 기준|수용 기준|요구사항|요구 사항|\
    criterios de aceptación|criterios de aceptacion|entregables|requisitos|critérios de aceitação|critérios de aceite|\
    entregáveis|critères d acceptation|livrables|exigences|akzeptanzkriterien|abnahmekriterien|anforderungen|\
    criteri di accettazione|requisiti|acceptatiecriteria|kryteria akceptacji|wymagania|kabul kriterleri|\
    критерии приемки|критерии приёмки|критерии готовности|требования|критерії приймання|вимоги|\
    kriteria penerimaan|tiêu chí chấp nhận|tiêu chí nghiệm thu|معايير القبول|स्वीकृति मानदंड";
/// Words that add nothing to one of those.
const PLAIN: &str = "what|are|success|completion|final|expected|milestones|checklist|标准|条件|標準|條件";
/// A heading is just one of these, and says something of each item under it.
const DEMANDS: &str = "constraints|restrictions|prohibited|forbidden|not allowed|do not|don t|don ts|never|\
    what not to do|must have|must haves|禁止|禁止事项|禁止事項";
const TASKS: &str = "task|tasks|subtasks|task list|tasklist|todo|todos|to do|to dos|checklist|action items|scope|\
    in scope|scope work|work|work to be done|what is to be done|what should be done|what needs to be done|\
    what is task|what to do|what to build|what we need|required changes|changes required|implementation tasks|\
    任务|任務|要求|需求|待办|タスク|やること|할 일|작업 내용|tareas|tarefas|tâches|aufgaben|задачи|что нужно сделать";
const ROADMAP: &str = "milestones|milestones deliverables|deliverables milestones|milestone|development roadmap|milestones roadmap|roadmap milestones|work plan|\
    里程碑|マイルストーン|hitos|jalons|meilensteine|этапы";
const MILESTONE: &str = "milestone|里程碑|マイルストーン|마일스톤|hito|marco|jalon|meilenstein|этап";
const EXPECTED: &str = "expected|expected behavior|expected behaviour|expected result|expected results|\
    expected outcome|desired behavior|desired behaviour|what should happen|what did you expect to happen|\
    what you expected to happen|describe solution you d like|期望行为|预期行为|期望结果|预期结果|期待する動作|\
    comportamiento esperado|comportamento esperado|comportement attendu|erwartetes verhalten|ожидаемое поведение";
/// Anywhere in a heading or a lead-in.
const EXCLUDED: &str = "out of scope|not in scope|non goals|non goal|non requirements|nice to have|nice to haves|\
    stretch goal|stretch goals|not required|are optional|future work|future plans|future improvements|\
    future enhancements|alternatives considered|alternatives you ve considered|非目标|不在范围|加分项|対象外|\
    fuera de alcance|fora do escopo|hors périmètre";
const OPTIONAL: &str = "optional|optionally|bonus|bonus points|stretch|future|later|follow up|follow ups|extras|\
    alternatives|not included|excluded|可选|任意|opcional|optionnel|необязательно";
/// Anywhere in a heading: what is asked of the person, and not of the work.
const APPLICANT: &str = "eligibility|hunter|applicant|applicants|skills|system requirements|hardware requirements|\
    how to claim|how to apply|submission procedure|code of conduct|before submitting|preflight|pre flight";
const FORM: &str = "platform|platforms|platforms tested|affected platforms|browser|browsers|device|devices|os|\
    operating system|operating systems|environment|version|versions|affected versions|seen on|tested on|type|\
    issue type|type change|category|priority|severity|labels|component|components|area|affected areas|terms|\
    prerequisites|confirmation|validations|contribution|difficulty|平台|环境|環境";
/// Anywhere in a question or an instruction.
const CHOOSING: &str = "all that apply|select the|select one|select all|check one|choose one|tick|please check|\
    please confirm|please select|are you|would you|do you|have you|did you|which|is there an existing";
const PAY: &str = "payment|payments|payout|payouts|pay|paid|reward|rewards|prize|prizes|bounty|budget|funding|cost|\
    costs|price|amount|compensation|share|tranche|total|奖励|赏金|预算|金额|報酬|pago|presupuesto|recompensa|\
    pagamento|paiement|montant|betrag|оплата|бюджет";
/// Words that leave a heading about pay.
const ABOUT_PAY: &str = "breakdown|by|per|milestone|milestones|requested|request|needs|schedule|terms|structure|\
    allocation|method|estimated|half|first|second|upfront|usd|usdc|eur|gen|in";
const BACKGROUND: &str = "background|context|overview|summary|description|motivation|rationale|why|problem|\
    problem statement|note|notes|notice|remarks|links|references|resources|related|related issues|see also|hints|\
    example|examples|screenshots|logs|steps|steps to reproduce|to reproduce|actual|current|current behavior|current behaviour|\
    actual behavior|actual behaviour|actual result|additional context|additional information|team|timeline|risks|\
    背景|备注|参考|概要|contexto|notas|hintergrund|контекст";
/// The names of a plan's fields and columns that are not work.
const SCHEDULE: &str = "duration|delivery|delivery date|effort|time|timeframe|timeline|eta|due|due date|deadline|\
    date|dates|start|end|weeks|hours|fte|full time equivalent|team|owner|assignee|people|tags|labels|\
    difficulty|priority|status";
const DUE_DATE: &str = "due|due date|due by|due on|date due|deadline|date|delivery|delivery date|eta|end|end date|\
    target date|completion date";
const EVIDENCE: &str = "evidence|evidence type|evidence kind|type evidence|kind evidence|proof|proof completion|\
    proof delivery|delivered as";
const KINDS: [(EvidenceKind, &str); 4] = [
    (EvidenceKind::Pull, "pr|prs|pull request|pull requests|mr|mrs|merge request|merge requests"),
    (
        EvidenceKind::Url,
        "url|link|page|pages|web page|webpage|web pages|document|documents|doc|report|blog post|article",
    ),
    (EvidenceKind::Issue, "issue|github issue"),
    (EvidenceKind::Text, "text"),
];
/// Columns that need no name before their cells.
const GENERIC: &str = "|name|title|item|what|description|detail|specification|summary|requirement|feature|field|\
    value|phase|stage";
const FILLERS: &str = "the|a|an|of|and|our|this|key|main|core|technical|functional|proposed|project|details|\
    detailed|estimated|estimate";

const PLEDGE_OPENINGS: &str = "i have|i ve|i am|i m|i agree|i searched|i checked|i read|i confirm|i understand|\
    i acknowledge|i accept|i will|i would|i d|i can reproduce|i tried|i verified|i certify|yes|我已|我同意|我确认";
const STORY_OPENINGS: &str = "i am able|i m able|i will be able|i am shown|i am redirected|i am notified";
/// What only a pledge is about, even among criteria.
const PLEDGED: &str = "code of conduct|existing issues|the issues|open issues|similar issues|duplicate issues|\
    not a duplicate|contributing guide|contributing guidelines|contribution guidelines|willing to|bounty terms|\
    bounty rules";

/// The words of a text in lower case, with single spaces.
struct Words(String);

impl Words {
    fn of(text: &str) -> Self {
        // Hindi's virama is no letter, and is inside words.
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '\u{94d}');
        Self(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase())
    }

    /// Without numbers and fillers.
    fn core(&self) -> Self {
        let says_something = |word: &&str| !word.starts_with(char::is_numeric) && !is_in(word, FILLERS);
        Self(self.0.split(' ').filter(says_something).collect::<Vec<_>>().join(" "))
    }

    fn is(&self, phrases: &str) -> bool {
        is_in(&self.0, phrases)
    }

    fn has(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.match_indices(phrase).any(|(at, _)| self.is_whole(at, phrase)))
    }

    fn starts(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.starts_with(phrase) && self.is_whole(0, phrase))
    }

    fn is_all(&self, lists: &[&str]) -> bool {
        self.0.split(' ').all(|word| lists.iter().any(|list| is_in(word, list)))
    }

    /// Chinese, Japanese and Korean set no space around a word.
    fn is_whole(&self, at: usize, phrase: &str) -> bool {
        let (before, after) = (&self.0[..at], &self.0[at + phrase.len()..]);
        phrase.starts_with(|c| c >= '\u{2e80}')
            || (before.is_empty() || before.ends_with(' ')) && (after.is_empty() || after.starts_with(' '))
    }
}

fn is_in(word: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| phrase == word)
}

/// A code such as `:nut_and_bolt:` is shown as a picture.
pub(super) fn without_emoji_codes(label: &str) -> String {
    let is_code = |word: &str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    label.split(' ').filter(|word| !is_code(word)).collect::<Vec<_>>().join(" ")
}

/// Whether a heading is about whatever the one above it is.
pub(super) fn introduces(label: &str) -> bool {
    Words::of(label).core().is("|description|overview|summary")
}

pub(super) fn topic(label: &str) -> Topic {
    let words = Words::of(label);
    let (core, is_short) = (words.core(), words.0.split(' ').count() <= 7 && is_within(label, 60));
    let is_sentence = label.ends_with(['.', '。']) && !is_plain(label);
    let is_marked_optional = label.to_lowercase().contains("(optional")
        || words.starts("optional|bonus|future")
            && (words.has(CRITERIA) || words.has("tasks|features|goals"));
    if words.has(EXCLUDED) || core.is(OPTIONAL) || is_marked_optional {
        Topic::Optional
    } else if milestone_number(label).is_some() && !words.starts("phase|stage") {
        Topic::Milestone
    } else if is_short && words.has(APPLICANT) || words.has("requirements for the bounty hunter") {
        Topic::Form
    } else if core.is(ROADMAP) {
        Topic::Roadmap
    } else if is_short && !is_sentence && words.has(CRITERIA) || core.is(DEMANDS) || is_demand(&words) {
        Topic::Criteria
    } else if core.is(TASKS) || is_short && words.0.ends_with(" to implement") {
        Topic::Tasks
    } else if core.is(EXPECTED) {
        Topic::Expected
    } else if is_pay(label) {
        Topic::Pay
    } else if core.is(FORM) || words.starts(CHOOSING) || words.has("all that apply") {
        Topic::Form
    } else if core.is(BACKGROUND) {
        Topic::Background
    } else {
        Topic::Unknown
    }
}

/// Such as "Must not" or "The solution must".
fn is_demand(words: &Words) -> bool {
    let subject = ["must", "must not", "must never", "should", "should not"]
        .iter()
        .find_map(|verb| words.0.strip_suffix(verb))
        .map(|subject| Words(subject.trim().into()).core());
    subject
        .is_some_and(|subject| subject.is("|it|solution|your solution|implementation|change|pr|pull request"))
}

/// Whether a heading only says that criteria follow, so that they mean the same without it.
pub(super) fn is_plain(label: &str) -> bool {
    let core = Words::of(label).core();
    let is_joined = |end: &str| core.0.strip_suffix(end).is_some_and(|start| is_in(start, CRITERIA));
    [CRITERIA, TASKS, ROADMAP, EXPECTED].iter().any(|phrases| core.is(phrases))
        || core.has(CRITERIA) && core.is_all(&[CRITERIA, PLAIN])
        || PLAIN.split('|').any(is_joined)
}

/// The number in "Milestone 2: Parser", "Phase 2" or "M2".
pub(super) fn milestone_number(label: &str) -> Option<String> {
    let label = label.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let rest = MILESTONE.split('|').chain(["phase", "stage"]).find_map(|name| label.strip_prefix(name));
    let rest = rest.map(|rest| rest.trim_start_matches([' ', '#', '-'])).or(label.strip_prefix('m'))?;
    let number = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').next()?.trim_end_matches('.');
    // An M1 is also a computer.
    let is_named = !label.starts_with(&format!("m{number} "))
        || rest[number.len()..].trim_start().starts_with(|c: char| !c.is_alphanumeric());
    (number.starts_with(|c: char| c.is_ascii_digit()) && number.len() <= 5 && is_named).then(|| number.into())
}

/// Whether a heading, or a field's or column's name, is about pay and nothing else.
pub(super) fn is_pay(label: &str) -> bool {
    let name = label.split([':', '(']).next().filter(|_| Price::within(label).is_some()).unwrap_or(label);
    // A currency's code says nothing more, as in "DOT amount".
    let is_code = |word: &&str| {
        word.len() <= 4 && word.bytes().all(|byte| byte.is_ascii_uppercase()) && !Words::of(word).is(PAY)
    };
    let core = Words::of(&name.split(' ').filter(|word| !is_code(word)).collect::<Vec<_>>().join(" ")).core();
    core.has(PAY) && core.is_all(&[PAY, ABOUT_PAY])
}

pub(super) fn is_schedule(name: &str) -> bool {
    let core = Words::of(name.split('(').next().unwrap_or(name)).core();
    core.is(SCHEDULE)
        || core.is(DUE_DATE)
        || core.0.strip_prefix("total ").is_some_and(|rest| is_in(rest, SCHEDULE))
        || core.has("people")
}

pub(super) fn names_due_date(column: &str) -> bool {
    Words::of(column.split('(').next().unwrap_or(column)).core().is(DUE_DATE)
}

pub(super) fn names_evidence(column: &str) -> bool {
    Words::of(column).core().is(EVIDENCE)
}

/// The kind that a cell such as "A document" or "3 pull requests" names, if it says nothing else.
pub(super) fn evidence_kind(cell: &str) -> Option<EvidenceKind> {
    let core = Words::of(cell).core();
    let counted = core.0.split_once(' ').filter(|(count, _)| is_in(count, "one|two|three|four|five|several"));
    let name = counted.map_or(core.0.as_str(), |(_, name)| name);
    KINDS.iter().find(|(_, names)| is_in(name, names)).map(|(kind, _)| *kind)
}

/// Such as "About 6 weeks".
pub(super) fn is_duration(line: &str) -> bool {
    const UNITS: &str = "day|days|week|weeks|month|months";
    let core = Words::of(line).core();
    core.has(UNITS) && core.is_all(&[UNITS, "about|around|approximately|roughly|in|to|total"])
}

/// The name and value of a line such as "Cost: $500" or "Duration: 2 weeks".
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '：']).filter(|(name, _)| is_within(name, 40))?;
    (is_pay(name) || is_schedule(name)).then_some((name, value))
}

/// Whether a line says what is paid, and asks for no work.
pub(super) fn is_payment(line: &str) -> bool {
    let Some(price) = Price::within(line).filter(|price| !price.is_percentage()) else { return false };
    let name = line.split([':', '(']).next().unwrap_or(line).to_lowercase().replace(price.unit(), "");
    let core = Words::of(&name).core();
    core.0.is_empty() || core.is_all(&[PAY, ABOUT_PAY, "to|on|merge|after|completion|contributor|reviewer"])
}

pub(super) fn is_total(cell: &str) -> bool {
    let core = Words::of(cell).core();
    core.starts("total|totals|subtotal|grand total|sum|合计|总计|итого|gesamt")
        && (core.0.split(' ').count() == 1 || core.is_all(&[PAY, ABOUT_PAY, "grand"]))
}

pub(super) fn names_milestones(column: &str) -> bool {
    let words = Words::of(column);
    words.starts(MILESTONE) || words.starts("milestones|phase|stage")
}

pub(super) fn names_criteria(column: &str) -> bool {
    Words::of(column).is("requirement") || topic(column) == Topic::Criteria && is_plain(column)
}

pub(super) fn names_numbers(column: &str) -> bool {
    let words = Words::of(column);
    column == "#" || words.has("no|nr|number|id") && words.is_all(&["no|nr|number|id", MILESTONE])
}

pub(super) fn names_status(column: &str) -> bool {
    Words::of(column).is("status|done|state")
}

pub(super) fn is_generic(column: &str) -> bool {
    let core = Words::of(column).core();
    is_plain(column) || core.is_all(&[GENERIC, MILESTONE]) && !column.eq_ignore_ascii_case("key")
}

pub(super) fn says_done(cell: &str) -> bool {
    cell.starts_with(['✅', '✔', '☑']) || Words::of(cell).is("x|done|complete|completed|delivered|merged")
}

/// A box that a template has its reporter tick. Among criteria, the first person is a user's story.
pub(super) fn is_pledge(item: &str, is_among_criteria: bool) -> bool {
    let words = Words::of(item);
    let is_personal = words.starts(PLEDGE_OPENINGS) && !words.starts(STORY_OPENINGS);
    is_personal && (!is_among_criteria || words.has(PLEDGED))
}

/// Whether the items after this are alternatives, or count only together.
pub(super) fn offers_choice(lead_in: &str) -> bool {
    Words::of(lead_in).has(
        "one of|any of|two of|three of|some of|either|at least|at most|one or more|any one|choose|pick|options|\
         任选|之一|いずれか|uno de|una de|um dos|l un des|eine der|один из",
    )
}

/// Whether a sentence just above a list says something of its items.
pub(super) fn points_ahead(sentence: &str) -> bool {
    !sentence.ends_with(['.', '!', '。']) || Words::of(sentence).has("following|these|below")
}

/// The same outside a section of criteria, where the line above a list is often only the end of the story.
pub(super) fn governs(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let is_label = words.0.split(' ').count() <= 3
        || words.starts("if|when|unless|only")
        || words.has("must|should|not|never|avoid");
    sentence.ends_with([':', '：', '?'])
        || words.has("following|these|below")
        || (is_label || offers_choice(sentence)) && points_ahead(sentence)
}

pub(super) fn obliges(prose: &str) -> bool {
    Words::of(prose).has("must|shall|should|has to|have to|needs to|required|do not|don t|never|必须|不得")
}

/// What stands in a field that nobody filled in, or under an issue that was made from a comment.
pub(super) fn is_blank(text: &str) -> bool {
    let words = Words::of(text);
    words.is("|no response|n a|na|none|tbd|tba|todo") || words.starts("originally posted by")
}

pub(super) fn is_tags(line: &str) -> bool {
    field(line).is_some_and(|(name, _)| Words::of(name).is("tags|labels"))
}

/// Whether a form's heading could also name what the product has to support.
pub(super) fn is_product_part(label: &str) -> bool {
    Words::of(label).core().is(FORM)
}

pub(super) fn unstopped(text: &str) -> &str {
    text.strip_suffix(['.', ':', ';', ',', '：', '。']).unwrap_or(text)
}
