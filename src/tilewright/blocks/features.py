"""What the built-in players measure of a placement. `search/evaluation.py` does the measuring."""

# The name of each feature, and about how much it differs between two placements.
SPREADS = {
    "landing_height": 1.0,
    "eroded_cells": 1.0,
    "row_transitions": 1.0,
    "column_transitions": 1.0,
    "holes": 1.0,
    "wells": 1.0,
    "hole_depth": 2.0,
    "rows_with_holes": 0.5,
    "diversity": 1.0,
    "landing_height_squared": 10.0,
    "highest_column": 1.0,
    "heights_squared": 40.0,
    "edge_heights": 2.0,
    "bumpiness": 2.0,
    "steep_steps": 1.0,
    "deep_wells": 0.5,
    "no_place_for_o": 1.0,
    "no_place_for_s_or_z": 1.0,
    "no_place_for_j_or_l": 1.0,
    "places_for_s_or_z": 2.0,
    "columns_with_holes": 1.0,
    "highest_hole": 2.0,
    "rows_over_holes": 1.0,
    "gaps_over_holes": 4.0,
}
FEATURES = tuple(SPREADS)
PUBLISHED_COUNT = FEATURES.index("diversity") + 1
"""So many features are from the literature, and are quicker to measure than all."""
