//! Choosing a network and a contract.

use client::Network;
use leptos::prelude::*;

use super::Report;
use crate::browser::{href, restart_at};
use crate::session::{Fault, Place, use_session};
use crate::ui::parts::{button, facts, live, paragraph};
use crate::ui::{Button, CopyButton, Field, Form, Look, Panel, Select};

#[component]
pub(super) fn NetworkPanel() -> impl IntoView {
    let session = use_session();
    let Place { network, rpc, address_manager, contract } = session.place.clone();
    let [network, rpc, manager, contract] = [network, rpc, address_manager, contract].map(RwSignal::new);
    let problems @ [rpc_problem, manager_problem, contract_problem] = [(); 3].map(|()| RwSignal::new(None));
    let report = Report::default();
    let move_to = move |place: Place| {
        report.on(async move {
            place.save()?;
            restart_at("/");
            Ok(String::new())
        });
    };
    let submit = move || {
        problems.iter().for_each(|problem| problem.set(None));
        let [network, rpc, manager, contract] =
            [network, rpc, manager, contract].map(|it| it.get_untracked());
        match Place::parse(&network, &rpc, &manager, &contract) {
            Ok(place) => move_to(place),
            Err(Fault::Rpc(why)) => rpc_problem.set(Some(why)),
            Err(Fault::AddressManager(why)) => manager_problem.set(Some(why)),
            Err(Fault::Contract(why)) => contract_problem.set(Some(why)),
        }
    };
    // A contract's address means nothing on another network, so each brings back its own.
    let choose = move |chosen: String| {
        let known =
            Place::saved().into_iter().chain([Place::built_in()]).find(|place| place.network == chosen);
        rpc.set(known.as_ref().map(|place| place.rpc.clone()).unwrap_or_default());
        manager.set(known.as_ref().map(|place| place.address_manager.clone()).unwrap_or_default());
        contract.set(known.map(|place| place.contract).unwrap_or_default());
        network.set(chosen);
    };
    let options = Network::presets().into_iter().chain([Network::custom("")]);
    let options: Vec<_> = options.map(|network| (network.id.to_owned(), network.name.to_owned())).collect();

    let mut others = Place::saved();
    others
        .retain(|place| *place != session.place && *place != Place::original() && !place.contract.is_empty());
    let other = move |name: String, place: Place| button(Look::Quiet, name, move || move_to(place.clone()));
    let mut others: Vec<_> = others.into_iter().map(|place| other(place.describe(), place)).collect();
    others.push(other("Read the original ProofWorks on Studionet".into(), Place::original()));
    let others: Vec<_> = others.into_iter().map(|other| view! { <li>{other}</li> }).collect();

    let node = move || match session.node.get() {
        _ if session.place.is_in_browser() => "a sandbox in this browser".into(),
        Some(node) => format!("{}, chain {}", node.describe(), node.chain_id),
        None => "not reached yet".to_owned(),
    };
    let in_use = move || {
        paragraph("long", session.contract.get().map_or("none".into(), |address| address.to_string()))
    };
    let warning = move || Some(paragraph("hint", session.node.get()?.warning()?));
    let whereabouts = move || match network.read().as_str() {
        "custom" => view! {
            <Field label="RPC address" value=rpc problem=rpc_problem keyboard="url" placeholder="https://" />
            <Field
                label="AddressManager" value=manager problem=manager_problem placeholder="0x"
                hint="Only for a testnet: the contract that names its consensus contracts."
            />
        }
        .into_any(),
        "localnet" => paragraph(
            "hint",
            format!("Run proofworks node first. It is looked for at {}.", Network::localnet().rpc),
        ),
        _ => ().into_any(),
    };
    let contract_field = move || {
        view! {
            <Field
                label="Contract address" value=contract problem=contract_problem placeholder="0x"
                hint="Leave it empty to deploy one, or where proofworks node names its own."
            />
        }
    };
    // Whoever opened a link to the sandbox in this browser would get their own.
    let link = (!session.place.is_in_browser()).then(|| {
        view! { <CopyButton text=session.place.link_to(&href("/")) label="Copy a link to this contract" /> }
    });
    view! {
        <Panel title="Network">
            {facts(vec![("Node", live(node)), ("Contract", live(in_use))])}
            {live(warning)}
            <Form name="Network" on_submit=submit>
                <Select label="Network" options value=network on_change=choose />
                {live(whereabouts)}
                {live(move || (*network.read() != "sandbox").then(contract_field))}
                <div class="row"><Button>"Connect"</Button>{link}</div>
            </Form>
            {report.view()}
            <div>
                <p class="caption" aria-hidden="true">"Other contracts"</p>
                <ul class="places plain" aria-label="Other contracts">{others}</ul>
            </div>
        </Panel>
    }
}
