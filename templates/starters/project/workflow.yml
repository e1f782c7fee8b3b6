# Checks each pull request, and publishes the default branch to GitHub Pages.
#
# Once, in the repository's settings:
#   1. Pages: set the source to "GitHub Actions".
#   2. Actions variables: set JUDGEBOARD_SOURCE to where pip finds Judgeboard, as git+https://…@COMMIT.
#
# No step asks a live auditor, so a pull request can run no command and spend no money.
name: Judgeboard

on:
  pull_request:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Judgeboard
        env:
          SOURCE: ${{ vars.JUDGEBOARD_SOURCE }}
        run: pip install "${SOURCE:?set the Actions variable JUDGEBOARD_SOURCE}"
      - run: judgeboard check
      - run: judgeboard build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public

  deploy:
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
