name: Sync with upstream

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: sync

defaults:
  run:
    shell: bash

jobs:
  # This job runs a new binary, so it holds no token that can write.
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      behind: ${{ steps.bump.outputs.behind }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e ".[dev]"
      - id: bump
        run: |
          mkdir "$RUNNER_TEMP/bump"
          old=$(jq -r .version upstream/manifest.json)
          python -m generator sync --latest --report "$RUNNER_TEMP/bump/report.md"
          new=$(jq -r .version upstream/manifest.json)
          # A pin that is ahead of pip is not moved back.
          if [ "$(printf '%s\n' "$old" "$new" | sort -V | tail -n 1)" = "$old" ]; then exit 0; fi
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/bump/change.patch"
          echo "behind=true" >> "$GITHUB_OUTPUT"
      - if: steps.bump.outputs.behind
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
      - id: propose
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git apply --index "$RUNNER_TEMP/bump/change.patch"
          version=$(jq -r .version upstream/manifest.json)
          branch="sync/codex-$version"
          # Only a pull request, even a closed one, means that the work is done.
          proposed=$(gh pr list --head "$branch" --state all --json isCrossRepository |
            jq 'map(select(.isCrossRepository | not)) | length')
          if [ "$proposed" != 0 ]; then exit 0; fi
          pushed=$(git ls-remote origin "refs/heads/$branch")
          if [ -z "$pushed" ]; then
            git switch -c "$branch"
            git -c user.name="github-actions[bot]" \
              -c user.email="github-actions[bot]@users.noreply.github.com" \
              commit -m "Move to codex $version"
            git push origin "$branch"
          fi
          # A pull request that a workflow opens starts no other workflow by itself.
          gh workflow run ci.yml --ref "$branch"
          head -c 60000 "$RUNNER_TEMP/bump/report.md" > "$RUNNER_TEMP/body.md"
          if ! gh pr create --head "$branch" --title "Move to codex $version" --body-file "$RUNNER_TEMP/body.md"; then
            echo "::error::$branch is pushed, but has no pull request. Turn on 'Allow GitHub Actions to create and approve pull requests'; the next run opens it."
            exit 1
          fi
