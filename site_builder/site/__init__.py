"""Renders results as pages, reports and files.

A kind of study has a package here with `pages(result)`, which yields each `Page` and extra `File`,
and `auditor_section(result, auditor_id)`, which returns a `Fragment` or None. Paths come from
`addresses`. Python makes the `Table`s and does all arithmetic; a template only lays them out.

A page's template is its body alone: the layout adds the title, the lead and a list of the
`<h2 id="…">` headings. The same body goes into the site, a one-file report, Markdown and PDF, so it
has no inline style or script. Besides its context, a template and its macros can use:

    table(t)                     a `Table`, sortable, with its CSV
    download(t)                  only the CSV link, for a table that the template draws itself
    cell(c)                      the content of one `Cell`
    url(path), link(text, path)  a site path, such as "methods.html#ac1", made relative to this page
    path is page                 whether the site or the report has that page
    term(slug, text)             a link to a heading of `docs/methods/`
    auditor(identity)            an auditor's linked name
    status(text, tone)           a word with an icon; the tone is good, warn, bad or neutral
    filters(list_id, facets)     menus, from {name: values}, that filter the children of the element
                                 (or table rows) with that id by their `data-facet-NAME`; a third
                                 argument is the noun that counts them
    prose(markdown, level=3)     a user's Markdown, made safe, with its top headings at that level
    slug(name)                   a name as an id or a file name
    proposal_page(id)            the site path of a card
    and as filters, all of `phrasing`: figure, number, percent, interval, dollars, spent, counted, …

Classes of `static/site.css`: `figures` (a `dl` of headline numbers, a `div` each), `facts` (a plain
`dl`), `cards` and `card`, `columns`, `callout` (with `good`, `warn` or `bad`), `note`, `muted`, `mark`,
`empty`, `quote` (a user's text), `frame` (scrolls sideways; give it `tabindex="0"`), `button`,
`copyable` (around a `pre` with `data-copy`, which gets a Copy button),
`screen-only`, `print-only`, `visually-hidden`. Every other `static/*.css` is linked as well. In an SVG,
give colours as attributes, for PDF, and add `fill-ink`, `fill-muted`, `fill-accent`, `fill-paper`,
`stroke-rule`, `stroke-muted` or `stroke-accent`, for dark mode.
"""
