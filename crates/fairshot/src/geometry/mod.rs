//! Shapes, sweeps and the static tree.
