//! The content of a picture's or a sound's file, which is read when it is first wanted.

use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use cartouche_formats::disk::{self, DiskError};

/// A file that cannot be read has no bytes, and a [`Self::fault`].
#[derive(Clone)]
pub struct Bytes(Arc<File>);

struct File {
    path: PathBuf,
    content: OnceLock<Result<Vec<u8>, DiskError>>,
}

impl Bytes {
    pub(super) fn at(path: PathBuf) -> Self {
        Self(Arc::new(File { path, content: OnceLock::new() }))
    }

    fn read(&self) -> &Result<Vec<u8>, DiskError> {
        self.0.content.get_or_init(|| disk::read(&self.0.path))
    }

    pub fn fault(&self) -> Option<&DiskError> {
        self.read().as_ref().err()
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(File { path: PathBuf::new(), content: Ok(bytes).into() }))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.read().as_deref().unwrap_or_default()
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Bytes").field(&self.0.path).finish()
    }
}
