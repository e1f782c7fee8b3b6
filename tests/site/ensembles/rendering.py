from functools import cache

from bs4 import BeautifulSoup

from site_builder.site.ensembles import pages
from site_builder.site.renderer import Renderer
from site_builder.site.table_csv import table_csv


@cache
def renderer():
    return Renderer(pages=())


class Shown:
    """A result's page, parsed."""

    def __init__(self, result, page=None):
        self.body = renderer().body(page or next(pages(result)))
        self.soup = BeautifulSoup(self.body.html, "html.parser")
        self.text = words(self.soup)

    def rows(self, name):
        return [
            [words(cell) for cell in row.select("th, td")] for row in self.soup.select(f"#{name} tbody tr")
        ]

    def csv(self, name):
        return next(
            table_csv(table) for table in self.body.tables.values() if table.name == name
        ).splitlines()


def words(element):
    return " ".join(element.get_text().split())
