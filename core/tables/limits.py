"""How large a table may be."""

MAX_BYTES = 50 * 2**20
MAX_ROWS = 1_000_000
MAX_FEATURES = 500
