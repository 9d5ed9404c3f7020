import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { Analysis } from '../../workspace/analysis';
import type { ModelChange } from '../../workspace/comparison/comparison';
import { changeTally } from './change-groups';
import { changesText } from './change-text';
import { diffReport } from './diff-json';
import { colour, highlighted, printable } from '../terminal';

/** What one write did. */
export interface WatchEvent {
  readonly at: Date;
  /** HEAD moved, so the snapshot was taken again. */
  readonly retaken: boolean;
  readonly changed: readonly ModelChange[];
  readonly undone: readonly ModelChange[];
  /** Every change that now holds. */
  readonly standing: readonly ModelChange[];
}

export function eventText(analysis: Analysis, event: WatchEvent): string[] {
  const { at, retaken, changed, undone, standing } = event;
  const state = standing.length > 0 ? `${changeTally(standing)} in all` : 'no contract differs';
  const heading = retaken ? 'HEAD moved, so the snapshot was taken again' : state;
  const undoneLines = undone.map(
    ({ node, message }) =>
      `  ${colour.green('undone')} ${printable(node.label)}: ${highlighted(message)}`,
  );
  return [
    `${colour.dim(at.toTimeString().slice(0, 8))} ${heading}`,
    ...undoneLines,
    ...(undone.length > 0 || retaken ? [''] : []),
    ...changesText(analysis, changed),
  ];
}

/** A line of JSON for each change, with the fields of `grainline diff`. */
export function eventLines(analysis: Analysis, event: WatchEvent): string[] {
  const line = (name: string, fields: object = {}) =>
    JSON.stringify({ schemaVersion: SCHEMA_VERSION, event: name, at: event.at, ...fields });
  const lines = (name: string, changes: readonly ModelChange[]) =>
    diffReport({ analysis, baseline: { analysis, label: '' }, changes, gaps: [] }).changes.map(
      (change) => line(name, change),
    );
  return [
    ...(event.retaken ? [line('snapshot')] : []),
    ...lines('undone', event.undone),
    ...lines('changed', event.changed),
  ];
}
