"""What memory there is, as data for a front end to show."""
