"""`point` and `locate`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tagfield.cli.console import print_result
from tagfield.cli.options import image_argument, on_project
from tagfield.cli.suggest import prepare_model
from tagfield.editing import pointing
from tagfield.errors import TagfieldError
from tagfield.learning import locating
from tagfield.project import Project
from tagfield.regions import Spot


@click.command()
@on_project
@image_argument
@click.argument("keyword")
@click.argument(
    "where",
    type=float,
    nargs=-1,
    metavar="X Y [X Y]",
    help="A point, or two corners, each from 0 to 1.",
)
@click.option("--forget", is_flag=True, help="Forget where it is.")
def point(
    folder: Path,
    image: str,
    keyword: str,
    where: Sequence[float],
    forget: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Confirm a keyword, and say where in the picture it is. 0 0 is the top left."""
    if forget and where:
        raise TagfieldError("Give either a place or --forget.")
    spot = None if forget else Spot.checked(*where)
    with Project(folder, directory) as project:
        picture = project.picture(image)
        if spot:
            site = pointing.point(project, picture.id, keyword, spot)
        else:
            pointing.forget_spot(project, picture.id, site := project.vocabulary.require(keyword))
        name = project.vocabulary.path(site)
    text = f"{picture.path}: {name} is {f'at {_numbers(*spot)}' if spot else 'not pointed at'}"
    print_result({"image": picture.path, "keyword": name, "spot": spot}, text, as_json)


@click.command()
@on_project
@image_argument
@click.argument("keyword")
def locate(folder: Path, image: str, keyword: str, directory: Path | None, as_json: bool) -> None:
    """Say where in a picture a keyword was seen. The JSON has the whole map."""
    with Project(folder, directory) as project:
        picture, site = project.picture(image), project.vocabulary.require(keyword)
        prepare_model(project)
        (found,) = locating.locate(project, [picture.id], site)
        name, spot = project.vocabulary.path(site), project.catalog.spot(picture.id, site)
    record = {
        "image": picture.path,
        "keyword": name,
        "goes_by": found.basis.value,
        "lit": found.is_lit,
        "peak": found.peak,
        "spot": spot,
        "map": found.map.astype(float).round(3).tolist(),
    }
    print_result(record, f"{found.caption(name)} The peak is at {_numbers(*found.peak)}.", as_json)


def _numbers(*fractions: float) -> str:
    return " ".join(f"{each:.2f}" for each in fractions)
