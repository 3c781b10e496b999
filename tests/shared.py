from pathlib import Path

# Public data sets that lie beside the checkout. None of their content is in this project.
SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
