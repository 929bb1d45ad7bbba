"""Scrapy components as a user might write them."""

from pathlib import Path

from scrapy import Request, signals


class Tagging:
    def process_request(self, request):
        request.headers["X-Library"] = "ours"

    def process_response(self, request, response):
        if "/people/" not in response.url:
            return response
        return response.replace(body=response.text.replace("Miriam", "Helen"))


class Wandering:
    """Sends requests to a closed page, to another site, to an open page, and twice."""

    def process_request(self, request):
        place = request.url.rpartition("/")[0]
        if request.url.endswith("/to-closed"):
            return Request(f"{place}/closed")
        if request.url.endswith("/to-open"):
            return request.replace(url=f"{place}/open")
        if "/to-port-" in request.url:
            return request.replace(url=f"http://127.0.0.1:{request.url.rpartition('-')[2]}/")
        if request.url.endswith("/to-file"):
            return request.replace(url=Path(__file__).as_uri())
        return None

    def process_response(self, request, response):
        if request.url.endswith("/twice") and not request.meta.get("again"):
            return request.replace(meta=request.meta | {"again": True})
        if request.url.endswith("/raising"):
            raise KeyError
        return response


class Counting:
    @classmethod
    def from_crawler(cls, crawler):
        extension = cls()
        extension.stats = crawler.stats
        crawler.signals.connect(extension.closed, signals.spider_closed)
        return extension

    def closed(self):
        Path("responses.txt").write_text(str(self.stats.get_value("response_received_count")))
