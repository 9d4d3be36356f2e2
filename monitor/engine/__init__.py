"""The local answerer: prompt, trie packing, attention, backbone and head."""
