"""The few shapes of HTML that the campus is made of."""

from collections.abc import Iterable, Mapping


def page(language: str, title: str, body: str, menu: Mapping[str, str]) -> str:
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8"><title>{title}</title>'
        f"<nav>{links(menu)}</nav><main>{body}</main></html>"
    )


def links(targets: Mapping[str, str]) -> str:
    return items(f'<a href="{href}">{text}</a>' for href, text in targets.items())


def items(texts: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{text}</li>" for text in texts) + "</ul>"


def section(heading: str, body: str) -> str:
    return f"<h2>{heading}</h2><div>{body}</div>"
