"""The bot that attacks: a beam search, and a small network that values the fields at its end."""

import enum


class Aim(enum.StrEnum):
    ATTACK = "attack"
    SCORE = "score"
    SPEED = "speed"
    SURVIVAL = "survival"


WIDTH, HEIGHT = 10, 20
"""Of the only field that it knows."""
