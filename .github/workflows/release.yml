name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # This job runs the tests and codex, so it cannot publish.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is ready
        id: ready
        run: |
          refuse() { echo "::error::$1"; exit 1; }
          version=$(python -c 'import runpy; print(runpy.run_path("src/codexkit/_version.py")["__version__"])')
          [ "$GITHUB_REF_NAME" = "v$version" ] ||
            refuse "The tag is $GITHUB_REF_NAME, but src/codexkit/_version.py has $version"
          newest=$(awk '/^## / { gsub(/[][\r]/, ""); print $2; exit }' CHANGELOG.md)
          [ "$newest" = "$version" ] ||
            refuse "The first section of CHANGELOG.md is $newest, not $version"
          grep -Eq "openai-codex-cli-bin *== *$(jq -r .version upstream/manifest.json)[\"' ;]" pyproject.toml ||
            refuse "pyproject.toml does not pin the codex of upstream/; release only on one that pip has"
      - name: Allow the user namespaces that Codex's sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
      - name: Build and check
        run: |
          .venv/bin/pip install -q twine
          .venv/bin/python -m build
          .venv/bin/twine check --strict dist/*
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
