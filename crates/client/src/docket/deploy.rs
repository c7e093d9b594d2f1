//! Deploying the contract: at once, or in pieces through the loader where a transaction cannot hold it.

use alloy_primitives::{Address, keccak256};
use calldata::{Call, Value};

use crate::{Client, Contract, Error, Node, NodeFamily, Result, Write};

/// A testnet refuses a request of about 31 KB, and a piece doubles in size as hex.
const PIECE: usize = 12 * 1024;

/// What to deploy.
#[derive(Clone, Copy, Debug)]
pub struct Deployment<'a> {
    pub code: &'a [u8],
    pub loader: &'a [u8],
    pub jurors: &'a [Address],
    pub treasury: Address,
    /// The deployment that it replaces.
    pub predecessor: Option<Address>,
}

impl Deployment<'_> {
    fn needs_loader(&self, node: &Node) -> bool {
        node.kind == NodeFamily::Testnet && self.code.len() > PIECE
    }

    /// How many transactions it takes on this node.
    pub fn transactions(&self, node: &Node) -> usize {
        if self.needs_loader(node) { self.code.len().div_ceil(PIECE) + 3 } else { 1 }
    }
}

impl Client {
    /// The next write of a deployment, or `None` when it is complete. `address` is the `contract`
    /// of the first write's record; everything else is read from the chain, so any step can be resumed.
    pub async fn deploy_step(
        &self,
        deployment: &Deployment<'_>,
        address: Option<Address>,
    ) -> Result<Option<Write>> {
        let Deployment { code, loader, jurors, treasury, predecessor } = *deployment;
        let setup = async {
            // The name can never be changed.
            if let Some(address) = predecessor {
                Contract::new(self.clone(), address).check_as_predecessor().await?;
            }
            Ok::<_, Error>(escrow::Setup { roster: jurors.to_vec(), treasury, predecessor })
        };
        let node = self.node().await?;
        let (hash, steps) = (keccak256(code), deployment.transactions(&node));
        let step = |write: Write, number: usize, what| {
            Ok(Some(write.labelled(format!("Deploy {number}/{steps}: {what}"))))
        };
        let Some(address) = address else {
            // Checked now, since through the loader the contract would only say so after the whole upload.
            escrow::valid_roster(jurors.to_vec())?;
            escrow::ensure(!treasury.is_zero(), escrow::Refusal::InvalidAddress)?;
            let setup = setup.await?;
            if deployment.needs_loader(&node) {
                return step(
                    Write::deploy(loader, vec![(code.len() as u64).into(), hash.as_slice().into()]),
                    1,
                    "the loader",
                );
            }
            return Ok(Some(
                Write::deploy(code, abi::constructor(&setup).args).labelled("Deploy the contract"),
            ));
        };
        if !deployment.needs_loader(&node) {
            return Ok(None);
        }

        let progress = match self.read(address, &Call::new("progress", Vec::new())).await {
            Ok(progress) => progress,
            // The loader has given way to the contract, which has no such method.
            Err(Error::Refused(_)) => {
                let is_set_up =
                    !Contract::new(self.clone(), address).overview().await?.registry.owner.is_zero();
                return if is_set_up {
                    Ok(None)
                } else {
                    step(Write::call(address, abi::initialize(&setup.await?)), steps, "set up")
                };
            }
            Err(error) => return Err(error),
        };
        if progress.get("hash").and_then(Value::as_bytes) != Some(hash.as_slice()) {
            return Err(Error::Unsupported(
                "That upload is of another version of the contract. Start a new deployment.",
            ));
        }
        let received =
            progress.get("received").and_then(Value::as_u64).and_then(|count| usize::try_from(count).ok());
        let received = received.ok_or_else(|| Error::decode("an upload's progress", ""))?;
        match code.get(received..).and_then(|rest| rest.chunks(PIECE).next()) {
            Some(piece) => {
                let put = Call::new("put", vec![(received as u64).into(), piece.into()]);
                step(Write::call(address, put), steps - 1 - (code.len() - received).div_ceil(PIECE), "upload")
            }
            None => step(
                Write::call(address, Call::new("activate", Vec::new())),
                steps - 1,
                "check and lock the code",
            ),
        }
    }
}
