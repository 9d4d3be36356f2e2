"""Scoring on a Ray cluster: the driver reads and writes as a local run does, and Ray Data's actors run the model."""
