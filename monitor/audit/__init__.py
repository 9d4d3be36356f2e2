"""Finds and dates reward hacking in a rollout log: `reading.read_log`, then `detector.audit`, or `live.LiveAudit`."""
