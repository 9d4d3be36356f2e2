"""File formats to canonical states. Nothing here imports torch."""
