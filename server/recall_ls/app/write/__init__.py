"""The one way to write: a change, its preview, and the commit that carries it out."""
