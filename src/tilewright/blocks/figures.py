"""The figures by which players compare their games."""

from tilewright.blocks.game import Game
from tilewright.blocks.rules import Rules, has_all_spins
from tilewright.blocks.scoring import KINDS_OF_ALL_SPIN, KINDS_OF_CLEAR
from tilewright.blocks.stack import PERFECT_CLEAR


def clears_under(rules: Rules) -> tuple[str, ...]:
    return (*KINDS_OF_CLEAR.values(), *KINDS_OF_ALL_SPIN * has_all_spins(rules), PERFECT_CLEAR)


def clock_text(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def clear_name(kind: str) -> str:
    return kind.replace("t_spin", "T-spin").replace("_", " ")


def figures_of(game: Game) -> dict[str, float | None]:
    """Gives a game's time and rates. Each is None in practice, or with nothing to divide by."""
    seconds = None if game.is_practice else game.ticks / game.rules.ticks_a_second
    return {
        "time": seconds,
        "pieces_per_second": game.pieces / seconds if seconds else None,
        "attack_per_minute": 60 * game.attack / seconds if seconds else None,
        "keys_per_piece": game.locked_keys / game.pieces if game.pieces else None,
    }


def figure_texts(game: Game) -> dict[str, str]:
    """Gives the figures as text, by label. A tilde marks keys inferred from the inputs."""
    seconds, pace, attack, keys = figures_of(game).values()
    about = "~" if game.keystrokes.is_inferred else ""
    return {
        "time": "-" if seconds is None else clock_text(seconds),
        "pieces a second": "-" if pace is None else f"{pace:.2f}",
        "attack a minute": "-" if attack is None else f"{attack:.1f}",
        "keys a piece": "-" if keys is None else f"{about}{keys:.2f}",
        "finesse faults": f"{about if game.faults else ''}{game.faults:,}",
    }


def clear_counts(game: Game) -> dict[str, int]:
    """Counts each kind of clear that the game has had, by name."""
    kinds = clears_under(game.rules)
    return {clear_name(kind): game.clears[kind] for kind in kinds if game.clears[kind]}
