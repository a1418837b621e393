# Copy to .github/workflows/berth.yml, with berth-comment.yml beside it, and fill in the two values under `env`.
# This half reads the pull request's files, so it has no secret and a token that only reads. GitHub's Ubuntu runners have
# Helm and kustomize.
name: Berth
on: pull_request
permissions:
  contents: read
concurrency:
  group: berth-${{ github.event.pull_request.number }}
  cancel-in-progress: true
env:
  # Written here, because a fork's pull request gets no secret and may get no variable. The address must need no login.
  BERTH_ARCHIVE: https://github.com/OWNER/berth/releases/download/v0.2.0/berth-0.2.0-linux-x86_64.tar.gz
  BERTH_SHA256: CHECKSUM
jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
          fetch-depth: 0 # for the base's commits of submodules; without any, 2 is enough
          submodules: recursive
          persist-credentials: false
      - name: Install Berth
        working-directory: ${{ runner.temp }}
        run: |
          curl --fail --silent --show-error --location --output berth.tar.gz "$BERTH_ARCHIVE"
          echo "$BERTH_SHA256  berth.tar.gz" | sha256sum --check
          tar -xzf berth.tar.gz
          echo "$PWD/berth/bin" >> "$GITHUB_PATH"
      - name: Build chart dependencies
        # The base may lock other versions, so its archives are built too, and kept in a commit that is never pushed.
        working-directory: project
        run: |
          build() {
            git ls-files -z -- ':(glob)**/Chart.yaml' | while IFS= read -rd '' file; do
              grep -q '^dependencies:' "$file" || continue
              chart=$(dirname "./$file")
              helm dependency list --max-col-width 2000 "$chart" | grep -oE 'https?://[^[:space:]]+' | while read -r url; do
                helm repo add --force-update "r$(cksum <<<"$url" | cut -d' ' -f1)" "$url" || true
              done
              helm dependency build "$chart" || echo "::warning::A chart's dependencies could not be built."
            done
          }
          build
          git worktree add --quiet -B berth-base "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          build
          find . -path '*/charts/*.tgz' -exec git add --force -- {} +
          git -c user.name=Berth -c user.email=berth@example.com commit --quiet --allow-empty -m "Add chart dependencies"
      - name: Compare
        working-directory: project
        run: berth diff berth-base --all-envs --format markdown > "$RUNNER_TEMP/berth.md"
      - name: Summarise
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/berth.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: berth
          path: ${{ runner.temp }}/berth.md
          retention-days: 1
