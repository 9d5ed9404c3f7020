# Each hook reads the whole project, since an edit to one model can break another.
- id: grainline-check
  name: grainline check
  description: Finds wrong-result bugs in dbt SQL, with no dbt and no warehouse.
  entry: grainline check
  language: node
  files: &read \.(sql|ya?ml|csv|md|py|jinja2?|j2|toml)$
  pass_filenames: false

- id: grainline-diff
  name: grainline diff
  description: Says which dbt models the commit changes in meaning, and whom that breaks.
  entry: grainline diff
  language: node
  files: *read
  pass_filenames: false
  # It passes unless it is given --fail-on, and pre-commit hides what a passing hook prints.
  verbose: true
