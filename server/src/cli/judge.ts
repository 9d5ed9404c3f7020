import type { Command } from 'commander';

export function registerJudge(program: Command): void {
  void program;
}
