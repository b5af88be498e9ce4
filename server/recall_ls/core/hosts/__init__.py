"""The assistants whose memory we read. Each file here but `host.py` and `registry.py` describes one as `HOST`."""
