//! `pairingd config check`.

use std::path::PathBuf;

use super::say;
use crate::{access::Loader, keyring::protect_secrets, server::tested_engines};

#[derive(clap::Args)]
pub struct Args {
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
