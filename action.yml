name: Grainline
description: Says on a pull request which dbt models changed meaning, whom that breaks, and which findings are new.
branding:
  icon: git-pull-request
  color: yellow

inputs:
  project-dir:
    description: The folder of the dbt project, or a folder above it that holds only that one.
    default: '.'
  baseline:
    description: A git ref, another checkout or a dbt target folder. By default, the commit that the pull request or the push starts from.
    default: ''
  select:
    description: Only these models, in dbt's selector syntax.
    default: ''
  dialect:
    description: The SQL dialect, where the project does not say.
    default: ''
  target:
    description: A profile's target, as in dbt.
    default: ''
  vars:
    description: Values for var(), as YAML.
    default: ''
  fail-on:
    description: Fail on a new finding this severe. One of error, warning, info or never.
    default: never
  fail-on-change:
    description: Fail on a change of this level or above. One of major, minor, any or never.
    default: never
  comment:
    description: Keep a comment on the pull request. It needs write permission for pull-requests.
    default: 'true'
  witness:
    description: Show each new finding and each grain change on a handful of rows.
    default: 'false'
  upload-sarif:
    description: Send the findings to code scanning. It needs write permission for security-events.
    default: 'false'
  token:
    description: The token to comment with.
    default: ${{ github.token }}

outputs:
  major:
    description: The number of major changes.
    value: ${{ steps.report.outputs.major }}
  minor:
    description: The number of minor changes.
    value: ${{ steps.report.outputs.minor }}
  findings:
    description: The number of new findings.
    value: ${{ steps.report.outputs.findings }}
  diff-file:
    description: The path of the changes, as `grainline diff --format json` prints them.
    value: ${{ steps.report.outputs.diff-file }}
  sarif-file:
    description: The path of the SARIF, with upload-sarif.
    value: ${{ steps.report.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Build Grainline
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)'; then
          echo '::error title=Grainline::Node 20.19 or later must be on PATH. Run actions/setup-node first.'
          exit 2
        fi
        if [[ ! -f dist/cli.js ]]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
          node build.mjs
        fi

    - name: Compare and check
      id: report
      shell: bash
      env:
        GRAINLINE_PROJECT_DIR: ${{ inputs.project-dir }}
        GRAINLINE_BASELINE: ${{ inputs.baseline }}
        GRAINLINE_SELECT: ${{ inputs.select }}
        GRAINLINE_DIALECT: ${{ inputs.dialect }}
        GRAINLINE_TARGET: ${{ inputs.target }}
        GRAINLINE_VARS: ${{ inputs.vars }}
        GRAINLINE_FAIL_ON: ${{ inputs.fail-on }}
        GRAINLINE_FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        GRAINLINE_COMMENT: ${{ inputs.comment }}
        GRAINLINE_WITNESS: ${{ inputs.witness }}
        GRAINLINE_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        GRAINLINE_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/cli.js" github-action

    - name: Upload SARIF
      # It also runs once a gate has failed the step above.
      if: ${{ !cancelled() && steps.report.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.report.outputs.sarif-file }}
        category: ${{ steps.report.outputs.category }}
