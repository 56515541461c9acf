//! Sees a change in files by their contents: an edit, a rename and Kubernetes' swap of a symlink
//! alike, on any file system.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

/// A change is taken up once it has stood this long, so that a file is not read while being written.
const SETTLE: Duration = Duration::from_millis(250);
/// Past the limit on every file that is watched: a longer one is refused, whatever it holds.
const MAX_BYTES: u64 = 17 << 20;

/// Files, each with its digest from just before it was read, or none if it could not be.
#[derive(Clone, PartialEq)]
pub struct Watch(BTreeMap<PathBuf, Option<[u8; 32]>>);

impl Watch {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), digest(&path))).collect())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn has_changed(&self) -> bool {
        let look = || Self::of(self.0.keys().cloned());
        let first = look();
        first != *self && {
            thread::sleep(SETTLE);
            look() == first
        }
    }
}

fn digest(path: &Path) -> Option<[u8; 32]> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?.take(MAX_BYTES);
    let (mut digest, mut buffer) = (Sha256::new(), Zeroizing::new([0; 4096]));
    loop {
        match file.read(&mut *buffer).ok()? {
            0 => return Some(digest.finalize().into()),
            count => digest.update(&buffer[..count]),
        }
    }
}
