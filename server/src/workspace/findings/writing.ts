import { splitBlocks } from '../../jinja/blocks';
import { type Choice, choicesIn } from '../../jinja/choices';
import { JinjaError } from '../../jinja/errors';
import { parseMacro, parseTemplate } from '../../jinja/parse';
import type { Host } from '../../project/host';
import type { NodeId } from '../../project/node';
import type { Project } from '../../project/project';
import type { RenderedBranch } from '../../project/rendering';
import type { Writing } from '../../rules/rule';
import type { Place, Span } from '../../text/span';

/** The names by which a template asks how this run is set up. */
const SETTINGS = ['var', 'env_var', 'target'];

/** Answers from the templates, which are parsed only when a rule is about to report. */
export function writingOf(
  node: NodeId,
  { map, calls }: RenderedBranch,
  { project, host }: { project: Project; host: Pick<Host, 'read'> },
): Writing {
  const known = new Map<NodeId, readonly Choice[]>();
  const choicesOf = (id: NodeId): readonly Choice[] => {
    const choices = known.get(id) ?? choicesOfNode(id, project);
    known.set(id, choices);
    return choices;
  };
  const around = (span: Span): Choice[] => {
    const { start } = map.toSource(span);
    return choicesOf(node).filter((choice) => covers(choice.span, start));
  };
  const inMacros = ({ start }: Span): Choice[] => {
    const tag = map.toSource({ start, end: start + 1 });
    return calls.flatMap((call) =>
      call.kind === 'macro' && call.definition && covers(tag, call.span.start)
        ? choicesOfMacro(call.definition, host)
        : [],
    );
  };
  return {
    isGenerated: (span) => !map.toEditable(span) || around(span).some(({ kind }) => kind === 'for'),
    standsUnder: (span, name) =>
      [...around(span), ...inMacros(span)].some(
        ({ kind, names }) => kind === 'if' && names.has(name),
      ),
    variesBySetting: (id) =>
      choicesOf(id).some(({ names }) => SETTINGS.some((name) => names.has(name))),
  };
}

function choicesOfNode(id: NodeId, project: Project): readonly Choice[] {
  const [node, text] = [project.node(id), project.text(id)];
  if (!node || text === undefined) return [];
  return unlessBroken(() => {
    const blocks =
      node.kind === 'snapshot' ? splitBlocks(text, node.file, ['snapshot']).blocks : [];
    const own = blocks.find((block) => block.name === node.name);
    return choicesIn((own?.template() ?? parseTemplate(text, node.file)).body);
  });
}

function choicesOfMacro(place: Place, host: Pick<Host, 'read'>): readonly Choice[] {
  const text = host.read(place.file)?.text;
  if (text === undefined) return [];
  return unlessBroken(() => choicesIn(parseMacro(text, place.file, place).body));
}

/** A template that does not parse is reported where it is rendered. */
function unlessBroken(read: () => readonly Choice[]): readonly Choice[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof JinjaError) return [];
    throw error;
  }
}

function covers({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}
