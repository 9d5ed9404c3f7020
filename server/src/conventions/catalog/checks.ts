import { z } from 'zod';
import { quoted } from '../../facts/evidence';
import type { ResourceColumn } from '../../project/resources/resource';
import type { Check } from '../check';
import { compilePattern, pattern } from '../pattern';
import { nameAndTypeParameters, nameFault, typeFault, wholeNameFault } from '../shapes/columns';
import { descriptionFault, descriptionParameters } from '../shapes/description';
import { doubtOf } from '../shapes/shape';
import {
  allDeclared,
  breachesIn,
  caseParameters,
  catalogRow,
  entryBreaches,
  mindsCase,
  speller,
  statisticBreaches,
} from './shapes';

const BUILT = ['model', 'seed', 'snapshot'] as const;
const statisticKeys = (...defaults: string[]) => z.array(z.string()).min(1).default(defaults);

export const CATALOG_CHECKS: readonly Check[] = [
  catalogRow('CA001', 'check_seed_columns_are_all_documented', allDeclared('seed')),
  catalogRow('CA002', 'check_seed_max_bytes', {
    summary: 'No seed takes more than so many bytes in the warehouse.',
    on: ['seed'],
    parameters: z.object({
      max_bytes: z.int().positive(),
      byte_stat_keys: statisticKeys('bytes', 'num_bytes', 'size'),
    }),
    check: (built, { max_bytes, byte_stat_keys: keys }) =>
      statisticBreaches(built, { keys, parameter: 'byte_stat_keys' }, max_bytes, 'bytes'),
  }),
  catalogRow('CA003', 'check_seed_max_row_count', {
    summary: 'No seed has more than so many rows in the warehouse.',
    on: ['seed'],
    parameters: z.object({
      max_row_count: z.int().positive(),
      row_stat_keys: statisticKeys('row_count', 'num_rows', 'rows'),
    }),
    check: (built, { max_row_count, row_stat_keys: keys }) =>
      statisticBreaches(built, { keys, parameter: 'row_stat_keys' }, max_row_count, 'rows'),
  }),
  catalogRow('CA004', 'check_source_columns_are_all_documented', allDeclared('source')),
  catalogRow('CA005', 'check_column_description_populated', {
    summary: 'Each column that a model has in the warehouse has a description.',
    on: ['model'],
    parameters: descriptionParameters,
    check(built, { min_description_length: least }) {
      // On Snowflake the warehouse's comment counts too, as it does for dbt-bouncer.
      const byComment = built.context.analysis.project.engine().adapter === 'snowflake';
      const open = built.table.columns.filter(
        ({ comment }) => !byComment || descriptionFault(comment, least) !== undefined,
      );
      const fault = ({ description }: ResourceColumn) => descriptionFault(description, least);
      return entryBreaches(built, true, fault, open);
    },
  }),
  catalogRow('CA006', 'check_columns_are_all_documented', allDeclared('model')),
  catalogRow('CA007', 'check_columns_are_documented_in_public_models', {
    summary: 'Each column that a public model has in the warehouse has a description.',
    on: ['model'],
    parameters: caseParameters.extend(descriptionParameters.shape),
    concerns: (model) =>
      ('access' in model && model.access === 'public') || model.doubts.properties !== undefined,
    check(built, { case_sensitive, min_description_length: least }) {
      const doubt = doubtOf(built.relation, 'properties');
      if (doubt) return [doubt];
      return entryBreaches(built, case_sensitive, (entry) =>
        descriptionFault(entry.description, least),
      );
    },
  }),
  catalogRow('CA008', 'check_column_name_complies_to_column_type', {
    summary: 'A column with such a name has such a type in the warehouse.',
    on: BUILT,
    parameters: nameAndTypeParameters,
    check: (built, rule) => breachesIn('sql', built, (column) => typeFault(column, rule)),
  }),
  catalogRow('CA009', 'check_column_names', {
    summary: 'The name of each column that a model has in the warehouse matches a pattern.',
    on: ['model'],
    parameters: z.object({ column_name_pattern: pattern }),
    check: (built, { column_name_pattern: names }) =>
      breachesIn('sql', built, ({ name }) => wholeNameFault(name, names)),
  }),
  catalogRow('CA010', 'check_column_type_complies_to_column_name', {
    summary: 'A column of such a type in the warehouse has such a name.',
    on: BUILT,
    parameters: nameAndTypeParameters,
    check: (built, rule) => breachesIn('sql', built, (column) => nameFault(column, rule)),
  }),
  catalogRow('CA011', 'check_column_has_specified_test', {
    summary: 'A column with such a name in the warehouse has a certain test.',
    on: BUILT,
    parameters: caseParameters.extend({ column_name_pattern: pattern, test_name: z.string() }),
    check(built, { case_sensitive, column_name_pattern: given, test_name }) {
      const { relation, context } = built;
      const names = mindsCase(case_sensitive, context) ? given : compilePattern(given.source, 'i');
      const spell = speller(case_sensitive, context);
      const tested = context.resources.attachedTests(relation.id).flatMap((id) => {
        const test = context.resources.get(id);
        const isWanted = test?.kind === 'test' && test.generic?.name === test_name;
        return isWanted && test.column !== undefined ? spell(test.column) : [];
      });
      return breachesIn('yaml', built, ({ name }) =>
        names.matches(name) && !tested.includes(spell(name))
          ? `has no ${quoted(test_name)} test`
          : undefined,
      );
    },
  }),
];
