//! What a port links to run recompiled scripts.
#![no_std]
