"""Makes a checkout importable as `fitscope`, the name that it has once it is installed."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent)]
