import { below } from '../../project/data';
import type { YamlPath } from '../../project/node';
import type { Code, Resource } from '../../project/resources/resource';
import type { Place, Span } from '../../text/span';
import type { Breach, CheckContext } from '../check';

/** A value of the resource's YAML entry, if it has an entry. */
export function inEntry(resource: Resource, ...path: YamlPath['path']): YamlPath | undefined {
  return resource.at && below(resource.at, ...path);
}

/** An entry's description, or the entry itself while it has none. */
export function atDescription(entry: YamlPath | undefined, text: string): YamlPath | undefined {
  return entry && text !== '' ? below(entry, 'description') : entry;
}

/**
 * Marks where a config key is set. One line of `dbt_project.yml` speaks for many resources, so then
 * the mark stays on the resource, where its author sees it, and only points there.
 */
export function atConfig(
  resource: Resource,
  key: string,
  { resources }: CheckContext,
): Pick<Breach, 'at' | 'related'> {
  const at = resources.configAt(resource.id, key);
  if (!at) return {};
  if (at.file === resource.file || at.file === resource.at?.file) return { at };
  return { related: [{ at, message: `\`${key}\` is set here.` }] };
}

/** A range of a resource's code, as a range of its file. */
export function inCode({ file, start }: Code, span: Span): Place {
  return { file, start: start + span.start, end: start + span.end };
}
