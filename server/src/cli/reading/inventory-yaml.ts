import { Document, isScalar, visit } from 'yaml';
import {
  SCHEMA_VERSION,
  type InventoryKey,
  type InventoryModel,
} from '../../../../shared/src/report';
import { differingSqlKeys, dotted, shownProvenance, usesOf } from './fact-text';
import { GENERATED } from '../generated';

/**
 * The inferences as YAML. Line numbers, reach and value sets are left out: the first two change
 * when some other thing does, and a value set may hold the day of the run.
 */
export function inventoryYaml(models: readonly InventoryModel[]): string {
  // The top key is not `models`, so that a stray copy cannot pass for a properties file.
  const document = new Document(
    { schema_version: SCHEMA_VERSION, contracts: models.map(contractOf) },
    { aliasDuplicateObjects: false, compat: 'yaml-1.1' },
  );
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item));
    },
  });
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false });
  return `# ${GENERATED}\n${text}`;
}

function contractOf(model: InventoryModel) {
  return {
    model: model.label,
    path: model.path,
    status: model.status,
    reason: model.reason,
    keys: model.keys.map(keyOf),
    sql_keys: differingSqlKeys(model)?.map(keyOf),
    columns_complete: model.columnsComplete,
    columns: model.columns.map((column) => ({
      name: column.name,
      type: column.type,
      provenance: shownProvenance(column),
      nullable: column.nullable,
      null_cause: column.nullCause,
      sources: column.sources.map(dotted),
    })),
    parents: model.edges.map((edge) => ({
      name: edge.relation,
      ...Object.fromEntries(usesOf(edge).map(([use, names]) => [use.replace(' ', '_'), names])),
    })),
    judged: model.judged?.map(({ kind, about, answer, probability }) => ({
      kind,
      about,
      answer: kind === 'grain' ? undefined : answer,
      probability: Number(probability.toFixed(2)),
    })),
  };
}

function keyOf({ columns, origin, ignoresNulls }: InventoryKey) {
  return { columns, origin, ignores_nulls: ignoresNulls || undefined };
}
