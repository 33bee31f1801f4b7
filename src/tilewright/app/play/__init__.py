"""Playing, practising and reviewing either game, for any front end to show."""
