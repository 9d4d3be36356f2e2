# Prices in US dollars. Copy this file, put in your own, and pass it with --prices.
version: 1

# An hour of the machine that runs a local model. These are assumed rental prices, and no vendor's.
machines:
  cpu: 0.04  # for each core
  cuda: 3.00
  mps: 0.30

# A million tokens, at the vendor's list price. A name also covers its dated or numbered versions.
models:
  jev: {input: 0.042, output: 0}
  gpt-4o-mini: {input: 0.15, output: 0.60}
  claude-haiku-4-5: {input: 1.00, output: 5.00}
  gpt-4o: {input: 2.50, output: 10.00}
