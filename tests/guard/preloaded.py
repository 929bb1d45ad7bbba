"""Readies the model in the process that others are forked from, which imports from this folder."""

from homepager import classify_pages
from homepager.demo import english, japanese

for campus in (english, japanese):
    classify_pages((f"http://a.test{path}", html) for path, html in campus.pages().items())
