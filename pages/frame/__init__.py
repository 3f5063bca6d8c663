"""What every page shares: the shell around it, the base of its view, exports and escaping."""
