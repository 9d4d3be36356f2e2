"""Batch runs: resumable score files, pilots and summaries. Nothing here imports torch."""
