//! Blocking operations on the save file, which several processes may share.

use crate::report_error;
use atomic_write_file::AtomicWriteFile;
use fs_err::{self as fs, File};
use std::fs::TryLockError;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};
use thirteen_below::sim::Save;

/// A process that is stopped while it holds the lock must not block the others for ever.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub enum Contents {
    Missing,
    Valid(Box<Save>),
    /// With the cause, as a predicate for the file's name.
    Invalid(&'static str),
}

/// Needs no lock, because every write replaces the file atomically.
pub fn read_contents(path: &Path) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Contents::Missing);
        }
        file => file?.take(size_of::<Save>() as u64 + 1).read_to_end(&mut bytes)?,
    };
    Ok(match bytemuck::try_pod_read_unaligned::<Save>(&bytes) {
        Ok(save) if save.is_valid() => Contents::Valid(save.into()),
        Ok(save) if save.version == Save::VERSION => Contents::Invalid("is corrupt"),
        Err(_) if bytes.len() < size_of::<Save>() => {
            Contents::Invalid("is truncated or from another version")
        }
        _ => Contents::Invalid("is corrupt or from another version"),
    })
}

/// Returns the stored save, if it is valid. An invalid file is renamed to a backup.
pub fn load_save(path: &Path) -> io::Result<Option<Save>> {
    match read_contents(path)? {
        Contents::Missing => Ok(None),
        Contents::Valid(save) => Ok(Some(*save)),
        Contents::Invalid(_) => load_locked(path, &acquire_lock(path)?),
    }
}

/// Writes `save`, unless the file holds a valid save other than `expected`. That one is returned.
pub fn compare_and_swap(
    path: &Path,
    expected: Option<Save>,
    save: &Save,
) -> io::Result<Option<Save>> {
    let lock = acquire_lock(path)?;
    remove_temporary_files(path, &lock);
    let conflicting = load_locked(path, &lock)?.filter(|&stored| Some(stored) != expected);
    if conflicting.is_none() {
        write_atomically(path, save)?;
    }
    Ok(conflicting)
}

/// Writes `save` to a new backup file beside `path`, and returns that file's path.
pub fn write_backup(path: &Path, save: &Save) -> io::Result<PathBuf> {
    let _lock = acquire_lock(path)?;
    let backup_path = find_unused_backup_path(path);
    write_atomically(&backup_path, save)?;
    Ok(backup_path)
}

fn load_locked(path: &Path, _lock: &File) -> io::Result<Option<Save>> {
    match read_contents(path)? {
        Contents::Missing => Ok(None),
        Contents::Valid(save) => Ok(Some(*save)),
        Contents::Invalid(cause) => {
            let backup_path = find_unused_backup_path(path);
            fs::rename(path, &backup_path)?;
            let (path, backup_path) = (path.display(), backup_path.display());
            report_error(format!("{path} {cause}; it is kept as {backup_path}"));
            Ok(None)
        }
    }
}

/// Locks a separate file, because a write replaces the save's inode. Dropping it unlocks.
fn acquire_lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().expect("the save's path has a directory"))?;
    let lock = File::create(path.with_extension("lock"))?;
    let deadline = Instant::now() + LOCK_TIMEOUT;
    loop {
        match lock.file().try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if Instant::now() < deadline => thread::sleep(LOCK_POLL_INTERVAL),
            Err(_) => return Err(io::Error::other("another process holds its lock")),
        }
    }
}

/// Removes the `.save.XXXXXX` and `.save.oldN.XXXXXX` files of writes that were killed. Every write
/// holds the lock, so none is in use. A failure is ignored, because the next write tries again.
fn remove_temporary_files(path: &Path, _lock: &File) {
    let is_temporary = |name: &str| {
        let (target, suffix) = name.strip_prefix('.')?.rsplit_once('.')?;
        let is_random =
            suffix.len() == 6 && suffix.chars().all(|symbol| symbol.is_ascii_alphanumeric());
        Some(is_random && Path::new(target).file_stem() == path.file_name())
    };
    for entry in fs::read_dir(path.with_file_name("")).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(is_temporary) == Some(true) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn find_unused_backup_path(path: &Path) -> PathBuf {
    (1..)
        .map(|number| path.with_extension(format!("old{number}")))
        .find(|backup_path| !backup_path.exists())
        .expect("a directory has a finite number of entries")
}

fn write_atomically(path: &Path, save: &Save) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytemuck::bytes_of(save))?;
    file.commit()
}
