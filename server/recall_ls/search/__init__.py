"""Ranking text against a query. Nothing here knows of stores or files of memory."""

import os

# Both libraries read these once, as they are imported, and only this package imports them. Left to itself,
# onnxruntime reports to Microsoft and writes a device ID, even after `disable_telemetry_events()`.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
