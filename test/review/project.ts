import { expect } from 'vitest';
import { Analysis } from '../../server/src/workspace/analysis';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { Findings } from '../../server/src/workspace/findings/findings';
import { ReviewQueue } from '../../server/src/workspace/review/queue';
import { folderWith, type Files } from '../cli/run';
import { BUGGY } from '../cli/shop';
import { judgmentFiles, type Answering } from '../support/judged';
import { allFindings } from '../support/project';

/** Two exact findings, of which that of `wide` reaches further, and a grain to ask about. */
export const MODELS: Files = {
  'models/narrow.sql': BUGGY,
  'models/wide.sql': BUGGY,
  'models/reader.sql': `select max(order_id) as latest from {{ ref('wide') }}`,
  'models/visits.sql': `select customer_id, event_name as visit_id, seen_on as visit_date
from {{ ref('events') }}
where event_name <> 'test'
`,
};

/** The probability that each column of `visits` is in its key, and why its filter is there. */
export const ANSWERS: Answering = ({ family, node, column = '' }) => {
  if (node.name !== 'visits') return undefined;
  if (family.name === 'predicate_intent') return { data_quality_workaround: 0.4 };
  if (family.name !== 'key_membership') return undefined;
  return { visit_id: 0.97, customer_id: 0.6, visit_date: 0.2 }[column];
};

/** `visits` says that `visit_id` is its key. */
export const TESTED: Files = {
  'models/visits.yml': `models: [{ name: visits, columns: [{ name: visit_id, data_tests: [unique, not_null] }] }]`,
};

export function projectOnDisk(answering?: Answering, more: Files = {}): string {
  const files = { ...MODELS, ...more };
  return folderWith({
    ...EXAMPLE_PROJECT,
    ...files,
    ...(answering && judgmentFiles(files, answering)),
  });
}

/** As a new run would see the project. */
export function opened(root: string) {
  const analysis = new Analysis(root, createDiskHost(), { now: 0 });
  const findings = new Findings(analysis);
  const found = () => allFindings({ analysis, findings, node: () => expect.unreachable() });
  return { analysis, findings, found, queue: new ReviewQueue(findings, found()) };
}
