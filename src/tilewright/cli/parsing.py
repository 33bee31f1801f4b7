"""Shows Typer the options of `app.options`, so that a command need only name those it takes."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any

import typer

from tilewright.cli import output

Command = Callable[..., None]


def _parameter(name: str, declared: Field[Any]) -> inspect.Parameter:
    usage, default = declared.metadata["usage"].split(), declared.default
    metavar = None if usage[-1].startswith("--") else usage.pop()
    if usage:
        info = typer.Option(default, *usage, metavar=metavar, help=declared.metadata["help"])
    else:
        # Typer would list it with its Python type, so the command's own text describes it.
        info = typer.Argument(default, metavar=metavar, hidden=True)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=info)


def takes(names: str = "", **reworded: Field[Any]) -> Callable[[Command], Command]:
    """Makes a command of a function, whose parameter `options` gets the options of those `names`.

    The `reworded` ones go there too, but have another help or default in this command.
    Any other parameter is an option of this command alone, with `option(...)` as its default.
    """

    def decorate(function: Command) -> Command:
        types = inspect.get_annotations(function)
        own = {name: each.default for name, each in inspect.signature(function).parameters.items()}
        shared = dict(reworded)
        if options_class := types.get("options"):
            del own["options"]
            known = {each.name: each for each in fields(options_class)}
            shared |= {name: known[name] for name in names.split() if name not in reworded}
            types |= {name: known[name].type for name in shared}
        declared = own | shared

        def command(**given: Any) -> None:
            values = {name: each.default for name, each in declared.items()} | given
            if options_class:
                values["options"] = options_class(**{name: values.pop(name) for name in shared})
            with output.results_only():
                function(**values)

        functools.update_wrapper(command, function)
        parameters = [_parameter(name, each) for name, each in declared.items()]
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {name: types[name] for name in declared}
        arguments = [
            each.metadata["help"] for each in declared.values() if each.metadata["usage"][0] != "-"
        ]
        command.__doc__ = "\n\n".join([inspect.cleandoc(function.__doc__ or ""), *arguments])
        return command

    return decorate
