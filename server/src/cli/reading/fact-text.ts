import { counted } from '../../../../shared/src/counted';
import type { Provenance } from '../../../../shared/src/protocol';
import type {
  InventoryColumn,
  InventoryEdge,
  InventoryKey,
  InventoryModel,
  Reach,
  ReportColumn,
  ReportStep,
} from '../../../../shared/src/report';
import { colour, printable } from '../terminal';

const PAINT: Readonly<Record<Provenance | 'unknown', (text: string) => string>> = {
  from_source: colour.green,
  carried: (text) => text,
  computed: colour.blue,
  aggregated: colour.magenta,
  ranked: colour.cyan,
  defaulted: colour.yellow,
  constant: colour.gray,
  unknown: colour.dim,
};

export function paintProvenance(provenance: Provenance | 'unknown'): string {
  return PAINT[provenance](provenance.replace('_', ' '));
}

/** Nothing is known of where a column comes from if only YAML names it. */
export function shownProvenance(column: InventoryColumn): Provenance | 'unknown' {
  const known = column.traced || column.change !== undefined || column.sources.length > 0;
  return known ? column.provenance : 'unknown';
}

export function dotted({ relation, column }: ReportColumn): string {
  return `${relation}.${column}`;
}

export function stepsText(steps: readonly ReportStep[]): string {
  return [...new Set(steps.map(({ message }) => message))].join('; ');
}

/** The SQL's own keys if they are not the ones shown: none, when only a test states the grain. */
export function differingSqlKeys({
  keys,
  sqlKeys,
  status,
}: InventoryModel): readonly InventoryKey[] | undefined {
  const spelled = (all: readonly InventoryKey[]) =>
    all
      .map(({ columns }) => JSON.stringify(columns))
      .sort()
      .join();
  return status === 'unread' || spelled(keys) === spelled(sqlKeys) ? undefined : sqlKeys;
}

/** The uses that an edge has, in the order to show them. */
export function usesOf(edge: InventoryEdge): (readonly [string, readonly string[]])[] {
  const uses = [
    ['joined on', edge.joinedOn],
    ['shapes rows', edge.shapesRows],
    ['carried', edge.carried],
    ['transformed', edge.transformed],
    ['dropped', edge.dropped],
  ] as const;
  return uses.filter(([, columns]) => columns.length > 0);
}

const MAX_EXPOSURES = 5;

export function reachText({ columns, models, rowModels, exposures }: Reach): string {
  const more = exposures.length > MAX_EXPOSURES ? ', …' : '';
  const named = printable(exposures.slice(0, MAX_EXPOSURES).join(', '));
  const parts = [
    models > 0 && counted(models, 'model'),
    columns > 0 && `${counted(columns, 'column')} made from it`,
    rowModels > 0 && `shapes the rows of ${counted(rowModels, 'model')}`,
    exposures.length > 0 && `${counted(exposures.length, 'exposure')} (${named}${more})`,
  ];
  return parts.filter(Boolean).join(' · ') || 'nothing is known to read it';
}
