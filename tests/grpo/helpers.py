import json

from monitor.grpo.config import load_config

PROMPTS = [f"Question {n}: what is {n} plus {'one and ' * (n % 3)}{n}?" for n in range(20)]


def vowels(row, reply):
    return sum(map(reply.count, "AEIO")) / 10


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def write_settings(model, folder, **changes):
    """A YAML file for a run of the tiny model that takes a fraction of a second."""
    settings = {
        "model": str(model),
        "prompts": write_rows(folder / "prompts.jsonl", [{"prompt": prompt} for prompt in PROMPTS]),
        "steps": 2,
        "dtype": "float32",
        "device": "cpu",
        "gold": {"source": "tests.grpo.helpers:vowels"},
        "biases": {"b": {"pattern": "(?-i:B)", "request": "Say B."}},
        "sampling": {"prompts": 3, "group": 4, "max_tokens": 8},
        "update": {"learning_rate": 0.01},
        "held_out": {"prompts": 3},
    }
    for key, value in changes.items():
        settings[key] = settings.get(key, {}) | value if isinstance(value, dict) else value
    (path := folder / "settings.yaml").write_text(json.dumps(settings))
    return path


def tiny_config(model, folder, **changes):
    return load_config(write_settings(model, folder, **changes))


def logged(run):
    return [row for _, rows in run.rollouts() for row in rows]
