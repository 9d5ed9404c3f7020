import type { Node } from '../../project/node';
import type { Span } from '../../text/span';
import type { Analysis } from '../analysis';

/** Where a seed's header writes each column. A name that dbt made up or changed is left out. */
export function headingsOf(analysis: Analysis, seed: Node): { name: string; span: Span }[] {
  const header = /^\s*[^\r\n]*/.exec(analysis.host.readStart(seed.file)?.text ?? '')?.[0] ?? '';
  let from = 0;
  return (analysis.project.properties(seed.id).physicalColumns ?? []).flatMap(({ name }) => {
    const start = header.indexOf(name, from);
    if (start < 0) return [];
    from = start + name.length;
    return [{ name, span: { start, end: from } }];
  });
}
