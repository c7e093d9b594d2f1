//! Sharing the pay among a team.

use alloy_primitives::Address;
use escrow::{Action, Member, check_team};
use leptos::prelude::*;

use super::ActionForm;
use crate::case::terms::team;
use crate::ui::parts::{button, live, paragraph};
use crate::ui::typed::{self, whole_number, words};
use crate::ui::{Field, Look};

fn write(members: &[Member]) -> String {
    members.iter().map(|member| format!("{} {}\n", member.address, member.percent)).collect()
}

fn read(text: &str, jurors: &[Address]) -> Result<Vec<Member>, String> {
    let mut members = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let member = |address, percent| {
            Ok(Member { address: typed::address(address)?, percent: whole_number(percent)? })
        };
        let member: Result<_, String> = match words(line)[..] {
            [] => continue,
            // An address is never as short as a percentage.
            [first, second] if first.len() < second.len() => member(second, first),
            [address, percent] => member(address, percent),
            _ => Err("Write an address, then its share as a whole percentage.".into()),
        };
        members.push(member.map_err(|why| format!("Line {number}: {why}"))?);
    }
    check_team(&members, jurors).map_err(escrow::Refusal::sentence)?;
    Ok(members)
}

pub(super) fn form(form: ActionForm) -> AnyView {
    let case = form.shown.case.get();
    let (is_worker, jurors, proposal) =
        (case.worker() == Some(form.account), case.jurors.clone(), write(&case.proposed_team));
    let members = form.entry("members", &write(&case.payees()), Box::new(move |text| read(text, &jurors)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_reads_the_same_however_it_is_separated() {
        let [first, second] = [1, 2].map(Address::repeat_byte);
        let team = vec![Member { address: first, percent: 70 }, Member { address: second, percent: 30 }];
        for text in [
            write(&team),
            format!("\u{feff}{first},70%\r\n\r\n {second}:\t30 %"),
            format!("\"{first}\",\"70.00%\"\n\"{second}\",\"30.00%\""),
            format!("- {first} - 70\n- {second} - 30"),
            format!("| {first} | 70 |\n| {second} | 30 |"),
            format!("70% {first}\n30% {second}"),
        ] {
            assert_eq!(read(&text, &[]), Ok(team.clone()), "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        let address = Address::repeat_byte(1);
        for bad in [
            "0x12 50".to_owned(),
            format!("{address} 33,5"),
            format!("{address} 33.5"),
            format!("{address} -50"),
            address.to_string(),
        ] {
            assert!(read(&format!("{address} 50\n{bad}"), &[]).unwrap_err().starts_with("Line 2: "));
        }
    }
}
