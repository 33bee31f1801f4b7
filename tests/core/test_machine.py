import psutil
import pytest

from tilewright.core import machine


def test_a_containers_limit_counts_less_what_is_in_use(tmp_path, monkeypatch):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "limit").write_text(f"{psutil.Process().memory_info().rss + 20_000_000}\n")
    paths = [tmp_path / name for name in ("missing", "none", "limit")]
    monkeypatch.setattr(machine, "_GROUP_LIMITS", paths)
    assert machine.available_memory() == pytest.approx(20_000_000, abs=5_000_000)
