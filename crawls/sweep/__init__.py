"""Layout faults that show at some widths. A page is its own control: see `ranges.py`."""
