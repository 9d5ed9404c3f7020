import type { Command } from 'commander';

export function registerAssertions(program: Command): void {
  void program;
}
