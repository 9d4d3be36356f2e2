"""Measure any detector against labels, by RLCDAlignBench's protocol. Nothing here imports torch.

`labelled` reads rows; `metrics`, `resampling` and `baselines` are plain functions of arrays; `runner` asks a detector
and saves its scores; `results` turns saved scores into figures.
"""
