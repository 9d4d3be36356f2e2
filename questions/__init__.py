"""The shipped batteries, installed as `monitor.batteries`."""
