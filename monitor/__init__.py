"""Score language-model transcripts for alignment failures."""

from monitor.api import Monitor
from monitor.errors import MonitorError
from monitor.questions.types import Choice, Noul, Score
from monitor.records import Record

__version__ = "0.1.0"
__all__ = ["Choice", "Monitor", "MonitorError", "Noul", "Record", "Score"]
