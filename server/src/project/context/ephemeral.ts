import type { Dialect } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import type { NodeId } from '../node';
import type { Project } from '../project';
import type { RenderedBranch } from '../rendering';
import { EPHEMERAL_PREFIX } from './references';

/**
 * A model's full-refresh SQL with its ephemeral ancestors as CTEs, as `dbt compile` writes it.
 * Undefined if it, or one of those ancestors, cannot be rendered.
 */
export function withEphemerals(project: Project, id: NodeId): string | undefined {
  const visited = new Set([id]);
  const ctes: string[] = [];
  const addParentsOf = (branch: RenderedBranch): boolean => {
    for (const [name, parent] of branch.relations) {
      if (!name.startsWith(EPHEMERAL_PREFIX) || visited.has(parent)) continue;
      visited.add(parent);
      const rendered = project.render(parent).branches?.[0];
      if (!rendered || !addParentsOf(rendered)) return false;
      ctes.push(` ${asWritten(name, branch.text)} as (\n${rendered.text}\n)`);
    }
    return true;
  };
  const own = project.render(id).branches?.[0];
  if (!own || !addParentsOf(own)) return undefined;
  return ctes.length === 0 ? own.text : inject(ctes.join(', '), own.text, project.engine().dialect);
}

function inject(ctes: string, sql: string, dialect: Dialect): string {
  const tokens = tokenize(sql, dialect);
  const [first, second] = tokens;
  if (first?.key !== 'with') {
    // dbt puts them before a leading comment too.
    const start = sql.length - sql.trimStart().length;
    return `${sql.slice(0, start)}with${ctes} ${sql.slice(start)}`;
  }
  const { end } = second?.key === 'recursive' ? second : first;
  return `${sql.slice(0, end)} ${ctes}, ${sql.slice(end).trimStart()}`;
}

/** `relations` has names in lower case. */
function asWritten(name: string, sql: string): string {
  let at = sql.indexOf(EPHEMERAL_PREFIX);
  for (; at >= 0; at = sql.indexOf(EPHEMERAL_PREFIX, at + 1)) {
    const written = sql.slice(at, at + name.length);
    if (written.toLowerCase() === name) return written;
  }
  return name;
}
