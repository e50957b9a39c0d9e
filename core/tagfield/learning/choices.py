"""The models that a person may choose from."""

from collections.abc import Sequence

from tagfield.memory.trainer import MODELS
from tagfield.models.field import Parameter


def model_choices() -> dict[str, Sequence[Parameter]]:
    """Each model's name, with the parameters that can be set."""
    return {name: model.PARAMETERS for name, model in MODELS.items()}
