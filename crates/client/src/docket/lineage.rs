//! The deployments before and after one.
//!
//! Anyone can deploy any code and name any address, so a name vouches for nothing. What another deployment says is
//! shown as its word, and never decides where money is sent.

use abi::{Codec, Overview, query};
use alloy_primitives::Address;
use calldata::Value;
use escrow::Wei;

use super::{fit, format_1};
use crate::{Contract, Error, Result};

/// How many predecessors are followed. Each takes a request.
const MOST_EARLIER: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    /// Nearest first.
    pub earlier: Vec<Earlier>,
    /// Where the line could not be followed to its start.
    pub gap: Option<Gap>,
    /// What the owner named in retiring the contract. It has not been read.
    pub successor: Option<Address>,
}

/// A deployment that answers as a ProofWorks contract of format 1 or 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Earlier {
    pub address: Address,
    pub overview: Overview,
    /// Whether it names the next in the line as its successor. If not, the next may be a stranger's contract that
    /// borrows its record. Having the same owner proves nothing, since anyone can hand a contract to anyone.
    pub is_confirmed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub address: Address,
    pub cause: GapCause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GapCause {
    /// The node did not answer, and may later.
    Unanswered(Error),
    /// The node has no contract there.
    Missing,
    /// It is broken, or not a ProofWorks contract.
    Unreadable,
    /// It is in the line already.
    Loop,
    TooFar,
}

/// What a contract says of itself, when it is to become a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Successor {
    pub address: Address,
    pub owner: Address,
}

/// What a deployment's registry said of its place in the line, when it was last read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kin {
    predecessor: Option<Address>,
    successor: Option<Address>,
}

impl Kin {
    pub(super) fn of(Overview { registry, .. }: &Overview) -> Self {
        Self { predecessor: registry.predecessor, successor: registry.successor }
    }
}

impl From<Error> for GapCause {
    fn from(error: Error) -> Self {
        match error {
            Error::RateLimited { .. } | Error::Transport(_) | Error::Rpc { .. } => Self::Unanswered(error),
            Error::NotFound(_) => Self::Missing,
            _ => Self::Unreadable,
        }
    }
}

impl Earlier {
    /// Format 1 cannot be retired, and links no accounts.
    pub fn is_format_1(&self) -> bool {
        self.overview.version == format_1::VERSION
    }
}

impl Contract {
    /// As of the last read of the overview, a case or the docket. `None` before the first.
    pub fn known_predecessor(&self) -> Option<Address> {
        self.kin.get().predecessor
    }

    /// As [`Contract::known_predecessor`].
    pub fn known_successor(&self) -> Option<Address> {
        self.kin.get().successor
    }

    /// Takes one request for each predecessor, once this contract has been read. It fails only if that cannot be done.
    pub async fn lineage(&self) -> Result<Lineage> {
        self.edition().await?;
        let lineage = self.follow_predecessors().await;
        let cause = lineage.gap.as_ref().map(|gap| gap.cause.clone());
        if !matches!(cause, Some(GapCause::Unanswered(_))) {
            self.line_end.replace(Some(cause));
        }
        Ok(lineage)
    }

    /// Whether the contract may be made to call its predecessor. A Studio retries a call to a missing contract for
    /// minutes, during which a write holds up every other, and a loop ends only when the fuel does.
    pub async fn can_ask_predecessor(&self) -> Result<bool> {
        Ok(!matches!(
            self.gap_cause().await?,
            Some(GapCause::Missing | GapCause::Loop | GapCause::Unanswered(_))
        ))
    }

    pub(super) async fn gap_cause(&self) -> Result<Option<GapCause>> {
        let known = self.line_end.borrow().clone();
        match known {
            Some(cause) => Ok(cause),
            None => Ok(self.lineage().await?.gap.map(|gap| gap.cause)),
        }
    }

    async fn follow_predecessors(&self) -> Lineage {
        let (mut later, mut kin) = (self.address(), self.kin.get());
        let mut lineage = Lineage { successor: kin.successor, ..Lineage::default() };
        while let Some(address) = kin.predecessor {
            let read = if address == self.address() || lineage.earlier.iter().any(|it| it.address == address)
            {
                Err(GapCause::Loop)
            } else if lineage.earlier.len() == MOST_EARLIER {
                Err(GapCause::TooFar)
            } else {
                self.relative(address).overview_as_predecessor().await
            };
            match read {
                Ok(overview) => {
                    let own = Kin::of(&overview);
                    let is_confirmed = own.successor == Some(later);
                    lineage.earlier.push(Earlier { address, overview, is_confirmed });
                    (later, kin) = (address, own);
                }
                Err(cause) => return Lineage { gap: Some(Gap { address, cause }), ..lineage },
            }
        }
        lineage
    }

    /// What an earlier deployment says that it owes each address. One that owes nobody is not asked.
    pub async fn credits_in(&self, earlier: &Earlier, addresses: &[Address]) -> Result<Vec<Wei>> {
        let owed = earlier.overview.registry.credits;
        if owed == 0 {
            return Ok(vec![0; addresses.len()]);
        }
        let credits = self.relative(earlier.address).credits(addresses).await?;
        Ok(credits.into_iter().map(|credit| credit.min(owed)).collect())
    }

    /// Checks that this contract can be retired in favour of that one. Any contract can name this one as its
    /// predecessor, so show the user who owns it.
    pub async fn check_successor(&self, address: Address) -> Result<Successor> {
        self.write(&escrow::Command::Retire(address), 0).await?;
        if address == self.address() {
            return Err(Error::Unsupported(
                "A contract cannot succeed itself. Retire the old contract, and name the new one.",
            ));
        }
        let overview = match self.client().read(address, &query::overview().call).await {
            Err(error) if error.is_transient() => return Err(error),
            overview => overview.unwrap_or_default(),
        };
        // It may be of a later format than this version knows, so only these two fields are read.
        let field = |name| overview.get("registry")?.get(name).and_then(Address::from_value);
        match field("owner") {
            Some(owner) if field("predecessor") == Some(self.address()) => Ok(Successor { address, owner }),
            Some(_) => Err(Error::Unsupported(
                "That contract does not name this one as its predecessor, so nobody's record would carry over. \
                 Deploy a successor that does.",
            )),
            None => Err(Error::Unsupported(
                "No ProofWorks contract answers at the successor's address. Check the address and the network.",
            )),
        }
    }

    /// The overview of a contract that a new deployment is to name as its predecessor.
    pub async fn check_as_predecessor(&self) -> Result<Overview> {
        self.relative(self.address()).overview_as_predecessor().await.map_err(|cause| match cause {
            GapCause::Unanswered(error) => error,
            _ => Error::Unsupported(
                "No ProofWorks contract of format 1 or 2 answers at the predecessor's address. \
                 Check the address and the network.",
            ),
        })
    }

    async fn overview_as_predecessor(&self) -> Result<Overview, GapCause> {
        let calls = [query::overview().call];
        let value: Value = self.client().read(self.address(), &calls[0]).await?;
        let is_in_range = fit::is_in_range(&value);
        // Without its time, which is nobody's concern, two readings of the same state are equal.
        let overview =
            self.take_results(&calls, vec![Ok(value)]).ok().map(|(it, _)| Overview { now: 0, ..it });
        let is_ours = |it: &Overview| {
            [abi::VERSION, format_1::VERSION].contains(&it.version.as_str()) && !it.registry.owner.is_zero()
        };
        overview.filter(|it| is_in_range && is_ours(it)).ok_or(GapCause::Unreadable)
    }
}
