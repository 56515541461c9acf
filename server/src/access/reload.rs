//! Loads the rules, and loads them again when one of their files changes.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use tokio::{runtime::Handle, signal::unix::Signal};

use super::{Gate, Rules, watch::Watch};
use crate::{
    config::{Config, KeyringConfig},
    keyring::{Keyring, Passphrase},
    telemetry::{Metrics, ReloadSource},
};

const POLL: Duration = Duration::from_secs(1);

pub struct Loader {
    /// `None` if there is no file, or if it is a pipe, which can be read only once.
    file: Option<PathBuf>,
    /// The file's settings at start-up.
    pub config: Config,
    watch: Watch,
    keys: Keys,
    rules: Option<Arc<Rules>>,
}

enum Keys {
    /// Those of `--dev`, which anyone may use.
    Dev(Arc<Keyring>),
    Configured {
        unlocked: Option<(Watch, Arc<Keyring>)>,
        passphrase: Option<Passphrase>,
    },
}

impl Loader {
    /// Reads the configuration, and nothing that it names yet.
    pub fn new(file: Option<&Path>, dev_keys: Option<Keyring>) -> anyhow::Result<Self> {
        let watch = Watch::of(file.map(Path::to_path_buf));
        let config = file.map(Config::load).transpose()?.unwrap_or_default();
        let keys =
            dev_keys.map_or(Keys::Configured { unlocked: None, passphrase: None }, |keys| Keys::Dev(keys.into()));
        Ok(Self { file: file.filter(|file| file.is_file()).map(Into::into), config, watch, keys, rules: None })
    }

    /// The first call reads the files, and blocks while the keyring is unlocked.
    pub fn rules(&mut self) -> anyhow::Result<Arc<Rules>> {
        self.rules.clone().map_or_else(|| self.load_from(&self.config.clone()), Ok)
    }

    /// Reloads on a thread of its own, for as long as the runtime lasts.
    pub fn keep_reloading(mut self, gate: Arc<Gate>, metrics: Arc<Metrics>, mut hangups: Signal) -> io::Result<()> {
        let (sender, asked) = mpsc::sync_channel(1);
        tokio::spawn(async move {
            while hangups.recv().await.is_some() {
                let _ = sender.try_send(());
            }
        });
        let runtime = Handle::current();
        let reloader = thread::Builder::new().name("reload".into()).spawn(move || {
            let _inside = runtime.enter();
            loop {
                match asked.recv_timeout(POLL) {
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                    Err(mpsc::RecvTimeoutError::Timeout) if !self.watch.has_changed() => {}
                    _ => self.reload(&gate, &metrics),
                }
            }
        });
        reloader.map(drop)
    }

    fn reload(&mut self, gate: &Gate, metrics: &Metrics) {
        match self.load_again() {
            Ok(rules) => {
                gate.enforce(rules);
                tracing::info!("reloaded");
                metrics.count_reload();
            }
            Err(error) => {
                tracing::error!(error = format!("{error:#}"), "cannot reload; the previous state stays in force");
                metrics.count_reload_failure(ReloadSource::Files);
            }
        }
    }

    fn load_again(&mut self) -> anyhow::Result<Arc<Rules>> {
        self.watch = Watch::of(self.file.clone());
        let config = self.file.as_deref().map_or_else(|| Ok(self.config.clone()), Config::load)?;
        ensure!(
            config.access.keyring.is_some() == self.config.access.keyring.is_some(),
            "turning [keyring] on or off needs a restart"
        );
        if (Config { access: self.config.access.clone(), ..config.clone() }) != self.config {
            tracing::warn!("changes to [server], [audit], [limits] and [cache] wait for a restart");
        }
        // Opening a pipe would wait for a writer, and no later change would be taken up.
        if let Some(path) = config.access.files().iter().find(|path| path.exists() && !path.is_file()) {
            self.watch.extend(Watch::of([path.clone()]));
            bail!("{} is not a regular file, so it cannot be read again", path.display());
        }
        self.load_from(&config)
    }

    fn load_from(&mut self, Config { access, .. }: &Config) -> anyhow::Result<Arc<Rules>> {
        self.watch.extend(Watch::of(access.files()));
        let keyring = match &mut self.keys {
            Keys::Dev(keyring) => {
                ensure!(access.keyring.is_none(), "--dev refuses to run beside a keyring: it lets anyone use its keys");
                ensure!(access.grants.is_empty(), "--dev refuses [[grants]]: it lets anyone use its keys");
                Ok(keyring.clone())
            }
            Keys::Configured { unlocked, passphrase } => access.keyring.as_ref().map_or(Ok(Arc::default()), |config| {
                let files = Watch::of([Keyring::file(&config.path)].into_iter().chain(config.passphrase_file.clone()));
                self.watch.extend(files.clone());
                // An unlock is slow on purpose, so it is not repeated for the same files.
                match unlocked {
                    Some((seen, keyring)) if *seen == files => Ok(keyring.clone()),
                    _ => Ok(unlocked.insert((files, unlock(config, passphrase)?)).1.clone()),
                }
            }),
        };
        let rules = Arc::new(Rules::load(access, keyring, self.rules.as_deref())?);
        Ok(self.rules.insert(rules).clone())
    }
}

/// A passphrase that was typed or piped, or whose file has since been removed, is used again.
fn unlock(config: &KeyringConfig, kept: &mut Option<Passphrase>) -> anyhow::Result<Arc<Keyring>> {
    let file = config.passphrase_file.as_deref();
    let passphrase = match kept {
        Some(passphrase) if !file.is_some_and(Path::is_file) => &*passphrase,
        _ => kept.insert(Passphrase::for_server(file)?),
    };
    Ok(Keyring::open(&config.path, passphrase).context("cannot open the keyring")?.into())
}
