name: faultline
description: Finds the line that most likely broke a Maven or Gradle build, and the passing tests that ran it by luck
branding:
  icon: crosshair
  color: red

inputs:
  run:
    description: The test command, as bash. Without it, the step analyses what earlier steps left.
    default: ""
  paths:
    description: Without `run`, the files and folders to analyse, one a line. By default the working directory is searched.
    default: ""
  working-directory:
    description: The build's folder.
    default: "."
  args:
    description: Further options for `faultline run` or `analyze`, such as `--top 10`. Quote as in a shell.
    default: ""
  verify:
    description: With `run`, whether to re-run failing tests to prove their cause. One of `auto`, `all` and `off`. By default as `faultline.toml` says, or `auto`.
    default: ""
  verify-budget:
    description: The seconds that this may take. By default as `faultline.toml` says, or 60.
    default: ""
  name:
    description: Tells this report from others in the comment, and one set of shards from another.
    default: ""
  comment:
    description: Whether to keep one comment on the pull request. It needs the permission `pull-requests` to be `write`.
    default: "true"
  annotations:
    description: Whether to annotate the findings' places.
    default: "true"
  upload-report:
    description: Whether to upload the reports of a red build as an artifact.
    default: "true"
  shard:
    description: Such as `2/4`. The step only records and verifies, for a later job with `merge-shards`.
    default: ""
  merge-shards:
    description: Whether to analyse what this run's shards recorded.
    default: "false"
  build-result:
    description: Without `run`, how the tests' step or job ended, so that a broken build is not reported as green.
    default: ""
  token:
    description: For the comment, for fetching history, and for the name of a reusable workflow's job.
    default: ${{ github.token }}
  binary:
    description: A faultline binary to use, in place of a downloaded or built one.
    default: ""

outputs:
  status:
    description: "`red`, `green` or `inconclusive`."
    value: ${{ steps.publish.outputs.status }}
  failed:
    description: The number of failing tests.
    value: ${{ steps.publish.outputs.failed }}
  cc:
    description: The number of tests that probably passed by luck.
    value: ${{ steps.publish.outputs.cc }}
  suspect:
    description: The first place to look, as `path:line`. Empty where no line is blamed.
    value: ${{ steps.publish.outputs.suspect }}
  out:
    description: The folder with report.html, report.json, report.sarif, junit.xml, summary.md and the patches that undo proved causes.
    value: ${{ steps.prepare.outputs.out }}
  report-url:
    description: The uploaded artifact.
    value: ${{ steps.upload.outputs.artifact-url }}
  comment-url:
    description: The pull request's comment.
    value: ${{ steps.publish.outputs.comment-url }}
  exit-code:
    description: The test command's status.
    value: ${{ steps.test.outputs.exit-code }}

