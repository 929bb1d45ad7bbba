"""Bulk statements that read the same on SQLite and PostgreSQL."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]


def batches(items: Iterable[T], size: int = 2_000) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def upsert(
    connection: Connection,
    table: Table,
    rows: Iterable[Mapping[str, Any]],
    replacing: Collection[str] = (),
) -> None:
    """Inserts rows. Of a row that is there already, only the named columns are replaced."""
    for batch in batches(rows):
        connection.execute(_upserting(connection.dialect.name, table, tuple(replacing)), batch)


@cache
def _upserting(dialect: str, table: Table, replacing: tuple[str, ...]) -> Any:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    if not replacing:
        return insert.on_conflict_do_nothing()
    values = {name: insert.excluded[name] for name in replacing}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)


def update_each(
    connection: Connection, table: Table, changes: Mapping[Any, dict[str, Any]]
) -> None:
    """Sets columns by primary key. Every change names the same columns."""
    (primary,) = table.primary_key
    for batch in batches({"chosen": key, **values} for key, values in changes.items()):
        connection.execute(table.update().where(primary == bindparam("chosen")), batch)


def select_among(
    connection: Connection, query: AnySelect, column: ColumnElement[Any], values: Iterable[Any]
) -> Iterator[AnyRow]:
    for batch in batches(values):
        yield from connection.execute(query.where(column.in_(batch))).all()
