//! A scene in motion: a model, the balls' looks and the tick count.
