//! What the outbox needs from a front end.

use std::any::Any;

use alloy_primitives::Address;
use client::{Account, Pending, Quote, Record};
use escrow::{Act, CaseFile, Terms, Time, Wei};

use super::error::{Doubt, Error, Result};

/// Held until it is dropped, or until its holder's process or tab dies.
pub type Lock = Box<dyn Any>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot<'a> {
    Transaction(&'a str),
    /// The deployment that this account has begun.
    Deployment(Address),
}

/// Lasting text and locks for one chain, which all of a user's runs or tabs share. An error is a sentence.
pub trait Store {
    /// The name of every [`Slot::Transaction`].
    fn transactions(&self) -> Result<Vec<String>, String>;

    fn read(&self, slot: Slot<'_>) -> Result<Option<String>, String>;

    /// Replaces the text wholly or not at all.
    fn write(&self, slot: Slot<'_>, text: &str) -> Result<(), String>;

    fn remove(&self, slot: Slot<'_>);

    fn lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Lock, String>>;

    /// `None` if someone holds it.
    fn try_lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Option<Lock>, String>>;
}

/// How long a front end lives, which decides what it waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// A command. It queues behind another run of the same call, and stops when the node cannot be asked.
    Once,
    /// A page. A second press while the first is under way is refused, and an outage is waited out.
    UntilClosed,
}

/// What the outbox is doing, for a front end to show.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The call with this label is being tried and priced.
    Checking(&'a str),
    /// An interrupted transaction is being taken up.
    Resuming(&'a Record),
    /// How a transaction stands, after each look.
    Looked(&'a Record),
    /// This brought scores or a link over from the predecessor, ahead of the order.
    Carried(&'a Record),
    /// They could not be brought over, and the order goes on without them.
    NotCarried(&'a Error),
    /// The node could not be asked, and will be again.
    OutOfReach(&'a client::Error),
}

/// The person or program in whose name a transaction goes.
pub trait Sender {
    fn address(&self) -> Address;

    /// Asks whatever must be asked, and gives the account to sign with.
    fn approve<'a>(&'a self, proposal: &'a Proposal) -> Pending<'a, Result<Account>>;

    /// Whether to send although it may pay twice. Only a person who has been asked can say yes.
    fn overrules<'a>(&'a self, _: &'a Doubt) -> Pending<'a, bool> {
        Box::pin(async { false })
    }

    /// Counts the most that a signed transaction can cost. An error keeps it from being sent.
    fn spend(&self, _: Wei) -> Result<(), String> {
        Ok(())
    }

    /// GETs a URL of a forge's API.
    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>>;
}

/// A transaction that is ready to be signed.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub quote: Quote,
    pub consent: Consent,
    pub on_case: Option<OnCase>,
    /// The terms of the case that it opens, as they are sent.
    pub opens: Option<Box<Terms>>,
    /// Whether it sets a source that could not be read, so that no text of it will be stored.
    pub lacks_source: bool,
}

impl Proposal {
    pub(super) fn new(quote: Quote, consent: Consent) -> Self {
        Self { quote, consent, on_case: None, opens: None, lacks_source: false }
    }
}

/// An action, with its case as it stood when the action was checked.
#[derive(Clone, Debug)]
pub struct OnCase {
    pub case: CaseFile,
    pub act: Act,
    pub now: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// It sends, settles or redirects money, or has a fee.
    Needed,
    /// It is free and moves no money.
    NotNeeded,
    /// It follows from something that the user has agreed to.
    Given,
}
