import { listed, quoted } from '../../facts/evidence';
import { lookupName } from '../../project/draft';
import type { Node } from '../../project/node';
import type { Reference } from '../../project/rendering';
import { unknownRef } from '../../rules/contracts/unknown-ref';
import { likelyName } from '../../rules/contracts/likely-name';
import type { Place, Span } from '../../text/span';
import type { Analysis } from '../analysis';
import type { Raised } from '../findings/raised';
import { Publication } from './publication';

/** A node's refs and sources that mean nothing. */
export function unknownRefs(node: Node, analysis: Analysis): Raised[] {
  const { project, host } = analysis;
  const unresolved = project
    .references(node.id)
    .filter((reference) => project.resolve(reference, node.packageName) === undefined);
  if (unresolved.length === 0 || mayBeDisabled(node, analysis)) return [];
  const { text } = analysis.lines(node.file);
  const distinct = new Map(unresolved.map((reference) => [shown(reference), reference]));
  return [...distinct.values()].flatMap((reference) => {
    const fault = faultOf(reference, node, analysis);
    const spans = fault ? spansOf(reference, node, analysis) : [];
    const [span] = spans;
    if (!fault || !span) return [];
    // A name that is still being typed is not in the saved text.
    if (!host.saved(node.file)?.text?.includes(text.slice(span.start, span.end))) return [];
    const { message, related = [], nearest } = fault;
    const edits = nearest ? spans.flatMap((it) => respelling(it, text, reference, nearest)) : [];
    const title = `Change to ${nearest ? shown(nearest) : ''}`;
    return {
      rule: unknownRef.name,
      severity: 'error',
      at: { file: node.file, start: span.start, end: span.end },
      message,
      about: [shown(reference)],
      related,
      evidence: shown(reference),
      fixes: edits.length > 0 ? [{ title, file: node.file, edits, changesSql: true }] : [],
    };
  });
}

interface RefFault {
  readonly message: string;
  readonly related?: Raised['related'];
  readonly nearest?: Reference | undefined;
}

function faultOf(reference: Reference, from: Node, analysis: Analysis): RefFault | undefined {
  const absence = analysis.project.absence(reference);
  const name = quoted(shown(reference));
  const startOf = ({ file }: Node): Place => ({ file, start: 0, end: 0 });
  switch (absence.kind) {
    case 'unseen':
      return undefined;
    case 'disabled': {
      if (Publication.of(analysis).isPackage()) return undefined;
      const at = analysis.project.configAt(absence.node.id, 'enabled');
      const place = at && analysis.project.locate(at);
      const { text } = analysis.lines((place ?? absence.node).file);
      const setting = place ? text.slice(place.start, place.end) : /enabled\s*=.*/.exec(text)?.[0];
      // The real run may have an environment or a target that we can only guess at.
      const guessed = analysis.project.target().from === undefined ? /env_var|target\./ : /env_var/;
      if (setting === undefined || guessed.test(setting)) return undefined;
      return {
        message: `${name} is disabled, so dbt cannot compile this model.`,
        related: [{ at: place ?? startOf(absence.node), message: 'It is disabled here' }],
      };
    }
    case 'version': {
      const versions = absence.nodes.flatMap(({ version }) => version ?? []);
      const has =
        versions.length > 0
          ? `has only ${listed(versions.map((it) => `v${it}`))}`
          : 'has no versions';
      return {
        message: `There is no ${name}, so dbt cannot compile this model: ${quoted(reference.name)} ${has}.`,
        related: absence.nodes.map((node) => ({ at: startOf(node), message: quoted(node.label) })),
      };
    }
    case 'missing': {
      const node = nearestNode(reference, from, analysis);
      const nearest = node && { ...reference, name: node.name, ...sourceOf(node) };
      const kind = reference.kind === 'source' ? 'source' : 'model, seed or snapshot';
      const hint = nearest ? ` The nearest is ${quoted(shown(nearest))}.` : '';
      const at = node && analysis.placeOf(node.id);
      return {
        message: `No ${kind} is named ${name}, so dbt cannot compile this model.${hint}`,
        related: at ? [{ at, message: `${quoted(node.label)} is defined here` }] : [],
        nearest,
      };
    }
  }
}

