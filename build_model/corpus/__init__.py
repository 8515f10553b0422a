"""From the files that users have to arrays of token numbers."""
