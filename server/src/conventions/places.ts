import { below } from '../project/data';
import type { YamlPath } from '../project/node';
import type { Resource } from '../project/resources/resource';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { Spot } from './check';

/** A squiggle takes one line at most: a whole YAML entry underlined would hide what is meant. */
export function placeOf(spot: Spot, analysis: Analysis): Place | undefined {
  const place = 'path' in spot ? placeInYaml(spot, analysis) : spot;
  return place && firstLineOf(place, analysis);
}

/** Where a breach that names no spot is shown. */
export function homeOf(resource: Resource, inYaml: boolean, analysis: Analysis): Place {
  const { id, file, at, language } = resource;
  const code = language === 'csv' ? undefined : analysis.project.resources.code(id);
  const described = at && (inYaml || !code || language === 'yaml') && placeOf(at, analysis);
  if (described) return described;
  const isInFile = code?.file === file;
  const name = isInFile && resource.kind === 'macro' && MACRO_NAME.exec(code.text);
  if (name)
    return {
      file,
      start: code.start + name[0].length - (name[1]?.length ?? 0),
      end: code.start + name[0].length,
    };
  const end = isInFile ? code.end : analysis.lines(file).text.length;
  return firstLineOf({ file, start: isInFile ? code.start : 0, end }, analysis);
}

const MACRO_NAME = /^\s*\{%[-+]?\s*\w+\s+(\w+)/;

function placeInYaml(at: YamlPath, { project, lines }: Analysis): Place | undefined {
  const [value, name] = [project.locate(at), project.locate(below(at, 'name'))];
  if (!value || name?.start !== value.start || name.end !== value.end) return name;
  // A value that starts on a later line is better known by its key.
  const key = project.locate(at, 'key') ?? value;
  const text = lines(at.file);
  return text.lineAt(key.start) === text.lineAt(value.start) ? value : key;
}

function firstLineOf({ file, start, end }: Place, analysis: Analysis): Place {
  const found = /\S(?:.*\S)?/.exec(analysis.lines(file).text.slice(start, end));
  const from = start + (found?.index ?? 0);
  return { file, start: from, end: from + (found?.[0].length ?? 0) };
}
