"""The planners. Each turns a snapshot and a request into a `Plan`."""
