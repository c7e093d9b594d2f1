//! The person at the page, as the outbox sees them: their account, and the dialogs that ask their consent.

use alloy_primitives::Address;
use client::{Account, Pending, Target};
use leptos::prelude::GetUntracked;
use workflow::format::amount;
use workflow::outbox::{Consent, Doubt, Proposal, Result, Sender, Slot};
use workflow::wording::SOURCE_UNREAD;

use super::store::BrowserStore;
use crate::browser::storage::Store;
use crate::session::{Actor, Question, Session, stopped};

pub(crate) struct Visitor {
    session: Session,
    pub(crate) account: Account,
    /// Asked before signing. Without one, the screen's own form has asked about everything but a fee or an unread source.
    pub(crate) question: Option<Question>,
    /// For what a burner does by itself, which opens no dialog.
    pub(super) is_unasked: bool,
}

impl Visitor {
    pub(crate) fn new(session: Session, actor: Actor) -> Result<Self> {
        let account = session
            .signer(actor)
            .ok_or_else(|| stopped("That account is no longer here. Choose one again."))?;
        Ok(Self { session, account, question: None, is_unasked: false })
    }

    fn question_about(&self, Proposal { quote, consent, lacks_source, .. }: &Proposal) -> Option<Question> {
        let plain = || Question {
            title: "Sign this?".into(),
            text: quote.write.label.clone(),
            yes: "Sign and send".into(),
            ..Question::default()
        };
        let question = self.question.clone().or_else(|| (quote.fee() > 0 || *lacks_source).then(plain));
        let mut question = question.filter(|_| *consent == Consent::Needed && !self.is_unasked)?;
        if *lacks_source {
            question.text = format!("{}. {SOURCE_UNREAD}", question.text.trim_end_matches('.'));
        }
        if let Target::Call { contract, .. } = quote.write.target
            && self.question.is_none()
            && self.session.contract.get_untracked() != Some(contract)
        {
            question.facts.push(("Earlier contract", contract.to_string()));
        }
        if quote.fee() > 0 {
            question
                .facts
                .push(("Fee deposit", format!("{}; what is not used comes back", amount(quote.fee()))));
            question.facts.push(("Leaves the account", amount(quote.total())));
        }
        Some(question)
    }
}

impl Sender for Visitor {
    fn address(&self) -> Address {
        self.account.address()
    }

    fn approve<'a>(&'a self, proposal: &'a Proposal) -> Pending<'a, Result<Account>> {
        Box::pin(async {
            if let Some(question) = self.question_about(proposal) {
                self.session.insist_on(question).await?;
            }
            Ok(self.account.clone())
        })
    }

    fn overrules<'a>(&'a self, doubt: &'a Doubt) -> Pending<'a, bool> {
        Box::pin(async move {
            if self.is_unasked {
                return false;
            }
            let advice = if *doubt == Doubt::InWallet {
                ""
            } else {
                " Look at the case, or at your cases on the docket, first."
            };
            let text = format!("{doubt}{advice}");
            let agrees = self
                .session
                .confirm(Question::destructive("This could pay twice", &text, "Send it anyway"))
                .await;
            if let (true, Doubt::Damaged { name }) = (agrees, doubt) {
                Store::Browser.set_aside(&BrowserStore(self.session).key(Slot::Transaction(name))).ok();
            }
            agrees
        })
    }

    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        Box::pin(self.session.read_forge(url))
    }
}
