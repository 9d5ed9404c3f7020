import fs from 'node:fs';
import { afterAll, afterEach } from 'vitest';
import { launchEditor, type Editor } from './editor';
import { Workbench } from './workbench';

/**
 * The one window of a test file. A failed test leaves a screenshot, and then `recover` is called.
 * The window and the scratch folder go after the last test.
 */
export function oneWindow(scratch: string, recover?: () => Promise<void>) {
  let editor: Editor | undefined;
  let ui: Workbench | undefined;

  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    await ui?.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
    await recover?.();
  });

  afterAll(async () => {
    await editor?.close();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  return async (options: Parameters<typeof launchEditor>[0]): Promise<Workbench> => {
    editor = await launchEditor(options);
    return (ui = new Workbench(editor.page));
  };
}
