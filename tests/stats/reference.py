import json

from tests.shared import SHARED

REFERENCE = json.loads((SHARED / "stats" / "reference_values.json").read_bytes())
