"""What the headings of tables and the keys of JSON records usually mean."""

import re

from tagfield.names import fold

FILES = (
    *("filepath", "imagepath", "relativepath", "path", "sourcefile", "filename", "file", "fname"),
    *("imagename", "imagefile", "imagefilename", "image", "img", "picture", "photo", "imageurl"),
    *("imagelabel", "url", "imageid", "name", "id"),
)
"""Best first."""
ONE_KEYWORD = frozenset({"keyword", "tag", "label", "labelname", "class", "classname", "category"})
KEYWORD_LISTS = frozenset(
    {"keywords", "tags", "labels", "classes", "categories", "choice", "choices", "subjects"}
    | {"subject", "hierarchicalsubject", "tagslist"}
)
KEYWORDS = ONE_KEYWORD | KEYWORD_LISTS
VERDICTS = frozenset({"present", "state", "change"})
"""Beside one keyword to a row, these may say that the picture does not have it."""
SCORES = frozenset(
    f"{of}{what}{plural}"
    for of in (
        "",
        "class",
        "cls",
        "confidence",
        "det",
        "detection",
        "label",
        "model",
        "pred",
        "prediction",
    )
    for what in (
        "certainty",
        "conf",
        "confidence",
        "likelihood",
        "prob",
        "proba",
        "probability",
        "score",
    )
    for plural in ("", "s")
) | {"probabilities"}
GUESSES = frozenset(
    {"suggestions", "prediction", "predictions", "predicted", "pred", "predlabel", "predclass"}
    | {"predictedlabel", "predictedlabels", "predictedclass", "ypred"}
)
FOLDERS = (
    *("relativepath", "subfolder", "subdirectory", "subdir", "folder", "foldername"),
    *("folderpath", "directory", "dirname", "dir", "path", "filepath"),
)
"""Best first."""
SPLITS = frozenset({"split", "splits", "subset", "set", "partition", "datasplit", "dataset"})
COUNTERS = frozenset({"", "id", "index", "unnamed", "suggestions"})
NOT_KEYWORDS = (COUNTERS | SCORES | GUESSES).union(
    {"caption", "comment", "comments", "date", "description", "height", "note", "notes"}
    | {"rating", "size", "split", "text", "title", "width"}
)


def meaning(heading: str) -> str:
    """A heading without case, spaces, punctuation or a number: `File Name` is `filename`."""
    return re.sub(r"[\W\d_]", "", fold(heading))
