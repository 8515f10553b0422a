"""Train the small network. `network`, `muon` and `training` need PyTorch."""
