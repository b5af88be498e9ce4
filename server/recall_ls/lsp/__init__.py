"""The language server. It translates between the protocol and `app`, and decides nothing."""
