"""`tilewright versus`."""

from pathlib import Path

from tilewright.app.options import PLAYERS_OF_BLOCKS, SEARCH, USUAL_GAMES, Options, option
from tilewright.cli.bench import FIRST_SEED, JOURNAL, play_series
from tilewright.cli.parsing import takes


@takes(
    f"level {SEARCH} cluster as_json",
    players=option("--player NAME", f"Name two AIs, or one to meet auto. {PLAYERS_OF_BLOCKS}"),
    games=option("--games N", "Play this many matches.", USUAL_GAMES),
    seed=FIRST_SEED,
    rules=option("--rules NAME", "Play by the rules versus, modern or lab.", "versus"),
    size=option("--size WxH", "Play on fields of this size, from 4x4 to 16x24."),
    max_moves=option("--max-pieces --max-moves N", "Call a draw after N pieces.  [default: 1000]"),
    out=JOURNAL,
)
def versus(
    options: Options,
    records: Path | None = option("--records FOLDER", "Save each match's record in this folder."),
) -> None:
    """Let two AIs of Blocks send garbage to each other."""
    from tilewright.app.series import Versus

    play_series(Versus(options, records))
