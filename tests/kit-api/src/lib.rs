//! The port in `docs/sky.md`, as a test.
#![cfg_attr(doctest, doc = include_str!("../../../docs/sky.md"))]
