# Copy to .github/workflows/berth.yml. Set the repository variables BERTH_REPOSITORY (owner/name of your copy of Berth) and
# BERTH_REF (a commit of it). GitHub's Ubuntu runners have Maven, Helm and kustomize.
name: Berth
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
          fetch-depth: 2 # the merge commit, and the base branch as its first parent
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.BERTH_REPOSITORY }}
          ref: ${{ vars.BERTH_REF }}
          path: berth
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - name: Build Berth
        run: berth/berth --version
      - name: Compare
        working-directory: project
        run: ../berth/berth diff HEAD^1 --all-envs --format markdown > "$RUNNER_TEMP/berth.md"
      - name: Summarise
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/berth.md" >> "$GITHUB_STEP_SUMMARY"
      - name: Comment
        # A fork's token cannot write; its authors read the summary.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/berth.md"
