import type { Body, Expression } from '../../jinja/syntax';

/**
 * Whether a template uses a name only as `name(...)` or `name.macro(...)`. If nothing defines such
 * a name it is a macro or a package that we lack; any other is an ordinary undefined variable.
 */
export function isOnlyCalled(body: Body, name: string): boolean {
  let names = cache.get(body);
  if (!names) cache.set(body, (names = namesOnlyCalled(body)));
  return names.has(name);
}

const cache = new WeakMap<Body, ReadonlySet<string>>();

function namesOnlyCalled(body: Body): ReadonlySet<string> {
  const called = new Set<string>();
  const read = new Set<string>();
  const pending: unknown[] = [body];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) continue;
    const node = next as Expression;
    if (node.kind === 'name') {
      read.add(node.name);
    } else if (node.kind === 'chain' && node.head.kind === 'name') {
      const [first, second] = node.steps;
      const calls = (first?.kind === 'attribute' ? second : first)?.kind === 'call';
      (calls ? called : read).add(node.head.name);
      pending.push(node.steps);
    } else {
      for (const child of Object.values(next)) pending.push(child);
    }
  }
  return new Set([...called].filter((name) => !read.has(name)));
}
