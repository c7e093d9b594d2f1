//! The chain, contract and account that a command works with.

use std::path::PathBuf;

use alloy_primitives::{hex, keccak256};
use anyhow::{Context, Result, bail};
use client::{Address, Client, Contract, Docket, Error, Network, Scope};
use escrow::{CaseFile, CaseId, Time};
use workflow::{sandbox, sync};

use crate::context::home;
use crate::context::keystore::{self, Source};
use crate::render::exit::Exit;
use crate::render::{progress, text};

#[derive(Clone, Default, clap::Args)]
#[command(next_display_order = 900)]
pub(crate) struct Options {
    /// localnet, studionet or bradbury [default: localnet]
    #[arg(long, global = true, env = "PROOFWORKS_NETWORK", hide_env_values = true, value_name = "NAME")]
    network: Option<String>,
    /// Any GenLayer node, in place of a named network
    #[arg(long, global = true, env = "PROOFWORKS_RPC", hide_env_values = true, value_name = "URL")]
    rpc: Option<String>,
    /// With --rpc on a testnet: its AddressManager contract, which names its consensus contracts
    #[arg(
        long,
        global = true,
        env = "PROOFWORKS_ADDRESS_MANAGER",
        hide_env_values = true,
        value_name = "ADDRESS"
    )]
    address_manager: Option<String>,
    /// The escrow contract [default: the one last deployed from here, or a sandbox node's own]
    #[arg(long, global = true, env = "PROOFWORKS_CONTRACT", hide_env_values = true, value_name = "ADDRESS")]
    contract: Option<String>,
    /// A stored key [default: PROOFWORKS_KEY, else the only key, else "default"]
    #[arg(long, global = true, env = "PROOFWORKS_ACCOUNT", hide_env_values = true, value_name = "NAME")]
    account: Option<String>,
    /// Move money without asking
    #[arg(long, short, global = true)]
    pub(crate) yes: bool,
    /// Try it on the node and show its cost, but sign and send nothing
    #[arg(long, global = true)]
    pub(crate) dry_run: bool,
    /// Do not wait for a withdrawal to be finalized
    #[arg(long, global = true)]
    pub(crate) no_wait: bool,
}

/// An empty value counts as none.
fn given(option: &Option<String>) -> Option<&str> {
    option.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Options {
    pub(crate) fn account(&self) -> Option<&str> {
        given(&self.account)
    }

    /// A flag beats a variable, so that `--network` is never sent to a node left in the environment.
    pub(crate) fn prefer_flags(&mut self, matches: &clap::ArgMatches) -> Result<()> {
        let is_flag = |id| matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
        match (is_flag("network"), is_flag("rpc")) {
            (true, true) if given(&self.network).and(given(&self.rpc)).is_some() => {
                bail!("Give --network or --rpc, not both.")
            }
            (true, false) => self.rpc = None,
            _ => {}
        }
        if is_flag("address_manager") && given(&self.address_manager).is_some() && given(&self.rpc).is_none()
        {
            bail!("--address-manager goes with --rpc. A named network has its own.");
        }
        Ok(())
    }

    pub(crate) fn network(&self) -> Result<Network> {
        match (given(&self.rpc), given(&self.network)) {
            (Some(rpc), _) if rpc.to_lowercase().starts_with("http") => {
                let manager = given(&self.address_manager).map(normalize::parse_address).transpose();
                Ok(Network::custom_testnet(rpc, manager.context("--address-manager")?))
            }
            (Some(_), _) => bail!("--rpc takes a whole URL, like http://127.0.0.1:4000/api."),
            (None, None) => Ok(Network::localnet()),
            (None, Some(name)) => match Network::preset(name) {
                // Outside a browser, the sandbox is `proofworks node`.
                Some(network) if network == Network::sandbox() => Ok(Network::localnet()),
                network => network
                    .context("The networks are localnet, studionet and bradbury. For any other, use --rpc."),
            },
        }
    }
}

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) options: Options,
    pub(crate) client: Client,
    /// Holds what is kept about this node's chain.
    pub(crate) directory: PathBuf,
}

