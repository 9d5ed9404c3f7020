import type { Location, LocationLink } from 'vscode-languageserver';
import { encloses, type Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { definitionsOf } from '../../workspace/meaning/definition';
import { referencesOf, referencesOfNode } from '../../workspace/meaning/references';
import { subjectsAt } from '../../workspace/meaning/subject-at';
import { locationOf, rangeOf } from '../ranges';
import type { Cursor } from './cursor';

export function definitions({ analysis, file, lines, offset }: Cursor): LocationLink[] {
  const subjects = subjectsAt(analysis, file, offset);
  const [first] = subjects;
  if (!first) return [];
  const places = subjects.flatMap((subject) => definitionsOf(analysis, subject));
  return locations(analysis, places).map(({ uri, range }) => ({
    originSelectionRange: rangeOf(lines, first.span),
    targetUri: uri,
    targetRange: range,
    targetSelectionRange: range,
  }));
}

/** Where the cursor is on no name, the references are those of the model itself. */
export function references({ analysis, file, offset }: Cursor, withDeclaration: boolean) {
  const subjects = subjectsAt(analysis, file, offset);
  if (subjects.length === 0) {
    const nodes = analysis.project.nodesIn(file).filter(({ language }) => language !== 'yaml');
    return locations(
      analysis,
      nodes.flatMap(({ id }) => referencesOfNode(analysis, id)),
    );
  }
  const uses = subjects.flatMap((subject) => referencesOf(analysis, subject));
  if (!withDeclaration) return locations(analysis, uses);
  const declarations = subjects
    .flatMap((subject) => definitionsOf(analysis, subject))
    .filter((place) => !uses.some((use) => use.file === place.file && encloses(place, use)));
  return locations(analysis, [...declarations, ...uses]);
}

/** A loop, or a second branch, gives the same place again. */
function locations(analysis: Analysis, places: readonly Place[]): Location[] {
  const distinct = new Map(places.map((each) => [`${each.file} ${each.start} ${each.end}`, each]));
  return [...distinct.values()].map((place) => locationOf(analysis, place));
}
