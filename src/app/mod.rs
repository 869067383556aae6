//! The window's event loop.
