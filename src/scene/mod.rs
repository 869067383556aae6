//! Scene files: parsing, validation, the built-in scenes and the placing of crowds.
