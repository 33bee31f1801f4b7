"""A replay's options, and the rules that they make. Defaults are those of a file that lacks one."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from tilewright.blocks.field import MAX_HEIGHT, MAX_WIDTH, MIN_SIDE
from tilewright.blocks.rules import Chains, Rules, Spins, Turning
from tilewright.core.errors import InputError, one_of, quoted

INSTANT_DROP = 41
Amount = Annotated[float, Meta(ge=0, le=10**6)]
Count = Annotated[int, Meta(ge=0, le=10**6)]

# The values that we model, of the settings that have others too.
_MODELLED: dict[str, tuple[object, ...]] = {
    "bagtype": ("7-bag", "7bag"),
    "spinbonuses": ("T-spins", "all-mini+"),
    "kickset": ("SRS+", "SRS"),
    "combotable": ("multiplier",),
    "garbageblocking": ("combo blocking",),
    "garbagetargetbonus": ("none",),
    "garbageentry": ("instant",),
    "garbageholesize": (1,),
    "roundmode": ("down",),
    "survivalmode": ("none",),
    "boardwidth": tuple(range(MIN_SIDE, MAX_WIDTH + 1, 2)),
    "boardheight": tuple(range(MIN_SIDE, MAX_HEIGHT + 1)),
    "map": ("", None),
    **dict.fromkeys(("are", "lineclear_are", "stock", "garbageabsolutecap"), (0,)),
    **dict.fromkeys(("garbagecapincrease", "garbagephase", "messiness_timeout"), (0,)),
    **dict.fromkeys(("usebombs", "infinitemovement", "infinite_movement"), (False,)),
    **dict.fromkeys(("infinite_hold", "can_undo", "zenith", "masterlevels"), (False,)),
    **dict.fromkeys(("messiness_nosame", "messiness_center", "room_handling"), (False,)),
}
_HARMLESS = re.compile(
    r"(slot|display|mission|countdown|objective|room_handling|survival|pro|full|bgm|x)(_?\w+)?|"
    r"\w*(skin|bgm|countdown|latency\w*)|version|seed_random|anchorseed|prestart|zoominto|song|"
    r"hasgarbage|forfeit_time|manual_allowed|noextrawidth|gameid|username|physical|on[a-z]+|"
    r"can_retry|stride|topoutisclear|absolute_lines|boardbuffer|garbagecapmax|allclear_b2b_\w+"
)


class Handling(Struct):
    """In frames, but for `sdf`, which multiplies gravity."""

    arr: Amount = 2
    das: Amount = 10
    dcd: Amount = 0
    sdf: Amount = 6
    safelock: bool = True
    cancel: bool = False
    may20g: bool = True
    irs: Literal["off", "tap", "hold"] = "tap"
    ihs: Literal["off", "tap", "hold"] = "tap"


class Settings(Struct):
    seed: int
    handling: Handling = field(default_factory=Handling)
    version: int = 0
    boardwidth: int = 10
    boardheight: int = 20
    nextcount: Count = 5
    no_szo: bool = False
    kickset: str = "SRS+"
    spinbonuses: str = "T-spins"
    allow180: bool = False
    allow_harddrop: bool = True
    display_hold: bool = True
    nolockout: bool = False
    clutch: bool = True
    locktime: Count = 30
    lockresets: Count = 15
    g: Amount = 0.02
    gincrease: Amount = 0
    gmargin: Amount = 0
    levels: bool = False
    startinglevel: Count = 1
    levelspeed: Amount = 1
    levelstatic: bool = False
    levelstaticspeed: Amount = 10
    gbase: Amount = 0.8
    gspeed: Amount = 0.007
    b2bchaining: bool = False
    b2bcharging: bool = False
    b2bcharge_at: Count = 4
    b2bcharge_base: Count = 3
    allclears: bool = True
    allclear_garbage: Count = 10
    allclear_b2b: Count = 0
    openerphase: Count = 0
    garbagespecialbonus: bool = False
    garbagemultiplier: Amount = 1
    garbageincrease: Amount = 0
    garbagemargin: Amount = 0
    garbagespeed: Count = 20
    garbagecap: Count = 8
    passthrough: str | bool = "zero"
    messiness_change: Amount = 1
    messiness_inner: Amount = 0

    @property
    def rules(self) -> Rules:
        has_all_spins = self.spinbonuses == Spins.ALL_MINI
        return Rules.named(
            "tetrio" if has_all_spins else "tetrio-s1",
            width=self.boardwidth,
            height=self.boardheight,
            previews=min(self.nextcount, Rules().previews),
            turning=Turning.SRS_PLUS if self.kickset == "SRS+" else Turning.KICKS,
            can_hold=self.display_hold,
            locks_out=not self.nolockout,
            lock_ticks=self.locktime,
            lock_resets=self.lockresets,
            chains=Chains.GROWING if self.b2bchaining and not self.b2bcharging else Chains.FLAT,
            surge_from=self.b2bcharge_at * self.b2bcharging,
            surge_base=self.b2bcharge_base,
            perfect_clear_attack=self.allclear_garbage * self.allclears,
            perfect_clear_chain=self.allclear_b2b * self.allclears,
            opener_pieces=self.openerphase,
            digging_attack=int(self.garbagespecialbonus),
            most_rising=self.garbagecap,
            garbage_ticks=self.garbagespeed,
        )


def refuse_unmodelled(options: Mapping[str, Any]) -> None:
    for name, values in _MODELLED.items():
        if options.get(name, values[0]) not in values:
            ours = f"{values[0]} to {values[-1]}" if name.startswith("board") else ""
            ours += ", if even" * (name == "boardwidth")
            raise InputError(
                f"its setting {name} is {quoted(options[name])}, and we model only "
                f"{ours or one_of(map(quoted, values))}"
            )


def unknown_among(options: Mapping[str, Any]) -> list[str]:
    known = {*_MODELLED, *Settings.__struct_fields__}
    return [name for name in options if name not in known and not _HARMLESS.fullmatch(name)]
