"""Writes the commands and their options into reference/commands.md, from their `--help`."""

import re
from pathlib import Path

import typer

from tilewright.cli.commands import app

PAGE = Path(__file__).parent / "reference" / "commands.md"
MARK = "<!-- `make docs` writes the rest of this page from the code. -->\n"


def commands_of(group, prefix=""):
    """Yields each command with its whole name, such as `table build`."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def as_markdown(text):
    return re.sub(r"([|*<])", r"\\\1", " ".join(text.split()))


def row_of(parameter, context):
    name, text = parameter.get_help_record(context)
    meaning, default = re.fullmatch(r"(.*?)\s*(?:\[(default.*|required)\])?", text).groups("")
    default = default.removeprefix("default").lstrip(": ")
    return f"| `{name}` | {as_markdown(meaning)} | {as_markdown(default)} |"


def section_of(name, command):
    context = typer.Context(command)
    rows = [row_of(parameter, context) for parameter in command.params if not parameter.hidden]
    table = ["\n".join(["| option | meaning | default |", "|---|---|---|", *rows])] if rows else []
    return "\n\n".join([f"## {name}", *map(as_markdown, command.help.split("\n\n")), *table])


def whole_page():
    commands = dict(commands_of(typer.main.get_command(app)))
    index = ["| command | what it does |", "|---|---|"]
    for name, command in commands.items():
        summary = as_markdown(command.help.split("\n\n")[0])
        index.append(f"| [`{name}`](#{name.replace(' ', '-')}) | {summary} |")
    introduction = PAGE.read_text("utf-8").partition(MARK)[0]
    parts = ["## All commands", "\n".join(index), *map(section_of, commands, commands.values())]
    return introduction + MARK + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(whole_page(), "utf-8", newline="\n")
