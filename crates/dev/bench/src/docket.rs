//! What calls cost as the number of cases grows.

use abi::{PAGE_LIMIT, query};
use escrow::{Act, Action, CaseId, Command, EvidenceKind, Proof, Terms};
use normalize::WEI_PER_GEN;

use crate::deployment::{CREATOR, Costs, Deployment, WORKER};

/// One worker does all the work, so that the history behind each measured write grows too.
const PAID_ONE_IN: CaseId = 10;

/// Grows the deployment to `cases`, of which the last is paid, and returns what each step cost by then.
pub(crate) fn costs_at(deployment: &mut Deployment, cases: CaseId) -> Costs {
    let mut costs = Costs::new();
    while deployment.cases < cases {
        let terms = Terms {
            title: format!("Case {:05}", deployment.cases + 1),
            criteria: "The proof text must say done".into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        costs = vec![("open", deployment.open(terms, WEI_PER_GEN))];
        if deployment.cases.is_multiple_of(PAID_ONE_IN) {
            costs.extend(pay_newest(deployment));
        }
    }
    let sequence = deployment.ask(&query::overview()).sequence;
    costs.extend([
        ("overview", deployment.read(&query::overview().call)),
        ("one case", deployment.read(&query::case(cases, 0).call)),
        ("newest page", deployment.read(&query::page(None, PAGE_LIMIT).call)),
        ("oldest page", deployment.read(&query::page(Some(CaseId::from(PAGE_LIMIT) + 1), PAGE_LIMIT).call)),
        ("last 100 changes", deployment.read(&query::changes(sequence - 100, 100).call)),
        ("account", deployment.read(&query::account(WORKER).call)),
    ]);
    costs
}

fn pay_newest(deployment: &mut Deployment) -> [(&'static str, u64); 5] {
    let mut act = |from, action| deployment.act(from, Act::new(deployment.cases, None, action), 0);
    [
        ("claim", act(WORKER, Action::Claim)),
        ("submit", act(WORKER, Action::Submit(Proof { text: "done".into(), ..Proof::default() }))),
        ("evaluate", act(WORKER, Action::Evaluate)),
        ("finalize", act(CREATOR, Action::Finalize)),
        ("withdraw", deployment.write(WORKER, &Command::Withdraw, 0)),
    ]
}
