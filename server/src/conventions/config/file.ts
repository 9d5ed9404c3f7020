import { parse, TomlError } from 'smol-toml';
import { asMap, dig } from '../../project/data';
import type { Host } from '../../project/host';
import type { DataMap, Fault, YamlPath } from '../../project/node';
import { readYaml } from '../../project/yaml-data';
import { Lines } from '../../text/lines';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { tomlSpan } from './toml-positions';

/** dbt-bouncer's settings as they are written, in YAML or TOML. */
export interface ConfigFile {
  readonly file: string;
  readonly data: DataMap;
  /** The table of the file that holds them. */
  readonly prefix: readonly string[];
  readonly fault?: Fault | undefined;
}

const TOOL_TABLE = ['tool', 'dbt-bouncer'];

/** Undefined if the file does not exist, or is a `pyproject.toml` that says nothing of dbt-bouncer. */
export function readConfigFile(file: string, host: Host): ConfigFile | undefined {
  const read = host.read(file);
  if (!read) return undefined;
  if (!isToml(file)) {
    const { data, fault } = readYaml(file, host);
    return { file, data, prefix: [], fault };
  }
  const isShared = file.endsWith('/pyproject.toml');
  const hasTable = /\btool\s*\.\s*["']?dbt-bouncer\b/.test(read.text ?? '');
  if (isShared && !hasTable) return undefined;
  const prefix = hasTable ? TOOL_TABLE : [];
  if (read.text === undefined)
    return { file, data: {}, prefix, fault: { file, message: read.fault } };
  try {
    const table = dig(parse(read.text) as DataMap, ...prefix);
    return table === undefined ? undefined : { file, data: asMap(table), prefix };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { file, data: {}, prefix, fault: tomlFault(file, read.text, error) };
  }
}

/** Where a setting is written, or the nearest one above it. */
export function placeIn(
  { file, prefix }: ConfigFile,
  path: YamlPath['path'],
  part: 'key' | 'value',
  analysis: Analysis,
): Place {
  const span = isToml(file)
    ? tomlSpan(analysis.lines(file).text, [...prefix, ...path], part)
    : analysis.project.locate({ file, path }, part);
  return { file, start: span?.start ?? 0, end: span?.end ?? 0 };
}

function isToml(file: string): boolean {
  return /\.toml$/i.test(file);
}

function tomlFault(file: string, text: string, { line, column, message }: TomlError): Fault {
  const start = new Lines(text).offsetAt({ line: line - 1, character: column - 1 });
  const cause = /^(?:Invalid TOML document: )?(.*)/.exec(message)?.[1] ?? message;
  const span = { start, end: Math.min(start + 1, text.length) };
  return { file, span, message: `Invalid TOML: ${cause}` };
}
