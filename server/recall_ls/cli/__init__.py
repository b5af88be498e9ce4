"""The command line. It translates between a terminal and `app`, and decides nothing."""
