"""Parameters, a visitor's settings of them, their controls, and the results that are kept for them."""
