# actionlint reads an action through a workflow that uses it. This one names each input and output.
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write
jobs:
  grainline:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: grainline
        uses: ./
        with:
          project-dir: examples/shop
          baseline: HEAD
          select: tag:daily
          dialect: duckdb
          target: dev
          vars: '{}'
          fail-on: error
          fail-on-change: major
          comment: true
          upload-sarif: true
          token: ${{ github.token }}
      - env:
          COUNTS: ${{ steps.grainline.outputs.major }} ${{ steps.grainline.outputs.minor }} ${{ steps.grainline.outputs.findings }}
          FILES: ${{ steps.grainline.outputs.diff-file }} ${{ steps.grainline.outputs.sarif-file }}
        run: echo "$COUNTS $FILES"
