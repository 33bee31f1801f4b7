import pytest

from tilewright.app.play.blocks.auto_repeat import AutoRepeat
from tilewright.blocks import Input


def repeating(delay_ms, rate_ms, soft_drop_ms, cut_ms=0):
    times = {"repeat_delay_ms": delay_ms, "repeat_rate_ms": rate_ms, "soft_drop_ms": soft_drop_ms}
    return AutoRepeat(times | {"repeat_cut_ms": cut_ms, "safe_lock_ms": 0})


def repeats(repeat, start_ms, end_ms):
    """Each repeat's letter and millisecond."""
    return [(due, ms) for ms in range(start_ms, end_ms) for due in repeat.due((ms + 0.5) / 1e3)]


def test_a_direction_repeats_after_the_delay_and_through_a_turn():
    repeat = repeating(167, 33, 25)
    repeat.press(1, Input.LEFT, 0)
    repeat.press(2, Input.CLOCKWISE, 0.1)
    repeat.release(2, 0.15)
    assert repeats(repeat, 0, 250) == [("L", 167), ("L", 200), ("L", 233)]
    repeat.release(1, 0.25)
    assert not repeats(repeat, 250, 600)


def test_the_later_direction_wins_until_it_is_let_go():
    repeat = repeating(100, 50, 25)
    repeat.press(1, Input.LEFT, 0)
    repeat.press(2, Input.RIGHT, 0.05)
    assert repeats(repeat, 50, 220) == [("R", 150), ("R", 200)]
    repeat.release(2, 0.22)
    assert repeats(repeat, 220, 380) == [("L", 320), ("L", 370)]


def test_slow_frames_lose_no_repeats_and_a_rate_of_0_crosses_the_field():
    for rate, count in ((10, range(6, 7)), (0, range(16, 99))):
        repeat = repeating(100, rate, 25)
        repeat.press(1, Input.LEFT, 0)
        assert len(repeat.due(0.155)) in count


@pytest.mark.parametrize(("cut", "due"), [(0, True), (50, False)])
def test_a_turn_cuts_the_repeats_for_the_delay(cut, due):
    repeat = repeating(100, 10, 10, cut)
    repeat.press(1, Input.LEFT, 0)
    repeat.due(0.2)
    repeat.note_input(Input.CLOCKWISE, 0.2)
    assert (bool(repeat.due(0.24)), bool(repeat.due(0.26))) == (due, True)
