"""A System One server and its client. The client and the batcher import neither torch nor FastAPI."""
