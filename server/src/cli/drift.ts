import type { Command } from 'commander';

export function registerDrift(program: Command): void {
  void program;
}
