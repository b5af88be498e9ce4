"""The gate's numbers. `benchmarks/recall_fit.py` fits them and writes `gate.json`, or a model's own file."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from recall_ls.search.arrays import Floats
from recall_ls.search.embedding.files import ModelError, first_line

VERSION = 1
DEFAULT = Path(__file__).with_name("gate.json")

Weights = Mapping[str, float]
Table = Mapping[str, Weights]
"""The numbers for one mode, by the step of the gate that uses them."""


@cache
def read_tables(path: Path | None = None) -> dict[str, Table]:
    """The table of each mode. What a model's own file leaves out is as for the default model."""
    try:
        data = json.loads((path or DEFAULT).read_bytes())
        if data.pop("version") != VERSION:
            raise ValueError(f"its version is not {VERSION}")
        tables = {
            mode: {step: {name: float(value) for name, value in row.items()} for step, row in table.items()}
            for mode, table in data.items()
        }
        base = read_tables() if path else tables
        rows = ((row, base[mode][step]) for mode, table in tables.items() for step, row in table.items())
        if unknown := [name for row, known in rows for name in row if name not in known]:
            raise ValueError(f"{unknown[0]} is not a signal in this version, so fit the table again")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{path or DEFAULT} is not a table of thresholds: {first_line(error)}") from error
    return {
        mode: {step: {**row, **tables.get(mode, {}).get(step, {})} for step, row in table.items()}
        for mode, table in base.items()
    }


def weighted(weights: Weights, signals: Mapping[str, Floats]) -> Floats:
    """A signal that is absent, such as meaning for a prompt that the model cannot read, counts as 0."""
    terms = [weight * signals[name] for name, weight in weights.items() if name in signals]
    return np.asarray(np.sum(terms, axis=0) + weights.get("bias", 0), np.float64)
