"""`index`."""

from pathlib import Path
from typing import Annotated

import typer

from tagfield import indexing
from tagfield.cli.console import emit, progress_bar, warn
from tagfield.cli.options import Folder, Json, ProjectDirectory
from tagfield.project import Project

Features = Annotated[
    str | None,
    typer.Option(
        metavar="classic|dinov2|siglip2|own",
        help="The kind of features. The project remembers it; at first it is dinov2.",
    ),
]
WeightsFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Take the backbone's weights from here, not from the hub."),
]


def index(
    folder: Folder,
    features: Features = None,
    weights: WeightsFolder = None,
    stack: Annotated[
        bool | None,
        typer.Option("--stack/--no-stack", help="Show files that differ only in extension as one."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Compute features on this Dask cluster.")
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Find new, changed and moved pictures, and compute their features."""
    with Project(folder, directory) as project, progress_bar() as progress:
        report = indexing.index(
            project, features, progress, weights=weights, stack=stack, scheduler=scheduler
        )
    warn_of_problems(report)
    if as_json:
        emit(
            {
                "pictures": report.pictures,
                **report.changes.counts(),
                "described": report.described,
                "regions_added": report.regions_added,
                "without_features": report.without_features,
                "features": report.features,
                "device": report.device,
                "unreadable": [
                    {"image": name, "cause": cause} for name, cause in report.problems.items()
                ],
                "offline": list(report.changes.offline),
                "outside_edits": report.outside_edits,
                "in_doubt": [question.picture.path for question in report.questions],
            }
        )
    else:
        print(report.summary())


def warn_of_problems(report: indexing.IndexReport) -> None:
    for name, cause in report.problems.items():
        warn(f"Cannot read {name}: {cause}")
    if report.outside_edits:
        warn("Another program has changed keywords. See: tagfield-cli disagreements FOLDER")
    for picture, former in report.questions:
        warn(
            f"Is {picture.path} an edit of the picture that had its name? The keywords wait with "
            f"{former.path}. Answer with: tagfield-cli relink FOLDER IMAGE --same or --different"
        )
