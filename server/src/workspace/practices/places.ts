import { quoted } from '../../facts/evidence';
import { below } from '../../project/data';
import type { Named, YamlPath } from '../../project/node';
import type { SourceResource } from '../../project/resources/resource';
import type { Place } from '../../text/span';
import type { Raised } from '../findings/raised';
import type { Dag, Vertex } from './dag';
import type { Wording } from './practice';

/** More would bury the finding, whose message has the count. */
const MAX_RELATED = 8;

/** The first line of its code, or else its YAML entry. */
export function definitionOf(vertex: Vertex, dag: Dag): Raised['at'] {
  return vertex.language === 'yaml' ? entryOf(vertex, dag) : startOf(vertex);
}

/** The name in its YAML entry, or else the start of its file. */
export function entryOf(vertex: Vertex, dag: Dag): Raised['at'] {
  return (vertex.at && nameIn(vertex.at, dag)) ?? startOf(vertex);
}

export function nameIn(entry: YamlPath, { analysis: { project } }: Dag): Place | undefined {
  const key = entry.path.at(-2) === 'versions' ? 'v' : 'name';
  return project.locate(below(entry, key)) ?? project.locate(entry);
}

export function located(at: Place | YamlPath | undefined, { analysis }: Dag): Place | undefined {
  return at && 'path' in at ? analysis.project.locate(at) : at;
}

/** Where `reader` names `parent`. */
export function mentionOf(reader: Vertex, parent: Vertex, dag: Dag): Raised['at'] {
  return located(dag.resources.mention(reader.id, parent.id), dag) ?? definitionOf(reader, dag);
}

/** The first of the refs, with the rest as related places. */
export function atRefs(
  reader: Vertex,
  parents: readonly Vertex[],
  dag: Dag,
): Omit<Wording, 'message'> {
  const [first, ...rest] = parents.slice(0, MAX_RELATED + 1).map((parent) => ({
    at: mentionOf(reader, parent, dag),
    message: `It also reads ${quoted(parent.label)}`,
  }));
  return { at: first?.at ?? definitionOf(reader, dag), related: rest };
}

/** The parent's definition, with each reader's ref as a related place. */
export function atReaders(
  parent: Vertex,
  readers: readonly Vertex[],
  dag: Dag,
): Omit<Wording, 'message'> {
  const related = readers.slice(0, MAX_RELATED).map((reader) => ({
    at: mentionOf(reader, parent, dag),
    message: `${quoted(reader.label)} reads it`,
  }));
  return { at: definitionOf(parent, dag), related };
}

/** The source that holds a table, as the subject of a finding. */
export function sourceOf({ sourceName, packageName, file, own }: SourceResource): Named {
  const id = `source.${packageName}.${sourceName}`;
  const fqn = [packageName, sourceName];
  return { id, name: sourceName, label: sourceName, packageName, fqn, file, language: 'yaml', own };
}

export function sourceEntryOf(table: Vertex, dag: Dag): Raised['at'] {
  const entry = table.kind === 'source' ? table.sourceAt : undefined;
  return (entry && nameIn(entry, dag)) ?? entryOf(table, dag);
}

function startOf({ file }: Named): Place {
  return { file, start: 0, end: 0 };
}
