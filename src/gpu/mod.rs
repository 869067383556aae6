//! The adapter and the device.
