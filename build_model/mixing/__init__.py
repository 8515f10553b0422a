"""Build the signals beyond the tables, and fit the ranker that combines them."""
