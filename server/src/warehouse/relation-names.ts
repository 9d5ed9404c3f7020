import { posix } from 'node:path';
import { withEphemerals } from '../project/context/ephemeral';
import { asText, dig } from '../project/data';
import type { Data, Node } from '../project/node';
import { openProject } from '../project/open';
import type { Analysis } from '../workspace/analysis';
import { FileHost } from '../workspace/files/disk-host';
import { WarehouseError } from './error';
import { placing } from './location';
import { referenceTo } from './sql';

/**
 * Gives what dbt would write for a ref to each of the nodes, under the project's own naming macros
 * and quoting. An ephemeral model is its query in brackets. Ask once for all: it opens the project anew.
 */
export function relationNames(analysis: Analysis, nodes: readonly Node[]): (node: Node) => string {
  const { project, options } = analysis;
  const names =
    options.manifest === undefined ? rendered(analysis, nodes) : stored(analysis, nodes);
  const placed = placing(analysis);
  return (node) => {
    const isEphemeral = project.config(node.id).materialized === 'ephemeral';
    const query = isEphemeral ? withEphemerals(project, node.id) : undefined;
    const name = isEphemeral
      ? query && `(\n${query.trim()}\n)`
      : names[nodes.findIndex(({ id }) => id === node.id)];
    if (!name)
      throw new WarehouseError(
        `the name of ${node.label} in the warehouse cannot be worked out without dbt.`,
      );
    return options.manifest === undefined || isEphemeral
      ? placed(name, node.kind === 'source')
      : name;
  };
}

const SEPARATOR = '\n--next--\n';

/** Renders a model that exists only in memory, and holds nothing but the refs. */
function rendered(analysis: Analysis, nodes: readonly Node[]): (string | undefined)[] {
  const beside = analysis.checked().find(({ kind }) => kind === 'model');
  if (!beside || nodes.length === 0) return [];
  const [folder, name] = [posix.dirname(beside.file), 'grainline_relation_names.sql'];
  const file = `${folder}/${name}`;
  const refs = nodes.map((node) => `{{ ${referenceTo(node, analysis.project.name())} }}`);
  const added = { text: `{{ config(enabled=true) }}${refs.join(SEPARATOR)}` };
  const real = analysis.host;
  const host = new FileHost({
    read: (each) => (each === file ? added : real.saved(each)),
    readStart: (each) => (each === file ? added : real.readStart(each)),
    list: (each) => [
      ...real.list(each),
      ...(each === folder ? [{ name, kind: 'file' } as const] : []),
    ],
  });
  const project = openProject(analysis.project.root, host, {
    ...analysis.options,
    columnsOf: () => undefined,
  });
  const [model] = project.nodesIn(file);
  const text = model && project.render(model.id).branches?.[0].text;
  return text?.split(SEPARATOR).map((name) => name.trim()) ?? [];
}

function stored({ host, options }: Analysis, nodes: readonly Node[]): (string | undefined)[] {
  const manifest = JSON.parse(host.saved(options.manifest ?? '')?.text ?? '{}') as Data;
  return nodes.map(({ id, kind }) =>
    asText(dig(manifest, kind === 'source' ? 'sources' : 'nodes', id, 'relation_name')),
  );
}
