"""The commands that `tilewright` has."""

from typing import Annotated

import typer

from tilewright import __version__
from tilewright.cli import fpga, output, table
from tilewright.cli.bench import bench
from tilewright.cli.hint import hint
from tilewright.cli.pc import pc
from tilewright.cli.play import play
from tilewright.cli.replay import replay
from tilewright.cli.review import review
from tilewright.cli.solve import solve
from tilewright.cli.tbp import tbp
from tilewright.cli.train import train
from tilewright.cli.versus import versus
from tilewright.core.errors import NoDisplayError

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(play)
app.command()(solve)
# A board may begin with a dash, for an empty cell.
app.command(context_settings={"ignore_unknown_options": True})(hint)
app.command(context_settings={"ignore_unknown_options": True})(pc)
app.command()(review)
app.command()(replay)
app.command()(bench)
app.command()(versus)
app.command()(tbp)
app.command()(train)
app.add_typer(table.app, name="table")
app.add_typer(fpga.app, name="fpga")


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Play 2048 and Blocks, train and compare AI players, and run Verilog on a virtual board.

    With no command this offers both games, or shows an AI game where there is no display.
    """
    if version:
        print(f"tilewright {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from tilewright.ui.chooser import choose_game

        try:
            if game := choose_game():
                play(game=game)
        except NoDisplayError:
            output.note("There is no display, so an AI plays here in the terminal.")
            solve()
