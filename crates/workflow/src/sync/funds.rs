//! What the user's accounts hold, and what burners do about it unasked.

use alloy_primitives::Address;
use client::{Contract, Error, NodeFamily};
use escrow::{ActionKind, Wei};
use futures_util::future::{OptionFuture, join};

use super::state::{Funds, Holder, News, Syncer};

/// What the faucet is asked for, for each account.
pub const ALLOWANCE: Wei = 100 * normalize::WEI_PER_GEN;

/// What one request said of the accounts.
pub(super) struct Holdings {
    holders: Vec<Holder>,
    balances: Vec<Wei>,
    /// `None` if they were not asked for.
    credits: Option<Vec<Wei>>,
}

impl Syncer {
    /// Notes an action that the user took. Guessing that it leaves a credit saves a request when the guess is right.
    pub fn acted(&self, action: ActionKind) {
        use ActionKind::{Award, Cancel, Finalize, Leave, RefundStuck};
        self.state.borrow_mut().expects_credit |=
            matches!(action, Finalize | Award | Cancel | Leave | RefundStuck);
    }

    /// Has the next round name this burner's credit again.
    pub fn retry_withdrawal(&self, burner: Address) {
        self.state.borrow_mut().withdrawals.retain(|(address, _)| *address != burner);
    }

    /// Until it is finalized, a free withdrawal changes nothing but the credit, so there is nothing to read.
    pub fn withdrew_for_free(&self, burner: Address) {
        self.retry_withdrawal(burner);
        let mut funds = self.state.borrow().funds.clone();
        funds.iter_mut().filter(|own| own.address == burner).for_each(|own| own.credit = 0);
        self.show_funds(funds);
    }

    pub(super) async fn look_up_funds(&self, contract: Option<&Contract>) -> client::Result<Holdings> {
        let holders =
            if self.docket(|docket| docket.is_original()) { Vec::new() } else { self.screen.holders() };
        let addresses = addresses(&holders);
        let contract = contract.filter(|_| self.state.borrow().expects_credit);
        let credits = OptionFuture::from(contract.map(|contract| contract.credits(&addresses)));
        let (balances, credits) = join(self.client.balances(&addresses), credits).await;
        Ok(Holdings { holders, balances: balances?, credits: credits.transpose()? })
    }

    /// Shows the funds, once new burners have their GEN and any credit that the overview points to is read.
    pub(super) async fn take_funds(
        &self,
        holdings: Holdings,
        contract: Option<&Contract>,
    ) -> client::Result<()> {
        let Holdings { holders, mut balances, credits } = holdings;
        let (node, addresses) = (self.client.node().await?, addresses(&holders));
        let has_faucet = node.is_sandbox || node.kind == NodeFamily::Studio;
        let is_original = self.docket(|docket| docket.is_original());
        if has_faucet && !is_original && self.are_new(&holders, &balances) {
            balances = self.fund_new_burners(&holders).await?;
        }
        let owed = self.docket(|docket| docket.overview().map_or(0, |overview| overview.registry.credits));
        let credits = match (credits, contract) {
            (Some(credits), _) => credits,
            (None, Some(contract)) if owed > 0 => contract.credits(&addresses).await?,
            (None, _) => vec![0; addresses.len()],
        };
        // The user's own credit is soon withdrawn. That of others may stay for good.
        self.state.borrow_mut().expects_credit =
            credits.iter().fold(owed, |rest, own| rest.saturating_sub(*own)) > 0;
        let funds = addresses.into_iter().zip(balances).zip(credits);
        self.show_funds(
            funds
                .map(|((address, balance), credit)| Funds { address, balance, credit, earlier_credit: 0 })
                .collect(),
        );
        Ok(())
    }

    /// Names each burner's credit, whoever's action earned it.
    pub(super) fn name_credits(&self) {
        let (burners, funds) = (burners(&self.screen.holders()), self.state.borrow().funds.clone());
        let owed: Vec<Funds> =
            funds.into_iter().filter(|own| own.owed() > 0 && burners.contains(&own.address)).collect();
        let sums = owed.iter().map(|own| (own.address, own.owed())).collect();
        let named = std::mem::replace(&mut self.state.borrow_mut().withdrawals, sums);
        for own in owed.into_iter().filter(|own| !named.contains(&(own.address, own.owed()))) {
            self.screen.tell(News::Credit(own));
        }
    }

    pub(super) fn show_funds(&self, mut funds: Vec<Funds>) {
        for own in &mut funds {
            let credits = &self.state.borrow().earlier_credits;
            own.earlier_credit = credits.iter().find(|it| it.0 == own.address).map_or(0, |it| it.1);
        }
        self.state.borrow_mut().funds.clone_from(&funds);
        self.screen.tell(News::Funds(funds));
    }

    fn are_new(&self, holders: &[Holder], balances: &[Wei]) -> bool {
        let are_empty = holders.iter().zip(balances).all(|(holder, wei)| !holder.is_burner || *wei == 0);
        let burners = burners(holders);
        are_empty && !burners.is_empty() && self.state.borrow().funded != burners
    }

    /// Has the faucet pay the burners, unless another screen has. Gives every holder's balance.
    async fn fund_new_burners(&self, holders: &[Holder]) -> client::Result<Vec<Wei>> {
        let (all, burners) = (addresses(holders), burners(holders));
        let _only_screen = self.screen.lock_faucet().await.map_err(Error::Storage)?;
        let balances = self.client.balances(&all).await?;
        if !self.are_new(holders, &balances) {
            return Ok(balances);
        }
        self.client.gather();
        let (funded, balances) =
            join(self.client.faucet(&burners, ALLOWANCE), self.client.balances(&all)).await;
        funded?;
        self.state.borrow_mut().funded = burners;
        balances
    }
}

fn addresses(holders: &[Holder]) -> Vec<Address> {
    holders.iter().map(|holder| holder.address).collect()
}

fn burners(holders: &[Holder]) -> Vec<Address> {
    holders.iter().filter(|holder| holder.is_burner).map(|holder| holder.address).collect()
}
