//! Saving a file whole or not at all.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Lets `write` fill a temporary file beside `path`, then puts that in its place.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    save_via_path(path, |temporary| {
        let mut file = BufWriter::new(std::fs::File::create(temporary)?);
        write(&mut file)?;
        Ok(file.flush()?)
    })
}

/// Like [`save`], for a writer that needs a path.
pub fn save_via_path(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask narrows these; a temporary file's own are private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = builder
            .prefix(".ballpit-")
            .tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
        write(temporary.path())?;
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
