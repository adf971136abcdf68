name: VisionQA
description: Checks that A/B variations do what was asked and break nothing, and says so on the pull request

inputs:
  paths:
    description: Experiment files, or folders of them, one a line
    default: experiments
  server:
    description: The address of a team's server. Without it, the runner's own browser checks
    default: ""
  api-key:
    description: A key of that server
    default: ""
  project:
    description: The project that keeps the runs
    default: ""
  strict:
    description: Whether a variation that needs review fails the job
    default: "false"
  args:
    description: Further options of `visionqa check`, such as --no-model, with spaces between them
    default: ""
  comment:
    description: Whether to keep a comment on the pull request
    default: "true"
  comment-name:
    description: Gives this job a comment of its own, where several jobs use this action
    default: ""
  github-token:
    description: Writes the comment
    default: ${{ github.token }}

outputs:
  exit-code:
    description: That of `visionqa check`
    value: ${{ steps.check.outputs.exit-code }}
  folder:
    description: Holds summary.md, junit.xml and report.html
    value: ${{ steps.check.outputs.folder }}

# Inputs reach the scripts only as variables, so that none is read as a command.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install VisionQA
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SERVER: ${{ inputs.server }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/visionqa"
        bin="$RUNNER_TEMP/visionqa/bin"
        "$bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        [ -n "$SERVER" ] || "$bin/playwright" install --with-deps --only-shell chromium
        echo "bin=$bin" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check the variations
      shell: bash
      env:
        BIN: ${{ steps.install.outputs.bin }}
        PATHS: ${{ inputs.paths }}
        SERVER: ${{ inputs.server }}
        API_KEY: ${{ inputs.api-key }}
        PROJECT: ${{ inputs.project }}
        STRICT: ${{ inputs.strict }}
        ARGS: ${{ inputs.args }}
      run: |
        PATH="$BIN:$PATH"
        out=$(mktemp -d "$RUNNER_TEMP/visionqa-XXXXXX")
        options=(--markdown "$out/summary.md" --junit "$out/junit.xml" --report "$out/report.html")
        [ -z "$SERVER" ] || options+=(--server "$SERVER")
        [ -z "$PROJECT" ] || options+=(--project "$PROJECT")
        [ -z "$API_KEY" ] || export VISIONQA_API_KEY="$API_KEY"
        case "$STRICT" in
          true | True | TRUE | yes) options+=(--strict) ;;
          false | False | FALSE | no | "") ;;
          *) echo "::error::strict must be true or false"; exit 2 ;;
        esac
        paths=()
        while read -r line; do
          # What is not a path as it stands may be several, or a pattern.
          if [ -e "$line" ]; then paths+=("$line"); else paths+=($line); fi
        done <<< "$PATHS"

        visionqa check "${options[@]}" $ARGS -- "${paths[@]}" &
        check=$! code=0
        # A job that is cancelled signals only this shell, and the runs on a server must be cancelled too.
        trap 'kill "$check"; wait "$check"; exit 130' INT TERM
        wait "$check" || code=$?
        [ -s "$out/summary.md" ] || printf "## VisionQA: could not check\n\nThe job's output says why.\n" > "$out/summary.md"
        cat "$out/summary.md" >> "$GITHUB_STEP_SUMMARY"
        printf 'exit-code=%s\nfolder=%s\n' "$code" "$out" >> "$GITHUB_OUTPUT"

    - id: comment
      name: Comment on the pull request
      if: inputs.comment == 'true'
      shell: bash
      env:
        BIN: ${{ steps.install.outputs.bin }}
        FOLDER: ${{ steps.check.outputs.folder }}
        NAME: ${{ inputs.comment-name }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
      run: |
        PATH="$BIN:$PATH"
        visionqa comment --name "$NAME" "$FOLDER/summary.md" ||
          echo "::warning::The comment could not be written. The job's summary has the result."

    - id: verdict
      name: Pass or fail
      shell: bash
      env:
        CODE: ${{ steps.check.outputs.exit-code }}
      run: exit "$CODE"
