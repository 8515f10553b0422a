"""How big and how predictable a corpus is."""
