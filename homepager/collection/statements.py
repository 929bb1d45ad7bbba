"""Bulk statements that read the same on SQLite and PostgreSQL."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import (
    ARRAY,
    JSON,
    ColumnElement,
    Connection,
    Dialect,
    Row,
    Select,
    Table,
    Text,
    any_,
    bindparam,
    func,
    select,
)

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]
# SQL, and what turns a row into its parameters.
_Prepared = tuple[str, Callable[[Mapping[str, Any]], Any]]

# Stands for a site's name in the statements that run for every site, which are built once.
ON_SITE = bindparam("on_site", type_=Text)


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
) -> _Prepared:
    insert = import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table).inline()
    if replacing:
        values = {name: insert.excluded[name] for name in replacing}
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    else:
        insert = insert.on_conflict_do_nothing()
    return _prepare(insert, dialect, table, names)


@lru_cache(maxsize=64)
def _updating(dialect: Dialect, table: Table, names: tuple[str, ...]) -> _Prepared:
    (primary,) = table.primary_key
    return _prepare(table.update().where(primary == bindparam("chosen")), dialect, table, names)


def _prepare(statement: Any, dialect: Dialect, table: Table, names: tuple[str, ...]) -> _Prepared:
    """SQLAlchemy's own handling of each row's parameters would make an insert take 60% longer."""
    compiled = statement.compile(dialect=dialect, column_keys=names)
    encoders = {
        name: encode
        for name in names
        if isinstance(kind := table.c[name].type, JSON)
        and (encode := kind.dialect_impl(dialect).bind_processor(dialect))
    }

    def to_parameters(row: Mapping[str, Any]) -> Any:
        values = dict(row)
        for name, encode in encoders.items():
            values[name] = encode(values[name])
        return tuple(map(values.get, compiled.positiontup)) if compiled.positional else values

    return str(compiled), to_parameters


def update_each(
    connection: Connection, table: Table, changes: Mapping[Any, dict[str, Any]]
) -> None:
    """Sets columns by primary key. Every change names the same columns."""
    for keys in batches(changes):
        sql, to_parameters = _updating(connection.dialect, table, (*changes[keys[0]],))
        connection.exec_driver_sql(sql, [to_parameters(changes[k] | {"chosen": k}) for k in keys])


def select_among(
    connection: Connection,
    query: AnySelect,
    column: ColumnElement[Any],
    values: Iterable[Any],
    **parameters: Any,
) -> Iterator[AnyRow]:
    """Building a query costs more than running it, so give a constant where speed matters."""
    for batch in batches(values):
        among = _among(query, column, connection.dialect.name)
        yield from connection.execute(among, {"among": batch, **parameters}).all()


def rows_of_site(connection: Connection, query: AnySelect, site: str) -> Sequence[AnyRow]:
    """For a query that has an ON_SITE."""
    return connection.execute(query, {ON_SITE.key: site}).all()


def present(connection: Connection, column: ColumnElement[T], values: Iterable[T]) -> set[T]:
    """Those of the values that the column holds."""
    return {row[0] for row in select_among(connection, _selecting(column), column, values)}


@cache
def _selecting(column: ColumnElement[Any]) -> AnySelect:
    return select(column)


@lru_cache(maxsize=128)
def _among(query: AnySelect, column: ColumnElement[Any], engine: str) -> AnySelect:
    """The values are one parameter, so that the statement is the same however many they are."""
    if engine == "postgresql":
        return query.where(column == any_(bindparam("among", type_=ARRAY(column.type))))
    listed = func.json_each(bindparam("among", type_=JSON)).table_valued("value")
    return query.where(column.in_(select(listed.c.value)))
