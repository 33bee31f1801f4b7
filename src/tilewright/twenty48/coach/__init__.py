"""Each move's chance of a goal tile: from a table where one knows, and else estimated."""
