"""Methods compared by cross-validation."""
