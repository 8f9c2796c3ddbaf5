//! Compiles Yarn scripts and plays them.
