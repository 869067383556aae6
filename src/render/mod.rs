//! Draws a frame into a texture view.
