import mimetypes

from site_builder.site.media_types import media_type


def test_the_systems_table_is_not_asked(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert media_type("static/site.js").endswith("/javascript")
    assert (media_type("a.webp"), media_type("a.unheard-of")) == ("image/webp", "text/plain")
