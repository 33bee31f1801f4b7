"""A review of 2048 in words."""

import textwrap

from tilewright.render.chances import (
    HABIT_NAMES,
    HABIT_TIPS,
    about_text,
    aim_of,
    level_text,
    reasons_text,
)
from tilewright.render.text import (
    TEXT_WIDTH,
    accuracy_parts,
    board_line,
    board_text,
    other_mistakes_parts,
    table_text,
)
from tilewright.twenty48.coach import Level, Review, Verdict
from tilewright.twenty48.coach.findings import Account, Downfall
from tilewright.twenty48.coach.habits import MOST_NAMED, CostlyHabit, trend_of
from tilewright.twenty48.levels.ladder import has_levels
from tilewright.twenty48.rules import describe, flags_for

_NOTABLE_LUCK = 0.75


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(text, TEXT_WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def review_title(review: Review) -> str:
    board, score = review.transcript.last
    moves = f"{len(review.verdicts):,} move{'s' * (len(review.verdicts) != 1)}"
    figures = f"{moves}, score {score:,}, highest tile {board.max_tile}"
    return f"{describe(review.rules)}: {figures}"


def _times_text(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def _trend_text(review: Review, costly: CostlyHabit) -> str:
    if (trend := trend_of(costly, len(review.verdicts), review.earlier_games)) is None:
        return ""
    games = "game" if trend.games == 1 else f"{trend.games} games"
    rate = f"at the rate of your last {games}, it would have been {trend.expected:,.0f}"
    return f" It is {trend.direction}: {rate}."


def habit_text(review: Review, costly: CostlyHabit) -> str:
    cost = f"{_times_text(costly.times)}, {costly.share:.0%} of what your slips cost"
    name, tip = HABIT_NAMES[costly.habit], HABIT_TIPS[costly.habit]
    return f"{name}: {cost}.{_trend_text(review, costly)} {tip}"


def _habit_with_example(review: Review, place: int, costly: CostlyHabit) -> str:
    turn = costly.example
    played, reason = review.verdicts[turn].played.name.lower(), review.reasons_at(turn)[0].text
    text = (
        f"{place}. {habit_text(review, costly)} "
        f"At move {turn + 1:,} you played {played}, and {reason}. Practise it:"
    )
    flags = " ".join(["", *flags_for(review.rules)])
    command = f'tilewright play --from "{board_line(review.position_before(turn))}"{flags}'
    return f"{_filled(text, '   ')}\n   {command}"


def _habit_parts(review: Review) -> list[str]:
    habits = review.habits[:MOST_NAMED]
    texts = (_habit_with_example(review, place, each) for place, each in enumerate(habits, 1))
    title = (
        "The habit that cost you most:" if len(habits) == 1 else "The habits that cost you most:"
    )
    return ["\n".join([title, *texts])] if habits else []


def _level_text(review: Review) -> str:
    if review.is_exact:
        return "The chances are exact, for perfect play."
    if review.level is Level.BEST and not has_levels(review.rules):
        return "The chances assume that our AI plays on."
    text = f"The chances are for level {review.level}, {level_text(review.level)}."
    return text if review.is_level_chosen else f"{text} --level picks another."


def cost_text(review: Review, verdict: Verdict) -> str:
    """Says what a move of 2048 cost, in a sentence without its stop."""
    if review.is_by_chance:
        chances = review.chances[verdict.turn]
        before, after = map(about_text, (chances.top, chances.by_move[verdict.played]))
        return f"The chance of {aim_of(chances)} fell from {before} to {after}"
    share = f"{verdict.share:.0%} of what was at stake"
    return (
        f"It cost {f'{verdict.cost:,.0f} expected points, ' if review.is_in_points else ''}{share}"
    )


def _games_in_100(chance: float) -> str:
    games = round(100 * chance)
    if not 0 < games < 100:
        return "nearly every game" if games else "under 1 game in 100"
    return f"about {games} game{'s' * (games > 1)} in 100"


def account_text(review: Review, account: Account) -> str:
    first, own = account.turns[0], account.start - account.given_away
    chances = review.chances[first]
    player = "perfect play" if chances.is_exact else f"level {review.level}"
    player = "our AI" if player == "level best" else player
    text = f"From move {first + 1:,} the goal was {aim_of(chances)}. "
    text += (
        f"{player[0].upper()}{player[1:]} makes it from there in {_games_in_100(account.start)}, "
    )
    if _games_in_100(own) == _games_in_100(account.start):
        text += "and your moves were as good."
    else:
        change = "lowered" if account.given_away > 0 else "raised"
        text += f"and your moves {change} that to {_games_in_100(own)}."
    if account.end in (0, 1) and abs(account.luck) > _NOTABLE_LUCK:
        return f"{text} So the new tiles were {'kind' if account.end else 'unkind'}."
    return text


def _endgame_parts(review: Review) -> list[str]:
    rows = [
        [
            " ".join(map(str, each.tiles)),
            f"{each.turns[0] + 1:,}-{each.turns.stop:,}",
            f"{'' if each.is_exact else 'about '}{each.score:.1%}",
            str(each.mistakes),
            "" if each.is_passed else "lost" if review.downfall else "open",
        ]
        for each in review.endgames
    ]
    table = table_text([["endgame", "moves", "score", "mistakes", ""], *rows])
    return (
        [f"{table}\nA score is the share of the best chance that the moves kept."] if rows else []
    )


def _downfall_text(review: Review, fall: Downfall) -> str:
    tile, chances = review.transcript.new_tile(fall.turn), review.chances[fall.turn]
    played = review.transcript.move(fall.turn).name.lower()
    if fall.is_own_fault and chances.best is not None:
        cause = f"{played} was played, and {chances.best.name.lower()} was better"
    else:
        cause = (
            f"after {played}, a {tile.value} came in row {tile.row + 1}, column {tile.column + 1}"
        )
    text = f"The game was lost at move {fall.turn + 1:,}: {cause}."
    if review.accounts[-1].end:
        return text
    later = max((each.top for each in review.chances[fall.turn + 1 :]), default=None)
    after = f"never again more than {about_text(later)}" if later and later.value else "then none"
    before = f"the chance of {aim_of(chances)} was {about_text(chances.top)}"
    return f"{text} Before it {before}, and {after}."


def _mistake_text(review: Review, verdict: Verdict) -> str:
    played, best = verdict.played.name.lower(), verdict.best.name.lower()
    why = f"{reasons_text(review.reasons_at(verdict.turn))} {cost_text(review, verdict)}."
    return (
        f"Move {verdict.turn + 1:,}, a {verdict.grade}: {played}, where {best} was better.\n"
        f"{_filled(why.strip())}\n{board_text(review.position_before(verdict.turn))}"
    )


def review_text(review: Review, top: int) -> str:
    parts = [review_title(review), *_habit_parts(review)]
    parts += accuracy_parts(review.accuracy, (each.grade for each in review.verdicts))
    if review.accounts:
        parts.append(_filled(f"{_level_text(review)} {account_text(review, review.accounts[-1])}"))
    parts += _endgame_parts(review)
    parts += [_mistake_text(review, each) for each in review.mistakes[:top]]
    parts += other_mistakes_parts(len(review.mistakes), top)
    if fall := review.downfall:
        board = board_text(review.position_before(fall.turn))
        parts.append(f"{_filled(_downfall_text(review, fall))}\n{board}")
    return "\n\n".join([*parts, f"The last board:\n{board_text(review.transcript.last.board)}"])
