"""The Shiny page."""
