"""`tilewright solve`."""

from contextlib import nullcontext

from tilewright.app.games import game_named
from tilewright.app.games.options import PlayerOptions, RuleOptions
from tilewright.cli import options, output
from tilewright.cli.watch import watch
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.core.outputs import check_outputs, sole_writer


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
    mode: options.ModeName = None,
    lines: options.Lines = None,
    opponent: options.OpponentText = None,
    opponent_pps: options.OpponentPace = None,
    pps: options.Pace = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    out: options.RecordPath = None,
    as_json: options.AsJson = False,
) -> None:
    """Watch an AI play one game in the terminal."""
    game = game_named(game_name)
    game_rules = game.rules(
        RuleOptions(rules, size, spawn, stop_at, level, mode, lines, opponent, opponent_pps)
    )
    ai = PlayerOptions(player, weights, limit_in_ms(depth, nodes, time_ms), require_jobs(jobs))
    cap = game.move_cap(max_moves, game_rules)
    with output.results() as stream:
        game.check_weights(weights, [player], game_rules)
        check_outputs(out, inputs=[weights, *game.parse_player(player).input_files])
        with nullcontext() if out is None else sole_writer(out):
            ai_game = game.ai_game(game_rules, seed, ai, game.pace(pps, game_rules))
            watch(stream, ai_game, limit=ai.limit, cap=cap, out=out, as_json=as_json)
