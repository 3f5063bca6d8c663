"""A look at a table, and at how it is prepared."""
