"""The pictures of the formations that have names. Of two names for one, the first is shown."""

_OURS = {
    "block": "LLL./LLL./..../....",
    "snake": "LLLL/..LL/..../....",
    "block-joined": "LLL./LLLG/..G./....",
    "snake-joined": "LLLL/.GLL/..G./....",
    "block5": "LLL./LLG./..../....+LLL./.LL./..../....+LLL./..LL/..../....",
    "block5-joined": "LLL./LLG./.G../....",
    "block5-to-block": "LLL./LLG./..../....",
    "block-to-block7": "LLLG/LLLG/GGG./....",
    "snake5": "LLLL/..GL/..../....+LLLL/..L./..../....+LLLL/.L../..../....+LLLL/L.../..../....",
    "block7": "LLLL/LLL.+LLL./LLLL+LLL./LLL./L...+LLL./LLL./.L..+LLL./LLL./..L.",
}

# These mean what they do in game-difficulty/2048EndgameTablebase. Digits count the free cells of
# each row from the bottom, and an `f` or a `t` lets some large tiles move.
_EXPERTS = {
    "L3": _OURS["block"],
    "L3f": (
        "LLL./LLL.+.LL./LLL./L...+.LL./.LL./L.../L...+.LL./LLL./.L..+.LL./LLL./..L."
        "+.LL./.LL./LL..+.LL./.LL./.LL.+LL../LLL./..L.+LL../LLL./.L..+..L./LLL./LL.."
        "+.LL./.LL./.L../L...+..../LLL./LLL.+..L./LLL./.LL.+L.L./LLL./.L.."
    ),
    "L1": "LLL./LLL./LLG.",
    "LL": "LLG./LLG./GG..",
    "t": "LLGL/LLGL/GG..+LLG./LLGL/GG.L+LLG./LLG./GG.L/...L",
    "44": "LLLL/LLLL/GGGG",
    "442": "LLLL/LLG.",
    "442t": (
        "LLLL/LLGG/.GG.+LLL./LLGL/.GG.+LL.L/LLLG/.GG.+LL../LLLL/.GG.+.LLL/LLGG/LGG."
        "+.LL./LLGL/LGG.+LLL./LLGG/.GGL+LL../LLLG/.GGL+.LL./LLGG/LGGL+.L../LLLG/LGGL"
    ),
    "444": "LLLL/.GG.",
    "4421": _OURS["block5-to-block"],
    "4431": "LLL./LG..",
    "4432": "LL../LG..",
    "4432f": "LLF./LG..",
    "4441": "LLLG/GG..",
    "4442": "LLG./GG..",
    "4442f": "LLGG/GGF.",
    "4442ff": "LLGF/GGGF/GG..",
    "free8": "FFFF/FFFF",
    "free9": "FFFF/FFF.",
    "free10": "FFFF/FF..",
    "free11": "FFFF/F...",
    "free12": "FFFF",
}

NAMED = _OURS | _EXPERTS
