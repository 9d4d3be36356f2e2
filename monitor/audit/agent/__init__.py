"""A language model that investigates a log with tools, after RHDA (arXiv 2606.04923)."""
