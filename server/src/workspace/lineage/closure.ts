/** What each vertex of a graph leads to, itself included, among the vertices that count. */
export interface Closure<Vertex> {
  count(from: Vertex): number;
  members(from: Vertex): Vertex[];
}

/** Sorted, disjoint ranges of numbers; each includes `start` and excludes `end`. */
type Runs = readonly { readonly start: number; readonly end: number }[];

/**
 * Vertices are numbered as a depth-first search leaves them, so what one leads to is a few runs of
 * numbers however many vertices they hold: a chain or a tree costs one run a vertex, where a set
 * for each would be quadratic. An edge that closes a cycle is ignored.
 */
export function closureOf<Vertex>(
  next: (vertex: Vertex) => readonly Vertex[],
  counts: (vertex: Vertex) => boolean,
): Closure<Vertex> {
  const numbered: Vertex[] = [];
  const known = new Map<Vertex, Runs>();

  function runsOf(from: Vertex): Runs {
    const stack = known.has(from) ? [] : [enter(from)];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const step = top.left.next();
      if (step.done) {
        leave(top.vertex);
        stack.pop();
      } else if (!known.has(step.value)) stack.push(enter(step.value));
    }
    return known.get(from) ?? [];
  }

  function enter(vertex: Vertex) {
    known.set(vertex, []);
    return { vertex, left: next(vertex).values() };
  }

  function leave(vertex: Vertex): void {
    const parts = next(vertex).map((each) => known.get(each) ?? []);
    if (counts(vertex)) {
      parts.push([{ start: numbered.length, end: numbered.length + 1 }]);
      numbered.push(vertex);
    }
    known.set(vertex, union(parts));
  }

  return {
    count: (from) => runsOf(from).reduce((sum, { start, end }) => sum + end - start, 0),
    members: (from) => runsOf(from).flatMap(({ start, end }) => numbered.slice(start, end)),
  };
}

function union(parts: readonly Runs[]): Runs {
  const filled = [...new Set(parts.filter((runs) => runs.length > 0))];
  if (filled.length <= 1) return filled[0] ?? [];
  const merged: Runs[number][] = [];
  for (const run of filled.flat().sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || run.start > last.end) merged.push(run);
    else if (run.end > last.end) merged[merged.length - 1] = { start: last.start, end: run.end };
  }
  return merged;
}
