import type { Check } from '../check';
import { grainIsTested, hasGrain } from './grain';
import { columnsHaveLineage } from './has-lineage';
import { descriptionsPropagate, metaPropagates, publicColumnsUnmarked } from './propagation';
import { queryGivesNoRows } from './query';
import { infoSchemaRow } from './shape';
import { sourceColumnsUsed } from './source-columns';
import { typesMatch } from './types';

export const INFO_SCHEMA_CHECKS: readonly Check[] = [
  infoSchemaRow('IS001', 'check_info_schema_query', queryGivesNoRows),
  infoSchemaRow('IS002', 'check_model_column_descriptions_propagated', descriptionsPropagate),
  infoSchemaRow('IS003', 'check_model_column_meta_propagated', metaPropagates),
  infoSchemaRow('IS004', 'check_model_column_types_match_inferred', typesMatch),
  infoSchemaRow('IS005', 'check_model_columns_have_lineage', columnsHaveLineage),
  infoSchemaRow('IS006', 'check_model_grain_is_tested', grainIsTested),
  infoSchemaRow('IS007', 'check_model_has_grain', hasGrain),
  infoSchemaRow('IS008', 'check_model_public_columns_not_derived_from_meta', publicColumnsUnmarked),
  infoSchemaRow('IS009', 'check_source_columns_are_used', sourceColumnsUsed),
];