function sourceOf({ sourceName }: Node): { sourceName?: string } {
  return sourceName === undefined ? {} : { sourceName };
}

function nearestNode(reference: Reference, from: Node, { project }: Analysis): Node | undefined {
  const owner = reference.kind === 'ref' ? reference.packageName : undefined;
  const nodes = project
    .nodes()
    .filter(({ kind }) => (kind === 'source') === (reference.kind === 'source'))
    .filter(({ id, packageName }) => id !== from.id && packageName === (owner ?? packageName));
  // A source's name, which all its tables share, must not make any of them look near.
  const alike = nodes.filter(
    (node) => reference.kind === 'ref' || likelyName(reference.name, [node.name]) !== undefined,
  );
  const name = likelyName(lookupName(reference), alike.map(lookupName));
  return nodes.find((node) => lookupName(node) === name);
}

/** dbt does not resolve the refs of a disabled model. */
function mayBeDisabled({ id }: Node, analysis: Analysis): boolean {
  const { project } = analysis;
  const calls = project.text(id) === undefined ? [] : project.render(id).branches?.[0].calls;
  const isSet = calls?.some((call) => call.kind === 'config' && call.arguments.has('enabled'));
  return isSet === true && project.config(id).enabled === undefined;
}

/** Where it is written, or else the macro call that makes it. None if dbt may never reach it. */
function spansOf(reference: Reference, node: Node, analysis: Analysis): Span[] {
  const { text } = analysis.lines(node.file);
  const literal = literalIn({ start: 0, end: text.length }, text, reference.name);
  if (node.language === 'python') return literal ? [literal] : [];
  if (node.language === 'yaml') return [analysis.placeOf(node.id) ?? []].flat();
  const branches = (analysis.project.render(node.id).branches ?? []).filter(
    ({ holes, text: sql }) => holes.length === 0 || sql.includes(reference.name),
  );
  const calls = branches.flatMap((branch) => branch.calls);
  const written = calls.filter(
    (call) => call.kind === 'reference' && shown(call.reference) === shown(reference),
  );
  const macros = calls.filter(({ kind }) => kind === 'macro');
  const maker = macros.find(({ span }) => literalIn(span, text, reference.name)) ?? macros[0];
  const spans = (written.length > 0 || !maker ? written : [maker]).map(({ span }) => span);
  return [...new Map(spans.map((span) => [span.start, span])).values()];
}

function respelling(call: Span, text: string, wrong: Reference, right: Reference) {
  const pairs: [string, string][] = [[wrong.name, right.name]];
  if (wrong.kind === 'source' && right.kind === 'source')
    pairs.unshift([wrong.sourceName, right.sourceName]);
  let { start } = call;
  const edits = [];
  for (const [before, after] of pairs) {
    const span = literalIn({ start, end: call.end }, text, before);
    if (!span) return [];
    if (before !== after) edits.push({ start: span.start + 1, end: span.end - 1, text: after });
    start = span.end;
  }
  return edits;
}

/** The first string with that value, quotes included. */
function literalIn({ start, end }: Span, text: string, value: string): Span | undefined {
  const part = text.slice(start, end);
  const found = [`'${value}'`, `"${value}"`].map((it) => part.indexOf(it)).filter((it) => it >= 0);
  const at = start + Math.min(...found);
  return found.length > 0 ? { start: at, end: at + value.length + 2 } : undefined;
}

function shown(reference: Reference): string {
  if (reference.kind === 'source') return `${reference.sourceName}.${reference.name}`;
  const { packageName, name, version } = reference;
  return [packageName, name, version && `v${version}`].filter(Boolean).join('.');
}
