"""The assistants whose memory we read. Each file here that defines `HOST` describes one."""
