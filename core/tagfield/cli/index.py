"""`index`."""

from pathlib import Path

import click

from tagfield import indexing
from tagfield.cli.console import emit, progress_bar, warn
from tagfield.cli.options import PATH, on_project
from tagfield.project import Project

features_option = click.option(
    "--features",
    metavar="classic|dinov2|siglip2|own",
    help="The kind of features. The project remembers it; at first it is dinov2.",
)
weights_option = click.option(
    "--weights",
    type=PATH,
    metavar="DIR",
    help="Take the backbone's weights from here, not from the hub.",
)


@click.command()
@on_project
@features_option
@weights_option
@click.option(
    "--stack/--no-stack", default=None, help="Show files that differ only in extension as one."
)
@click.option("--scheduler", metavar="ADDRESS", help="Compute features on this Dask cluster.")
def index(
    folder: Path,
    features: str | None,
    weights: Path | None,
    stack: bool | None,
    scheduler: str | None,
    directory: Path | None,
    as_json: bool,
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
