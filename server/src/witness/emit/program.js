/** What the clock reads in every program, in UTC. */
export const NOW = '2026-01-15 12:00:00';
