"""One module for each group of messages, each with `register(server, session)`."""
