import type { Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { traceOf } from '../../workspace/lineage/trace';
import { knownColumnNames } from '../../workspace/lineage/known-columns';
import { Refusal } from '../exit';
import { nearestNames } from '../../text/nearest';
import { gapText, openFromFlags, warnOfBrokenFiles, type ProjectFlags } from '../open';
import { print, printJson } from '../terminal';
import { traceText } from './trace-text';

export function runTrace(name: string, dir: string | undefined, flags: ProjectFlags): void {
  const { analysis, nodes } = openFromFlags(dir, flags);
  warnOfBrokenFiles(analysis);
  const { node, column } = resolve(analysis, name);
  const selected = new Set(nodes.map(({ id }) => id));
  const trace = traceOf(
    analysis,
    { node: node.id, relation: node.label, column },
    (id) => flags.select === undefined || selected.has(id),
  );
  if (flags.format === 'json') printJson(trace);
  else print(traceText(trace));
}

/** Either part may hold dots, as in `raw.orders.id`, so the longest name of a node is tried first. */
function resolve(analysis: Analysis, name: string): { node: Node; column: string } {
  const all = analysis.project.nodes();
  const parts = name.split('.');
  let refusal: Refusal | undefined;
  for (let length = parts.length; length > 0; length--) {
    const node = nodeNamed(all, parts.slice(0, length).join('.'));
    if (!node) continue;
    const asked = parts.slice(length).join('.');
    const known = knownColumnNames(analysis, node);
    const column = known.find((each) => each === asked) ?? known.find(isNamed(asked));
    if (column !== undefined) return { node, column };
    refusal ??= noColumn(analysis, node, asked, known);
  }
  const model = parts.length > 1 ? parts.slice(0, -1).join('.') : name;
  const labels = all.map(({ label }) => label);
  throw (
    refusal ??
    new Refusal(
      `no model, seed or source is named "${model}". Nearest: ${nearestNames(model, labels).join(', ')}.`,
    )
  );
}

function nodeNamed(all: readonly Node[], name: string): Node | undefined {
  const matches = isNamed(name);
  const labelled =
    all.find(({ label }) => label === name) ?? all.find(({ label }) => matches(label));
  if (labelled) return labelled;
  const named = all.filter((node) => matches(node.name));
  if (named.length <= 1) return named[0];
  throw new Refusal(`"${name}" could be ${named.map(({ label }) => label).join(' or ')}.`);
}

function isNamed(asked: string): (name: string) => boolean {
  return (name) => name.toLowerCase() === asked.toLowerCase();
}

function noColumn(analysis: Analysis, node: Node, asked: string, known: string[]): Refusal {
  const { status, gap } = analysis.digest(node.id);
  if (status === 'unread' && gap) {
    const fault = gapText(analysis, { ...gap, file: node.file });
    return new Refusal(`${node.label} could not be read. ${fault}`);
  }
  if (asked === '')
    return new Refusal(`name a column too, as in ${node.label}.${known[0] ?? 'COLUMN'}.`);
  const nearest = known.length > 0 ? ` Nearest: ${nearestNames(asked, known).join(', ')}.` : '';
  const adjective = analysis.summary(node.id)?.open ? 'known ' : '';
  return new Refusal(`${node.label} has no ${adjective}column "${asked}".${nearest}`);
}
