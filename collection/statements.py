"""Bulk statements that read the same on SQLite and PostgreSQL."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Dialect,
    Row,
    Select,
    Table,
    bindparam,
    select,
)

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
        sql, to_parameters = _upserting(connection.dialect, table, (*batch[0],), (*replacing,))
        connection.exec_driver_sql(sql, list(map(to_parameters, batch)))


@lru_cache(maxsize=64)
def _upserting(
    dialect: Dialect, table: Table, names: tuple[str, ...], replacing: tuple[str, ...]
) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    """SQLAlchemy's own handling of each row's parameters takes as long as SQLite's insert."""
    insert = import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table).inline()
    if replacing:
        values = {name: insert.excluded[name] for name in replacing}
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    else:
        insert = insert.on_conflict_do_nothing()
    compiled = insert.compile(dialect=dialect, column_keys=names)
    encoders = {
        name: encode
        for name in names
        if isinstance(kind := table.c[name].type, JSON)
        and (encode := kind.dialect_impl(dialect).bind_processor(dialect))
    }

    def to_parameters(row: Mapping[str, Any]) -> Any:
        values = {**row, **{name: encode(row[name]) for name, encode in encoders.items()}}
        return tuple(map(values.get, compiled.positiontup)) if compiled.positional else values

    return str(compiled), to_parameters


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


def present(connection: Connection, column: ColumnElement[T], values: Iterable[T]) -> set[T]:
    """Those of the values that the column holds."""
    return {row[0] for row in select_among(connection, select(column), column, values)}
