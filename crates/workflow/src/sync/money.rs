//! The only way from a round to the code that follows the user's money, here and in earlier deployments. In a browser
//! it is downloaded with the first account, or on meeting a contract that names another.

use client::{Contract, Lineage, Pending, Result};

use super::funds::Holdings;
use super::state::Syncer;

type Step<'a, T> = Pending<'a, Result<T>>;

struct Steps {
    look_up_funds: for<'a> fn(&'a Syncer, Option<&'a Contract>) -> Step<'a, Holdings>,
    take_funds: for<'a> fn(&'a Syncer, Holdings, Option<&'a Contract>) -> Step<'a, ()>,
    follow_lineage: for<'a> fn(&'a Syncer, &'a Contract, bool) -> Pending<'a, ()>,
    name_credits: fn(&Syncer),
}

const STEPS: Steps = Steps {
    look_up_funds: |syncer, contract| Box::pin(syncer.look_up_funds(contract)),
    take_funds: |syncer, holdings, contract| Box::pin(syncer.take_funds(holdings, contract)),
    follow_lineage: |syncer, contract, is_wanted| Box::pin(syncer.follow_lineage(contract, is_wanted)),
    name_credits: Syncer::name_credits,
};

#[cfg(not(target_arch = "wasm32"))]
async fn steps() -> Result<Steps> {
    Ok(STEPS)
}

#[cfg(target_arch = "wasm32")]
#[wasm_split_helpers::wasm_split(accounts, fallible)]
fn steps() -> Result<Steps> {
    Ok(STEPS)
}

impl Syncer {
    /// `None` if there is no account to look up.
    pub(super) async fn look_up_any_funds(&self, contract: Option<&Contract>) -> Result<Option<Holdings>> {
        if self.screen.holders().is_empty() && self.state.borrow().funds.is_empty() {
            return Ok(None);
        }
        (steps().await?.look_up_funds)(self, contract).await.map(Some)
    }

    /// Shows the funds, follows the line of deployments, and names what burners are to withdraw.
    pub(super) async fn follow_money(
        &self,
        holdings: Option<Holdings>,
        contract: Option<&Contract>,
        is_wanted: bool,
    ) -> Result<()> {
        let has_kin = contract.is_some_and(|it| it.known_predecessor().or(it.known_successor()).is_some());
        let has_shown_nothing = {
            let state = self.state.borrow();
            state.funds.is_empty() && state.lineage == Lineage::default()
        };
        if holdings.is_none() && has_shown_nothing && !has_kin {
            return Ok(());
        }
        let steps = steps().await?;
        if let Some(holdings) = holdings {
            (steps.take_funds)(self, holdings, contract).await?;
        }
        if let Some(contract) = contract {
            (steps.follow_lineage)(self, contract, is_wanted).await;
        }
        (steps.name_credits)(self);
        Ok(())
    }
}
