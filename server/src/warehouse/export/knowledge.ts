import type { ReportFinding } from '../../../../shared/src/report';
import type { Fault, Node } from '../../project/node';
import {
  indexObservations,
  keyIdentity,
  observationSchema,
  observationsFolder,
} from '../../store/observations';
import type { Analysis } from '../../workspace/analysis';
import { inventoryOf } from '../../workspace/inventory';
import { judgedIn } from '../../workspace/judged/judged';
import { StoredJudgments } from '../../workspace/judged/stored';
import { BlastRadius } from '../../workspace/lineage/reach';
import { logsIn, placedFaults } from '../../workspace/files/stored-log';
import { isExported, type Knowledge } from './seeds';

/** What is known of these nodes, and the stored records that could not be read. */
export function knowledgeOf(
  analysis: Analysis,
  nodes: readonly Node[],
  findings: readonly ReportFinding[],
): { readonly knowledge: Knowledge; readonly faults: readonly Fault[] } {
  const { project, host } = analysis;
  const radius = new BlastRadius(
    analysis,
    nodes.map(({ id }) => id),
  );
  // With no selection, the records of sources and of models that are gone belong too.
  const isWhole = nodes.length === analysis.checked().length;
  const names = new Set(nodes.flatMap(({ name, label }) => [name, label]));
  const isMeant = ({ model = '' }: { readonly model?: string | undefined }) =>
    !isExported(model) && (isWhole || names.has(model));

  const judged = judgedIn(analysis);
  const judgments = new StoredJudgments(project.root, host).all().bySubject.values();
  const logs = logsIn(observationsFolder(project.root), observationSchema, host)();
  const observations = [...indexObservations(logs).values()].flat();
  return {
    knowledge: {
      models: nodes.map((node) => inventoryOf(analysis, node, { radius, located: false })),
      findings: findings.filter(({ model }) => !isExported(model)),
      judgments: marked([...judgments].flat(), ({ subject }) => subject).filter(isMeant),
      verdicts: marked(judged.verdicts.standing(), ({ subject }) => subject).filter(isMeant),
      observations: marked(observations, ({ node, target, columns }) =>
        [node, target, keyIdentity(columns)].join('\n'),
      ).filter(isMeant),
    },
    faults: [
      ...judged.faults(),
      ...judged.verdicts.faults(),
      ...placedFaults(
        logs.flatMap((log) => log.faults),
        host,
      ),
    ],
  };
}

/** Each record once, though a merge may have repeated its line. The first of a group is its latest. */
function marked<Entry extends { readonly id: string }>(
  records: readonly Entry[],
  groupOf: (record: Entry) => string,
): (Entry & { readonly latest: boolean })[] {
  const seen = new Set<string>();
  return [...new Map(records.map((record) => [record.id, record])).values()].map((record) => {
    const latest = !seen.has(groupOf(record));
    seen.add(groupOf(record));
    return { ...record, latest };
  });
}
