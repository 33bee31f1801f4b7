"""Which steps of a game a GIF shows."""

import pytest

from tilewright.render.gif import write_gif


class CountingReel:
    """A game whose only figure is its step."""

    unit, is_animated = "piece", False

    def __init__(self):
        self.drawn = set()

    def figures(self, step):
        return {"step": step}

    def draw(self, canvas, area, step, progress):
        self.drawn.add(step)


@pytest.mark.parametrize(
    ("first", "last", "steps"), [(7, 10, [7, 8, 9, 10]), (7, 47, [7, 17, 27, 37, 47])]
)
def test_it_shows_the_steps_that_were_asked_for_or_an_even_sample(
    tmp_path, monkeypatch, first, last, steps
):
    monkeypatch.setattr("tilewright.render.gif.MOST_FRAMES", 5)
    write_gif(tmp_path / "a.gif", reel := CountingReel(), first, last)
    assert sorted(reel.drawn) == steps
