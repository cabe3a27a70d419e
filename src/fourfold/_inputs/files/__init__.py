"""Files: separated text, Parquet, JSON and workbooks."""

from fourfold._inputs.files.engine import PROGRESS
from fourfold._inputs.files.opening import open_table, read_file
from fourfold._inputs.files.source import Source

__all__ = ["PROGRESS", "Source", "open_table", "read_file"]
