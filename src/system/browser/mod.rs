//! What a browser answers, in the page and in the worker alike.

pub mod files;
pub mod folders;
pub mod host;
