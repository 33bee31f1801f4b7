"""Models of people who play classic 4x4, from a beginner up, and the chances that each has."""
