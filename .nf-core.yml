repository_type: pipeline
nf_core_version: 4.2.1
template:
  name: methylfill
  org: methylfill
  is_nfcore: false
  version: 0.2.0

lint:
  # These need the network: they compare the checkout with nf-core's repositories.
  nfcore_components: false
  modules_json: false
  actions_schema_validation: false
  files_unchanged: false

  # It needs the nf-test program, which needs plugins. pytest drives the pipeline instead.
  nf_test_content: false

  # It asks for nf-core's branded comment and summary section.
  multiqc_config: false

  nextflow_config:
    # It must be an address on GitHub, and the project has none.
    - manifest.homePage
    # It asks for nf-core's institutional configs to be downloaded on every run. Here they load on request.
    - custom_config

  files_exist:
    # nf-core's logos, community pages and e-mail templates.
    - assets/nf-core-methylfill_logo_light.png
    - docs/images/nf-core-methylfill_logo_light.png
    - docs/images/nf-core-methylfill_logo_dark.png
    - CODE_OF_CONDUCT.md
    - docs/CONTRIBUTING.md
    - assets/email_template.html
    - assets/email_template.txt
    - assets/sendmail_template.txt
    # nf-core's services: its GitHub forms and actions, the formatter that they run, its website and its tests on AWS.
    - .github/.dockstore.yml
    - .github/ISSUE_TEMPLATE/bug_report.yml
    - .github/ISSUE_TEMPLATE/config.yml
    - .github/ISSUE_TEMPLATE/feature_request.yml
    - .github/PULL_REQUEST_TEMPLATE.md
    - .github/actions/get-shards/action.yml
    - .github/actions/nf-test/action.yml
    - .github/workflows/branch.yml
    - .github/workflows/linting.yml
    - .github/workflows/nf-test.yml
    - .github/workflows/pr-comment.yml
    - .prettierignore
    - .prettierrc.yml
    - docs/README.md
    - conf/test_full.config
    # nf-test, as above.
    - nf-test.config
    - tests/default.nf.test

  # It looks for what nf-core's template left unfilled, and finds the Jinja of the report and of the generators.
  template_strings: false

  # These are binary.
  merge_markers:
    - src/methylfill/data/blood.parquet
