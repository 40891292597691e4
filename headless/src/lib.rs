//! Runs games without an engine.
