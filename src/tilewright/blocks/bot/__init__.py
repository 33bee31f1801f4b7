"""The bot that attacks: a beam search, and a small network that values the fields at its end."""

import enum


class Aim(enum.StrEnum):
    ATTACK = "attack"
    SCORE = "score"
    SPEED = "speed"
    SURVIVAL = "survival"
    STACKING = "stacking"


OUTPUTS = 4
"""A network has one for each aim but stacking, which takes the first of a network of its own."""


WIDTH, HEIGHT = 10, 20
"""The size of the only field that the bot knows."""
DISCOUNT = 0.96
"""What a reward keeps of its worth for each piece by which it comes later."""
POINTS_A_LINE = 200
"""When the bot plays for score, so many points are worth as much as a line of attack."""
