//! Balances and contract storage, and a contract's uncommitted view of them.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use alloy_primitives::{Address, B256, Bytes, U256};

use super::program::Program;

/// Slots are kept in pages, so that a write costs the same however large its slot has grown.
const PAGE: usize = 256;

/// Pages by slot and page number. A page may be short: the rest of it is zeros.
pub(crate) type Pages = BTreeMap<(B256, u32), Bytes>;

#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) balances: HashMap<Address, U256>,
    pub(crate) contracts: HashMap<Address, Storage>,
}

impl Ledger {
    pub(crate) fn balance(&self, account: Address) -> U256 {
        self.balances.get(&account).copied().unwrap_or_default()
    }
}

#[derive(Default)]
pub(crate) struct Storage {
    pages: Pages,
    /// The pages that each transaction replaced, for those that are not final yet, oldest first.
    pub(crate) unfinalized: VecDeque<Pages>,
    /// The program compiled from these pages, and the slot that holds its code.
    pub(crate) program: Option<(B256, Arc<Program>)>,
}

impl Storage {
    /// Stores the pages and returns those that they replace.
    pub(crate) fn commit(&mut self, pages: Pages) -> Pages {
        self.program.take_if(|(code_slot, _)| changes_code(&pages, *code_slot));
        pages.into_iter().map(|(id, page)| (id, self.pages.insert(id, page).unwrap_or_default())).collect()
    }
}

/// Whether the pages touch the code, or the root slot that says where the code is.
pub(crate) fn changes_code(pages: &Pages, code_slot: B256) -> bool {
    [B256::ZERO, code_slot].iter().any(|&slot| pages.range((slot, 0)..=(slot, u32::MAX)).next().is_some())
}

/// One contract's storage with a layer of pages over it. Writes go to the layer.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) ledger: Rc<RefCell<Ledger>>,
    pub(crate) contract: Address,
    pub(crate) layer: Pages,
}

impl View {
    /// The same storage without the transactions that are not final yet.
    pub(crate) fn finalized(mut self) -> Self {
        if let Some(storage) = self.ledger.borrow().contracts.get(&self.contract) {
            self.layer.extend(storage.unfinalized.iter().rev().flat_map(Pages::clone));
        }
        self
    }

    pub(crate) fn read(&self, slot: B256, offset: u32, buffer: &mut [u8]) {
        let ledger = self.ledger.borrow();
        let stored = ledger.contracts.get(&self.contract);
        buffer.fill(0);
        for (number, start, part) in spans(offset, buffer.len()) {
            let id = (slot, number);
            let page = self.layer.get(&id).or_else(|| stored?.pages.get(&id));
            let held = page.and_then(|page| page.get(start..)).unwrap_or_default();
            let length = held.len().min(part.len());
            buffer[part][..length].copy_from_slice(&held[..length]);
        }
    }

    pub(crate) fn read_array<const N: usize>(&self, slot: B256, offset: u32) -> [u8; N] {
        let mut bytes = [0; N];
        self.read(slot, offset, &mut bytes);
        bytes
    }

    /// Every committed slot that is not all zeros.
    pub(crate) fn slots(&self) -> BTreeMap<B256, Vec<u8>> {
        let (ledger, mut slots) = (self.ledger.borrow(), BTreeMap::<B256, Vec<u8>>::new());
        let pages = ledger.contracts.get(&self.contract).into_iter().flat_map(|storage| &storage.pages);
        for (&(slot, number), page) in pages.filter(|(_, page)| !page.is_empty()) {
            let bytes = slots.entry(slot).or_default();
            bytes.resize(number as usize * PAGE, 0);
            bytes.extend_from_slice(page);
        }
        slots
    }

    pub(crate) fn write(&mut self, slot: B256, offset: u32, bytes: &[u8]) {
        for (number, start, part) in spans(offset, bytes.len()) {
            let mut page: [u8; PAGE] = self.read_array(slot, number * PAGE as u32);
            page[start..start + part.len()].copy_from_slice(&bytes[part]);
            let used = page.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            self.layer.insert((slot, number), Bytes::copy_from_slice(&page[..used]));
        }
    }
}

/// Cuts a range of a slot at page boundaries: the page, the start within it, and that part of the range.
fn spans(offset: u32, length: usize) -> impl Iterator<Item = (u32, usize, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let position = u64::from(offset) + done as u64;
        let start = (position % PAGE as u64) as usize;
        let part = done..length.min(done + PAGE - start);
        done = part.end;
        (!part.is_empty()).then_some(((position / PAGE as u64) as u32, start, part))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_match_a_flat_array_across_page_boundaries_and_commits() {
        let mut view = View { ledger: Rc::default(), contract: Address::ZERO, layer: Pages::new() };
        let slot = B256::repeat_byte(7);
        let mut flat = [0; 2000];
        for (step, (offset, length)) in
            [(250, 10), (0, 256), (511, 600), (255, 1), (700, 3)].into_iter().enumerate()
        {
            let bytes = vec![step as u8 % 4; length];
            view.write(slot, offset as u32, &bytes);
            flat[offset..offset + length].copy_from_slice(&bytes);
            if step % 2 == 0 {
                let pages = std::mem::take(&mut view.layer);
                view.ledger.borrow_mut().contracts.entry(Address::ZERO).or_default().commit(pages);
            }
            assert_eq!(view.read_array::<1997>(slot, 3), flat[3..]);
        }
    }
}
