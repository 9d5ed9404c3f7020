import { JinjaError } from '../../jinja/errors';
import { parseTemplate } from '../../jinja/parse';
import type { Template } from '../../jinja/syntax';
import type { Place } from '../../text/span';
import { UNREAD } from '../context/first-pass';
import { asList, asText, dig } from '../data';
import type { Host } from '../host';
import type { Data, Node, NodeId } from '../node';
import type { Parts } from '../parts';
import type { Call, FirstPass } from '../rendering';
import { BY_VALUE, paired } from '../steps';
import { hasJinja } from '../values';
import type { Code } from './resource';

/** Runs the Jinja that is not a node's SQL: hooks, and refs and arguments in YAML. */
export function createSnippets(host: Host, parts: Parts) {
  const parsed = host.memo((text: string) => unlessBroken(() => parseTemplate(text, '<yaml>')));

  function passIn(node: Node, text: string): FirstPass {
    const template = parsed(text);
    return template ? parts.renderer().trace(node, template).pass : UNREAD;
  }

  return {
    passIn,
    /** Many tests share one `to`. */
    snippet: paired(host, (packageName, text) => passIn(standIn(packageName), text), BY_VALUE),
    /** The call in a file that names a node or a macro. */
    callTo(dependency: NodeId, calls: readonly Call[], from: Pick<Node, 'packageName' | 'file'>) {
      const call = calls.find((each) =>
        each.kind === 'reference'
          ? parts.registry.resolve(each.reference, from.packageName) === dependency
          : each.kind === 'macro' &&
            dependency.startsWith('macro.') &&
            dependency.endsWith(`.${each.name}`),
      );
      return call && { file: from.file, ...call.span };
    },
  };
}

/** The node in whose context a template runs when it belongs to no node. */
export function standIn(packageName: string, name = 'this', file = ''): Node {
  const named = { id: `operation.${packageName}.${name}`, name, label: name, packageName };
  return { ...named, kind: 'model', fqn: [packageName, name], file, language: 'sql', own: false };
}

export function unlessBroken<Parsed extends Pick<Template, 'body'>>(
  parse: () => Parsed,
): Parsed | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof JinjaError) return undefined;
    throw error;
  }
}

/** The hooks that hold Jinja. */
export function hookTexts(hooks: Data | undefined): string[] {
  return asList(hooks)
    .flatMap((hook) => asText(hook) ?? asText(dig(hook, 'sql')) ?? [])
    .filter(hasJinja);
}

/** The last argument of a `config()` call that sets a key. */
export function configArgument(
  key: string,
  calls: readonly Call[],
  file: string,
): Place | undefined {
  const span = calls.map((it) => it.kind === 'config' && it.arguments.get(key)).findLast(Boolean);
  return span ? { file, ...span } : undefined;
}

/** dbt strips the whitespace around a file's text. */
export function trimmedCode(file: string, whole: string | undefined): Code | undefined {
  if (whole === undefined) return undefined;
  const text = whole.trim();
  const start = text === '' ? 0 : whole.length - whole.trimStart().length;
  return { file, start, end: start + text.length, text };
}
