name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        verb: [check, fuzz]
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make bin/verify && mkdir reports
      - if: matrix.verb == 'check'
        run: bin/verify check --seed "$GITHUB_RUN_NUMBER" --time 30m --shard "$SHARD/4" --json > "reports/check-$SHARD.json"
      - if: matrix.verb == 'fuzz'
        uses: actions/cache/restore@v4
        with:
          path: .fuzz-state
          key: fuzz-state-${{ github.run_id }}
          restore-keys: fuzz-state-
      - if: matrix.verb == 'fuzz'
        run: bin/verify fuzz --state .fuzz-state --time 30m --shard "$SHARD/4" --json > "reports/fuzz-$SHARD.json"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.verb }}-${{ matrix.shard }}
          include-hidden-files: true
          path: |
            reports
            findings
            .fuzz-state/shard-${{ matrix.shard }}

  report:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      # The shards' folders now lie side by side, which pools them for the next night.
      - uses: actions/cache/save@v4
        with:
          path: .fuzz-state
          key: fuzz-state-${{ github.run_id }}
      - run: make bin/verify && bin/verify report reports/*.json --html nightly.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: page
          path: nightly.html

  make:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        target: [mutate, strength, race]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make ${{ matrix.target }}
