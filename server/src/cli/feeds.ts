import type { Command } from 'commander';

export function registerFeeds(program: Command): void {
  void program;
}
