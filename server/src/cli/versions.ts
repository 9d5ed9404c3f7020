import type { Command } from 'commander';

export function registerVersions(program: Command): void {
  void program;
}
