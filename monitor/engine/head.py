from typing import Any

Head = Any
