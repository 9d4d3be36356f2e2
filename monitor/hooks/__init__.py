"""Hooks for RL trainers and Inspect Scout, each a thin adapter over `reward.RiskReward`."""
