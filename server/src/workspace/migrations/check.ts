import { TOOLS } from '../../migrations/read';
import { projectFile } from '../../project/layout';
import type { Node } from '../../project/node';
import { ancestry, relativePath } from '../../project/paths';
import { BY_VALUE, single } from '../../project/steps';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { CheckClass } from '../findings/check-class';
import type { Raised } from '../findings/raised';
import { attemptEach } from '../findings/rule-failures';
import { classOf, limitsOf } from './classes';
import { DbtNames } from './dbt-names';
import { createHistories } from './histories';
import { hitsOnSource, type Hit } from './hits';
import { raiseBreak } from './losses';
import { OutsideReaders } from './outside-readers';
import { MAX_CONFIGS, search } from './search';
import { matchSources } from './sources';

export interface MigrationCheck {
  /**
   * By the source or model that is hit. A file outside dbt counts for the source of its table; if
   * there is none, for a node that stands for the file and is no part of the project.
   */
  readonly raised: readonly { readonly node: Node; readonly raised: readonly Raised[] }[];
  readonly classes: readonly CheckClass[];
}

/** Memoised: a call after a save repeats only what the save could have changed. */
export function checkMigrations(analysis: Analysis): MigrationCheck {
  return stepsOf(analysis).check();
}

/** For watching: the folders of migrations, and those of the readers outside dbt. */
export function migrationFolders(analysis: Analysis): readonly string[] {
  return stepsOf(analysis).check().folders;
}

interface Steps {
  readonly check: () => MigrationCheck & { readonly folders: readonly string[] };
}

const steps = new WeakMap<Analysis, Steps>();

function stepsOf(analysis: Analysis): Steps {
  const known = steps.get(analysis) ?? createSteps(analysis);
  steps.set(analysis, known);
  return known;
}

function createSteps(analysis: Analysis): Steps {
  const { host, project } = analysis;
  const found = single(host, () => search(project.root, host), BY_VALUE);
  const history = createHistories(host, found);
  const names = new DbtNames(analysis);
  const outside = new OutsideReaders(host);
  const cite = ({ file, start }: Place) =>
    `${relativePath(project.root, file)}:${analysis.lines(file).lineAt(start) + 1}`;

  const folders = single(host, () => found().histories.map(({ folder }) => folder), BY_VALUE);
  const histories = single(host, () =>
    folders()
      .map(history)
      .filter(({ files }) => files.length > 0),
  );
  const readers = single(host, () => {
    const { scripts = [], configs = [] } = histories().length > 0 ? found() : {};
    return {
      scripts: scripts.map((file) => outside.script(file, histories())),
      connectors: configs
        .slice(0, MAX_CONFIGS)
        .flatMap((file) => outside.connector(file, histories()) ?? []),
      unseen: configs.length > MAX_CONFIGS,
    };
  });

  const check = single(host, () => {
    const { scripts, connectors, unseen } = readers();
    const { matched, doubts } =
      histories().length > 0
        ? matchSources(analysis, names, histories())
        : { matched: new Map<never, never>(), doubts: [] };
    const hits: Hit[] = [...matched].flatMap(([source, states]) =>
      hitsOnSource(analysis, names, source, states),
    );
    for (const { file, hits: own } of [...scripts, ...connectors]) {
      for (const hit of own) {
        const source = [...matched].find(
          ([node, states]) => node.own && states.some(({ table }) => table === hit.broken.table),
        );
        hits.push({ ...hit, node: source?.[0] ?? standIn(analysis, file) });
      }
    }
    const byNode = new Map<string, { node: Node; raised: Raised[] }>();
    for (const { node, broken, at, reader } of hits) {
      const entry = byNode.get(node.id) ?? { node, raised: [] };
      byNode.set(node.id, entry);
      entry.raised.push(raiseBreak(broken, { at, reader, cite }));
    }

    const files = histories().flatMap((each) =>
      each.files.map(({ file, tool, migration }) => ({ file, tool, unread: migration.unread })),
    );
    const of = (tool: string) => files.filter((each) => each.tool === tool);
    const none = files.length > 0 ? 'none were found' : 'no migrations were found';
    const classes = [
      ...TOOLS.map((tool) => classOf(`${tool} migrations`, of(tool), 'none were found', cite)),
      ...(of('Other').length > 0 ? [classOf('Other migrations', of('Other'), none, cite)] : []),
      classOf('Raw SQL readers', scripts, none, cite),
      classOf('Debezium include lists', connectors, none, cite),
      ...limitsOf(found(), unseen, doubts),
    ];
    const beside = [...scripts, ...connectors].flatMap(({ file }) => ancestry(file)[1] ?? []);
    return {
      raised: [...byNode.values()],
      classes,
      folders: [...new Set([...folders(), ...beside])],
    };
  });
  return {
    check: single(host, () => {
      const whole = [{ file: projectFile(project.root) }];
      return attemptEach('migrations', whole, analysis, check)[0] ?? FAILED;
    }),
  };
}

const FAILED: ReturnType<Steps['check']> = {
  raised: [],
  classes: [{ name: 'Migrations', status: 'not_run', reason: 'the check failed' }],
  folders: [],
};

function standIn({ project }: Analysis, file: string): Node {
  const label = relativePath(project.root, file);
  const names = { id: `reader.${label}`, name: label, label, packageName: project.name(), fqn: [] };
  return { ...names, kind: 'source', file, language: 'yaml', own: true };
}
