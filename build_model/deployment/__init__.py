"""Publish the app: stage a bundle, try it against the host's limits, and upload it."""
