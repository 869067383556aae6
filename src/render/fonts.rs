//! DejaVu Sans, for the world's text and for the signs that the interface's own font lacks.
//!
//! The desktop program embeds it. It would be a fifth of a page's download, so a page fetches it
//! after its first frame, and draws no text in the world until then.

#[derive(Clone, Copy)]
pub struct Fonts {
    pub regular: &'static [u8],
    pub bold: &'static [u8],
}

/// Each place that this is inlined in would get its own copy of the fonts.
#[cfg(not(target_family = "wasm"))]
#[inline(never)]
pub fn get() -> Option<Fonts> {
    Some(Fonts {
        regular: dejavu::sans::regular(),
        bold: dejavu::sans::bold(),
    })
}

#[cfg(target_family = "wasm")]
pub static FETCHED: std::sync::OnceLock<Fonts> = std::sync::OnceLock::new();

#[cfg(target_family = "wasm")]
pub fn get() -> Option<Fonts> {
    FETCHED.get().copied()
}
