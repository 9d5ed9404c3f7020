# The parameters that `bench conventions` gives. A check that is not here gets its defaults, and one
# with a list runs once for each item.
check_seed_max_bytes: { max_bytes: 2000 }
check_seed_max_row_count: { max_row_count: 100 }
check_column_name_complies_to_column_type: { column_name_pattern: '^is_.*', types: [BOOLEAN] }
check_column_names: { column_name_pattern: '[a-z_]*' }
check_column_type_complies_to_column_name: { column_name_pattern: '.*_date$', types: [DATE] }
check_column_has_specified_test: { column_name_pattern: '.*_id$', test_name: not_null }
check_exposure_has_meta_keys: { keys: [maturity] }
check_lineage_permitted_upstream_models: { upstream_path_pattern: '^models/staging' }
check_macro_code_does_not_contain_regexp_pattern: { regexp_pattern: '.*(?:cast|CAST)\(.*' }
check_macro_has_meta_keys: { keys: [owner] }
check_macro_max_number_of_arguments: { max_number_of_arguments: 1 }
check_macro_max_number_of_lines: { max_number_of_lines: 10 }
check_macro_names: { macro_name_pattern: '^[a-z]+_[a-z]+$' }
check_project_name: { project_name_pattern: '^dbt_' }
check_model_access: { access: protected }
check_model_grant_privilege: { privilege_pattern: ^select }
check_model_grant_privilege_required: { privilege: select }
check_model_code_does_not_contain_regexp_pattern: { regexp_pattern: '(?i).*\bcoalesce\b' }
check_model_materialization_permitted: { permitted_materializations: [view, incremental] }
check_model_max_number_of_lines: { max_number_of_lines: 30 }
check_model_columns_have_meta_keys: { keys: [owner] }
check_model_columns_have_relationship_tests: { column_name_pattern: _id$ }
check_model_has_constraints: { required_constraint_types: [primary_key] }
check_model_description_contains_regexp_pattern: { regexp_pattern: '.*\.\s*$' }
check_model_directories: { include: ^models, permitted_sub_directories: [staging, marts] }
check_model_file_name: { file_name_pattern: '^(stg|int)_.*\.sql$' }
check_model_property_file_location: [{ layout: per_directory }, { layout: per_model }]
check_model_schema_name: { schema_name_pattern: '^main$' }
check_model_depends_on_macros:
  - { required_macros: [dbt.is_incremental] }
  - { required_macros: [dbt_utils.generate_surrogate_key, dbt.datediff], criteria: any }
check_model_max_chained_views: { max_chained_views: 2 }
check_model_max_upstream_dependencies:
  - {}
  - { max_upstream_macros: 1, max_upstream_models: 100 }
check_model_has_labels_keys: { keys: [team] }
check_model_has_meta_keys: { keys: [maturity] }
check_model_names:
  - { model_name_pattern: '^(?!int_)' }
  - { model_name_pattern: ^x, selector: 'config.materialized:table+1,path:models/*/*' }
  - { model_name_pattern: ^x, exclude: [^models/staging, .*int], materialization: view }
check_model_has_tags: { tags: [crm] }
check_model_has_tests_by_name: { test_names: [not_null, unique], min_number_of_tests: 2 }
check_model_has_tests_by_type: { min_number_of_schema_tests: 2 }
check_model_version_allowed: { version_pattern: '^1$' }
check_model_column_has_specified_test: { column_name_pattern: '.*_id$', test_name: not_null }
check_model_column_name_complies_to_column_type:
  { column_name_pattern: '.*_id$', type_pattern: '(?i)int' }
check_model_column_type_complies_to_column_name:
  { column_name_pattern: '.*_id$', type_pattern: '(?i)int' }
check_model_column_names: { column_name_pattern: '[a-z_]{3,20}' }
check_model_alias: [{ alias_pattern: ^stg_ }, { require_explicit_alias: true }]
check_run_results_max_execution_time: { max_execution_time_seconds: 0.1 }
check_run_results_max_gigabytes_billed: { max_gigabytes_billed: 1 }
check_seed_column_names: { seed_column_name_pattern: '^[a-z]+$' }
check_seed_has_meta_keys: { keys: [owner] }
check_seed_names: { seed_name_pattern: ^raw_ }
check_snapshot_has_meta_keys: { keys: [owner] }
check_snapshot_has_tags: { tags: [pii] }
check_snapshot_names: { snapshot_name_pattern: ^snap_ }
check_snapshot_strategy: { allowed_strategies: [timestamp] }
check_source_file_name: { file_name_pattern: '^_.*__sources\.yml$' }
check_source_has_labels_keys: { keys: [team] }
check_source_has_meta_keys: { keys: [{ contact: [email] }] }
check_source_pii_meta: { column_name_pattern: '.*(name|email)', meta_key: pii }
check_source_names: { source_name_pattern: '^[a-z]+$' }
check_source_has_tags: { tags: [example_tag] }
check_test_has_meta_keys: { keys: [owner] }
check_test_has_tags: { tags: [critical] }
check_unit_test_expect_format: { permitted_formats: [csv] }
check_unit_test_given_formats: { permitted_formats: [csv] }
check_info_schema_query: { sql: "select unique_id from dbt.models where materialized = 'view'" }
check_model_column_meta_propagated: { meta_key: pii }
check_model_public_columns_not_derived_from_meta: { meta_key: pii }
