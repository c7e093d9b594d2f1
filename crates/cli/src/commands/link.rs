//! `proofworks link`: says where a GitHub account is paid, by a gist that the account owns.

use anyhow::{Result, ensure};
use client::{Address, Contract};
use escrow::read::LinkFile;
use escrow::{Author, Declaration};
use serde_json::{Value, json};
use workflow::linking::{self, Instructions};
use workflow::outbox::Order;
use workflow::{input, json};

use crate::context::session::Session;
use crate::context::web::Forges;
use crate::render::{output, text};
use crate::send::operator::Operator;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The link to a public gist that says what --text printed. Anyone may send it
    #[arg(value_name = "GIST_URL", required_unless_present = "text")]
    gist: Option<String>,
    /// Print what this GitHub account's gist must say, and what is held for it
    #[arg(long, value_name = "LOGIN", conflicts_with = "gist", value_parser = input::login)]
    text: Option<String>,
    /// With --text: the address to be paid [default: your own]
    #[arg(long, value_name = "ADDRESS", conflicts_with = "gist", value_parser = input::address)]
    to: Option<Address>,
    #[command(flatten)]
    forges: Forges,
}

/// How to link an account, and how it stands now.
pub(crate) struct Guide {
    instructions: Instructions,
    /// `None` while GitHub does not answer.
    account: Option<(Author, LinkFile)>,
}

impl Guide {
    pub(crate) async fn read(contract: &Contract, login: &str, to: Address, forges: &Forges) -> Result<Self> {
        ensure!(
            !contract.has_other_rules().await?,
            "This older contract cannot link accounts. It pays whoever submitted the work."
        );
        let account = match forges.replay(|web| linking::find_account(web, login)).await {
            Ok(author) => Some((author.clone(), contract.link(author.id).await?)),
            Err(error) if error.is_temporary() => None,
            Err(error) => return Err(error.into()),
        };
        let login = account.as_ref().map_or(login, |(author, _)| &author.login);
        let chain_id = contract.client().node().await?.chain_id;
        Ok(Self { instructions: linking::instructions(login, to, chain_id, contract.address()), account })
    }

    pub(crate) fn json(&self) -> Value {
        let account = self.account.as_ref().map(|(author, file)| json::link(author, file));
        json!({ "gist_text": self.instructions.text, "account": account })
    }
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let contract = session.contract().await?;
    let Some(login) = args.text else {
        return send(session, &contract, &args.gist.unwrap_or_default(), &args.forges).await;
    };
    let guide = Guide::read(&contract, &login, session.or_mine(args.to)?, &args.forges).await?;
    if output::is_json() {
        return output::json(&guide.json());
    }
    match &guide.account {
        Some((author, file)) => note!("{}", text::line(&linking::standing(author, file))),
        None => note!("GitHub did not answer, so what is held for this account is not known."),
    }
    note!("Signed in as that account, put this line in a new public gist at https://gist.github.com:\n");
    out!("{}", text::line(&guide.instructions.text));
    note!("\nThen run `proofworks link GIST_URL` with the gist's link.");
    Ok(())
}

async fn send(session: &Session, contract: &Contract, gist: &str, forges: &Forges) -> Result<()> {
    let operator = Operator::of(session)?.reading(forges);
    // The validators read the gist for themselves, so one that cannot be read from here may still be sent.
    let declared = declaration(contract, gist, forges).await;
    if let Some(Declaration { author, address, .. }) = declared.as_ref().filter(|_| !session.options.yes) {
        note!("The pay of {} will go to {address}.", text::line(&author.login));
    }
    let performed = operator.perform(contract, &Order::link(gist)).await?;
    let linked = match declared {
        Some(Declaration { author, .. }) => contract.link(author.id).await.ok().map(|file| (author, file)),
        None => None,
    };
    let summary = linked.as_ref().map_or("Linked.".into(), |(author, file)| linking::standing(author, file));
    let account = linked.as_ref().map(|(author, file)| json::link(author, file));
    operator.print(performed, json!({ "account": account }), &text::line(&summary))
}

async fn declaration(contract: &Contract, gist: &str, forges: &Forges) -> Option<Declaration> {
    let (id, chain_id) = (normalize::parse_gist(gist).ok()?, contract.client().node().await.ok()?.chain_id);
    forges.replay(|web| judge::read_gist(web, &id, chain_id, contract.address())).await.ok()
}
