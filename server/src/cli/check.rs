//! `pairingd config check`.

use std::path::PathBuf;

use super::{hardening::protect_secrets, say};
use crate::{access::Loader, server::tested_engines};

#[derive(clap::Args)]
pub struct Args {
    /// The configuration file
    file: PathBuf,
    /// Check the text alone: neither the certificates, key sets and keyring that it names, nor the arithmetic
    #[arg(long)]
    no_files: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    protect_secrets()?;
    let mut loader = Loader::new(Some(&args.file), None)?;
    loader.config.check_exposure()?;
    if !args.no_files {
        loader.rules()?;
        tested_engines(&loader.config)?;
    }
    say(&loader.config.to_string());
    Ok(())
}
