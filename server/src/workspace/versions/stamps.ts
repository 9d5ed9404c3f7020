import type { SummaryColumn } from '../../facts/facts';
import { asText } from '../../project/data';
import type { Node } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import { statedVersion, type StatedVersion } from './stated';
import { FIRST_VERSION, parseVersion } from './version';

/** Whether a model's rows say which version of its logic wrote them. */
export interface Stamp {
  readonly node: Node;
  readonly materialized: string;
  readonly version: StatedVersion | undefined;
  readonly status: 'mismatch' | 'missing' | 'unknown' | 'stamped';
  /** The stamp; where it is missing, a column that looks like one but is made from a parent's. */
  readonly column?: string | undefined;
  readonly literal?: string | undefined;
  readonly place?: Place | undefined;
}

const STAMP_COLUMN = 'logic_version';
/** `api_version` or `schema_version` describes the data, not the code that wrote it. */
const VERSION_NAME =
  /^_*(?:dbt_)?(?:(?:logic|model|code|sql|contract|etl|pipeline|transform(?:ation)?|meta)_version|version_stamp)$|_logic_version$/i;
const COMMIT_NAME = /^_*(?:dbt_)?(?:git_(?:commit|sha|hash)|commit_(?:sha|hash)|git_commit_\w+)$/i;

/** Rows of several versions lie side by side only in an incremental model. */
const URGENCY = ['incremental', 'table'];

/** Incremental models first. An ephemeral model has no rows of its own. */
export function stampsOf(analysis: Analysis, nodes: readonly Node[]): Stamp[] {
  const rank = ({ materialized }: Stamp) => [...URGENCY, materialized].indexOf(materialized);
  return nodes
    .filter(({ kind }) => kind === 'model')
    .map((node) => stampOf(analysis, node))
    .filter(({ materialized }) => materialized !== 'ephemeral')
    .sort((a, b) => rank(a) - rank(b) || a.node.label.localeCompare(b.node.label));
}

/**
 * The line for a select list. `model.config` is there in both of dbt's passes, as `config.get`
 * is not. Without the cast, some warehouses size the column for the first version that they see.
 */
export function stampLine({ status, column, node }: Stamp): string {
  const version = `{{ model.config.meta.get("version", "${FIRST_VERSION.text}") }}`;
  const isTaken = column?.toLowerCase() === STAMP_COLUMN;
  const fresh = isTaken ? `${node.name.replace(/\W/g, '_')}_${STAMP_COLUMN}` : STAMP_COLUMN;
  const name = status === 'mismatch' ? (column ?? fresh) : fresh;
  return `cast('${version}' as {{ dbt.type_string() }}) as ${name}`;
}

function stampOf(analysis: Analysis, node: Node): Stamp {
  const materialized = asText(analysis.project.config(node.id).materialized) ?? 'view';
  const version = statedVersion(analysis, node);
  const { summary, status } = analysis.digest(node.id);
  const about = { node, materialized, version };
  const named = (summary?.columns ?? []).filter(
    (column) =>
      VERSION_NAME.test(column.name) ||
      COMMIT_NAME.test(column.name) ||
      (/version$/i.test(column.name) && isOwn(column) && agrees(column, version) === true),
  );
  const own = named.filter(isOwn);
  const stale = own.find(
    (column) => !COMMIT_NAME.test(column.name) && agrees(column, version) === false,
  );
  const stamp = stale ?? own[0];
  if (!stamp) {
    const hidden = !summary || (status === 'partial' && summary.open);
    return { ...about, status: hidden ? 'unknown' : 'missing', column: named[0]?.name };
  }
  return {
    ...about,
    status: stale ? 'mismatch' : 'stamped',
    column: stamp.name,
    literal: literalOf(stamp),
    place: stamp.site && analysis.locate(stamp.site),
  };
}

/** A parent's stamp says nothing of this model's logic. A hole may stand for any value. */
function isOwn({ lineage }: SummaryColumn): boolean {
  return lineage.sources.length === 0 && (lineage.complete || lineage.change !== undefined);
}

function literalOf({ set }: SummaryColumn): string | undefined {
  return set?.members.length === 1 ? set.members[0] : undefined;
}

/** Undefined if either is not known. */
function agrees(column: SummaryColumn, stated: StatedVersion | undefined): boolean | undefined {
  const literal = literalOf(column);
  if (literal === undefined || !stated) return undefined;
  if (literal === stated.text) return true;
  if (column.set?.type === 'number') return Number(literal) === Number(stated.text);
  const [stamped, wanted] = [parseVersion(literal), parseVersion(stated.text)];
  if (!stamped) return undefined;
  return stamped.major === wanted?.major && stamped.minor === wanted.minor;
}
