"""The hook as a process. It translates between a host and `app.hook`, and decides nothing."""
