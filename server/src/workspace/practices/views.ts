import { quoted } from '../../facts/evidence';
import { asText } from '../../project/data';
import { longChainOfViews } from '../../rules/practices/enforce';
import type { Dag, Vertex } from './dag';
import { mentionOf } from './places';
import type { Practice } from './practice';

export const VIEW_CHAINS: Practice = {
  text: longChainOfViews,
  *rows(dag) {
    for (const subject of dag.subjects('model')) {
      for (const link of chainsTo(subject, dag)) {
        if (link.length <= dag.setup.chainedViews || !dag.counts(link.view)) continue;
        const cells = { parent: link.view.label, child: subject.label, distance: link.length };
        yield { table: 'chained_views_dependencies', subject, others: viewsFrom(link), cells };
      }
    }
  },
  word(rows, dag) {
    const [{ subject }] = rows;
    const chain = rows
      .map(({ others = [] }) => others)
      .reduce((a, b) => (b.length > a.length ? b : a));
    const last = chain.at(-1);
    if (!last) return undefined;
    const names = chain.map(({ label }) => quoted(label));
    const shown =
      names.length > MAX_SHOWN ? [...names.slice(0, 2), '…', ...names.slice(-2)] : names;
    return {
      at: mentionOf(subject, last, dag),
      message: `${quoted(subject.label)} rests on a chain of ${chain.length} views or ephemeral models: ${shown.join(' → ')}.`,
    };
  },
};

/** How a model is kept, if that is known and is not as rows. */
export function viewKindOf({ kind, config, doubts }: Vertex): string | undefined {
  const materialized = kind === 'model' && !doubts.config ? asText(config.materialized) : undefined;
  return materialized === 'view' || materialized === 'ephemeral' ? materialized : undefined;
}

const MAX_SHOWN = 6;

/** The longest run of views from one of them down to a model. */
interface Link {
  readonly view: Vertex;
  readonly length: number;
  readonly next: Link | undefined;
}

/** One for each view, since the paths themselves can be exponentially many. */
function chainsTo(model: Vertex, dag: Dag): Link[] {
  const viewsUnder = (vertex: Vertex) => dag.allParents(vertex).filter(viewKindOf);
  const unvisited = new Map<Vertex, number>([[model, 0]]);
  for (const vertex of unvisited.keys())
    for (const view of viewsUnder(vertex)) unvisited.set(view, (unvisited.get(view) ?? 0) + 1);
  const links = new Map<Vertex, Link>();
  // A view is passed on once all its readers are, so one in a cycle of refs never is.
  const ready = unvisited.get(model) === 0 ? [model] : [];
  for (const vertex of ready) {
    const next = links.get(vertex);
    const length = (next?.length ?? 0) + 1;
    for (const view of viewsUnder(vertex)) {
      if (length > (links.get(view)?.length ?? 0)) links.set(view, { view, length, next });
      unvisited.set(view, (unvisited.get(view) ?? 0) - 1);
      if (unvisited.get(view) === 0) ready.push(view);
    }
  }
  return [...links.values()];
}

function viewsFrom(first: Link): Vertex[] {
  const views: Vertex[] = [];
  for (let link: Link | undefined = first; link; link = link.next) views.push(link.view);
  return views;
}
