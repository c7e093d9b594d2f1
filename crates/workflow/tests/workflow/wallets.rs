//! A wallet's transaction whose hash never came back.

use client::{FailureKind, State, Until};
use escrow::Terms;
use sandbox::NodeKind;
use workflow::outbox::{Doubt, Entry, Error, Runs};

use crate::chain::Chain;
use crate::home::{GEN, SEND, User, WalletMood, open, terms};
use crate::line::{Fault, Target};

fn with_wallet(kind: NodeKind, mood: WalletMood) -> User {
    let user = User::new(&Chain::new(kind), 1);
    user.wallet.set(Some(mood));
    user
}

/// What a page that has just loaded makes of the newest transaction.
fn after_reload(user: &User) -> Entry {
    let page = user.start_as(Runs::UntilClosed);
    let newest = || page.outbox.records().unwrap().entries.remove(0);
    if page.outbox.may_have_arrived(&newest()) {
        page.line.run(page.outbox.look(&mut newest())).unwrap().unwrap();
    }
    page.line.run(page.outbox.resume(&newest(), Until::Done)).unwrap().unwrap();
    newest()
}

fn approve_prompt(user: &User) {
    user.chain.exchange(&user.prompt.take().unwrap()).unwrap();
}

#[test]
fn a_lost_reply_is_found_by_its_nonce_among_the_accounts_other_transactions() {
    for kind in NodeKind::ALL {
        let user = with_wallet(kind, WalletMood::Willing);
        let (run, elsewhere) = (user.start(), User::elsewhere(&user.chain, user.key.clone()));
        run.line.fail(Fault::KillAfter, Target::Method(SEND));
        elsewhere.open(terms());
        assert!(run.perform(&open(terms())).is_none());
        (0..3).for_each(|n| _ = elsewhere.open(Terms { title: format!("Later {n}"), ..terms() }));
        assert_eq!(after_reload(&user).record.result().unwrap().as_u64(), Some(2), "{kind}");
    }
}

#[test]
fn a_locked_device_is_called_unsent_and_may_be_tried_again() {
    for kind in NodeKind::ALL {
        let user = with_wallet(kind, WalletMood::Locked);
        let Err(Error::Failed { failure, .. }) = user.perform(&open(terms())) else { panic!("{kind}") };
        assert!(failure.kind == FailureKind::NotSent && failure.message.contains("The device is locked"));
        user.wallet.set(Some(WalletMood::Willing));
        // Another call under the same nonce is not taken for it.
        assert_eq!(user.open(Terms { title: "Another".into(), ..terms() }), 1);
        assert_eq!(user.perform(&open(terms())).unwrap_err(), Error::Doubt(Doubt::InWallet));
        user.overrules.set(true);
        assert_eq!((user.open(terms()), user.escrowed()), (2, 2 * GEN), "{kind}");
    }
}

#[test]
fn a_prompt_that_outlives_the_page_is_followed_however_late_it_is_approved() {
    for kind in NodeKind::ALL {
        let user = with_wallet(kind, WalletMood::Prompting);
        assert!(user.start().perform(&open(terms())).is_none());
        let unanswered = after_reload(&user).record;
        assert!(
            matches!(unanswered.state(), State::Failed(failure) if failure.message.contains("reject it there"))
        );
        user.wallet.set(Some(WalletMood::Willing));
        assert_eq!(user.perform(&open(terms())).unwrap_err(), Error::Doubt(Doubt::InWallet));

        approve_prompt(&user);
        assert!(after_reload(&user).record.result().is_ok(), "{kind}");
        assert!(user.perform(&open(terms())).unwrap().is_earlier);
        assert_eq!(user.escrowed(), GEN, "{kind}");
    }
}

#[test]
fn a_slow_approval_does_not_use_up_the_nodes_time_to_show_it() {
    for kind in NodeKind::ALL {
        assert_eq!(with_wallet(kind, WalletMood::Slow).open(terms()), 1, "{kind}");
    }
}

#[test]
fn a_node_that_will_not_list_an_accounts_transactions_leaves_one_unknown_and_not_waiting() {
    let user = with_wallet(NodeKind::Sandbox, WalletMood::Prompting);
    assert!(user.start().perform(&open(terms())).is_none());
    approve_prompt(&user);
    let page = user.start_as(Runs::UntilClosed);
    page.line.fail(Fault::Refuse, Target::Method("sim_getTransactionsForAddress"));
    let newest = || page.outbox.records().unwrap().entries.remove(0);
    page.line.run(page.outbox.resume(&newest(), Until::Done)).unwrap().unwrap();
    assert!(newest().record.is_unknown());
}
