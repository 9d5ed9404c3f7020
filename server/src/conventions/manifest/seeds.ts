import { z } from 'zod';
import type { Check } from '../check';
import { pattern } from '../pattern';
import { eachColumn, typedColumns } from '../shapes/columns';
import { described } from '../shapes/description';
import { named } from '../shapes/names';
import { withMetaKeys } from '../shapes/required';
import { row } from '../shapes/shape';
import { withUnitTests } from '../shapes/usage';

export const SEED_CHECKS: readonly Check[] = [
  row(
    'SE001',
    'check_seed_column_names',
    eachColumn(
      'seed',
      'Each declared column of a seed has a name that matches a pattern.',
      z.object({ seed_column_name_pattern: pattern }),
      ({ name }, { seed_column_name_pattern: names }) =>
        names.matches(name) ? undefined : `must have a name that matches \`${names.source}\``,
    ),
  ),
  row('SE002', 'check_seed_columns_have_types', typedColumns('seed')),
  row('SE003', 'check_seed_description_populated', described('seed')),
  row('SE004', 'check_seed_has_meta_keys', withMetaKeys('seed')),
  row('SE005', 'check_seed_has_unit_tests', withUnitTests('seed')),
  row('SE006', 'check_seed_names', named('seed')),
];
