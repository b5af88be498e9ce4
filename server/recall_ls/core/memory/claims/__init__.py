"""What memory says of its project that the project can show to be out of date."""
