"""A US keyboard in PS/2's scan code set 2. Keys have the names that SDL gives them."""

_BREAK = 0xF0
_ROWS = {
    "`1234567890-=": "0E 16 1E 26 25 2E 36 3D 3E 46 45 4E 55",
    "qwertyuiop[]\\": "15 1D 24 2D 2C 35 3C 43 44 4D 54 5B 5D",
    "asdfghjkl;'": "1C 1B 23 2B 34 33 3B 42 4B 4C 52",
    "zxcvbnm,./": "1A 22 21 2A 32 31 3A 41 49 4A",
    tuple(f"f{number}" for number in range(1, 13)): "05 06 04 0C 03 0B 83 0A 01 09 78 07",
    tuple(f"[{key}]" for key in "0123456789"): "70 69 72 7A 6B 73 74 6C 75 7D",
    ("[.]", "[+]", "[-]", "[*]", "[/]"): "71 79 7B 7C E04A",
    ("escape", "backspace", "tab", "return", "space", "enter"): "76 66 0D 5A 29 E05A",
    ("caps lock", "numlock", "scroll lock", "left shift", "right shift"): "58 77 7E 12 59",
    ("left ctrl", "right ctrl", "left alt", "right alt"): "14 E014 11 E011",
    ("up", "right", "down", "left"): "E075 E074 E072 E06B",
    ("insert", "delete", "home", "end", "page up", "page down"): "E070 E071 E06C E069 E07D E07A",
}
MAKE_CODES = {
    key: bytes.fromhex(code)
    for keys, codes in _ROWS.items()
    for key, code in zip(keys, codes.split(), strict=True)
}
_SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
_NAMED = {" ": "space", "\n": "return", "\r": "return", "\t": "tab", "\b": "backspace"}


def break_code(key: str) -> bytes:
    code = MAKE_CODES[key]
    return code[:-1] + bytes([_BREAK]) + code[-1:]


def keys_for(character: str) -> tuple[str, ...]:
    """Those to hold together. There are none if the keyboard cannot write it."""
    key = _NAMED.get(character) or _SHIFTED.get(character) or character.lower()
    if key not in MAKE_CODES:
        return ()
    return ("left shift", key) if character in _SHIFTED or character.isupper() else (key,)
