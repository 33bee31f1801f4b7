"""`tilewright train`. Each game's part of it is in a file of its own."""

from dataclasses import dataclass
from pathlib import Path

from tilewright.app.games import game_named
from tilewright.app.options import Options, option
from tilewright.blocks.training import USUAL_ALPHA, USUAL_BEAM, USUAL_GAMES, USUAL_GENERATIONS
from tilewright.cli.games import part_of
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.errors import require_number
from tilewright.core.training import USUAL_CHECKPOINT_SECONDS
from tilewright.twenty48.network.shape import NAMED, USUAL_NETWORK

NETWORK_FILE = Path("2048-weights.safetensors")
WEIGHTS_FILE, BOT_FILE = Path("blocks-weights.json"), Path("blocks-bot.safetensors")
USUAL_MINUTES = 5
_MOST_MINUTES = 1_000_000

ONLY_FOR_2048 = (
    "chance search network stages trace_decay coherence restarts corner survival tables block "
    "late_starts optimism spawn stop_at checkpoint plot"
)


@dataclass(kw_only=True)
class TrainOptions(Options):
    resume: bool = option("--resume", "Go on with the training that --out holds.", False)
    minutes: float | None = option(
        "--minutes M", f"Train for this long.  [default: {USUAL_MINUTES} for 2048]"
    )
    alpha: float | None = option(
        "--alpha RATE",
        "Learn at this rate.  "
        f"[default: 1 for 2048, 0.1 with --no-coherence, {USUAL_ALPHA} for the bot]",
    )
    pack: Path | None = option("--pack FILE", "At the end, save a small copy that only plays.")
    generations: int | None = option(
        "--generations N", f"In Blocks, train N more generations.  [default: {USUAL_GENERATIONS}]"
    )
    beam: int | None = option(
        "--beam N", f"Let the bot search N positions wide as it trains.  [default: {USUAL_BEAM}]"
    )
    stacking: bool | None = option("--stacking", "Train the bot to stack as a person would.")
    chance: bool | None = option(
        "--chance", "In 2048, learn the chance of getting through, as the default player has."
    )
    search: bool | None = option(
        "--search/--no-search", "With --chance, choose each move by a small search.  [default: off]"
    )
    network: str | None = option(
        "--network TUPLES",
        f"In 2048, train the network {', '.join(NAMED)}, or your "
        f"own tuples of the cells 0 to f, as in 0123,4567.  [default: {USUAL_NETWORK}]",
    )
    stages: str | None = option(
        "--stages TILES", "In 2048, start new weights at these tiles, as in 16384,16384+8192."
    )
    trace_decay: float | None = option(
        "--lambda DECAY", "In 2048, set the lambda of TD(lambda), from 0 to 0.9.  [default: 0.5]"
    )
    coherence: bool | None = option(
        "--coherence/--no-coherence",
        "In 2048, give each weight its own learning rate.  [default: on]",
    )
    restarts: bool | None = option(
        "--restarts/--no-restarts",
        "In 2048, play a lost game again from its middle.  [default: on]",
    )
    corner: bool | None = option(
        "--corner/--no-corner",
        "In 2048, favour moves that keep a large tile in a corner.  [default: on]",
    )
    survival: int | None = option("--survival N", "In 2048, learn to last N moves, not to score.")
    tables: bool | None = option(
        "--tables/--no-tables",
        "In 2048, play endgames by the tables that come with Tilewright.  "
        "[default: on with --chance, and else off]",
    )
    block: bool | None = option(
        "--block/--no-block",
        "With --survival, keep the large tiles in a 2x3 corner.  [default: off]",
    )
    late_starts: int | None = option(
        "--late-starts N", "In 2048, practise N random endgames after each game.  [default: 0]"
    )
    optimism: int | None = option(
        "--optimism POINTS", "In 2048, start every board at this value.  [default: 0]"
    )
    checkpoint: float | None = option(
        "--checkpoint SECONDS", f"In 2048, save this often.  [default: {USUAL_CHECKPOINT_SECONDS}]"
    )
    stop_at: int | None = option(
        "--stop-at TILE", "In 2048, store this winning tile with the rules. Training plays past it."
    )
    plot: Path | None = option("--plot FILE", "In 2048, draw the learning curve: PNG, SVG or PDF.")


@takes(
    f"game seed jobs as_json resume minutes alpha pack generations beam stacking {ONLY_FOR_2048}",
    out=option(
        "--out FILE",
        f"Save the player here as it learns.  [default: {NETWORK_FILE}, {WEIGHTS_FILE}, "
        f"or {BOT_FILE} for the bot]",
    ),
    rules=option(
        "--rules NAME", "Choose classic or lab for 2048, or versus or tetrio for the bot."
    ),
    size=option(
        "--size WxH",
        "Train for Blocks on this field, or with --chance on 4x3.  [default: 10x10, or 4x4]",
    ),
    games=option(
        "--games N",
        "In 2048, train for N more games. In Blocks, try each candidate for the weights on about "
        f"N games.  [default: {USUAL_GAMES} for Blocks]",
    ),
)
def train(options: TrainOptions) -> None:
    """Train an AI player of your own.

    For 2048 it trains an n-tuple network. For Blocks it trains the weights of a simple player,
    or with --rules versus the bot's network.
    """
    game = game_named(options.game)
    if options.minutes is not None:
        require_number("minutes", options.minutes, 0, _MOST_MINUTES)
    with abandoned_on_interrupt():
        trainer = part_of(game, "trainer")
    trainer(options)
