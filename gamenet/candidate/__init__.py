"""The core of `gamenet serve`: the election, the standby and the authority. It does no I/O."""

from gamenet.candidate.config import Config
from gamenet.candidate.core import Candidate

__all__ = ["Candidate", "Config"]
