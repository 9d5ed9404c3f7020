import type { Command } from 'commander';

export function registerReview(program: Command): void {
  void program;
}
