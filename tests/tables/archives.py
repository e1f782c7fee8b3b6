"""Workbooks and other archives written part by part, which a library does too slowly or too soundly."""

import zipfile

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def workbook_members(rows, strings=(), merged="", size="A1"):
    """A workbook as Excel writes it. `rows` is the sheet's XML in pieces, and style 1 is the format 000."""

    def sheet():
        yield f"<worksheet {_MAIN}>" + f'<dimension ref="{size}"/>' * bool(size) + "<sheetData>"
        yield from rows
        ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged.split())
        yield "</sheetData>" + f"<mergeCells>{ranges}</mergeCells>" * bool(ranges) + "</worksheet>"

    return {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/{STRINGS}" ContentType="{_TYPE}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_OFFICE}/officeDocument/2006/relationships">'
        '<sheets><sheet name="Votes" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_OFFICE}/officeDocument/2006/relationships/worksheet" '
        'Target="worksheets/sheet1.xml"/></Relationships>',
        "xl/styles.xml": f'<styleSheet {_MAIN}><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>'
        "<fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders>"
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        STRINGS: f"<sst {_MAIN}>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>",
        SHEET: sheet(),
    }


def pack(target, members):
    """A member is text, bytes, or pieces of either."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    member.write(piece.encode() if isinstance(piece, str) else piece)
    return target
