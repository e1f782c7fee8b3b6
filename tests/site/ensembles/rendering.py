from functools import cache

from bs4 import BeautifulSoup

from site_builder.site.ensembles import pages, printed_pages
from site_builder.site.page import Page
from site_builder.site.renderer import Renderer
from site_builder.site.table_csv import table_csv


class Everywhere:
    def __contains__(self, path):
        return True


@cache
def renderer():
    return Renderer(pages=Everywhere())


class Shown:
    """A result's overview and tabs, or the pages given, parsed as one."""

    def __init__(self, result, *given):
        own = given or [page for page in pages(result) if isinstance(page, Page) and page.in_report]
        self.bodies = [renderer().body(page) for page in own]
        self.html = "".join(body.html for body in self.bodies)
        self.tables = [table for body in self.bodies for table in body.tables.values()]
        self.soup = BeautifulSoup(self.html, "html.parser")
        self.text = words(self.soup)

    @classmethod
    def on_paper(cls, result):
        """The full report, without the brief that opens it."""
        return cls(result, list(printed_pages([result], brief=False))[-1])

    def rows(self, name):
        """The rows of the last table with that id: the overview shows the first of some."""
        found = [row for table in self.soup.select(f"#{name}")[-1:] for row in table.select("tbody tr")]
        return [[words(cell) for cell in row.select("th, td")] for row in found]

    def csv(self, name):
        return next(table_csv(table) for table in self.tables if table.name == name).splitlines()


def words(element):
    return " ".join(element.get_text().split())
