"""Self-contained pages, plots and tables, built from saved records without inference. Nothing here imports torch."""
