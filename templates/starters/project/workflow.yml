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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The build and the upload both follow symbolic links, and a pull request can add one.
      - name: Refuse links that lead out of the checkout
        shell: bash
        run: |
          status=0
          while IFS= read -r -d '' link; do
            if [[ "$(realpath -m --relative-base=. "$link" || echo /)" == /* ]]; then
              printf '%q leads out of the checkout; replace it with a copy\n' "$link"
              status=1
            fi
          done < <(find . -type l -print0)
          exit "$status"
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install Judgeboard
        env:
          SOURCE: ${{ vars.JUDGEBOARD_SOURCE }}
        run: pip install "${SOURCE:?set the Actions variable JUDGEBOARD_SOURCE}"
      # The job's summary gets each comparison of two versions, whether it passes or fails.
      - run: judgeboard check --markdown >> "$GITHUB_STEP_SUMMARY"
      - run: judgeboard build
      - uses: actions/upload-pages-artifact@v5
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
        uses: actions/deploy-pages@v5
