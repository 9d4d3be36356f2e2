# The defaults, best first. The first whose `gpu_gib` is free is chosen; the last needs no GPU.
# `temperature` divides the label tokens' logits. Gemma's is from github.com/blockbrain-ai/cygnet-recipe.
defaults:
  - name: Qwen/Qwen3.8-27B
    gpu_gib: 70
    download_gb: 55
  - name: google/gemma-4-12B-it
    gpu_gib: 32
    download_gb: 24
    temperature: 3.4
  - name: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    download_gb: 0.7
    frame:  # what its chat template puts around a user's message
      - "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n<|im_start|>user\n"
      - "<|im_end|>\n<|im_start|>assistant\n"
# Longer states are read in windows, whatever the model's own context.
max_context: 32768
