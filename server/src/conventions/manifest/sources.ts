import { posix } from 'node:path';
import { z } from 'zod';
import { append } from '../../../../shared/src/grouped';
import { listed } from '../../facts/evidence';
import { asMap, dig } from '../../project/data';
import type { DataMap } from '../../project/node';
import type { Resource, SourceResource } from '../../project/resources/resource';
import { BY_VALUE } from '../../project/steps';
import { perAnalysis } from '../../workspace/per-analysis';
import type { Check, CheckContext, Outcome } from '../check';
import { pattern } from '../pattern';
import { eachColumn } from '../shapes/columns';
import { isSet } from '../shapes/config';
import { limit } from '../shapes/counts';
import { described, descriptionFault, descriptionParameters } from '../shapes/description';
import { foldersOf, guideFileName } from '../shapes/files';
import { readersOf } from '../shapes/graph';
import { inNamedFile, named } from '../shapes/names';
import { atDescription } from '../shapes/places';
import { withLabels, withMetaKeys, withTags } from '../shapes/required';
import { doubtAbout, doubtOf, row } from '../shapes/shape';
import { hasAtLeast, readByAtLeast, readByAtMost } from '../shapes/usage';

export const SOURCE_CHECKS: readonly Check[] = [
  row('SO001', 'check_source_description_populated', described('source')),
  row('SO002', 'check_source_file_name', inNamedFile('source')),
  row('SO003', 'check_source_property_file_location', {
    summary: 'Each source is in a file that is named after its folder.',
    on: 'source',
    parameters: z.object({}),
    check(source) {
      const folders = foldersOf(source.path.replace(/^models\/staging\//, ''));
      return guideFileName(source, source.path, folders.map((each) => `_${each}`).join(''));
    },
  }),
  row('SO004', 'check_source_freshness_populated', {
    summary: 'Each source has a freshness rule.',
    on: 'source',
    parameters: z.object({}),
    breachRestsOn: ['config'],
    *check({ label, freshness }) {
      const isWhole = (rule: string) =>
        ['count', 'period'].every((key) => (dig(freshness, rule, key) ?? null) !== null);
      if (isWhole('warn_after') || isWhole('error_after')) return;
      const message = `\`${label}\` needs a \`freshness\` with \`warn_after\` or \`error_after\`.`;
      yield { message };
    },
  }),
  row('SO005', 'check_duplicate_sources', {
    summary: 'No two sources name the same table.',
    on: 'source',
    parameters: z.object({}),
    check: (source, _, context) => duplicates(source, context),
  }),
  row('SO006', 'check_source_min_downstream_models', {
    summary: 'Each source is read by at least a number of models.',
    on: 'source',
    parameters: z.object({ min_number_of_models: limit(1) }),
    check: (source, values, context) =>
      readByAtLeast(values.min_number_of_models, source, ['model'], context),
  }),
  row('SO007', 'check_source_not_orphaned', {
    summary: 'Each source is read by a model.',
    on: 'source',
    parameters: z.object({}),
    check: (source, _, context) => readByAtLeast(1, source, ['model'], context),
  }),
  row('SO008', 'check_source_used_by_models_in_same_directory', {
    summary: 'A source is read only by models in the folder that declares it.',
    on: 'source',
    parameters: z.object({}),
    *check(source, _, context) {
      const folder = posix.dirname(source.path);
      for (const { id, label, path } of readersOf(source, 'model', context)) {
        if (posix.dirname(path) === folder) continue;
        yield {
          message: `\`${label}\` reads \`${source.label}\`, which only models in \`${folder}\` may read.`,
          at: context.resources.mention(id, source.id),
          about: [label],
        };
      }
    },
  }),
  row('SO009', 'check_source_used_by_only_one_model', {
    summary: 'A source is read by at most one model.',
    on: 'source',
    parameters: z.object({}),
    check: (source, _, context) => readByAtMost(1, source, context),
  }),
  row('SO010', 'check_source_loader_populated', {
    summary: 'Each source names its loader.',
    on: 'source',
    parameters: z.object({}),
    breachRestsOn: ['properties'],
    *check({ sourceName, loader, sourceAt: at }) {
      if (loader === '') yield { at, message: `The source \`${sourceName}\` has no \`loader\`.` };
    },
  }),
  row('SO011', 'check_source_has_labels_keys', withLabels('source', labelsOf)),
  row('SO012', 'check_source_has_meta_keys', withMetaKeys('source')),
  row(
    'SO013',
    'check_source_pii_meta',
    eachColumn(
      'source',
      'Each source column whose name matches a pattern sets a certain `meta` key.',
      z.object({ column_name_pattern: pattern, meta_key: z.string() }),
      ({ name, meta }, { column_name_pattern: names, meta_key: key }) =>
        names.matches(name) && !isSet(dig(meta, key))
          ? `must set \`meta.${key}\`, because its name matches \`${names.source}\``
          : undefined,
    ),
  ),
  row('SO014', 'check_source_names', named('source')),
  row('SO015', 'check_source_has_tags', withTags('source')),
  row('SO016', 'check_source_has_tests', {
    summary: 'Each source has at least a number of tests.',
    on: 'source',
    parameters: z.object({ min_number_of_tests: limit(1) }),
    breachRestsOn: ['properties'],
    check: (source, { min_number_of_tests: least }, context) =>
      hasAtLeast(least, source, readersOf(source, 'test', context).length, 'test'),
  }),
  row('SO017', 'check_source_top_level_description_populated', {
    summary: 'Each entry under `sources` has a description of its own.',
    on: 'source',
    parameters: descriptionParameters,
    restsOn: ['description'],
    *check({ sourceName, sourceDescription, sourceAt }, { min_description_length: least }) {
      const fault = descriptionFault(sourceDescription, least);
      if (!fault) return;
      const message = `The source \`${sourceName}\` ${fault}.`;
      yield { message, at: atDescription(sourceAt, sourceDescription) };
    },
  }),
];

/** dbt 2.0 takes a source's labels only under `meta`. */
function labelsOf({ config }: Resource): DataMap {
  return { ...asMap(config.labels), ...asMap(dig(config, 'meta', 'labels')) };
}

const sourcesByTable = perAnalysis(({ project: { resources } }) => {
  const byTable = new Map<string, SourceResource[]>();
  for (const id of resources.ids('source')) {
    const source = resources.get(id);
    if (source?.kind === 'source') append(byTable, source.alias, source);
  }
  return byTable;
});

/** A step of its own, so that an edit to one source does not have all inspected again. */
const sourcesOf = perAnalysis(
  (analysis, table: string) => sourcesByTable(analysis, undefined).get(table) ?? [],
  BY_VALUE,
);

function* duplicates(source: SourceResource, context: CheckContext): Generator<Outcome> {
  const twins: SourceResource[] = [];
  for (const other of sourcesOf(context.analysis, source.alias)) {
    if (other.id === source.id || other.packageName !== source.packageName) continue;
    const doubt = doubtOf(source, 'relation') ?? doubtAbout(other, 'relation');
    if (doubt) yield doubt;
    else if (other.database === source.database && other.schema === source.schema)
      twins.push(other);
  }
  if (twins.length === 0) return;
  yield {
    message: `\`${source.label}\` names the same table as ${listed(twins.map(({ label }) => label))}. Declare a table once.`,
    related: twins.flatMap(({ at, label }) =>
      at ? [{ at, message: `\`${label}\` is declared here.` }] : [],
    ),
  };
}
