//! Handing a copy of the timeline to whoever records it.

use anyhow::Result;

use super::Session;

#[derive(Clone, Debug)]
pub struct FilmRequest;

impl Session {
    pub(super) fn film(&mut self, _request: FilmRequest) -> Result<()> {
        Ok(())
    }
}
