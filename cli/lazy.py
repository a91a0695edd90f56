"""Command groups that import only the command being run, so that start-up stays quick."""

from importlib import import_module
from typing import Any

from typer.core import TyperGroup
from typer.main import get_command


def lazy_group(modules: dict[str, str]) -> type[TyperGroup]:
    """A group whose commands are the `app` of each named module of this package."""

    class LazyGroup(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return list(modules)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name not in modules:
                return None
            command = get_command(import_module(f"{__package__}.{modules[cmd_name]}").app)
            command.name = cmd_name
            return command

    return LazyGroup
