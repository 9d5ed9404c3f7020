import { splitBlocks } from '../../../jinja/blocks';
import type { Node, NodeId } from '../../../project/node';
import { encloses, type Place } from '../../../text/span';
import type { Analysis } from '../../analysis';
import { shortHash } from '../../short-hash';
import { commentsIn } from './comments';
import { sentencesOfDescription } from './descriptions';
import { perAnalysis } from '../../per-analysis';
import { hasWords, sentencesIn, type Sentence } from './sentences';

/** A sentence that someone wrote about a model. */
export interface Statement extends Sentence {
  /** It stays the same when the sentence is moved or wrapped anew. */
  readonly id: string;
  readonly writtenIn: 'description' | 'comment';
  /** The column whose description it is part of. */
  readonly column?: string | undefined;
  /** Where else the model says the same. */
  readonly repeats: readonly Place[];
}

/** One word asserts nothing; "Never null" does. */
const MIN_WORDS = 2;
/** Anything longer is a pasted list or a dump, and no one claim. */
const MAX_LENGTH = 600;

export const statementsOf = perAnalysis((analysis, id: NodeId): readonly Statement[] => {
  const node = analysis.project.node(id);
  if (!node) return [];
  const found = new Map<string, Statement & { repeats: Place[] }>();
  const add = (sentences: Sentence[], writtenIn: Statement['writtenIn'], column?: string) => {
    for (const { text, place } of sentences) {
      if (text.length > MAX_LENGTH || !hasWords(text, MIN_WORDS)) continue;
      const key = statementId(text, column);
      const first = found.get(key);
      if (first) first.repeats.push(place);
      else found.set(key, { id: key, text, place, writtenIn, column, repeats: [] });
    }
  };
  const properties = analysis.project.properties(id);
  add(sentencesOfDescription(analysis, properties), 'description');
  for (const column of properties.columns)
    add(sentencesOfDescription(analysis, column), 'description', column.name);
  add(commentedIn(analysis, node), 'comment');
  return [...found.values()];
});

/** The letter keeps YAML from reading it as a number. */
export function statementId(text: string, column: string | undefined): string {
  return `c${shortHash(`${column?.toLowerCase() ?? ''}\n${text}`)}`;
}

function commentedIn({ project }: Analysis, { id, kind, name, file, language }: Node): Sentence[] {
  const template = language === 'sql' ? (project.text(id) ?? '') : '';
  const sentences = commentsIn(file, template, project.engine().dialect).flatMap(sentencesIn);
  if (kind !== 'snapshot') return sentences;
  // One file may hold several snapshots.
  const others = splitBlocks(template, file, ['snapshot']).blocks.filter((it) => it.name !== name);
  return sentences.filter(({ place }) => !others.some((other) => encloses(other.place, place)));
}
