"""Topic folders: one Markdown file per topic, as Claude Code and Clacky keep them."""
