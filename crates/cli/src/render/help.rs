//! The top-level help, with its commands in groups.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &str); 7] = [
    ("Start here", "demo node key faucet"),
    ("Read", "list show repo watch preview manifest account export leaders status wire"),
    ("Fund", "open fund award amend extend leave cancel tip"),
    ("Work", "claim drop check submit unsubmit team record evaluate finalize link withdraw"),
    ("Dispute", "appeal flag answer draw vote agree escalate release reset refund"),
    ("Run", "github mcp keeper deploy owner sandbox"),
    ("Tools", ""),
];

pub(crate) fn grouped(command: Command) -> Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let is_grouped =
        |name: &str| GROUPS.iter().any(|(_, names)| names.split(' ').any(|listed| listed == name));
    let mut list = String::new();
    for (group, names) in GROUPS {
        let members: Vec<&Command> = match names {
            "" => command.get_subcommands().filter(|member| !is_grouped(member.get_name())).collect(),
            names => names.split(' ').filter_map(|name| command.find_subcommand(name)).collect(),
        };
        write!(list, "\n{heading}{group}:{heading:#}\n").ok();
        for member in members {
            let about = member.get_about().map(ToString::to_string).unwrap_or_default();
            writeln!(list, "  {literal}{:<12}{literal:#} {about}", member.get_name()).ok();
        }
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
