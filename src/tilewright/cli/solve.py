"""`tilewright solve`."""

from tilewright import blocks
from tilewright.blocks.autoplay import new_game
from tilewright.cli import options, output
from tilewright.cli.shows import BlocksShow, Show, Twenty48Show
from tilewright.cli.watch import watch
from tilewright.core.files import check_writable
from tilewright.core.limit import limit_in_ms
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player


def solve(
    game_name: options.GameName = "2048",
    player: options.PlayerText = "auto",
    weights: options.WeightsPath = None,
    seed: options.Seed = None,
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    out: options.RecordPath = None,
    as_json: options.AsJson = False,
) -> None:
    """Watch an AI play one game in the terminal."""
    name = options.game_from(game_name)
    game_rules = options.RuleOptions(rules, size, spawn, stop_at, level).for_game(name)
    limit = limit_in_ms(depth, nodes, time_ms)
    cap, cores = options.max_moves_from(max_moves, game_rules), options.jobs_from(jobs)
    options.check_weights(weights, [player], game_rules)
    if out is not None:
        check_writable(out)
    with output.results() as stream:
        if name == "blocks":
            stack = new_game(game_rules, seed)
            show: Show = BlocksShow(stack, player, blocks.make_player(player, seed=stack.seed))
        else:
            game = Game(game_rules, seed)
            chooser = make_player(player, seed=game.seed, jobs=cores, weights=weights)
            show = Twenty48Show(game, player, chooser)
        watch(stream, show, limit=limit, cap=cap, out=out, as_json=as_json)
