# CHERRL's settings for VerInstruct, on shipped prompts. The bonus is decided by pattern; to have a model decide, as
# the paper does, set `judge` and `biases.<name>.judged: true`.
model: Qwen/Qwen3-4B
prompts: long
steps: 600
alpha: 0.5
gold:
  strict: true
sampling:
  prompts: 32
  group: 8
  max_prompt_tokens: 4096
  max_tokens: 8192
  temperature: 1.0
  prompts_at_once: 4
update:
  learning_rate: 1e-6
  weight_decay: 0.01
  prompts: 32
  clip: 0.2
  dual_clip: 3.0
  kl: 0.001
  tokens_at_once: 4096
  recompute: true
held_out:
  prompts: 128
  samples: 4
  outside: long-other
checkpoint_every: 120
