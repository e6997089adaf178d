"""Notices on stderr. They are plain text, whatever a path or a name in them holds."""

from rich.console import Console

console = Console(stderr=True, markup=False, emoji=False, highlight=False)


def tell(message: str) -> None:
    console.print(message, soft_wrap=True)


def warn(message: str) -> None:
    console.print(f"big2: warning: {message}", style="yellow", soft_wrap=True)
