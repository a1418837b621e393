# Copy to .github/workflows/berth-comment.yml. It takes effect once it is on the default branch.
# This half may write comments, also for a fork's pull request. So it checks nothing out, runs nothing of the pull request's,
# and takes only text from the first half.
name: Berth comment
on:
  workflow_run:
    workflows: [Berth]
    types: [completed]
permissions:
  actions: read
  pull-requests: write
jobs:
  comment:
    if: ${{ github.event.workflow_run.event == 'pull_request' && contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion) }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v4
        continue-on-error: true # without a result, the comment says so, in place of an older one
        with:
          name: berth
          path: ${{ runner.temp }}/berth
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
          RUN: ${{ github.event.workflow_run.html_url }}
          MARK: <!-- berth -->
        run: |
          # GitHub names the pull request, never the artifact. A run for a commit that is no longer the head finds none.
          number=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f state=open -f head="$HEAD" |
            jq 'map(select(.head.sha == env.SHA))[0].number // empty')
          [[ -n $number ]] || exit 0
          text=$RUNNER_TEMP/berth/berth.md
          if [[ ! -f $text || ! -s $text ]]; then
            text=$RUNNER_TEMP/none.md
            echo "Berth gave no result." > "$text"
          fi
          jq -n --rawfile text "$text" \
            '{body: "\(env.MARK)\nFrom [the run](\(env.RUN)) of this pull request at \(env.SHA).\n\n\($text[:65000])"}' > "$RUNNER_TEMP/body.json"
          comment=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$number/comments" |
            jq -s 'add | map(select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))))[0].id // empty')
          if [[ -n $comment ]]; then
            gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$comment" --input "$RUNNER_TEMP/body.json"
          else
            gh api --silent --method POST "repos/$GITHUB_REPOSITORY/issues/$number/comments" --input "$RUNNER_TEMP/body.json"
          fi
