name: Sync with upstream

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # This job runs a new binary, so it holds no token that can write.
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      behind: ${{ steps.check.outputs.behind }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e ".[dev]"
      - id: check
        run: |
          status=0
          python -m generator check --latest || status=$?
          if [ "$status" = 1 ]; then echo "behind=true" >> "$GITHUB_OUTPUT"; else exit "$status"; fi
      - if: steps.check.outputs.behind
        run: |
          mkdir "$RUNNER_TEMP/bump"
          python -m generator sync --latest --report "$RUNNER_TEMP/bump/report.md"
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/bump/change.patch"
      - if: steps.check.outputs.behind
        uses: actions/upload-artifact@v4
        with:
          name: bump
          path: ${{ runner.temp }}/bump

  propose:
    needs: sync
    if: needs.sync.outputs.behind
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: bump
          path: ${{ runner.temp }}/bump
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git apply --index "$RUNNER_TEMP/bump/change.patch"
          version=$(jq -r .version upstream/manifest.json)
          branch="sync/codex-$version"
          if git ls-remote --exit-code --heads origin "$branch"; then exit 0; fi
          git switch -c "$branch"
          git -c user.name="github-actions[bot]" \
            -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit -m "Move to codex $version"
          git push origin "$branch"
          head -c 60000 "$RUNNER_TEMP/bump/report.md" | gh pr create --title "Move to codex $version" --body-file -
          # A pull request that a workflow opens starts no other workflow by itself.
          gh workflow run ci.yml --ref "$branch"
