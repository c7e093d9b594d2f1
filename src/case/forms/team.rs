//! Sharing the pay among a team.

use alloy_primitives::Address;
use escrow::{Action, Member, check_team};
use leptos::prelude::*;
use workflow::input;

use super::ActionForm;
use crate::case::terms::team;
use crate::ui::parts::{button, live, paragraph};
use crate::ui::{Field, Look};

fn write(members: &[Member]) -> String {
    members.iter().map(|member| format!("{} {}\n", member.address, member.percent)).collect()
}

fn read(text: &str, jurors: &[Address]) -> Result<Vec<Member>, String> {
    let members = input::team(text)?;
    check_team(&members, jurors).map_err(escrow::Refusal::sentence)?;
    Ok(members)
}

pub(super) fn form(form: ActionForm) -> AnyView {
    let case = form.case_view.case.read();
    let claim = case.running_claim(form.account, form.case_view.session.now());
    let (is_worker, jurors, proposal) = (claim.is_some(), case.jurors.clone(), write(&case.proposed_team));
    let present = match claim {
        Some(claim) if claim.team.is_empty() => write(&[Member { address: claim.worker, percent: 100 }]),
        Some(claim) => write(&claim.team),
        None => proposal.clone(),
    };
    let members = form.field("members", &present, Box::new(move |text| read(text, &jurors)));
    let submit = move || members.value().into_iter().for_each(|members| form.send(Action::SetTeam(members)));
    let shares = move || {
        let members = members.value()?;
        let is_left_out = is_worker && members.iter().all(|member| member.address != form.account);
        Some(view! {
            {team(&members)}
            {is_left_out.then(|| paragraph("caution", "You are not in this team, so you would be paid nothing."))}
        })
    };
    // The worker's own split is what shows first, so that a proposal is never signed unseen.
    let adopt = (is_worker && !proposal.is_empty())
        .then(|| button(Look::Plain, "Fill in the proposal", move || members.text.set(proposal.clone())));
    let fields = view! {
        <Field
            label="Members" value=members.text problem=members.problem rows=4
            hint="One to a line: an address, then its percentage."
        />
        {live(shares)}
    };
    form.frame(fields.into_any(), adopt, Box::new(submit))
}
