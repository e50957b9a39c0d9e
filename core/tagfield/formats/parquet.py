"""Parquet, as pandas and Hugging Face write it."""

import json
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.formats.class_names import Classes, names_in
from tagfield.formats.image_folder import write_by_split
from tagfield.formats.jsonl import read_records, records_of
from tagfield.formats.records import KeywordFile
from tagfield.formats.source import Format, InputFile
from tagfield.formats.text import check_size
from tagfield.runtime.atomic import replacing


def _read(source: InputFile) -> KeywordFile:
    """Columns of bytes, which may be the pictures themselves, stay on the disk."""
    import pyarrow.parquet as pq
    from pyarrow import ArrowException

    try:
        with pq.ParquetFile(source.path) as file:
            wanted = {c.path: at for at, c in enumerate(file.schema) if not _is_bytes(c)}
            groups = list(map(file.metadata.row_group, range(file.num_row_groups)))
            chunks = (group.column(at) for group in groups for at in wanted.values())
            check_size(sum(chunk.total_uncompressed_size for chunk in chunks))
            table = file.reader.read_all(column_indices=list(wanted.values()))
            said = (file.schema_arrow.metadata or {}).get(b"huggingface", "{}")
        records, names = table.to_pylist(), names_in(json.loads(said))
    except (ArrowException, OSError, ValueError) as error:
        raise TagfieldError(f"It is a damaged Parquet file ({error}).") from error
    return read_records(records, source, Classes(names, "its schema") if names else None)


def _is_bytes(column: Any) -> bool:
    return "BYTE_ARRAY" in column.physical_type and column.logical_type.type == "NONE"


def _write(path: Path, records: list[dict[str, Any]]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    guess = pa.struct({"keyword": pa.string(), "probability": pa.float64()})
    types = {"keywords": pa.list_(pa.string()), "suggestions": pa.list_(guess)}
    keys = records[0] if records else ("file_name", "keywords")
    schema = pa.schema({key: types.get(key, pa.string()) for key in keys})
    with replacing(path) as draft:
        pq.write_table(pa.Table.from_pylist(records, schema), draft)


def _keys(path: Path) -> list[str]:
    import pyarrow.parquet as pq

    return list(pq.read_schema(path).names)


FORMATS = (
    Format(
        "parquet",
        "Parquet",
        (".parquet",),
        lambda source: source.suffix == ".parquet" or source.begins_with(b"PAR1"),
        _read,
        lambda path, listing: write_by_split(path, records_of(listing), _write, _keys),
        "Parquet table",
        "A row for each picture, with its keywords as a list.",
        holds_unknown=True,
    ),
)
