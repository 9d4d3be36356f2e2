"""The annotation of a file or folder that a caller names."""

import os

PathLike = str | os.PathLike[str]
