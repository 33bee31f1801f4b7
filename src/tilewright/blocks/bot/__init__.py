"""The bot that attacks: a beam search, and a small network that values the fields at its end."""

import enum


class Aim(enum.StrEnum):
    ATTACK = "attack"
    SCORE = "score"
    SPEED = "speed"
    SURVIVAL = "survival"


WIDTH, HEIGHT = 10, 20
"""Of the only field that it knows."""
POINTS_A_LINE = 200
"""Its values are in lines of attack. When it plays for score, one stands for so many points."""
