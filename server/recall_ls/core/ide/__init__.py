"""What an editor shows: hover, symbols, navigation and completion."""
