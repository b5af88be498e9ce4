"""Text in, values out. Nothing here touches a disk, a clock, randomness or a protocol."""