impl Session {
    pub(crate) async fn open(options: Options) -> Result<Self> {
        let client = super::node::connect(options.network()?)?;
        let node = match client.node().await {
            Err(Error::Transport(cause)) if client.network().id == "localnet" => {
                let advice = "Start one with `proofworks node`, or choose --network or --rpc.";
                return Err(
                    Exit::Unreachable.because(format!("No node answers on this machine ({cause}). {advice}"))
                );
            }
            node => node?,
        };
        // Hashed, since the URL may hold an API key.
        let name = format!("{}-{}", node.chain_id, hex::encode(&keccak256(&client.network().rpc)[..6]));
        Ok(Self { directory: home::root()?.join("chains").join(name), options, client })
    }

    pub(crate) async fn contract(&self) -> Result<Contract> {
        let address = match given(&self.options.contract) {
            Some(text) => normalize::parse_address(text).context("--contract")?,
            None => self.default_contract().await?,
        };
        Ok(Contract::new(self.client.clone(), address))
    }

    /// Makes this the contract for later commands on this chain.
    pub(crate) async fn prefer_contract(&self, address: Address) -> Result<()> {
        let epoch = sandbox::info(&self.client).await.ok().flatten().map(|info| info.epoch);
        let epoch = epoch.map(|epoch| format!(" {epoch}")).unwrap_or_default();
        home::write(&self.directory.join("contract"), &format!("{address}{epoch}"))
    }

    async fn default_contract(&self) -> Result<Address> {
        let path = self.directory.join("contract");
        let kept = home::read(&path)?.unwrap_or_default();
        let mut words = kept.split_whitespace();
        let (deployed, epoch) = (words.next(), words.next().and_then(|epoch| epoch.parse().ok()));
        let info =
            if deployed.is_some() && epoch.is_none() { None } else { sandbox::info(&self.client).await? };
        // A sandbox that has started over no longer has what was deployed on it.
        if let Some(deployed) = deployed.filter(|_| epoch == info.as_ref().map(|info| info.epoch)) {
            return normalize::parse_address(deployed).with_context(|| path.display().to_string());
        }
        info.map(|info| info.contract)
            .context("Name the contract with --contract, or make one with `proofworks deploy`.")
    }

    pub(crate) fn source(&self) -> Result<Source> {
        if let Some(source) = Source::find(self.options.account())? {
            return Ok(source);
        }
        let names: Vec<String> = keystore::list()?.into_iter().map(|key| key.name).collect();
        Err(Exit::Account.because(if names.is_empty() {
            "This needs an account. Make one with `proofworks key new`, or set PROOFWORKS_KEY.".into()
        } else {
            format!("Choose a key with --account: {}.", names.join(", "))
        }))
    }

    /// The account's address, if there is an account. Reading needs none.
    pub(crate) fn me(&self) -> Result<Option<Address>> {
        Source::find(self.options.account())?.map(|source| source.address()).transpose()
    }

    /// The address that was given, or else the account's.
    pub(crate) fn or_mine(&self, address: Option<Address>) -> Result<Address> {
        address.map_or_else(|| self.source()?.address(), Ok)
    }

    /// Every case's summary: the copy kept from last time, brought up to date.
    pub(crate) async fn docket(&self, contract: &Contract) -> client::Result<Docket> {
        self.docket_within(contract, &Scope::Whole).await
    }

    /// The same with at least the rows that `scope` asks for.
    pub(crate) async fn docket_within(&self, contract: &Contract, scope: &Scope) -> client::Result<Docket> {
        let path = self.directory.join(format!("docket-{:x}", contract.address()));
        let kept = home::read(&path).ok().flatten();
        let save = |text: String| {
            if let Err(error) = home::write(&path, &text) {
                progress::note(&text::line(&format!("The docket was not cached: {error:#}")));
            }
        };
        sync::catch_up(contract, scope, kept.as_deref(), save).await
    }
}

/// A case as it stands, and the chain's time.
pub(crate) async fn case_now(contract: &Contract, id: CaseId) -> Result<(CaseFile, Time)> {
    let (mut cases, overview) = contract.cases(&[id]).await?;
    Ok((cases.remove(0), overview.now))
}
