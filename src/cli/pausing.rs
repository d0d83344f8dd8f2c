//! This module is empty, as no answer depends on a pause in the input.