# Only misuse and the test command can fail this action, so the other steps continue on error.
# Other actions are pinned to commits, as some organisations allow no other reference.
runs:
  using: composite
  steps:
    - id: prepare
      name: Check the inputs
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE_SHARDS: ${{ inputs.merge-shards }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_UPLOAD_REPORT: ${{ inputs.upload-report }}
        INPUT_BINARY: ${{ inputs.binary }}
        MATRIX: ${{ toJSON(matrix) }}
        CHECK_RUN: ${{ job.check_run_id }}

    - id: download
      name: Download faultline
      if: inputs.binary == ''
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"
      env:
        BINARY: ${{ steps.prepare.outputs.binary }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - id: cache
      name: Restore an earlier build of faultline
      if: steps.download.outputs.cache-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.binary }}
        key: ${{ steps.download.outputs.cache-key }}

    - id: build
      name: Build faultline
      if: steps.download.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
      env:
        BINARY: ${{ steps.prepare.outputs.binary }}

    # At once, since a cache that is saved at the end of the job is lost when the tests fail.
    - name: Save the build of faultline
      if: steps.build.outcome == 'success'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.binary }}
        key: ${{ steps.download.outputs.cache-key }}

    # In shards too, since verification undoes parts of the change where the tests ran.
    - id: history
      name: Fetch enough history for the diff
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/history.sh"
      env:
        TOKEN: ${{ inputs.token }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}

    # Two calls of a reusable workflow have the same variables. Only the job's full name tells them apart.
    - id: caller
      name: Find the caller of this reusable workflow
      if: job.workflow_ref != '' && job.workflow_ref != github.workflow_ref
      continue-on-error: true
      shell: bash
      run: '[ ! -x "$BINARY" ] || "$BINARY" github --look-up-job --check-run "$CHECK_RUN"'
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        BINARY: ${{ steps.prepare.outputs.binary }}
        CHECK_RUN: ${{ job.check_run_id }}

    - name: Download the shards
      if: inputs.merge-shards == 'true'
      continue-on-error: true
      uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
      with:
        pattern: ${{ steps.prepare.outputs.shard-prefix }}*
        path: ${{ steps.prepare.outputs.shards }}
        merge-multiple: true

    # The user's code runs here, so this step gets no token.
    - id: test
      name: Test and analyse
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/test.sh"
      env:
        FAULTLINE_ACTION_RUN: ${{ inputs.run }}
        FAULTLINE_ACTION_PATHS: ${{ inputs.paths }}
        FAULTLINE_ACTION_ARGS: ${{ inputs.args }}
        FAULTLINE_ACTION_VERIFY: ${{ inputs.verify }}
        FAULTLINE_ACTION_VERIFY_BUDGET: ${{ inputs.verify-budget }}
        FAULTLINE_ACTION_SHARD: ${{ inputs.shard }}
        FAULTLINE_ACTION_MERGE: ${{ inputs.merge-shards }}
        FAULTLINE_ACTION_BINARY: ${{ steps.prepare.outputs.binary }}
        FAULTLINE_ACTION_OUT: ${{ steps.prepare.outputs.out }}
        FAULTLINE_ACTION_SHARDS: ${{ steps.prepare.outputs.shards }}
        FAULTLINE_ACTION_SLOT: ${{ steps.prepare.outputs.slot }}
        FAULTLINE_ACTION_CHECK_RUN: ${{ job.check_run_id }}
        FAULTLINE_ACTION_JOB_NAME: ${{ steps.caller.outputs.job-name }}
        FAULTLINE_BEFORE_PUSH: ${{ steps.history.outputs.base }}

    - name: Upload the shard
      if: steps.test.outputs.shard != '' && steps.prepare.outputs.has-artifacts == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
      with:
        name: ${{ steps.prepare.outputs.shard-prefix }}${{ steps.prepare.outputs.job }}
        path: ${{ steps.test.outputs.shard }}
        retention-days: 7
        overwrite: true

    - id: upload
      name: Upload the report
      if: inputs.upload-report == 'true' && steps.test.outputs.is-red == 'true' && steps.prepare.outputs.has-artifacts == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
      with:
        name: faultline-report-${{ steps.prepare.outputs.job }}
        path: |
          ${{ steps.prepare.outputs.out }}/report.html
          ${{ steps.prepare.outputs.out }}/report.json
          ${{ steps.prepare.outputs.out }}/junit.xml
          ${{ steps.prepare.outputs.out }}/summary.md
          ${{ steps.prepare.outputs.out }}/report.sarif
          ${{ steps.prepare.outputs.out }}/undo-*.patch
        overwrite: true

    - id: publish
      name: Publish the report
      if: steps.test.outputs.publish == 'true'
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/publish.sh"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        BINARY: ${{ steps.prepare.outputs.binary }}
        OUT: ${{ steps.prepare.outputs.out }}
        NAME: ${{ steps.prepare.outputs.name }}
        MATRIX: ${{ toJSON(matrix) }}
        CHECK_RUN: ${{ job.check_run_id }}
        JOB_NAME: ${{ steps.caller.outputs.job-name }}
        LACKS_SHARDS: ${{ steps.test.outputs.lacks-shards }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_BUILD_RESULT: ${{ inputs.build-result }}

    - name: Keep the build's status
      shell: bash
      run: exit "$EXIT_CODE"
      env:
        EXIT_CODE: ${{ steps.test.outputs.exit-code }}
