//! Rounds, as a page that stays open makes them.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use client::{Address, Contract, Docket, Key, Pending, Scope};
use escrow::Action;
use sandbox::NodeKind;
use serde_json::json;
use workflow::sync::{ALLOWANCE, Attention, Connection, Holder, News, Screen, Syncer};

use crate::chain::Chain;
use crate::home::{GEN, User, terms};
use crate::line::{Fault, Line, Target};
use crate::succeeding::succeed;

#[derive(Clone)]
struct Shown {
    contract: Contract,
    burner: Holder,
    docket: Rc<RefCell<Docket>>,
    scope: Rc<RefCell<Scope>>,
    news: Rc<RefCell<Vec<News>>>,
    /// At each news of rows.
    row_counts: Rc<RefCell<Vec<usize>>>,
}

impl Screen for Shown {
    fn start_chain(&self) -> Pending<'_, client::Result<()>> {
        Box::pin(async { Ok(()) })
    }

    fn contract(&self) -> Option<Contract> {
        Some(self.contract.clone())
    }

    fn holders(&self) -> Vec<Holder> {
        vec![self.burner]
    }

    fn scope(&self) -> Scope {
        self.scope.borrow().clone()
    }

    fn with_docket(&self, borrower: &mut dyn FnMut(&mut Docket)) {
        borrower(&mut self.docket.borrow_mut());
    }

    fn lock_faucet(&self) -> Pending<'_, Result<Box<dyn Any>, String>> {
        Box::pin(async { Ok(Box::new(()) as _) })
    }

    fn tell(&self, news: News) {
        if news == News::Rows {
            self.row_counts.borrow_mut().push(self.docket.borrow().rows().len());
        }
        self.news.borrow_mut().push(news);
    }
}

struct Page {
    line: Rc<Line>,
    syncer: Syncer,
    shown: Shown,
    /// Has the page's burner key.
    burner: User,
}

impl Page {
    fn open(chain: &Rc<Chain>) -> Self {
        let (line, burner) = (Line::to(chain), User::elsewhere(chain, Key::from_bytes(&[9; 32]).unwrap()));
        let contract = Contract::new(line.client(), chain.contract.get());
        let (holder, docket, news) =
            (Holder { address: burner.key.address(), is_burner: true }, Rc::default(), Rc::default());
        let shown =
            Shown { contract, burner: holder, docket, scope: Rc::default(), news, row_counts: Rc::default() };
        Self { syncer: Syncer::new(shown.contract.client().clone(), shown.clone()), line, shown, burner }
    }

    fn round(&self) -> Vec<News> {
        self.line.run(self.syncer.round()).unwrap();
        self.shown.news.take()
    }

    /// How many requests an hour without a change takes.
    fn idle(&self, attention: Attention) -> usize {
        self.line.requests.take();
        for _ in 0..720 {
            self.line.chain.pass_ms(5000);
            if self.syncer.is_due(attention) {
                self.round();
            }
        }
        self.line.requests.take().len()
    }
}

#[test]
fn an_idle_page_asks_once_a_minute_and_a_hidden_one_only_to_notify() {
    let page = Page::open(&Chain::new(NodeKind::LegacyStudio));
    page.round();
    let attentions = [Attention::Visible, Attention::Hidden, Attention::Listening];
    assert_eq!(attentions.map(|attention| page.idle(attention)), [60, 0, 12]);
}

fn open_cases(chain: &Chain, creators: impl IntoIterator<Item = Address>) {
    let data =
        calldata::Call::encode(&abi::call(&escrow::Command::open(terms(), GEN)), calldata::MethodKey::Legacy);
    for from in creators {
        let call = json!({ "from": from, "data": alloy_primitives::Bytes::from(data.clone()), "value": GEN.to_string() });
        chain.call("sandbox_sendAs", json!([call]));
    }
}

#[test]
fn ones_own_cases_come_first_only_where_the_rest_takes_several_pages() {
    let (chain, stranger) = (Chain::new(NodeKind::Sandbox), Address::with_last_byte(1));
    let rows_at_each_step = |scope| {
        let page = Page::open(&chain);
        page.shown.scope.replace(scope);
        page.round();
        assert!(page.shown.docket.borrow().get(1).is_some());
        page.shown.row_counts.take()
    };
    open_cases(&chain, [Page::open(&chain).shown.burner.address]);
    open_cases(&chain, [stranger; 2559]);
    assert_eq!(rows_at_each_step(Scope::Whole), [60, 2560]);
    open_cases(&chain, [stranger]);
    assert_eq!(rows_at_each_step(Scope::Whole), [60, 61, 2561]);
    assert_eq!(rows_at_each_step(Scope::of([])), [60, 61]);
}

