import type { Command } from 'commander';

export function registerWatch(program: Command): void {
  void program;
}
