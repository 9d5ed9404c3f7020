import type { Command } from 'commander';
import { reading } from './command';
import { querying } from './warehouse';

export function registerProbe(program: Command): void {
  querying(reading(program, 'probe', 'count, in your warehouse, the keys that SQL cannot settle'));
}