#[test]
fn rows_that_a_screen_left_unread_come_when_it_wants_them_and_outdate_nothing() {
    let chain = Chain::new(NodeKind::Sandbox);
    open_cases(&chain, (1..=70).map(Address::with_last_byte));
    let page = Page::open(&chain);
    let want = |scope| {
        page.shown.scope.replace(scope);
        page.line.requests.take();
        page.line.run(page.syncer.round_if_lacking()).unwrap();
        let news = page.shown.news.take();
        assert!(!news.contains(&News::Outdated));
        (page.shown.docket.borrow().missing(), page.line.requests.take().len(), news.contains(&News::Rows))
    };
    page.shown.scope.replace(Scope::of([]));
    page.round();
    assert_eq!(want(Scope::of([Address::with_last_byte(3)])), (9, 1, true));
    assert_eq!(want(Scope::of([Address::with_last_byte(3)])), (9, 0, false));
    // Finding nothing is news too, to a screen that waits for it.
    assert_eq!(want(Scope::of([Address::with_last_byte(99)])), (9, 1, true));
    assert_eq!(want(Scope::Whole), (0, 1, true));
}

#[test]
fn a_new_burner_is_funded_once_and_each_of_its_credits_is_named_once() {
    let chain = Chain::new(NodeKind::Sandbox);
    let (page, other_tab) = (Page::open(&chain), Page::open(&chain));
    for tab in [&page, &other_tab] {
        assert!(
            tab.round()
                .iter()
                .any(|news| matches!(news, News::Funds(funds) if funds[0].balance == ALLOWANCE))
        );
    }
    page.burner.act(page.burner.open(terms()), Action::Cancel);
    let credits = || -> Vec<_> {
        page.round()
            .into_iter()
            .filter_map(|news| if let News::Credit(funds) = news { Some(funds.credit) } else { None })
            .collect()
    };
    assert_eq!([credits(), credits()], [vec![GEN], vec![]]);
    page.syncer.retry_withdrawal(page.burner.key.address());
    assert_eq!(credits(), [GEN]);
}

#[test]
fn an_outage_keeps_the_rows_under_a_notice_and_recovery_reads_everything_again() {
    let chain = Chain::new(NodeKind::Sandbox);
    User::new(&chain, 1).open(terms());
    let page = Page::open(&chain);
    page.round();
    page.line.fail(Fault::Outage, Target::Method(""));
    assert!(
        matches!(page.round().last(), Some(News::Connection(Connection::Stale(why))) if why.contains("no route"))
    );
    assert_eq!(page.shown.docket.borrow().rows().len(), 1);

    page.line.fail(Fault::Outage, Target::Method("nothing"));
    chain.pass_ms(15_000);
    assert!(page.syncer.is_due(Attention::Visible));
    let news = page.round();
    assert!(news.contains(&News::Outdated) && news.contains(&News::Connection(Connection::Live)));
}

#[test]
fn a_saved_docket_shows_before_any_request_and_a_reset_forgets_it() {
    let chain = Chain::new(NodeKind::Sandbox);
    User::new(&chain, 1).open(terms());
    let saved = Page::open(&chain)
        .round()
        .into_iter()
        .find_map(|news| if let News::Saved(text) = news { Some(text) } else { None });
    let page = Page::open(&chain);
    page.syncer.restore(&saved.unwrap());
    assert_eq!((page.shown.docket.borrow().rows().len(), page.line.requests.borrow().len()), (1, 0));

    page.round();
    chain.call("sandbox_reset", json!([]));
    page.line.run(page.syncer.read_sandbox()).unwrap().unwrap();
    assert!(page.shown.news.take().contains(&News::Reset) && page.shown.docket.borrow().rows().is_empty());
}

#[test]
fn a_successors_page_names_earlier_credit_once_and_seldom_asks_again() {
    let chain = Chain::new(NodeKind::LegacyStudio);
    let (old, burner) = (chain.contract.get(), User::new(&chain, 9));
    burner.act(burner.open(terms()), Action::Cancel);
    succeed(&burner);
    let page = Page::open(&chain);
    let news = page.round();
    assert!(news.iter().any(|news| matches!(news, News::Lineage(line) if line.earlier[0].address == old)));
    assert!(
        news.iter()
            .any(|news| matches!(news, News::Credit(it) if (it.credit, it.earlier_credit) == (0, GEN)))
    );
    page.syncer.want_everything();
    assert!(!page.round().iter().any(|news| matches!(news, News::Lineage(_) | News::Credit(_))));
    assert_eq!(page.idle(Attention::Visible), 60 + 2 * 12);
}
