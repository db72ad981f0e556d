"""The results file. Each run replaces the measures that it takes and keeps the others."""

import os
import platform
import statistics
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bench.processes import Failed
from bench.run import Figures, Settings


class Result(BaseModel):
    run: str
    """When the run that took it began."""
    settings: Settings
    figures: Figures = {}
    failure: str | None = None
    profiled: bool = False
    others: float = 0.0
    """The share of the machine that went to other programs meanwhile."""
    stolen: float = 0.0
    """The share for which a virtual machine was ready to run and its host did not run it."""


class Results(BaseModel):
    format: Literal[1] = 1
    machine: str = ""
    measures: dict[str, Result] = {}

    @classmethod
    def read(cls, path: Path) -> "Results":
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError):
            raise Failed(f"{path} cannot be read as a results file: remove it, or name another") from None

    def write(self, path: Path) -> None:
        self.machine = (
            f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_text(self.model_dump_json(indent=1))
        draft.replace(path)

    def values(self, measure: str, figure: str) -> list[float]:
        result = self.measures.get(measure)
        return result.figures.get(figure, []) if result and not result.failure else []

    def median(self, measure: str, figure: str) -> float | None:
        values = self.values(measure, figure)
        return statistics.median(values) if values else None
