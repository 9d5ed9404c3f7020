import { JinjaError } from '../../jinja/errors';
import { parseTemplate } from '../../jinja/parse';
import type { Argument, Expression } from '../../jinja/syntax';
import type { Node } from '../../project/node';
import type { Project } from '../../project/project';
import type { Span } from '../../text/span';

/** A `{{ config(...) }}` at the top level of a model's file. */
export interface ConfigCall {
  readonly tag: Span;
  readonly args: readonly Argument[];
  readonly meta: Expression | undefined;
  /** Where `meta` is written out as a dictionary. */
  readonly version: Expression | undefined;
}

export function configCallsOf(node: Node, project: Project): ConfigCall[] {
  try {
    return parseTemplate(project.text(node.id) ?? '', node.file).body.flatMap((tag) => {
      if ((tag.kind !== 'print' && tag.kind !== 'do') || tag.value.kind !== 'chain') return [];
      const { head, steps } = tag.value;
      const [call] = steps;
      if (head.kind !== 'name' || head.name !== 'config' || call?.kind !== 'call') return [];
      const meta = call.args
        .map((each) => {
          if (each.kind !== 'keyword') return entryOf(each.value, 'meta');
          return each.name === 'meta' ? each.value : undefined;
        })
        .findLast(Boolean);
      return { tag, args: call.args, meta, version: meta && entryOf(meta, 'version') };
    });
  } catch (error) {
    // A template that does not parse is reported where it is rendered.
    if (error instanceof JinjaError) return [];
    throw error;
  }
}

function entryOf(dictionary: Expression, name: string): Expression | undefined {
  if (dictionary.kind !== 'dict') return undefined;
  return dictionary.entries.findLast(([key]) => key.kind === 'constant' && key.value === name)?.[1];
}
