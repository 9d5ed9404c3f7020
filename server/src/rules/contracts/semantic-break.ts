import type { RuleText } from '../rule';

/** It compares two snapshots of a table, so `grainline drift` raises it. */
export const semanticBreak: RuleText = {
  name: 'semantic_break',
  severity: 'warning',
  summary: 'A column keeps its name and type between two snapshots, and changes what it means.',
  why:
    'Its values moved by a power of ten at a stable row count, as when dollars become cents; a ' +
    'new member falls to the ELSE of a CASE downstream; its NULL rate jumped; its hours shifted, ' +
    'as with a new time zone; or its precision collapsed. Every model still builds. Convert the ' +
    'column where it enters the project, or give the CASE a branch. It needs data: ' +
    '`grainline drift BEFORE AFTER`.',
  quiet:
    'The table only grew; chance could explain the difference; the column is an id; a snapshot ' +
    'has fewer than 10 rows; or every CASE has a branch for the new member, or passes it on.',
};
