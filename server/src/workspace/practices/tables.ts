/** dbt-project-evaluator's tables without `fct_`, by their folder under its `models/marts`. */
export const TABLES = {
  dag: [
    'direct_join_to_source',
    'duplicate_sources',
    'hard_coded_references',
    'marts_or_intermediate_dependent_on_source',
    'model_fanout',
    'multiple_sources_joined',
    'rejoining_of_upstream_concepts',
    'root_models',
    'source_fanout',
    'staging_dependent_on_marts_or_intermediate',
    'staging_dependent_on_staging',
    'too_many_joins',
    'unused_sources',
  ],
  documentation: [
    'documentation_coverage',
    'undocumented_models',
    'undocumented_source_tables',
    'undocumented_sources',
  ],
  governance: [
    'exposures_dependent_on_private_models',
    'public_models_without_contract',
    'undocumented_public_models',
  ],
  performance: ['chained_views_dependencies', 'exposure_parents_materializations'],
  structure: [
    'model_directories',
    'model_naming_conventions',
    'source_directories',
    'test_directories',
  ],
  tests: ['missing_primary_key_tests', 'sources_without_freshness', 'test_coverage'],
} as const;

export type Table = (typeof TABLES)[keyof typeof TABLES][number];

export function fctName(table: Table): string {
  return `fct_${table}`;
}
