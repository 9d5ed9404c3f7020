import type { Hover, MarkupKind } from 'vscode-languageserver';
import type { Analysis } from '../../workspace/analysis';
import { meaningOfColumn, meaningOfOutput } from '../../workspace/meaning/column';
import type { Subject } from '../../workspace/meaning/subject';
import { subjectsAt } from '../../workspace/meaning/subject-at';
import { rangeOf } from '../ranges';
import { columnCard } from './column-card';
import type { Cursor } from './cursor';
import { judgedAtPlace, judgedLine, judgedOfColumn } from './judged';
import { code, emphasis, markupOf, plainText, series, type Card, type Line } from './markup';
import { joinCard, nodeCard, relationCard } from './relation-card';

const MAX_OTHER_NAMES = 4;

export function hover({ analysis, file, lines, offset }: Cursor, kind: MarkupKind): Hover | null {
  const [subject, ...others] = subjectsAt(analysis, file, offset);
  const card = subject ? cardOf(analysis, subject) : [];
  const here = judgedAtPlace(analysis, file, offset);
  if (!subject || card.length === 0) {
    // A filter's operator or value has no card of its own.
    const contents = markupOf(here.map(judgedLine), kind);
    return here[0]?.place ? { contents, range: rangeOf(lines, here[0].place) } : null;
  }
  const whole = [
    ...card,
    ...[...judgedOfColumn(analysis, subject), ...here].map(judgedLine),
    otherNames(analysis, subject, others),
    ...onIncrementalRuns(analysis, card, subject, others),
  ];
  return { contents: markupOf(whole, kind, analysis), range: rangeOf(lines, subject.span) };
}

function cardOf(analysis: Analysis, subject: Subject): Card {
  switch (subject.kind) {
    case 'column': {
      const meaning = meaningOfColumn(analysis, subject);
      return meaning ? columnCard(analysis, meaning) : [];
    }
    case 'output': {
      const meaning = meaningOfOutput(analysis, subject.node, subject.column);
      if (meaning) return columnCard(analysis, meaning);
      // A dotted name is a field of a struct, which is not followed.
      if (subject.column.includes('.') || analysis.summary(subject.node)?.open) return [];
      const label = analysis.project.node(subject.node)?.label ?? subject.node;
      return [[code(label), ' has no column ', code(subject.column), '.']];
    }
    case 'node':
      return nodeCard(analysis, subject.node);
    case 'relation':
      return relationCard(analysis, subject);
    case 'join':
      return joinCard(analysis, subject);
    case 'macro':
      return [];
  }
}

/** In a loop, the card is of the first turn. */
function otherNames(analysis: Analysis, first: Subject, others: readonly Subject[]): Line {
  const nameOf = (subject: Subject) => {
    if (subject.kind === 'node') return analysis.project.node(subject.node)?.label;
    if (subject.kind === 'relation') return subject.name;
    return subject.kind === 'column' ? subject.column.name : undefined;
  };
  const names = new Set(others.flatMap((other) => nameOf(other) ?? []));
  names.delete(nameOf(first) ?? '');
  const shown = [...names].map((name) => [code(name)]);
  return shown.length > 0 ? ['This also stands for ', ...series(shown, MAX_OTHER_NAMES), '.'] : [];
}

/** What the incremental branch says that the full refresh does not. */
function onIncrementalRuns(
  analysis: Analysis,
  card: Card,
  first: Subject,
  others: readonly Subject[],
): Card {
  const isIncremental = (each: Subject) =>
    'branch' in each && each.branch.rendered.name === 'incremental';
  const later = isIncremental(first) ? undefined : others.find(isIncremental);
  const said = new Set(card.map(plainText));
  const added = (later ? cardOf(analysis, later) : []).filter(
    (line) => line.length > 0 && !said.has(plainText(line)),
  );
  return added.length > 0 ? [[emphasis('On incremental runs:')], ...added] : [];
}
