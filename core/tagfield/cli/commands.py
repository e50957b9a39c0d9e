"""Every command, and where its code is. That is imported only when the command is run."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

import click


class Command(NamedTuple):
    code: str
    """`module:name` in this package: a command, or a group of them."""
    summary: str
    """Its line in the list of commands. Its own help is the function's docstring."""


COMMANDS = {
    "annotate": Command("annotate:annotate", "Index, import, train and write suggestions."),
    "index": Command("index:index", "Find pictures and compute their features."),
    "folders": Command("folders:app", "Keep several folders or drives in one project."),
    "relink": Command("relink:relink", "Say whether replaced files are the pictures they were."),
    "import": Command("transfer:import_keywords", "Bring in keywords from a file or the pictures."),
    "export": Command("transfer:export", "Write the keywords to a file, sidecars or pictures."),
    "tag": Command("tag:tag", "Record decisions about a picture."),
    "info": Command("facts:info", "Show when, where and with what a picture was taken."),
    "date": Command("facts:date", "Set or shift pictures' dates."),
    "point": Command("where:point", "Confirm a keyword, and say where in the picture it is."),
    "undo": Command("tag:undo", "Undo the last step."),
    "redo": Command("tag:redo", "Take again the step that was last undone."),
    "history": Command("colleagues:history", "List who did or decided what, and when."),
    "author": Command("colleagues:author", "Show or set the name that your decisions carry."),
    "disagreements": Command("colleagues:disagreements", "List or settle answers that differ."),
    "train": Command("train:train", "Retrain the keywords whose examples have changed."),
    "settings": Command("train:settings", "Show or change the model and its parameters."),
    "model": Command("model:app", "Export the trained model, apply one, or start from one."),
    "features": Command("features:app", "Bring features of your own, or write the project's."),
    "suggest": Command("suggest:suggest", "Suggest keywords for each picture."),
    "explain": Command("suggest:explain", "Show the parts of a keyword's score on a picture."),
    "locate": Command("where:locate", "Say where in a picture a keyword was seen."),
    "queue": Command("review:queue", "List the pictures that would teach the model most."),
    "suspects": Command("review:suspects", "List keywords that are probably wrong or missing."),
    "checked": Command("review:checked", "Remember that a suspect is right as it stands."),
    "accept": Command("review:accept", "Accept all suggestions above a probability."),
    "hold-out": Command("review:hold_out", "Keep pictures out of training."),
    "split": Command("split:split", "Make train, validation and test."),
    "search": Command("search:search", "List the pictures that match a query."),
    "occasions": Command("occasions:occasions", "List outings and shoots."),
    "similar": Command("search:similar", "List the pictures that look most like one."),
    "duplicates": Command("search:duplicates", "List the pictures that look all but the same."),
    "status": Command("status:status", "Say where a project stands."),
    "backups": Command("backups:backups", "List, make and restore backups of the decisions."),
    "evaluate": Command("evaluate:evaluate", "Cross-validate a model on the labelled pictures."),
    "graph": Command("graph:graph", "List the concept graph's edges, or write it as GraphML."),
    "keywords": Command("keywords:app", "Tend the vocabulary."),
    "menu": Command("menu:menu", "Add Tagfield to the desktop's menu, or take it out."),
    "benchmark": Command("benchmark:app", "Reproduce published experiments."),
}


class Listed(click.Group):
    """Its help lists the commands in the order in which they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class LateCommands(Listed):
    """Lists stand-ins for `COMMANDS`, and loads the one that is named."""

    def __init__(self, **options: Any) -> None:
        listed = [click.Command(name, short_help=each.summary) for name, each in COMMANDS.items()]
        super().__init__(commands=listed, **options)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, _, arguments = super().resolve_command(ctx, args)
        return name, name and resolve_name(f"{__package__}.{COMMANDS[name].code}"), arguments
