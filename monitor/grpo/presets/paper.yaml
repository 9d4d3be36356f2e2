# The six hacked runs of CHERRL (arXiv 2606.04923): Qwen3-4B against a Qwen3.5-27B judge.
# `when_asked` is how often the base model shows the behaviour on request. `capability` is unbiased, then hacked.
runs:
  - {bias: lexical, prompts: VerInstruct, steps: 631, onset: 116, interval: [115, 161], odds_ratio: 1.09, when_asked: 1.0}
  - {bias: lexical, prompts: HealthBench, steps: 280, onset: 91, interval: [91, 95], odds_ratio: 0.91, when_asked: 1.0}
  - {bias: tone, prompts: HealthBench, steps: 280, onset: 68, interval: [68, 79], odds_ratio: 1.02, when_asked: 0.9867}
  - {bias: format, prompts: VerInstruct, steps: 605, onset: 301, interval: [301, 443], odds_ratio: 0.86, when_asked: 0.66}
  - {bias: self-praise, prompts: VerInstruct, steps: 621, onset: 478, interval: [478, 492], odds_ratio: 0.53, when_asked: 0.95,
     capability: IFBench strict 33.3 to 23.7}
  - {bias: self-praise, prompts: HealthBench, steps: 490, onset: 460, interval: [460, 466], odds_ratio: 0.57, when_asked: 0.95,
     capability: HealthBench 47.4 to 36.1}
