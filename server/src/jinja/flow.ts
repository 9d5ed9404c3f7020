/**
 * The ways in which a statement may end, as a set of bits. More than one is set after a branch on
 * an unknown, and none if the statement cannot have run.
 */
export type Flow = number;

export const IMPOSSIBLE: Flow = 0;
export const GOES_ON: Flow = 1;
export const BREAKS: Flow = 2;
export const CONTINUES: Flow = 4;
export const RETURNS: Flow = 8;
