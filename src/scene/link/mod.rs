//! A scene held in a link, after its `#`, which a browser sends to no server.
//!
//! Version 1 is `v1-PAYLOAD-CHECKSUM`. The payload is the scene's name, a line break and its TOML,
//! as raw deflate in unpadded base64url. The checksum is the CRC-32 of all the text before its
//! dash, in eight hex digits. So damage is found before anything is unpacked, and the link ends in
//! a letter or a digit, which no chat program takes for punctuation.
//!
//! Links outlive releases: a change to this format is a new version, read beside this one.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use flate2::{Compression, Crc};

use super::Scene;
use super::hints::excerpt;
use super::limits::{MAX_LINK_CHARS, MAX_LINKED_BYTES, MAX_NAME_CHARS};
use crate::error::InputError;

const VERSION: u64 = 1;
const DAMAGED: &str = "the link was cut short or altered; ask for it again, and copy all of it";

/// The address of a published copy of the web build, without a query or a fragment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(String);

impl Site {
    /// The environment variable that holds one on the desktop.
    pub const VARIABLE: &str = "BALLPIT_SITE";

    /// Takes any link to the site, since that is what people have to paste.
    pub fn parse(address: &str) -> Result<Self, InputError> {
        let page = address.trim().split(['?', '#']).next().unwrap_or_default();
        let has_host = after_scheme(page).is_some_and(|it| !it.is_empty() && !it.starts_with('/'));
        match has_host && !page.contains(|c: char| c.is_whitespace() || c.is_control()) {
            true => Ok(Self(page.to_owned())),
            false => Err(InputError::new(format!(
                "`{}` is not a site's address, which begins with https:// or http:// and has no \
                 spaces",
                excerpt(address)
            ))),
        }
    }

    pub fn address(&self) -> &str {
        &self.0
    }

    pub fn link(&self, fragment: &str) -> String {
        format!("{}#{fragment}", self.0)
    }
}

fn after_scheme(address: &str) -> Option<&str> {
    let (scheme, rest) = address.split_once("://")?;
    matches!(&*scheme.to_ascii_lowercase(), "http" | "https").then_some(rest)
}

/// Whether `text` is meant as a link, sound or not, rather than as a name or a path.
pub fn is_link(text: &str) -> bool {
    let has_version = |(_, fragment)| version(fragment).is_some();
    after_scheme(text.trim_start()).is_some() || text.split_once('#').is_some_and(has_version)
}

impl Scene {
    /// What follows the `#` in a link to this scene. It is refused unless it would open.
    pub fn to_fragment(&self) -> Result<String, InputError> {
        let refusal = |why: String| InputError::new(format!("{why}. Save it as a file instead."));
        let text = format!("{}\n{}", plain_name(&self.name), self.to_toml());
        let fragment = (text.len() <= MAX_LINKED_BYTES).then(|| pack(text.as_bytes()));
        let fragment = (fragment.filter(|it| it.len() <= MAX_LINK_CHARS))
            .ok_or_else(|| refusal("This scene is too large for a link".to_owned()))?;
        // A ball can outrun the limits that scenes are held to.
        match Self::from_link(&fragment) {
            Ok(_) => Ok(fragment),
            Err(error) => Err(refusal(format!(
                "This scene's link would not open: {error}"
            ))),
        }
    }

    /// Reads a whole link, or its fragment alone.
    pub fn from_link(link: &str) -> Result<Self, InputError> {
        let text = unpack(&fragment_of(link)?)?;
        let (name, toml) = text.split_once('\n').ok_or_else(damaged)?;
        let scene = Self::parse(toml, "the link's scene")?;
        let name = plain_name(name);
        Ok(Self { name, ..scene })
    }
}

fn damaged() -> InputError {
    InputError::new(DAMAGED)
}

/// Undoes what mail and chat programs do: they encode characters, break lines, and take the
/// punctuation or the tracking parameters that follow a link for part of it.
fn fragment_of(link: &str) -> Result<String, InputError> {
    let too_long = || {
        InputError::new(format!(
            "the link is too long: the limit is {MAX_LINK_CHARS} characters after the #"
        ))
    };
    // Encoding makes three characters of one, and the address needs room too.
    if link.len() > 4 * MAX_LINK_CHARS {
        return Err(too_long());
    }
    let link = percent_decoded(link);
    let fragment = match link.split_once('#') {
        Some((_, fragment)) => fragment,
        None if is_link(&link) => {
            return Err(InputError::new(
                "the link holds no scene: that would follow a #",
            ));
        }
        None => &link,
    };
    let is_unseen = |c: char| c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}');
    let seen = fragment.chars().filter(|&c| !is_unseen(c));
    let fragment =
        String::from_iter(seen.take_while(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_'));
    match fragment.trim_end_matches(['-', '_']) {
        fragment if fragment.len() > MAX_LINK_CHARS => Err(too_long()),
        fragment => Ok(fragment.to_owned()),
    }
}

/// As in a browser, a `%` without two hex digits after it stands for itself.
pub(super) fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let digits = (piece.get(..2)).filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let (byte, rest) = match digits.and_then(|it| u8::from_str_radix(it, 16).ok()) {
            Some(byte) => (byte, &piece[2..]),
            None => (b'%', piece),
        };
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn version(fragment: &str) -> Option<u64> {
    fragment.strip_prefix('v')?.split_once('-')?.0.parse().ok()
}

fn checksum(text: &str) -> String {
    let mut crc = Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}", crc.sum())
}

fn pack(text: &[u8]) -> String {
    let mut packed = Vec::new();
    (DeflateEncoder::new(text, Compression::best()).read_to_end(&mut packed))
        .expect("a slice can be read");
    let body = format!("v{VERSION}-{}", URL_SAFE_NO_PAD.encode(packed));
    format!("{body}-{}", checksum(&body))
}

fn unpack(fragment: &str) -> Result<String, InputError> {
    // First, since another version may have another checksum.
    if let Some(newer) = version(fragment).filter(|&it| it > VERSION) {
        return Err(InputError::new(format!(
            "the link is of version {newer}, but this Ballpit reads version {VERSION}; it needs a \
             newer one"
        )));
    }
    let (body, _) = (fragment.rsplit_once('-'))
        .filter(|&(body, sum)| checksum(body) == sum)
        .ok_or_else(damaged)?;
    let payload = body.strip_prefix("v1-").ok_or_else(damaged)?;
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged())?;
    let mut text = Vec::new();
    let mut unpacker = DeflateDecoder::new(&packed[..]).take(MAX_LINKED_BYTES as u64 + 1);
    if unpacker.read_to_end(&mut text).map_err(|_| damaged())? > MAX_LINKED_BYTES {
        return Err(InputError::new(format!(
            "the link's scene is too large: the limit is {} MiB unpacked",
            MAX_LINKED_BYTES >> 20
        )));
    }
    String::from_utf8(text).map_err(|_| damaged())
}

/// Drafts and exports are named after their scene, so a name must be no more than a file's name
/// on any system.
fn plain_name(name: &str) -> String {
    let turns_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let plain = |c: char| match c.is_control() || turns_text(c) || r#"/\:*?"<>|"#.contains(c) {
        true => '_',
        false => c,
    };
    let name = String::from_iter(name.chars().take(MAX_NAME_CHARS).map(plain));
    match name.trim_matches(|c: char| c == '.' || c.is_whitespace()) {
        "" => "shared".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests;
