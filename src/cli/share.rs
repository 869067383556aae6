//! `ballpit share`.

use std::io::{self, Write};

use anyhow::Result;

use super::options::SceneOptions;
use crate::error::InputError;
use crate::scene::Site;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit share my.toml --site https://example.org/ballpit/
  BALLPIT_SITE=https://example.org/ballpit/ ballpit share gas --balls 5000")]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    scene: String,
    /// The address of a site that runs Ballpit [default: the variable BALLPIT_SITE]
    #[arg(long, value_name = "URL")]
    site: Option<String>,
    #[command(flatten)]
    overrides: SceneOptions,
}

pub fn run(args: Args) -> Result<()> {
    let variable = Site::VARIABLE;
    let site = (args.site.or_else(|| std::env::var(variable).ok())).ok_or_else(|| {
        InputError::new(format!(
            "a link needs the address of a site that runs Ballpit: give --site, or set {variable}"
        ))
    })?;
    let site = Site::parse(&site)?;
    let fragment = args.overrides.load(&args.scene)?.to_fragment()?;
    Ok(writeln!(io::stdout(), "{}", site.link(&fragment))?)
}
