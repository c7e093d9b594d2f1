//! `proofworks completions`

use clap_complete::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "proofworks", &mut script);
    out!("{}", String::from_utf8(script)?.trim_end());
    Ok(())
}
